package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/bots"
	"github.com/molen-sim/molen/cli/internal/pick"
	"github.com/molen-sim/molen/cli/internal/sweep"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

// A sweeper makes one run with many seeds.
type sweeper struct {
	*session
	playerFlags
	ticks   int64
	seeds   seedRange
	shard   shard
	selects []string
	format  string
	assert  string

	scene      *open.Run
	bots       *bots.Plan
	assertions *assertion.Set // may be nil
	selectors  []assertion.Selector
	matched    []atomic.Bool // whether each selector has found anything
	unknown    []string      // for each, a name that the game lacks, as the earliest seed's run tells
}

func simSweepCommand(s *session) *cobra.Command {
	w := &sweeper{session: s, format: "csv"}
	c := &cobra.Command{
		Use:   "sweep [SCENE] --seeds FIRST..LAST --ticks N",
		Short: "Run a scene with many seeds, and print a row for each",
		Long:  "Runs on all cores, and prints the rows in the order of their seeds. Each --select adds a column.",
		Example: `  molen sim sweep scene.json --seeds 1..100 --ticks 300 --select '#player .transform.pos'
  molen sim sweep scene.json --seeds 1..100 --ticks 300 --shard 1/4 --format jsonl`,
		RunE: work(func(ctx context.Context, args []string) error {
			if err := w.prepare(args); err != nil {
				return err
			}
			return w.print(ctx)
		}),
	}
	takes(c, 0, 1, sceneExtensions...)
	c.Flags().Var(&w.seeds, "seeds", "the seeds to run, both ends included")
	ticksFlag(c, &w.ticks, "")
	needs(c, "ticks")
	commandsFlag(c, &s.opener.Commands)
	w.addOfflineFlags(c)
	selectFlag(c, &w.selects, "; each is a column; may be repeated")
	assertFlag(c, &w.assert)
	choiceFlag(c, &w.format, "format", "print the rows in this `FORMAT`", "csv", "jsonl")
	shardFlag(c, &w.shard)
	s.sceneFlags(c)
	apart(c, "seeds", "seed")
	return c
}

func (w *sweeper) prepare(args []string) (err error) {
	if w.seeds.count == 0 && !w.opener.Seed.Defined() {
		return misusef("--seeds is needed")
	}
	if w.format != "csv" && w.format != "jsonl" {
		return misusef("--format is %q; expected csv or jsonl", w.format)
	}
	for _, text := range w.selects {
		selector, err := assertion.ParseSelector(text)
		if err != nil {
			return misusef("--select: %w", err)
		}
		w.selectors = append(w.selectors, selector)
	}
	if w.assert != "" {
		if w.assertions, err = open.Document(w.opener, w.assert, assertion.Parse); err != nil {
			return err
		}
	}
	w.matched = make([]atomic.Bool, len(w.selectors))
	w.unknown = make([]string, len(w.selectors))
	w.opener.Console = io.Discard // the lines of many runs would mingle
	if w.scene, err = w.opener.Open(optional(args), open.Scene); err != nil {
		return err
	}
	if w.bots, err = w.plan(w.session, w.scene); err == nil {
		w.bots.Console = nil
	}
	return err
}

// seedsOfShard returns how many seeds the shard has, and each by its index. They are
// dealt out in turn.
func (w *sweeper) seedsOfShard() (count int64, seed func(i int64) value.Value) {
	skip, stride := int64(max(w.shard.index-1, 0)), int64(max(w.shard.count, 1))
	if all := max(w.seeds.count, 1); skip < all {
		count = (all-skip-1)/stride + 1
	}
	return count, func(i int64) value.Value {
		return value.Merge(value.Int(w.seeds.first+skip+i*stride), w.opener.Seed)
	}
}

func (w *sweeper) print(ctx context.Context) error {
	write, err := sweep.NewWriter(w.stdout, w.format, w.selects)
	if err != nil {
		return err
	}
	progress, finish := w.screen.Progress("sweeping")
	defer finish()
	count, seed := w.seedsOfShard()
	var done, failed int64
	for row := range sweep.InOrder(ctx, count, func(ctx context.Context, i int64) sweep.Row { return w.run(ctx, seed(i)) }) {
		if errors.Is(row.Err, context.Canceled) {
			break
		}
		if err := write(row); err != nil {
			return err
		}
		for i, reason := range row.Unknown {
			w.unknown[i] = cmp.Or(w.unknown[i], reason)
		}
		done++
		if row.Err != nil || row.Failed != "" {
			failed++
		}
		progress(done, count)
	}
	switch {
	case done < count:
		return ctx.Err()
	case failed > 0:
		return fmt.Errorf("%d of %s failed; their rows say why", failed, counted(count, "run"))
	}
	if count == 0 {
		w.warn("this shard has no seed, so nothing ran")
	}
	for i, text := range w.selects {
		if count > 0 && !w.matched[i].Load() {
			w.warn(strings.TrimSuffix(fmt.Sprintf("the selector %q found nothing in any run: %s", text, w.unknown[i]), ": "))
		}
	}
	return nil
}

func (w *sweeper) run(ctx context.Context, seed value.Value) sweep.Row {
	scene, f := *w.scene, *w.scene.Fixture
	scene.Fixture, f.Seed, f.Ticks = &f, seed, w.ticks
	run, err := w.bots.Start(scene, lockstep.Seats(w.players))
	row := sweep.Row{Seed: seed, Err: err}
	if err != nil {
		return row
	}
	names := assertion.WatchNames(run.World, w.selectors)
	results := w.assertions.Watch(run.World)
	for i := int64(0); i < f.Ticks && row.Err == nil; i++ {
		row.Err = run.Step(ctx)
	}
	row.Tick, row.Events = run.World.Tick(), run.Events
	var hash string
	if row.Err == nil {
		hash = run.World.Hash()
		row.Err = run.World.Fault() // a provider may have failed in the hash
	}
	if row.Err == nil {
		row.Hash = hash
		row.Values, row.Unknown = pick.Values(names, w.selectors)
		row.Failed = assertion.Failures(results())
		w.noteMatches(row)
	}
	return row
}

// noteMatches takes a count of 0 for a find, if the game has the selector's names.
func (w *sweeper) noteMatches(row sweep.Row) {
	for i, v := range row.Values {
		if v.Defined() && v.Kind() != value.KindNull && row.Unknown[i] == "" {
			w.matched[i].Store(true)
		}
	}
}
