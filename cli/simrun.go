package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/assertion"
	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// runFlags say what one headless run is.
type runFlags struct {
	ticks                  int64
	commands, assert, from string
	record, events         string
	trace                  bool

	onStart func(*kernel.World) error // called before the first step; may be nil
}

// addRunFlags is for sim run and sim watch, which take the same run.
func (s *session) addRunFlags(c *cobra.Command, f *runFlags) {
	takes(c, 0, 1, sceneExtensions...)
	ticksFlag(c, &f.ticks, "")
	needs(c, "ticks")
	startFlags(c, f)
	assertFlag(c, &f.assert)
	s.sceneFlags(c)
	s.setupFlag(c)
}

func (s *session) simRun() *cobra.Command {
	var flags runFlags
	var hash, asJSON, profiled bool
	var save string
	c := &cobra.Command{
		Use:   "run [SCENE] --ticks N",
		Short: "Run a scene for some ticks",
		Long: "Runs as fast as it can, and prints the tick and the number of events. It can check assertions,\n" +
			"save a keyframe to go on from, and keep a recording.",
		Example: `  molen sim run scene.json --ticks 150 --hash
  molen sim run scene.json --ticks 150 --commands win.replay.json --record run.mrec
  molen sim run scene.json --ticks 100 --save save.json
  molen sim run scene.json --ticks 50 --from save.json --profile`,
		RunE: work(func(ctx context.Context, args []string) error {
			if flags.trace && flags.record == "" {
				return misuse{errors.New("--trace goes with --record FILE")}
			}
			if save != "" && filepath.Clean(save) == filepath.Clean(flags.record) {
				return misuse{errors.New("--save and --record name the same file")}
			}
			if err := flags.checkEvents(save); err != nil {
				return misuse{err}
			}
			g, err := s.gameFor(args)
			if err != nil {
				return err
			}
			if profiled {
				p := newProfile()
				flags.onStart = p.watch
				defer p.print(s.stderr)
			}
			run, results, err := s.runHeadless(ctx, g, flags)
			if err == nil && save != "" {
				err = s.saveKeyframe(save, run.World)
			}
			if err != nil {
				return err
			}
			if asJSON {
				err = s.printJSON(runJSON(run, results))
			} else {
				_, err = fmt.Fprint(s.stdout, describeRun(g, run, results, hash))
			}
			if err == nil && assertion.Failed(results) > 0 {
				return errReported
			}
			return err
		}),
	}
	s.addRunFlags(c, &flags)
	hashFlag(c, &hash)
	jsonFlag(c, &asJSON)
	fileFlag(c, &save, "save", "write a keyframe to `FILE` after the last tick", "json")
	fileFlag(c, &flags.record, "record", "write a recording to `FILE` as the run goes", "mrec")
	fileFlag(c, &flags.events, "events", "write every event to `FILE`, as JSON Lines", "jsonl", "ndjson", "log")
	traceFlag(c, &flags.trace)
	c.Flags().BoolVar(&profiled, "profile", false, "print time and allocations by system and by script, to standard error")
	return c
}

// commandsOnly reads a file of commands, and the match that they were given in,
// for which there is no flag. It warns if that is a fixture whose run they cannot
// repeat by themselves.
func (s *session) commandsOnly(flags runFlags) func(value.Value) (*replay.Fixture, error) {
	return func(doc value.Value) (f *replay.Fixture, err error) {
		file := flags.commands
		f = &replay.Fixture{Ticks: flags.ticks}
		if overlays := doc.Get("overlays"); overlays.Len() > 0 && len(s.overlays) == 0 {
			s.warn(fmt.Sprintf("only the commands of %s are used; give its overlays, %s, with --with", file, overlays.Brief()))
		}
		if seed := doc.Get("seed"); seed.Defined() && !s.seed.seed.Defined() {
			s.warn(fmt.Sprintf("only the commands of %s are used; give its seed, %s, with --seed", file, seed.Brief()))
		}
		if flags.from == "" { // a keyframe has its own
			if f.Match, err = kernel.MatchFromJSON(doc.Get("match")); err != nil {
				return nil, value.Within(err, "match")
			}
			f.Match.Seed = value.Merge(f.Match.Seed, s.seed.seed)
		}
		f.Commands, err = replay.CommandsFromJSON(doc)
		return f, err
	}
}

// fixtureOf reads the files that the flags name into a run to make.
func (s *session) fixtureOf(flags runFlags) (f *replay.Fixture, err error) {
	f = &replay.Fixture{Ticks: flags.ticks}
	if flags.commands != "" {
		if f, err = readDocument(s, flags.commands, s.commandsOnly(flags)); err != nil {
			return nil, err
		}
	}
	if flags.from == "" {
		return f, nil
	}
	if f.Keyframe, err = readDocument(s, flags.from, keyframe.FromJSON); err != nil {
		return nil, err
	}
	f.Seed = f.Keyframe.Config().Seed
	if err := s.seed.against(f.Seed, flags.from); err != nil {
		return nil, err
	}
	seen := f.Keyframe.JSON().Get("commands").Get("highestSeq")
	if slices.ContainsFunc(f.Commands, func(c kernel.Command) bool {
		highest, ok := seen.Get(c.Source).Int()
		return ok && c.Seq <= highest
	}) {
		s.warn(fmt.Sprintf("%s has commands that %s has already queued, and those still pending will run twice", flags.commands, flags.from))
	}
	return f, nil
}

// runHeadless returns no results unless the flags name assertions.
func (s *session) runHeadless(ctx context.Context, g game, flags runFlags) (*replay.Run, []assertion.Result, error) {
	fixture, err := s.fixtureOf(flags)
	if err != nil {
		return nil, nil, err
	}
	var assertions *assertion.Set
	if flags.assert != "" {
		if assertions, err = readDocument(s, flags.assert, assertion.Parse); err != nil {
			return nil, nil, err
		}
	}
	run, err := start(fixture, g, flags)
	if err != nil {
		return nil, nil, err
	}
	if k := fixture.Keyframe; k != nil && k.Identity().Version != run.World.Version() {
		fmt.Fprintf(s.stderr, "migrated %s from version %q to %q\n", document.Escape(flags.from), k.Identity().Version, run.World.Version())
	}
	judge := assertions.Watch(run.World)
	if flags.onStart != nil {
		if err := flags.onStart(run.World); err != nil {
			return nil, nil, err
		}
	}
	stop := func() error { return nil }
	if flags.record != "" {
		opts := replay.RecordOptions{Trace: flags.trace, FromKeyframe: flags.from != ""}
		if g.scene != nil {
			opts.Notes = g.scene.Notes()
		}
		if stop, err = startRecording(flags.record, run.World, opts); err != nil {
			return nil, nil, err
		}
	}
	err = logEvents(flags.events, run.World, func() error { return s.stepAll(ctx, run, fixture.Ticks) })
	if err := errors.Join(err, stop()); err != nil {
		return nil, nil, err
	}
	return run, judge(), nil
}

func (s *session) stepAll(ctx context.Context, run *replay.Run, ticks int64) error {
	progress, finish := s.screen.Progress("running")
	defer finish()
	for i := range ticks {
		if err := run.Step(ctx); err != nil {
			return err
		}
		progress(i+1, ticks)
	}
	return nil
}

// start is [replay.Fixture.Start], with errors that name the file at fault.
func start(f *replay.Fixture, g game, flags runFlags) (*replay.Run, error) {
	var unbuilt error
	run, err := f.Start(func(match kernel.Match) (w *kernel.World, _ error) {
		w, unbuilt = g.build(match)
		return w, unbuilt
	})
	if unbuilt != nil {
		return nil, unbuilt
	}
	if run == nil {
		return nil, inFile(flags.from, err)
	}
	return run, inFile(flags.commands, err)
}

func (s *session) saveKeyframe(file string, w *kernel.World) error {
	k, err := keyframe.Take(w)
	if err != nil {
		return err
	}
	if k.NeedsReplay() {
		s.warn(fmt.Sprintf("%s can be compared but not loaded: %v", file, keyframe.ErrNeedsReplay))
	}
	return replaceFile(file, k.Bytes())
}

func describeRun(g game, run *replay.Run, results []assertion.Result, hash bool) string {
	var b strings.Builder
	fmt.Fprintln(&b, "tick:", run.World.Tick())
	if hash {
		fmt.Fprintln(&b, "hash:", run.World.Hash())
		content := keyframe.ContentOf(run.World)
		for _, name := range slices.Sorted(maps.Keys(content)) {
			line := "content: " + name + " " + content[name].Hash
			if packs := content[name].Packs; len(packs) > 0 {
				line += " (" + strings.Join(packs, ", ") + ")"
			}
			fmt.Fprintln(&b, document.Escape(line))
		}
	}
	fmt.Fprintln(&b, "events:", run.Events)
	if g.scene != nil && g.scene.Engine() != "" && g.scene.Engine() != "none" {
		fmt.Fprintf(&b, "physics: %s (cross-platform deterministic)\n", g.scene.Engine())
	}
	if results != nil {
		b.WriteString(assertion.Format(results))
	}
	return b.String()
}

func runJSON(run *replay.Run, results []assertion.Result) value.Value {
	return value.Object(
		value.M("passed", value.Bool(assertion.Failed(results) == 0)),
		value.M("tick", value.Int(run.World.Tick())),
		value.M("hash", value.String(run.World.Hash())),
		value.M("events", value.Int(run.Events)),
		value.M("assertions", value.ArrayOf(len(results), func(i int) value.Value {
			r := results[i]
			return value.Object(value.M("passed", value.Bool(r.Passed)), value.M("op", value.String(r.Op)),
				value.M("target", value.String(r.Target)), value.M("message", value.String(r.Message)))
		})),
	)
}
