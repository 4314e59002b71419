package corpus

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestCacheLoadsEachFileOnce(t *testing.T) {
	var cache Cache[string]
	var loads atomic.Int32
	var group sync.WaitGroup
	for _, file := range []string{"a", "b", "a", "a", "b"} {
		group.Go(func() {
			if got, _ := cache.Get(file, func() (string, error) { loads.Add(1); return file, nil }); got != file {
				t.Errorf("got %q for %q", got, file)
			}
		})
	}
	if group.Wait(); loads.Load() != 2 {
		t.Errorf("loaded %d times, want 2", loads.Load())
	}
}
