package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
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
		Use:   "replay FIXTURE|FOLDER|RECORDING...",
		Short: "Run fixtures or recordings again, and say where and why a result differs",
		Example: `  molen replay win.replay.json
  molen replay win.replay.json --record --trace
  molen replay win.replay.json --ignore renderable
  molen replay match.mrec --scene scene.json
  molen replay fixtures --junit report.xml --shard 1/4`,
		Args: cobra.MinimumNArgs(1),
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
	c.Flags().BoolVar(&flags.trace, "trace", false, "with --record, keep a trace beside it, by which a later drift is explained")
	c.Flags().Var((*fileName)(&flags.scene), "scene", "the `SCENE` that a recording was made from")
	c.Flags().StringSliceVar(&flags.ignore, "ignore", nil, "compare with the trace, passing over a `COMPONENT[.FIELD]`; may be repeated")
	c.Flags().BoolVar(&flags.json, "json", false, "print the result as one JSON object")
	c.Flags().Var((*fileName)(&flags.junit), "junit", "also write the results to `FILE` as JUnit XML")
	c.Flags().Var(&flags.shard, "shard", "run only part I of N, counted from 1")
	s.sceneFlags(c)
	s.bundlesFlag(c)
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
	progress, finish := s.progress("replaying")
	result := s.newReplayer(flags).play(ctx, file, progress)
	finish()
	text := result.text
	if flags.json {
		text = string(result.json().AppendIndented(nil)) + "\n"
	}
	_, err := fmt.Fprint(s.stdout, text)
	if err := errors.Join(result.err, err, writeJUnit(flags.junit, []replayResult{result})); err != nil || result.passed {
		return err
	}
	return errReported
}
