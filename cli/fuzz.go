package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/fixturefile"
	"github.com/molen-sim/molen/cli/internal/fuzz"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
)

// shownCommands is how many of the last commands of a finding are printed.
const shownCommands = 10

type fuzzFlags struct {
	seed, runs, ticks int64
	writer            fixturefile.Writer
}

func fuzzCommand(s *session) *cobra.Command {
	flags := fuzzFlags{runs: 50, ticks: 300}
	c := &cobra.Command{
		Use:   "fuzz [SCENE]",
		Short: "Play made-up commands until the game breaks",
		Long: "Makes commands from their schemas, the input bindings and the ids of entities. It looks for\n" +
			"faults, failed assertions and hidden state, and writes the shortest way to the first as a fixture.",
		Example: `  molen fuzz scene.json
  molen fuzz scene.json --seed 7 --runs 1000 --ticks 600 --out found.replay.json`,
		RunE: work(func(ctx context.Context, args []string) error {
			s.opener.Console = io.Discard // each tick runs many times
			scene, err := s.opener.Open(optional(args), open.Scene)
			if err != nil {
				return err
			}
			return fuzzGame(ctx, s, scene.Game, flags)
		}),
	}
	takes(c, 0, 1, sceneExtensions...)
	commandSeedFlag(c, &flags.seed)
	numberFlag(c, &flags.runs, "runs", 1, "play `N` runs")
	ticksFlag(c, &flags.ticks, "")
	assertFlag(c, &flags.writer.Assert)
	outFileFlag(c, &flags.writer.Out, " (default: a new fuzz.replay.json beside the scene)", "json")
	forceFlag(c, &flags.writer.Force)
	s.sceneFlags(c)
	return c
}

func fuzzGame(ctx context.Context, s *session, g open.Game, flags fuzzFlags) (err error) {
	search := &fuzz.Search{Build: g.Build, Seed: uint64(flags.seed), Runs: int(min(flags.runs, math.MaxInt32)), Ticks: flags.ticks, Input: g.Input}
	if flags.writer.Assert != "" {
		if search.Assertions, err = open.Document(s.opener, flags.writer.Assert, assertion.Parse); err != nil {
			return err
		}
	}
	writer := &flags.writer
	writer.Opener, writer.Game, writer.Program = s.opener, g, s.programName()
	if err := writer.Check(); err != nil {
		return err
	}
	var finish func()
	search.Progress, finish = s.screen.Progress("fuzzing")
	result, err := search.Run(ctx)
	finish()
	if err != nil {
		return err
	}
	if result.Finding == nil {
		return printNothingFound(s, search, result)
	}
	search.Progress, finish = s.screen.Progress("shrinking")
	found := search.Shrink(ctx, result.Finding)
	finish()

	// Ctrl-C ends the shrinking, and what was found is still kept.
	uninterrupted := s.uninterrupted(ctx)
	stale, err := search.StaleIDs(uninterrupted, found)
	if err != nil {
		return err
	}
	fmt.Fprint(s.stdout, describeFinding(search, result, found, stale))
	written, err := writer.WriteFinding(uninterrupted, found)
	if err != nil {
		return err
	}
	fmt.Fprint(s.stdout, written)
	return errors.Join(ctx.Err(), errReported)
}

func printNothingFound(s *session, search *fuzz.Search, r *fuzz.Result) error {
	if r.Unchecked != nil {
		s.warn("hidden state was not looked for: " + r.Unchecked.Error())
	}
	warnOfUnsent(s, r.Unsent)
	if r.Commands == 0 && r.Unsent != nil {
		return fmt.Errorf("no command was played in %s of %s, so nothing was tried", counted(r.Runs, "run"), counted(search.Ticks, "tick"))
	}
	if r.Commands == 0 {
		s.warn("the game declares no commands, so there was only one run to play")
	}
	if len(r.Unjudged) > 0 {
		fmt.Fprintf(s.stdout, "nothing broke in %s of %s, but no run could judge these:\n%s", counted(r.Runs, "run"), counted(search.Ticks, "tick"), assertion.Format(r.Unjudged))
		return errReported
	}
	text := fmt.Sprintf("✓ nothing found in %s of %s (seed %d, %s, %s checked for hidden state)\n",
		counted(r.Runs, "run"), counted(search.Ticks, "tick"), search.Seed, counted(r.Commands, "command"), counted(r.Checked, "run"))
	if len(r.Coverage.IdleHandlers) > 0 {
		text += "  handlers that never ran:\n"
	}
	for _, h := range r.Coverage.IdleHandlers {
		text += "    " + document.Escape(h.String()) + "\n"
	}
	_, err := fmt.Fprint(s.stdout, text)
	return err
}

func describeFinding(search *fuzz.Search, r *fuzz.Result, found *fuzz.Finding, stale [][]fuzz.StaleID) string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(document.Escape(fmt.Sprintf(format, args...)) + "\n") }
	var what, detail string
	switch {
	case found.Fault != nil:
		what, detail = "a fault", found.Fault.Error()
	case found.Check != nil:
		what, detail = "a failed check", found.Check.String()
	default:
		what, detail = "a failed assertion", assertion.Format(found.Assertions)
	}
	line("✖ found %s in run %d (seed %d)", what, r.Runs, search.Seed)
	for text := range strings.Lines(detail) {
		line("  %s", strings.TrimSuffix(text, "\n"))
	}
	before, log := r.Finding.Fixture, found.Fixture.Commands
	line("")
	if len(log) == 0 {
		line("it happens in %s, with no command at all", counted(found.Fixture.Ticks, "tick"))
		return b.String()
	}
	line("shrunk from %s in %s to %s in %s:", counted(len(before.Commands), "command"), counted(before.Ticks, "tick"),
		counted(len(log), "command"), counted(found.Fixture.Ticks, "tick"))
	first := max(0, len(log)-shownCommands)
	if first > 0 {
		line("  …%d earlier", first)
	}
	for i := first; i < len(log); i++ {
		c, notes := log[i], ""
		for _, id := range stale[i] {
			notes += fmt.Sprintf("  ← %q was destroyed in tick %d", id.ID, id.Destroyed)
		}
		line("  tick %*d  %s  %s %s%s", len(fmt.Sprint(log[len(log)-1].Tick)), c.Tick, c.Source, c.Type, c.Payload.Brief(), notes)
	}
	return b.String()
}

func warnOfUnsent(s *session, types []string) {
	if len(types) > 0 {
		s.warn(fmt.Sprintf(`no valid command was made of the types %q; "examples" in a payload's schema are played as given`, types))
	}
}
