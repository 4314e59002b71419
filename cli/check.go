package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/fixturefile"
	"github.com/molen-sim/molen/cli/internal/fuzz"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A checker makes one run in several ways.
type checker struct {
	*session
	ticks  int64
	json   bool
	writer fixturefile.Writer // of made-up commands
}

type checkFunc func(context.Context, replay.Build, replay.Options) (*replay.Report, error)

// A checkResult has a report or an error.
type checkResult struct {
	report *replay.Report
	err    error
	madeUp *madeUp // nil if no commands were
}

func (r checkResult) passed() bool { return r.err == nil && r.report.Passed() }

func checkCommand(s *session) *cobra.Command {
	k := &checker{session: s}
	c := &cobra.Command{
		Use:   "check {FIXTURE | RECORDING | [SCENE] --ticks N}",
		Short: "Find state that a save or a rollback would lose",
		Long: "Makes one run in several ways: straight, restored from keyframes into fresh worlds, rolled back\n" +
			"before every tick, and mispredicted as the players of a match would. A difference names the\n" +
			"script or system. If the run has no commands, it makes some up. It lists handlers that never ran.",
		Example: `  molen check win.replay.json
  molen check scene.json --ticks 300
  molen check scene.json --ticks 100 --commands win.replay.json
  molen check run.mrec --scene scene.json`,
		RunE: work(k.run),
	}
	takes(c, 0, 1, playableExtensions...)
	ticksFlag(c, &k.ticks, "; for a scene, since a fixture has its own")
	s.startFlags(c)
	outFileFlag(c, &k.writer.Out, "; a fixture of the commands, if they are made up", "json")
	forceFlag(c, &k.writer.Force)
	jsonFlag(c, &k.json)
	s.sceneFlags(c)
	s.recordingFlags(c)
	return c
}

func (k *checker) run(ctx context.Context, args []string) error {
	k.opener.Console = io.Discard // each tick runs many times
	run, err := k.open(args)
	if err != nil {
		return err
	}
	defer run.Close()
	check, base, err := k.prepare(run)
	if err != nil {
		return err
	}
	if k.writer.Out != "" {
		k.writer.Opener, k.writer.Game, k.writer.Program = k.opener, run.Game, k.programName()
		if err := k.writer.Check(); err != nil {
			return err
		}
	}
	changed, stopReplay := k.startReplay(ctx, run)
	defer stopReplay()
	result := k.checkOnce(ctx, "checking", run.Game.Build, check)
	if result.passed() {
		if changed() {
			k.warn(run.File + " was checked as this build runs it, which is not as it was recorded; molen replay says why")
		}
		result.err = ctx.Err()
	}
	if result.passed() && result.report.Coverage.Commands == 0 {
		result = k.checkMadeUp(ctx, run.Game, base, result)
	}
	if k.writer.Out != "" && result.madeUp == nil && result.err == nil {
		k.warn("no commands were made up, so " + k.writer.Out + " was not written")
	}
	return k.printCheck(result)
}

// open takes the argument for a scene if there is --ticks, and else for a fixture or a recording.
func (k *checker) open(args []string) (*open.Run, error) {
	if err := k.opener.CheckRecordingNamed(args); err != nil {
		return nil, err
	}
	file := optional(args)
	kind, _ := open.Sniff(file)
	switch hasTicks := kind == open.Fixture && !open.IsMissing(file) || kind == open.Recording; {
	case k.ticks > 0 && hasTicks:
		return nil, misusef("%s has its own ticks and commands; --ticks goes with a SCENE", file)
	case k.ticks > 0:
		return k.opener.Open(file, open.Scene)
	case file == "":
		return nil, misusef("a FIXTURE or a RECORDING is needed, or a SCENE and --ticks")
	case !hasTicks && (kind == open.Scene || !strings.HasSuffix(file, ".json") || k.opener.Commands+k.opener.From != ""):
		return nil, misusef("%s is not a fixture, and a SCENE needs --ticks", file)
	}
	if err := k.opener.CheckGameNamed(file); err != nil {
		return nil, err
	}
	return k.opener.Open(file, open.Fixture, open.Recording)
}

// prepare returns a run's check, and the start and length for a run of made-up commands.
func (k *checker) prepare(run *open.Run) (_ checkFunc, base *replay.Fixture, err error) {
	if run.Kind == open.Recording {
		summary := run.Recording.Summary()
		return run.Recording.Check, &replay.Fixture{Match: summary.Match, Ticks: summary.Steps}, run.LoadGame()
	}
	if run.Kind == open.Scene {
		run.Fixture.Ticks = k.ticks
		if k.opener.Commands != "" || k.opener.From != "" {
			_, err = run.Start() // for an error that names the file
		}
	}
	return run.Fixture.Check, run.Fixture, err
}

// startReplay returns a function that tells whether a fixture would fail a replay. That is no failure
// here: a game is checked while it is being changed. If worlds share nothing, the replay runs beside the check.
func (k *checker) startReplay(ctx context.Context, run *open.Run) (changed func() bool, stop func()) {
	anotherRun := len(k.opener.Overlays) > 0 || k.opener.Seed.Defined() // than the recorded one
	if run.Kind != open.Fixture || run.Fixture.Expected == nil || anotherRun {
		return func() bool { return false }, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	changed = sync.OnceValue(func() bool {
		report, err := verifyFixture(ctx, k.session, run, replay.Options{})
		return (err != nil || !report.Passed()) && ctx.Err() == nil
	})
	var beside sync.WaitGroup
	if k.isParallel() {
		beside.Go(func() { changed() })
	}
	return changed, func() { cancel(); beside.Wait() }
}

func (k *checker) isParallel() bool { return len(k.opener.Plugins) == 0 }

func (k *checker) checkOnce(ctx context.Context, label string, build replay.Build, check checkFunc) checkResult {
	progress, finish := k.screen.Progress(label)
	defer finish()
	report, err := check(ctx, build, replay.Options{Progress: progress, Parallel: k.isParallel()})
	return checkResult{report: report, err: err}
}

func (k *checker) printCheck(r checkResult) (err error) {
	madeUpText := r.madeUp.text(r.passed())
	switch {
	case k.json && errors.Is(r.err, kernel.ErrUnsaved):
		err = k.printJSON(value.Object(value.M("verdict", value.String("no-checkpoint")), value.M("passed", value.Bool(false)),
			value.M("tick", value.Null()), value.M("message", value.String(r.err.Error()))))
	case r.err != nil && r.madeUp != nil:
		return fmt.Errorf("%w\n%s", r.err, strings.TrimSuffix(madeUpText, "\n"))
	case r.err != nil:
		return r.err
	default:
		err = k.printEither(k.json, r.report.JSON().With(value.M("madeUp", r.madeUp.json())), r.report.String()+madeUpText)
	}
	if err != nil || r.passed() {
		return err
	}
	return errReported
}

// madeUp is the commands that check played because it was given none.
type madeUp struct {
	commands int
	players  []string
	file     string // where --out put them; "" if nowhere
	again    string // the command line that checks that file
}

// checkMadeUp checks a run again with made-up commands, after it has passed with
// none. If the game takes no commands, the result stays as it is.
func (k *checker) checkMadeUp(ctx context.Context, g open.Game, base *replay.Fixture, idle checkResult) checkResult {
	play, err := fuzz.MakeUp(ctx, g.Build, base, g.Input)
	if err != nil {
		return checkResult{err: err}
	}
	if play == nil {
		return idle
	}
	f, unsent := play.Fixture, play.Unsent
	warnOfUnsent(k.session, unsent)
	if play.Fault != nil {
		k.warn(fmt.Sprintf("made-up commands reach a fault, which was left out of the check; molen fuzz looks into those: %v", play.Fault))
	}
	result := k.checkOnce(ctx, "checking made-up commands", g.Build, f.Check)
	if ctx.Err() != nil {
		return result
	}
	result.madeUp = &madeUp{commands: len(f.Commands)}
	for _, c := range f.Commands {
		result.madeUp.players = append(result.madeUp.players, c.Source)
	}
	slices.Sort(result.madeUp.players)
	result.madeUp.players = slices.Compact(result.madeUp.players)
	if result.passed() {
		coverage := result.report.Coverage
		coverage.Add(idle.report.Coverage)
		if coverage.Commands == 0 && len(unsent) > 0 {
			result.report.Verdict = replay.Unverified
		}
	}
	if k.writer.Out == "" {
		return result
	}
	file, err := k.writer.Write(*f)
	if err != nil {
		return checkResult{err: err}
	}
	result.madeUp.file, result.madeUp.again = file, k.writer.CommandLine("check", file)
	return result
}

func (m *madeUp) json() value.Value {
	if m == nil {
		return value.Value{}
	}
	var file value.Value
	if m.file != "" {
		file = value.String(m.file)
	}
	players := value.ArrayOf(len(m.players), func(i int) value.Value { return value.String(m.players[i]) })
	return value.Object(value.M("commands", value.Int(m.commands)), value.M("players", players), value.M("file", file))
}

// text returns the lines that follow a report.
func (m *madeUp) text(passed bool) string {
	if m == nil {
		return ""
	}
	if m.commands == 0 {
		return "  the run had no commands, and none could be made up\n  → give some with --commands\n"
	}
	text := document.Escape("  the run had no commands, so they were made up, for "+strings.Join(m.players, ", ")) + "\n"
	switch {
	case m.file != "":
		text += document.Escape("  → wrote them to "+m.file+"; check them again with: "+m.again) + "\n"
	case !passed:
		text += "  → they are the same each time; --out FILE keeps them as a fixture, to check, replay or view\n"
	}
	return text
}
