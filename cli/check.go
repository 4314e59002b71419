package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

func (s *session) check() *cobra.Command {
	var flags runFlags
	var asJSON bool
	c := &cobra.Command{
		Use:   "check {FIXTURE | SCENE --ticks N}",
		Short: "Find state that a save or a rollback would lose",
		Long: "Check makes one run three ways: straight, restored from keyframes into fresh worlds,\n" +
			"and rolled back before every tick. A difference names the script or system.",
		Example: "  molen check win.replay.json\n  molen check scene.json --ticks 300 --commands commands.json",
		Args:    cobra.MaximumNArgs(1),
		RunE: work(func(ctx context.Context, args []string) error {
			s.console = io.Discard // each tick runs many times
			f, g, err := s.runToCheck(args, flags)
			if err != nil {
				return err
			}
			progress, finish := s.progress("checking")
			report, err := f.Check(ctx, g.build, replay.Options{Progress: progress})
			finish()
			return s.printCheck(report, err, asJSON)
		}),
	}
	c.Flags().Var(&flags.ticks, "ticks", "how many ticks of the scene to run")
	c.Flags().Var((*fileName)(&flags.commands), "commands", "a `FILE` of commands to queue in the scene; a fixture will do")
	c.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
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
	case isFixture && (flags.ticks > 0 || flags.commands != ""):
		return nil, game{}, misuse{errors.New("a fixture has its own ticks and commands; --ticks and --commands go with a SCENE")}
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
	if err == nil && flags.commands != "" {
		_, err = start(f, g, flags) // for an error that names the file
	}
	return f, g, err
}

func (s *session) printCheck(report *replay.Report, err error, asJSON bool) error {
	var text string
	switch {
	case asJSON && errors.Is(err, replay.ErrNoCheckpoint):
		doc := value.Object(value.M("verdict", value.String("no-checkpoint")), value.M("passed", value.Bool(false)),
			value.M("tick", value.Null()), value.M("message", value.String(err.Error())))
		text = string(doc.AppendIndented(nil)) + "\n"
	case err != nil:
		return err
	case asJSON:
		text = string(report.JSON().AppendIndented(nil)) + "\n"
	default:
		text = report.String()
	}
	if _, failed := fmt.Fprint(s.stdout, text); failed != nil || err == nil && report.Passed() {
		return failed
	}
	return errReported
}
