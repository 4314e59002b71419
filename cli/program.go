package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/screen"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/kernel"
)

const (
	exitFailure     = 1
	exitMisuse      = 2
	exitInterrupted = 130
)

// A Program is the molen command with a game's plugins built in.
type Program struct {
	Plugins []kernel.Plugin
	Config  kernel.Config // of the world that the plugins make with no scene
}

// Main runs the command line of the process, and exits.
func Main(plugins ...kernel.Plugin) { Program{Plugins: plugins}.Main() }

// Main runs the command line of the process, and exits. SIGTERM and SIGHUP stop a
// command as Ctrl-C does.
func (p Program) Main() {
	os.Exit(p.Run(untilSignalled(), os.Args[1:], os.Stdout, os.Stderr))
}

// A session is what the commands of one run of the program share: the output, the
// warnings so far, and the opener, which the common flags set.
type session struct {
	stdout, stderr io.Writer
	screen         *screen.Screen
	opener         *open.Opener

	finishing atomic.Bool // what is left must be done even after Ctrl-C
	warned    sync.Map    // worlds are built more than once, and warn alike
}

func newSession(p Program, stdout, stderr io.Writer) *session {
	sc := screen.New(stdout, stderr)
	s := &session{screen: sc, stdout: sc.Out, stderr: sc.Err}
	s.opener = &open.Opener{Plugins: p.Plugins, Config: p.Config, Warn: s.warn, Console: sc.Err}
	return s
}

// uninterrupted lets worlds step again after Ctrl-C, for a command that must still
// write what it has. It returns the context for that work.
func (s *session) uninterrupted(ctx context.Context) context.Context {
	s.finishing.Store(true)
	return context.WithoutCancel(ctx)
}

// A failure is an error in the work asked for, and not in the asking. One
// without an error has been reported already.
type failure struct{ err error }

func (f failure) Error() string { return fmt.Sprint(f.err) }

// misusef reports an error in the arguments that only a command's own code can see.
var misusef = open.Misusef

func misuse(err error) error { return misusef("%w", err) }

func isMisuse(err error) bool { return errors.As(err, new(open.Misuse)) }

var errReported = errors.New("reported")

// Run runs one command line, without the program's name, and returns the exit
// code: 0 for success, 1 for a failure, 2 for a misuse, and 130 if ctx ended the work.
func (p Program) Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	s := newSession(p, stdout, stderr)
	s.opener.Interrupt = func() error {
		if s.finishing.Load() {
			return nil
		}
		return ctx.Err()
	}
	root := rootCommand(s)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	command, err := root.ExecuteContextC(ctx)
	if lost := s.screen.Unwritten(); lost != nil && (err == nil || errors.Is(err, lost)) {
		err = failure{lost} // whether or not the command noticed
	}
	failed, isFailure := errors.AsType[failure](err)
	switch {
	case err == nil:
		return 0
	case !isFailure:
		s.printError(err)
		fmt.Fprint(stderr, "\n", shortUsage(command))
		return exitMisuse
	case errors.Is(failed.err, context.Canceled):
		fmt.Fprintln(stderr, "interrupted")
		return exitInterrupted
	case !errors.Is(failed.err, errReported):
		s.printError(failed.err)
	}
	return exitFailure
}

// work adapts a command's body to cobra, whose own errors are all misuses.
func work(body func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		err := body(c.Context(), args)
		if err == nil || isMisuse(err) {
			return err
		}
		return failure{err}
	}
}
