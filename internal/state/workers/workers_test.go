package workers

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

type jobFunc func(int)

func (f jobFunc) Do(job int) { f(job) }

func failureOf(threads, n int, do jobFunc) (failure any) {
	defer func() { failure = recover() }()
	Run(threads, n, do)
	return nil
}

func TestEachJobRunsOnceAndTheLowestPanicWins(t *testing.T) {
	for threads := range 9 {
		for _, n := range []int{0, 1, 7, 8, 1001} {
			runs := make([]int, n)
			failure := failureOf(threads, n, func(job int) {
				if runs[job]++; job%10 == 7 {
					panic(job)
				}
			})
			if (failure == 7) != (n > 7) || !slices.Equal(runs, slices.Repeat([]int{1}, n)) {
				t.Errorf("%d jobs on %d threads: the failure is %v, and the runs are %v", n, threads, failure, runs)
			}
		}
	}
}

// The bubble fails the test if the jobs cannot meet, or if a worker lingers.
func TestJobsOverlapAndNoWorkerStays(t *testing.T) {
	synctest.Test(t, func(*testing.T) {
		var all sync.WaitGroup
		all.Add(4)
		Run(4, 4, jobFunc(func(int) {
			all.Done()
			all.Wait()
		}))
	})
}

func TestAJobThatEndsItsGoroutineIsAFailure(t *testing.T) {
	s := &parallelRun{jobs: jobFunc(func(int) { runtime.Goexit() }), n: 1, share: 1}
	var helper sync.WaitGroup
	helper.Go(s.help)
	if helper.Wait(); s.failure.value != any(errExited) {
		t.Errorf("the failure is %v", s.failure.value)
	}
}
