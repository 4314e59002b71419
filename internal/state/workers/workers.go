// Package workers runs numbered jobs on several threads, so that neither what
// they do nor how they fail depends on how many threads there are.
package workers

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/molen-sim/molen/internal/state/fpenv"
)

// Jobs are pieces of work that share no memory that any of them writes. How work
// is cut into jobs must not depend on the number of threads.
type Jobs interface{ Do(job int) }

// Run does the jobs from 0 up to n on at most that many threads, of which the
// caller's is one. No worker outlives the call, and one thread allocates nothing.
//
// Every job runs even if some panic, and then Run panics as the lowest of those
// did. With one thread the panic also has that job's stack.
func Run(threads, n int, jobs Jobs) {
	threads = min(threads, n)
	if threads <= 1 {
		runAlone(n, jobs)
		return
	}
	s := &parallelRun{jobs: jobs, n: n, share: max(1, n/(sharesPerThread*threads))}
	var helpers sync.WaitGroup
	for range threads - 1 {
		helpers.Go(s.help) //dmath:allow jobs are independent, and the lowest failure wins
	}
	func() {
		defer helpers.Wait() // also if a job ends this goroutine
		s.work()
	}()
	if s.failure.value != nil {
		panic(s.failure.value)
	}
}

func runAlone(n int, jobs Jobs) {
	job := 0
	defer func() { // on a panic, which then goes on
		for job++; job < n; job++ {
			new(firstFailure).try(job, func() { jobs.Do(job) })
		}
	}()
	for ; job < n; job++ {
		jobs.Do(job)
	}
}

var errExited = errors.New("a job ended its goroutine")

// A firstFailure keeps the panic of the lowest job that had one.
type firstFailure struct {
	mutex sync.Mutex
	job   int
	value any
}

func (f *firstFailure) note(job int, value any) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.value == nil || job < f.job {
		f.job, f.value = job, value
	}
}

// try runs one job, and notes if it panics or ends its goroutine.
func (f *firstFailure) try(job int, do func()) {
	returned := false
	defer func() {
		if returned {
			return
		}
		value := recover()
		if value == nil {
			value = errExited
		}
		f.note(job, value)
	}()
	do()
	returned = true
}

// Threads take adjacent jobs in shares: long enough for the prefetcher, and so
// many that a thread that starts late holds nobody up.
const sharesPerThread = 8

// A parallelRun is one Run on several threads.
type parallelRun struct {
	jobs     Jobs
	n, share int
	taken    atomic.Int64
	failure  firstFailure
}

func (s *parallelRun) help() {
	if err := fpenv.Check(); err != nil {
		s.failure.note(-1, err)
		return
	}
	s.work()
}

func (s *parallelRun) work() {
	for {
		end := int(s.taken.Add(int64(s.share)))
		if end-s.share >= s.n {
			return
		}
		for job := end - s.share; job < min(end, s.n); job++ {
			s.failure.try(job, func() { s.jobs.Do(job) })
		}
	}
}
