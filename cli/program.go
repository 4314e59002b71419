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
	"github.com/molen-sim/molen/internal/corpus"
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

// A session is one run of the program.
type session struct {
	Program
	stdout, stderr io.Writer
	console        io.Writer // takes what scripts log
	screen         *screen.Screen
	scenes         *corpus.Cache[game] // nil unless fixtures share their scenes
	project        string              // the --project flag
	bundles        string              // the --bundles flag
	setup          string
	overlays       fileNames // the --with flags
	seed           seedFlag
	strict         strictness

	onInput func(file string) // hears of a scene's files; may be nil

	interrupt func() error // stops the tick that any of the session's worlds is in
	finishing atomic.Bool  // what is left must be done even after Ctrl-C

	warned sync.Map // worlds are built more than once, and warn alike
}

func newSession(p Program, stdout, stderr io.Writer) *session {
	sc := screen.New(stdout, stderr)
	return &session{Program: p, screen: sc, stdout: sc.Out, stderr: sc.Err, console: sc.Err}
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

// A misuse is an error in the arguments that only a command's own code can see.
type misuse struct{ error }

var errReported = errors.New("reported")

// Run runs one command line, without the program's name, and returns the exit
// code: 0 for success, 1 for a failure, 2 for a misuse, and 130 if ctx ended the work.
func (p Program) Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	s := newSession(p, stdout, stderr)
	s.interrupt = func() error {
		if s.finishing.Load() {
			return nil
		}
		return ctx.Err()
	}
	root := s.root()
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
		fmt.Fprint(stderr, "\n", reminder(command))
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
		if _, wrong := errors.AsType[misuse](err); wrong || err == nil {
			return err
		}
		return failure{err}
	}
}
