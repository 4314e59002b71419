package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/ignored"
	"github.com/molen-sim/molen/cli/internal/plot"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
)

type diffFlags struct {
	keyframe.Filter
	json, exitCode bool
	plot           string
}

func (s *session) diff() *cobra.Command {
	var flags diffFlags
	c := &cobra.Command{
		Use:   "diff BEFORE AFTER",
		Short: "Compare two keyframes, or two recordings",
		Long: "Lists the components in which two keyframes differ, or finds the first tick in which two\n" +
			"recordings do. It needs no scene, and without --exit-code it exits 0 either way.",
		Example: `  molen sim run scene.json --ticks 60 --seed 1 --save a.json --record a.mrec --trace
  molen sim run scene.json --ticks 60 --seed 2 --save b.json --record b.mrec --trace
  molen diff a.json b.json --ignore transform.rot
  molen diff a.mrec b.mrec --tolerance 1e-9 --plot drift.svg`,
		RunE: work(func(ctx context.Context, args []string) error {
			differ, err := s.diffFiles(ctx, args[0], args[1], flags)
			if err == nil && differ && flags.exitCode {
				return errReported
			}
			return err
		}),
	}
	takes(c, 2, 2, runExtensions...)
	ignoreFlag(c, &flags.Ignore)
	c.Flags().Float64Var(&flags.Tolerance, "tolerance", 0, "pass over numbers that are at most `X` apart")
	c.Flags().BoolVar(&flags.exitCode, "exit-code", false, "exit 1 if there is a difference")
	jsonFlag(c, &flags.json)
	fileFlag(c, &flags.plot, "plot", "draw how the largest difference between two traces grew, as SVG in `FILE`", "svg")
	return c
}

func (s *session) diffFiles(ctx context.Context, first, second string, flags diffFlags) (differ bool, err error) {
	switch a, b := isRecording(first), isRecording(second); {
	case !(flags.Tolerance >= 0 && flags.Tolerance <= math.MaxFloat64):
		return false, misuse{fmt.Errorf("--tolerance must be a number of at least 0, not %v", flags.Tolerance)}
	case flags.plot != "" && !strings.EqualFold(filepath.Ext(flags.plot), ".svg"):
		return false, misuse{fmt.Errorf("--plot writes SVG, so its file must end in .svg, which %s does not", flags.plot)}
	case a && b:
		return s.diffRecordings(ctx, [2]string{first, second}, flags)
	case a || b:
		if b {
			first, second = second, first
		}
		return false, fmt.Errorf("%s is a recording and %s is not; diff takes two keyframes or two recordings", first, second)
	case flags.plot != "":
		return false, misuse{errors.New("--plot needs two recordings, since a keyframe holds only one tick")}
	}
	return s.diffKeyframes(first, second, flags)
}

func (s *session) diffRecordings(ctx context.Context, files [2]string, flags diffFlags) (differ bool, err error) {
	var recordings [2]*replay.Recording
	for i, file := range files {
		recording, closer, err := s.openRecording(file)
		if err != nil {
			return false, err
		}
		defer func() { _ = closer.Close() }()
		if recordings[i] = recording; !recording.Summary().Trace && (flags.plot != "" || !flags.IsZero()) {
			return false, fmt.Errorf("%s holds no trace, which --ignore, --tolerance and --plot need; record it with --trace", file)
		}
	}
	var series plot.Series
	progress, finish := s.screen.Progress("comparing")
	opts := replay.Options{Filter: flags.Filter, Progress: progress}
	if flags.plot != "" {
		opts.OnSpread = func(tick int64, largest keyframe.Field) {
			series.Add(plot.Sample{Tick: tick, Name: largest.Name(), Distance: largest.Distance()})
		}
	}
	report, err := replay.Compare(ctx, recordings[0], recordings[1], opts)
	if finish(); err != nil {
		return false, err
	}
	if !report.Passed() {
		s.warnAll(ignored.IdleInTraces(ctx, flags.Ignore, "either trace", recordings[:]...))
	}
	if err := s.printEither(flags.json, report.JSON(), report.String()); err != nil || flags.plot == "" {
		return !report.Passed(), err
	}
	if err := atomicfile.Write(flags.plot, series.SVG(files[0], files[1], report.Tick.Or(-1))); err != nil || flags.json {
		return !report.Passed(), err
	}
	line := "plotted to " + flags.plot
	if peak := series.Peak(); peak.Distance > 0 {
		line += fmt.Sprintf("; the largest difference is %.3g, in %s at tick %d", peak.Distance, peak.Name, peak.Tick)
	}
	_, err = fmt.Fprintln(s.stdout, document.Escape(line))
	return !report.Passed(), err
}
