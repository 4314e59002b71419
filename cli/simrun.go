package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/assertion"
	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A tickCount is a flag that, unlike pflag's integers, does not read 010 as 8.
type tickCount int64

func (t *tickCount) String() string { return strconv.FormatInt(int64(*t), 10) }
func (t *tickCount) Type() string   { return "N" }

func (t *tickCount) Set(text string) error {
	number, _ := value.Parse(strings.TrimLeft(text, "0"))
	n, whole := number.Int()
	if !whole || n < 1 {
		return errors.New("expected a whole number of at least 1")
	}
	*t = tickCount(n)
	return nil
}

// A fileName is a flag that cannot be empty: --assert "$UNSET" must not pass.
type fileName string

func (f *fileName) String() string { return string(*f) }
func (f *fileName) Type() string   { return "FILE" }

func (f *fileName) Set(text string) error {
	if text == "" {
		return errors.New("expected a file's name")
	}
	*f = fileName(text)
	return nil
}

// runFlags say what one headless run is.
type runFlags struct {
	ticks                  tickCount
	commands, assert, from string
	record, events         string
	trace                  bool

	onStart func(*kernel.World) error // called before the first step; may be nil
}

func (s *session) addRunFlags(c *cobra.Command, f *runFlags) {
	c.Flags().Var(&f.ticks, "ticks", "how many ticks to run")
	c.Flags().Var((*fileName)(&f.commands), "commands", "a `FILE` of commands to queue first; a fixture will do")
	c.Flags().Var((*fileName)(&f.assert), "assert", "a `FILE` of assertions to check after the last tick")
	c.Flags().Var((*fileName)(&f.from), "from", "start from the keyframe in `FILE`")
	_ = c.MarkFlagRequired("ticks")
	s.sceneFlags(c)
}

func (s *session) simRun() *cobra.Command {
	var flags runFlags
	var hash, profiled bool
	var save string
	c := &cobra.Command{
		Use:     "run SCENE --ticks N",
		Short:   "Run a scene for some ticks",
		Example: "  molen sim run scene.json --ticks 150 --hash",
		Args:    cobra.MaximumNArgs(1),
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
			return s.printRun(g, run, results, hash)
		}),
	}
	s.addRunFlags(c, &flags)
	c.Flags().BoolVar(&hash, "hash", false, "print the state hash")
	c.Flags().Var((*fileName)(&save), "save", "write a keyframe to `FILE` after the last tick")
	c.Flags().Var((*fileName)(&flags.record), "record", "write a recording to `FILE` as the run goes")
	c.Flags().Var((*fileName)(&flags.events), "events", "write every event to `FILE`, as JSON Lines")
	c.Flags().BoolVar(&flags.trace, "trace", false, "with --record, also keep the events and what each system changed")
	c.Flags().BoolVar(&profiled, "profile", false, "print time and allocations by system and by script, to standard error")
	return c
}

// commandsOnly reads a file of commands, and the match that they were given in,
// for which there is no flag. It warns if that is a fixture whose run they cannot
// repeat by themselves.
func (s *session) commandsOnly(flags runFlags) func(value.Value) (*replay.Fixture, error) {
	return func(doc value.Value) (f *replay.Fixture, err error) {
		file := flags.commands
		f = &replay.Fixture{Ticks: int64(flags.ticks)}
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
	f = &replay.Fixture{Ticks: int64(flags.ticks)}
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
	progress, finish := s.progress("running")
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

func (s *session) printRun(g game, run *replay.Run, results []assertion.Result, hash bool) error {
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
	if _, err := fmt.Fprint(s.stdout, b.String()); err != nil || assertion.Failed(results) == 0 {
		return err
	}
	return errReported
}
