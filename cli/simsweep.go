package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A sweep is one run, made with many seeds.
type sweep struct {
	*session
	flags   runFlags
	seeds   seedRange
	shard   shard
	selects []string
	format  string

	game      game
	fixture   *replay.Fixture
	selectors []assertion.Selector
	matched   []atomic.Bool // whether each selector has found anything
}

func (s *session) simSweep() *cobra.Command {
	w := &sweep{session: s, format: "csv"}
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
	ticksFlag(c, &w.flags.ticks, "")
	needs(c, "ticks")
	commandsFlag(c, &w.flags.commands)
	selectFlag(c, &w.selects, "; each is a column; may be repeated")
	choiceFlag(c, &w.format, "format", "print the rows in this `FORMAT`", "csv", "jsonl")
	shardFlag(c, &w.shard)
	s.sceneFlags(c)
	apart(c, "seeds", "seed")
	return c
}

func (w *sweep) prepare(args []string) (err error) {
	if w.seeds.count == 0 && !w.seed.seed.Defined() {
		return misuse{errors.New("--seeds is needed")}
	}
	if w.format != "csv" && w.format != "jsonl" {
		return misuse{fmt.Errorf("--format is %q; expected csv or jsonl", w.format)}
	}
	for _, text := range w.selects {
		selector, err := assertion.ParseSelector(text)
		if err != nil {
			return misuse{fmt.Errorf("--select: %w", err)}
		}
		w.selectors = append(w.selectors, selector)
	}
	w.matched = make([]atomic.Bool, len(w.selectors))
	w.console = io.Discard // the lines of many runs would mingle
	if w.game, err = w.gameFor(args); err != nil {
		return err
	}
	w.fixture, err = w.fixtureOf(w.flags)
	return err
}

// mine returns how many seeds the shard has, and each by its index. They are
// dealt out in turn.
func (w *sweep) mine() (count int64, seed func(i int64) value.Value) {
	skip, stride := int64(max(w.shard.index-1, 0)), int64(max(w.shard.count, 1))
	if all := max(w.seeds.count, 1); skip < all {
		count = (all-skip-1)/stride + 1
	}
	return count, func(i int64) value.Value {
		return value.Merge(value.Int(w.seeds.first+skip+i*stride), w.seed.seed)
	}
}

func (w *sweep) print(ctx context.Context) error {
	write, err := newRowWriter(w.stdout, w.format, w.selects)
	if err != nil {
		return err
	}
	progress, finish := w.screen.Progress("sweeping")
	defer finish()
	count, seed := w.mine()
	var done, failed int64
	for row := range inOrder(ctx, count, func(ctx context.Context, i int64) sweepRow { return w.run(ctx, seed(i)) }) {
		if errors.Is(row.err, context.Canceled) {
			break
		}
		if err := write(row); err != nil {
			return err
		}
		if done++; row.err != nil {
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
	for i, text := range w.selects {
		if count > 0 && !w.matched[i].Load() {
			w.warn(fmt.Sprintf("the selector %q found nothing in any run", text))
		}
	}
	return nil
}

// inOrder yields job's results for 0 to count−1 in that order, from all cores,
// and keeps only a few ahead. It ends early if ctx does.
func inOrder[T any](ctx context.Context, count int64, job func(ctx context.Context, i int64) T) iter.Seq[T] {
	const aheadPerCore = 16 // so that one slow job does not idle the other cores
	return func(yield func(T) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		cores := make(chan struct{}, runtime.GOMAXPROCS(0))
		results := make(chan chan T, aheadPerCore*cap(cores))
		running.Go(func() {
			defer close(results)
			for i := int64(0); i < count && ctx.Err() == nil; i++ {
				result := make(chan T, 1)
				select {
				case results <- result:
				case <-ctx.Done():
					return
				}
				cores <- struct{}{}
				running.Go(func() {
					result <- job(ctx, i)
					<-cores
				})
			}
		})
		for result := range results {
			if !yield(<-result) {
				return
			}
		}
	}
}

func (w *sweep) run(ctx context.Context, seed value.Value) sweepRow {
	row, f := sweepRow{seed: seed}, *w.fixture
	f.Seed = seed
	run, err := start(&f, w.game, w.flags)
	if row.err = err; err != nil {
		return row
	}
	for i := int64(0); i < f.Ticks && row.err == nil; i++ {
		row.err = run.Step(ctx)
	}
	if row.tick, row.events = run.World.Tick(), run.Events; row.err == nil {
		row.hash, row.values = run.World.Hash(), w.pick(run.World)
	}
	return row
}

func (w *sweep) pick(world *kernel.World) []value.Value {
	values := pickValues(world, w.selectors, w.selects)
	for i, v := range values {
		if v.Defined() && v.Kind() != value.KindNull {
			w.matched[i].Store(true)
		}
	}
	return values
}

// pickValues gives for a selector without a path the number of matches; with one,
// the value of a lone match, or an array of several.
func pickValues(world *kernel.World, selectors []assertion.Selector, texts []string) []value.Value {
	if len(selectors) == 0 {
		return nil
	}
	matches := make([][]value.Value, len(selectors))
	for id := range world.Entities() {
		e := assertion.Entity{ID: world.Name(id), Components: world.Components(id)}
		for i, selector := range selectors {
			if selector.Matches(e) {
				matches[i] = append(matches[i], value.Merge(value.Null(), selector.Value(e)))
			}
		}
	}
	values := make([]value.Value, len(matches))
	for i, found := range matches {
		switch {
		case !strings.Contains(texts[i], "."):
			values[i] = value.Int(len(found))
		case len(found) == 1:
			values[i] = found[0]
		case len(found) > 1:
			values[i] = value.Array(found...)
		}
	}
	return values
}
