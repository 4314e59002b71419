package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

func (s *session) check() *cobra.Command {
	var flags runFlags
	var asJSON bool
	c := &cobra.Command{
		Use:   "check {FIXTURE | [SCENE] --ticks N}",
		Short: "Find state that a save or a rollback would lose",
		Long: "Makes one run three ways: straight, restored from keyframes into fresh worlds, and rolled back\n" +
			"before every tick. A difference names the script or system.",
		Example: `  molen check win.replay.json
  molen check scene.json --ticks 100 --commands win.replay.json`,
		RunE: work(func(ctx context.Context, args []string) error {
			s.console = io.Discard // each tick runs many times
			f, g, err := s.runToCheck(args, flags)
			if err != nil {
				return err
			}
			progress, finish := s.screen.Progress("checking")
			report, err := f.Check(ctx, g.build, replay.Options{Progress: progress})
			finish()
			return s.printCheck(report, err, asJSON)
		}),
	}
	takes(c, 0, 1, sceneExtensions...)
	ticksFlag(c, &flags.ticks, "; for a scene, since a fixture has its own")
	startFlags(c, &flags)
	jsonFlag(c, &asJSON)
	s.sceneFlags(c)
	return c
}

func (s *session) runToCheck(args []string, flags runFlags) (*replay.Fixture, game, error) {
	var format string
	if len(args) > 0 {
		text, _ := readText(args[0]) // whoever opens it says what is wrong
		doc, _ := value.Parse(text)
		format = doc.Get("format").Text()
	}
	switch isFixture := strings.HasPrefix(format, "molen/replay@"); {
	case isFixture && (flags.ticks > 0 || flags.commands != "" || flags.from != ""):
		return nil, game{}, misuse{errors.New("a fixture has its own ticks and commands; --ticks, --commands and --from go with a SCENE")}
	case len(args) > 0 && filepath.Ext(args[0]) == recordingExtension:
		return nil, game{}, fmt.Errorf("%s is a recording; check takes a fixture or a scene, and `replay --scene SCENE` verifies a recording", args[0])
	case flags.ticks > 0:
		return s.sceneToCheck(args, flags)
	case len(args) == 0:
		return nil, game{}, misuse{errors.New("a FIXTURE is needed, or a SCENE and --ticks")}
	case format == "" && !strings.HasSuffix(args[0], ".json"), strings.HasPrefix(format, "molen/scene@"), flags.commands != "":
		return nil, game{}, misuse{fmt.Errorf("%s is not a fixture, and a SCENE needs --ticks", args[0])}
	}
	f, err := s.openFixture(args[0])
	if err != nil {
		return nil, game{}, err
	}
	return f.Fixture, f.game, nil
}

func (s *session) sceneToCheck(args []string, flags runFlags) (*replay.Fixture, game, error) {
	g, err := s.gameFor(args)
	if err != nil {
		return nil, g, err
	}
	f, err := s.fixtureOf(flags)
	if err == nil && (flags.commands != "" || flags.from != "") {
		_, err = start(f, g, flags) // for an error that names the file
	}
	return f, g, err
}

func (s *session) printCheck(report *replay.Report, err error, asJSON bool) error {
	var failed error
	switch {
	case asJSON && errors.Is(err, kernel.ErrUnsaved):
		failed = s.printJSON(value.Object(value.M("verdict", value.String("no-checkpoint")), value.M("passed", value.Bool(false)),
			value.M("tick", value.Null()), value.M("message", value.String(err.Error()))))
	case err != nil:
		return err
	default:
		failed = s.printEither(asJSON, report.JSON(), report.String())
	}
	if failed != nil || err == nil && report.Passed() {
		return failed
	}
	return errReported
}
