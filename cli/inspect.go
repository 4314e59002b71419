package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/inspect"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/open"
)

type inspectFlags struct {
	selector, history, at string
	tick                  int64
	skip                  int
	json                  bool
	given                 func(flag string) bool
}

func inspectCommand(s *session) *cobra.Command {
	var flags inspectFlags
	c := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Look into a fixture, a recording or a keyframe",
		Long: "Prints a summary, the entities at a tick, or each change of one value with the system or line that\n" +
			"made it, or a script's variables each time that a line runs in a tick.",
		Example: `  molen inspect run.mrec
  molen inspect win.replay.json --tick 120 --select '#player .transform.pos'
  molen inspect run.mrec --scene scene.json --history player.transform.pos
  molen inspect win.replay.json --tick 120 --at scripts/ferry.js:18`,
		RunE: work(func(ctx context.Context, args []string) error {
			s.opener.Console = io.Discard // it seeks through a run that has been made
			return inspectFile(ctx, s, args[0], flags)
		}),
	}
	flags.given = c.Flags().Changed
	takes(c, 1, 1, runExtensions...)
	numberFlag(c, &flags.tick, "tick", 0, "print the state just before tick `N` runs")
	c.Flags().StringVar(&flags.selector, "select", "", "print what a `SELECTOR` picks; at --tick, or else at the end")
	c.Flags().StringVar(&flags.history, "history", "", "print each change of `ID.COMPONENT[.FIELD]`, with its tick and writer")
	c.Flags().StringVar(&flags.at, "at", "", "print the variables each time that `FILE:LINE` is about to run in the tick")
	numberFlag(c, &flags.skip, "skip", 0, "with --at, pass over the first `N` times")
	apart(c, "at", "select", "history")
	jsonFlag(c, &flags.json)
	s.sceneFlags(c)
	s.recordingFlags(c)
	return c
}

func inspectFile(ctx context.Context, s *session, file string, flags inspectFlags) error {
	if flags.given("at") || flags.given("skip") {
		return inspectLine(ctx, s, file, flags)
	}
	wantsState := flags.given("tick") || flags.given("select")
	selector, err := assertion.ParseSelector(flags.selector)
	switch {
	case err != nil:
		return misusef("--select: %w", err)
	case flags.given("history") && wantsState:
		return misusef("--history covers the whole run, so it goes with neither --tick nor --select")
	case flags.given("history") && !strings.Contains(flags.history, "."):
		return misusef("--history takes ID.COMPONENT[.FIELD], such as player.transform.pos[1], not %q", flags.history)
	}
	if err := s.opener.CheckRecordingNamed([]string{file}); err != nil {
		return err
	}
	run, err := s.opener.Open(file, open.Fixture, open.Recording, open.Keyframe)
	if err != nil {
		return err
	}
	defer run.Close()
	progress, finish := s.screen.Progress("playing")
	defer finish()
	switch {
	case flags.given("history"):
		h := inspect.NewHistory(flags.history)
		err := run.History(ctx, h.Visit, progress)
		if !h.Found() {
			return cmp.Or(err, open.InFile(file, h.Missing()))
		}
		return errors.Join(s.printEither(flags.json, h.JSON(), h.String()), err)
	case !wantsState:
		summary := summarise(run)
		return s.printEither(flags.json, summary.JSON(), summary.String())
	case !flags.given("tick"):
		_, flags.tick = run.Span()
	}
	state, err := run.StateAt(ctx, flags.tick, progress)
	if err != nil {
		return err
	}
	selected := inspect.Select(flags.tick, state.Entities, selector)
	s.warnAll(selected.Warnings)
	if flags.json {
		return s.printJSON(selected.JSON)
	}
	return selected.WriteText(s.stdout)
}

// maxVisits is how many runs of a line --at prints.
const maxVisits = 100

func inspectLine(ctx context.Context, s *session, file string, flags inspectFlags) error {
	cut := strings.LastIndexByte(flags.at, ':')
	line, err := strconv.Atoi(flags.at[cut+1:])
	switch {
	case !flags.given("at"):
		return misusef("--skip goes with --at FILE:LINE")
	case cut < 1 || err != nil || line < 1:
		return misusef("--at takes FILE:LINE, such as scripts/player.ts:14, not %q", flags.at)
	case !flags.given("tick"):
		return misusef("--at needs --tick N")
	}
	run, err := s.opener.Open(file, open.Fixture, open.Recording, open.Keyframe)
	if err != nil {
		return err
	}
	defer run.Close()
	visits := &inspect.Visits{At: flags.at, Tick: flags.tick, Skip: flags.skip, Most: maxVisits}
	if err := run.WatchLine(flags.at[:cut], line, visits.Visit); err != nil {
		return err
	}
	progress, finish := s.screen.Progress("playing")
	defer finish()
	err = run.PlayTick(ctx, flags.tick, visits.Begin, progress)
	if missing := visits.Missing(); missing != nil {
		return cmp.Or(err, missing)
	}
	return errors.Join(s.printEither(flags.json, visits.JSON(), visits.String()), err) // they may say why the tick failed
}

func summarise(run *open.Run) inspect.Summary {
	switch run.Kind {
	case open.Recording:
		return inspect.Recording(run.Recording.Summary())
	case open.Keyframe:
		return inspect.Keyframe(run.Keyframe)
	default:
		first, _ := run.Span()
		return inspect.Fixture(run.Fixture, run.Doc, first)
	}
}
