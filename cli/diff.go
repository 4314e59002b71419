package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/ignored"
	"github.com/molen-sim/molen/cli/internal/plot"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

type diffFlags struct {
	keyframe.Filter
	json, exitCode bool
	plot           string
}

func diffCommand(s *session) *cobra.Command {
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
			differ, err := diffFiles(ctx, s, args[0], args[1], flags)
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

func diffFiles(ctx context.Context, s *session, first, second string, flags diffFlags) (differ bool, err error) {
	switch a, b := open.IsRecording(first), open.IsRecording(second); {
	case !(flags.Tolerance >= 0 && flags.Tolerance <= math.MaxFloat64):
		return false, misusef("--tolerance must be a number of at least 0, not %v", flags.Tolerance)
	case flags.plot != "" && !strings.EqualFold(filepath.Ext(flags.plot), ".svg"):
		return false, misusef("--plot writes SVG, so its file must end in .svg, which %s does not", flags.plot)
	case a != b:
		if b {
			first, second = second, first
		}
		return false, fmt.Errorf("%s is a recording and %s is not; diff takes two keyframes or two recordings", first, second)
	case !a && flags.plot != "":
		return false, misusef("--plot needs two recordings, since a keyframe holds only one tick")
	}
	var runs [2]*open.Run
	for i, file := range []string{first, second} {
		if runs[i], err = s.opener.Open(file, open.Keyframe, open.Recording); err != nil {
			return false, err
		}
		defer runs[i].Close()
		if r := runs[i].Recording; r != nil && !r.Summary().Trace && (flags.plot != "" || !flags.IsZero()) {
			return false, fmt.Errorf("%s holds no trace, which --ignore, --tolerance and --plot need; record it with --trace", file)
		}
	}
	if runs[0].Kind == open.Keyframe {
		return diffKeyframes(s, runs[0].Keyframe, runs[1].Keyframe, flags)
	}
	return diffRecordings(ctx, s, runs[0], runs[1], flags)
}

func diffRecordings(ctx context.Context, s *session, before, after *open.Run, flags diffFlags) (differ bool, err error) {
	var series plot.Series
	progress, finish := s.screen.Progress("comparing")
	opts := replay.Options{Filter: flags.Filter, Progress: progress}
	if flags.plot != "" {
		opts.OnSpread = func(tick int64, largest keyframe.Field) {
			series.Add(plot.Sample{Tick: tick, Name: largest.Name(), Distance: largest.Distance()})
		}
	}
	report, err := replay.Compare(ctx, before.Recording, after.Recording, opts)
	finish()
	if err != nil {
		return false, err
	}
	if !report.Passed() {
		s.warnAll(ignored.IdleInTraces(ctx, flags.Ignore, "either trace", before.Recording, after.Recording))
	}
	if err := s.printEither(flags.json, report.JSON(), report.String()); err != nil || flags.plot == "" {
		return !report.Passed(), err
	}
	if err := atomicfile.Write(flags.plot, series.SVG(before.File, after.File, report.Tick.Or(-1))); err != nil || flags.json {
		return !report.Passed(), err
	}
	line := "plotted to " + flags.plot
	if peak := series.Peak(); peak.Distance > 0 {
		line += fmt.Sprintf("; the largest difference is %.3g, in %s at tick %d", peak.Distance, peak.Name, peak.Tick)
	}
	_, err = fmt.Fprintln(s.stdout, document.Escape(line))
	return !report.Passed(), err
}

func diffKeyframes(s *session, before, after *keyframe.Keyframe, flags diffFlags) (differ bool, err error) {
	s.warnAll(ignored.IdleInKeyframes(flags.Ignore, before, after))
	var text strings.Builder
	var listed []value.Value
	for _, d := range append(matchDifference(before, after), keyframe.Diff(before, after)...) {
		filter := flags.Filter
		if d.Entity == keyframe.WorldEntity && d.Component != "plugins" {
			filter.Tolerance = 0 // a counter that is nearly the same is not the same
		}
		if len(filter.Apply([]keyframe.Difference{d})) > 0 {
			describeDifference(&text, d, filter)
			listed = append(listed, differenceJSON(d, filter.Fields(d)))
		}
	}
	changes := before.Identity().Changes(after.Identity())
	if len(changes) > 0 && !flags.json {
		s.warn("the keyframes were saved from different worlds: " + strings.Join(changes, "; "))
	}
	return len(listed) > 0, s.printEither(flags.json, value.Object(
		value.M("same", value.Bool(len(listed) == 0)),
		value.M("differences", value.Array(listed...)),
		value.M("identity", value.ArrayOf(len(changes), func(i int) value.Value { return value.String(changes[i]) })),
	), cmp.Or(text.String(), "no differences\n"))
}

// matchDifference is no part of the state, but the seats and parameters decide what
// becomes of it.
func matchDifference(before, after *keyframe.Keyframe) []keyframe.Difference {
	a, b := before.Config().Match.JSON(), after.Config().Match.JSON()
	if value.Equal(a, b) {
		return nil
	}
	return []keyframe.Difference{{Entity: keyframe.WorldEntity, Component: "match", Before: a, After: b}}
}

// describeDifference prints the line that Molen JS does. The plugins' state can be far
// too long for that, as with the contacts of rigid bodies, and then goes field by field.
func describeDifference(text *strings.Builder, d keyframe.Difference, filter keyframe.Filter) {
	const longest = 1000
	line := d.String()
	if d.Entity != keyframe.WorldEntity || d.Component != "plugins" || len(line) <= longest {
		fmt.Fprintln(text, line)
		return
	}
	for _, f := range filter.Fields(d) {
		path := strings.TrimPrefix(f.Name(), f.Entity+".")
		fmt.Fprintln(text, keyframe.Difference{Entity: f.Entity, Component: path, Before: f.Before, After: f.After})
	}
}

func differenceJSON(d keyframe.Difference, fields []keyframe.Field) value.Value {
	return value.Object(
		value.M("entity", value.String(d.Entity)),
		value.M("component", value.String(d.Component)),
		value.M("fields", value.ArrayOf(len(fields), func(i int) value.Value {
			f := fields[i]
			field := value.Object(value.M("name", value.String(f.Name())), value.M("before", f.Before), value.M("after", f.After))
			if !f.Numeric() {
				return field
			}
			return field.With(value.M("distance", value.Number(f.Distance())), value.M("ulp", value.Number(float64(f.ULP()))))
		})),
	)
}
