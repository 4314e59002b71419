package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

type checkFlags struct {
	runFlags
	scene, out  string
	json, force bool
}

// A checkSubject is a run to check, and its game.
type checkSubject struct {
	game
	check checkFunc
	base  *replay.Fixture // how a run of made-up commands starts, and its length
}

type checkFunc func(context.Context, replay.Build, replay.Options) (*replay.Report, error)

// A checkResult has a report or an error.
type checkResult struct {
	report *replay.Report
	err    error
	madeUp *madeUp // nil if no commands were
}

func (r checkResult) passed() bool { return r.err == nil && r.report.Passed() }

func (s *session) check() *cobra.Command {
	var flags checkFlags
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
		RunE: work(func(ctx context.Context, args []string) error {
			s.console = io.Discard // each tick runs many times
			if len(args) > 0 && isRecording(args[0]) {
				return s.checkRecording(ctx, args[0], flags)
			}
			subject, err := s.runToCheck(args, flags)
			if err != nil {
				return err
			}
			return s.checkAndPrint(ctx, subject, flags)
		}),
	}
	takes(c, 0, 1, playableExtensions...)
	ticksFlag(c, &flags.ticks, "; for a scene, since a fixture has its own")
	startFlags(c, &flags.runFlags)
	outFileFlag(c, &flags.out, "; a fixture of the commands, if they are made up", "json")
	forceFlag(c, &flags.force)
	jsonFlag(c, &flags.json)
	s.sceneFlags(c)
	s.recordingFlags(c, &flags.scene)
	return c
}

func (f checkFlags) startsAScene() bool { return f.ticks > 0 || f.commands != "" || f.from != "" }

func (s *session) checkRecording(ctx context.Context, file string, flags checkFlags) error {
	switch {
	case flags.startsAScene():
		return misuse{errors.New("a recording has its own ticks and commands; --ticks, --commands and --from go with a SCENE")}
	case flags.scene == "" && s.bundles == "" && len(s.Plugins) == 0:
		return misuse{fmt.Errorf("%s is a recording, which needs --scene SCENE or --bundles DIR", file)}
	}
	recording, closer, err := s.openRecording(file)
	if err != nil {
		return err
	}
	defer closer.Close()
	g, err := s.recordedGame(flags.scene, recording)
	if err != nil {
		return err
	}
	summary := recording.Summary()
	return s.checkAndPrint(ctx, checkSubject{g, recording.Check, &replay.Fixture{Match: summary.Match, Ticks: summary.Steps}}, flags)
}

func (s *session) runToCheck(args []string, flags checkFlags) (none checkSubject, _ error) {
	var format string
	if len(args) > 0 {
		text, _ := readText(args[0]) // whoever opens it says what is wrong
		doc, _ := value.Parse(text)
		format = doc.Get("format").Text()
	}
	switch isFixture := strings.HasPrefix(format, "molen/replay@"); {
	case flags.scene != "" || s.bundles != "":
		return none, misuse{errors.New("--scene and --bundles are for a recording, and none is named")}
	case isFixture && flags.startsAScene():
		return none, misuse{errors.New("a fixture has its own ticks and commands; --ticks, --commands and --from go with a SCENE")}
	case flags.ticks > 0:
		return s.sceneToCheck(args, flags.runFlags)
	case len(args) == 0:
		return none, misuse{errors.New("a FIXTURE or a RECORDING is needed, or a SCENE and --ticks")}
	case format == "" && !strings.HasSuffix(args[0], ".json"), strings.HasPrefix(format, "molen/scene@"), flags.commands != "":
		return none, misuse{fmt.Errorf("%s is not a fixture, and a SCENE needs --ticks", args[0])}
	}
	f, err := s.openFixture(args[0])
	if err != nil {
		return none, err
	}
	if f.Expected != nil && len(s.overlays) == 0 && !s.seed.seed.Defined() { // which ask for another run than the recorded one
		return checkSubject{f.game, s.warningOfDrift(f), f.Fixture}, nil
	}
	return checkSubject{f.game, f.Check, f.Fixture}, nil
}

// warningOfDrift returns a fixture's check, which then says if the fixture would fail
// a replay. That is no failure here: a game is checked while it is being changed.
func (s *session) warningOfDrift(f *fixtureFile) checkFunc {
	return func(ctx context.Context, build replay.Build, opts replay.Options) (*replay.Report, error) {
		report, err := f.Check(ctx, build, opts)
		if err != nil || !report.Passed() {
			return report, err
		}
		replayed, err := replayer{session: s}.verifyOpened(ctx, f, opts)
		if err != nil || !replayed.Passed() {
			s.warn(f.file + " was checked as this build runs it, which is not as it was recorded; molen replay says why")
		}
		return report, ctx.Err()
	}
}

func (s *session) sceneToCheck(args []string, flags runFlags) (none checkSubject, _ error) {
	g, err := s.gameFor(args)
	if err != nil {
		return none, err
	}
	f, err := s.fixtureOf(flags)
	if err == nil && (flags.commands != "" || flags.from != "") {
		_, err = start(f, g, flags) // for an error that names the file
	}
	return checkSubject{g, f.Check, f}, err
}

func (s *session) checkAndPrint(ctx context.Context, subject checkSubject, flags checkFlags) (err error) {
	var keep *exhibit
	if flags.out != "" {
		keep, err = s.newExhibit(subject.game, fuzzFlags{out: flags.out, force: flags.force})
		if err != nil {
			return err
		}
	}
	result := s.checkOnce(ctx, "checking", subject.build, subject.check)
	if result.passed() && result.report.Coverage.Commands == 0 {
		result = s.checkMadeUp(ctx, subject, keep, result)
	}
	if keep != nil && result.madeUp == nil && result.err == nil {
		s.warn("no commands were made up, so " + flags.out + " was not written")
	}
	return s.printCheck(result, flags.json)
}

func (s *session) checkOnce(ctx context.Context, label string, build replay.Build, check checkFunc) checkResult {
	progress, finish := s.screen.Progress(label)
	defer finish()
	report, err := check(ctx, build, replay.Options{Progress: progress})
	return checkResult{report: report, err: err}
}

func (s *session) printCheck(r checkResult, asJSON bool) (err error) {
	madeUpText := r.madeUp.text(r.passed())
	switch {
	case asJSON && errors.Is(r.err, kernel.ErrUnsaved):
		err = s.printJSON(value.Object(value.M("verdict", value.String("no-checkpoint")), value.M("passed", value.Bool(false)),
			value.M("tick", value.Null()), value.M("message", value.String(r.err.Error()))))
	case r.err != nil && r.madeUp != nil:
		return fmt.Errorf("%w\n%s", r.err, strings.TrimSuffix(madeUpText, "\n"))
	case r.err != nil:
		return r.err
	default:
		err = s.printEither(asJSON, r.report.JSON().With(value.M("madeUp", r.madeUp.json())), r.report.String()+madeUpText)
	}
	if err != nil || r.passed() {
		return err
	}
	return errReported
}
