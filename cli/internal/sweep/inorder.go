package sweep

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

// InOrder yields job's results for 0 to count−1 in that order, from all cores,
// and keeps only a few ahead. It ends early if ctx does.
func InOrder[T any](ctx context.Context, count int64, job func(ctx context.Context, i int64) T) iter.Seq[T] {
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
