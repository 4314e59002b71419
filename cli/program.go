package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/internal/version"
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

// Main runs the command line of the process, and exits.
func (p Program) Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends even a stuck system
	os.Exit(p.Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// A session is one run of the program.
type session struct {
	Program
	stdout, stderr io.Writer
	console        io.Writer // takes what scripts log
	screen         *screen
	scenes         *corpus.Cache[game] // nil unless fixtures share their scenes
	project        string              // the --project flag
	bundles        string              // the --bundles flag
	setup          string
	overlays       fileNames // the --with flags
	seed           seedFlag
	strict         strictness

	onInput func(file string) // hears of a scene's files; may be nil

	warned sync.Map // worlds are built more than once, and warn alike
}

// A failure is an error in the work asked for, and not in the asking. One
// without an error has been reported already.
type failure struct{ err error }

func (f failure) Error() string { return fmt.Sprint(f.err) }

// A misuse is an error in the arguments that only a command's own code can see.
type misuse struct{ error }

var errReported = errors.New("reported")

// Run runs one command line, without the program's name, and returns the exit
// code: 0 for success, 1 for a failure, 2 for a misuse.
func (p Program) Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	s := newSession(p, stdout, stderr)
	root := s.root()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	command, err := root.ExecuteContextC(ctx)
	failed, isFailure := errors.AsType[failure](err)
	switch {
	case err == nil:
		return 0
	case !isFailure:
		s.printError(err)
		fmt.Fprint(stderr, "\n", command.UsageString())
		return exitMisuse
	case errors.Is(failed.err, context.Canceled):
		fmt.Fprintln(stderr, "interrupted")
		return exitInterrupted
	case !errors.Is(failed.err, errReported):
		s.printError(failed.err)
	}
	return exitFailure
}

func (s *session) root() *cobra.Command {
	root := group("molen", "Run deterministic game simulations, and replay them",
		group("sim", "Run a scene without a window", s.simRun(), s.simWatch(), s.simSweep()),
		s.validate(),
		s.types(),
		s.schema(),
		s.replay(),
		s.check(),
		s.fuzz(),
		s.diff(),
		s.inspect(),
		s.view(),
		s.shot(),
		s.relay(),
		s.ticket(),
		s.bot(),
		s.referee(),
		s.bundle(),
		s.export(),
		s.selftest(),
	)
	root.Version, root.SilenceErrors, root.SilenceUsage = version.Number, true, true
	root.SetVersionTemplate("molen {{.Version}}\n")
	root.SetOut(s.stdout)
	root.SetErr(s.stderr)
	return root
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	g := &cobra.Command{Use: name, Short: short, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2}
	g.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("a command is needed")
		}
		if near := g.SuggestionsFor(args[0]); len(near) > 0 {
			return fmt.Errorf("unknown command %q; did you mean %q?", args[0], near[0])
		}
		return fmt.Errorf("unknown command %q", args[0])
	}
	g.AddCommand(commands...)
	return g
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

func (s *session) printError(err error) {
	text := err.Error()
	if !strings.Contains(text, "✖ ") { // a validation report has its own mark
		text = "✖ " + text
	}
	for line := range strings.Lines(text) {
		fmt.Fprintln(s.stderr, document.Escape(strings.TrimSuffix(line, "\n")))
	}
	if panicked, ok := errors.AsType[*kernel.Panic](err); ok && len(s.Plugins) > 0 {
		fmt.Fprintf(s.stderr, "\n%s", panicked.Stack) // the reader wrote that Go code
	}
}

func (s *session) warn(message string) {
	if _, again := s.warned.LoadOrStore(message, true); !again {
		fmt.Fprintln(s.stderr, "warning:", document.Escape(message))
	}
}
