package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/suite"
)

type replayFlags struct {
	record, trace, json bool
	scene, junit        string
	ignore              []string
	shard               shard
}

func (s *session) replay() *cobra.Command {
	var flags replayFlags
	c := &cobra.Command{
		Use:   "replay FIXTURE|DIR|RECORDING...",
		Short: "Run fixtures or recordings again, and say where a result differs",
		Long: "A fixture is a scene, a command log and the hashes that they should give; a folder stands for\n" +
			"every *.replay.json below it. With a trace, a difference is followed to its system or script,\n" +
			"entity and field. After a change that was meant, --record stores the new hashes.",
		Example: `  molen replay win.replay.json
  molen replay win.replay.json --record --trace
  molen replay win.replay.json --ignore renderable
  molen replay run.mrec --scene scene.json
  molen replay . --junit report.xml --shard 1/4`,
		RunE: work(func(ctx context.Context, args []string) error {
			if err := errors.Join(flags.check(args), s.checkRecordings(flags, args)); err != nil {
				return misuse{err}
			}
			if len(args) > 1 || isFolder(args[0]) || flags.shard.count > 0 {
				return s.replaySuite(ctx, args, flags)
			}
			return s.replayAlone(ctx, args[0], flags)
		}),
	}
	c.Flags().BoolVar(&flags.record, "record", false, "run the fixture, and write the result into it")
	takes(c, 1, unlimited, runExtensions...)
	traceFlag(c, &flags.trace)
	ignoreFlag(c, &flags.ignore)
	jsonFlag(c, &flags.json)
	fileFlag(c, &flags.junit, "junit", "also write the results to `FILE` as JUnit XML", "xml")
	shardFlag(c, &flags.shard)
	s.setupFlag(c)
	s.sceneFlags(c)
	s.recordingFlags(c, &flags.scene)
	return c
}

func (f replayFlags) check(args []string) error {
	switch {
	case f.trace && !f.record:
		return errors.New("--trace goes with --record; a replay finds the trace beside its fixture by itself")
	case f.record && len(f.ignore) > 0:
		return errors.New("--ignore does not go with --record, which keeps everything")
	case slices.Contains([]string{".json", recordingExtension}, filepath.Ext(f.junit)): // as from --junit *.replay.json
		return fmt.Errorf("--junit would write XML over %s; give it a name such as report.xml", f.junit)
	case slices.Contains(args, ""):
		return errors.New("an empty argument names no fixture")
	}
	return nil
}

func (s *session) checkRecordings(f replayFlags, args []string) error {
	i := slices.IndexFunc(args, isRecording)
	switch {
	case i < 0 && f.scene != "" && !slices.ContainsFunc(args, isMissing):
		return errors.New(`--scene is for recordings, and none is named; a fixture has its own "scene"`)
	case i < 0 && s.bundles != "" && !slices.ContainsFunc(args, isMissing):
		return errors.New(`--bundles is for recordings, and none is named; a fixture has its own "scene", which may be a bundle`)
	case i >= 0 && f.record:
		return fmt.Errorf("--record is for fixtures, and %s is a recording; `sim run --record` makes those", args[i])
	case f.scene == "" && s.bundles == "" && len(s.Plugins) == 0:
		if i := slices.IndexFunc(args, needsScene); i >= 0 {
			return fmt.Errorf("%s is a recording, which needs --scene SCENE or --bundles DIR", args[i])
		}
	}
	return nil
}

func isFolder(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

func isMissing(file string) bool {
	_, err := os.Stat(file)
	return err != nil
}

func (s *session) replayAlone(ctx context.Context, file string, flags replayFlags) error {
	progress, finish := s.screen.Progress("replaying")
	result := replayer{s, flags}.play(ctx, file, progress)
	finish()
	err := s.printEither(flags.json, result.JSON(), result.Text)
	if err := errors.Join(result.Err, err, s.writeJUnit(flags.junit, []suite.Result{result})); err != nil || result.Passed {
		return err
	}
	return errReported
}
