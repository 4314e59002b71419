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
	if threads = min(threads, n); threads <= 1 {
		runAlone(n, jobs)
		return
	}
	s := &shift{jobs: jobs, n: n, share: max(1, n/(sharesPerThread*threads))}
	var helpers sync.WaitGroup
	for range threads - 1 {
		helpers.Go(s.help) //dmath:allow jobs are independent, and the lowest failure wins
	}
	func() {
		defer helpers.Wait() // also if a job ends this goroutine
		s.work()
	}()
	if s.failure != nil {
		panic(s.failure)
	}
}

func runAlone(n int, jobs Jobs) {
	job := 0
	defer func() { // on a panic, which then goes on
		for job++; job < n; job++ {
			try(jobs, job, func(int, any) {})
		}
	}()
	for ; job < n; job++ {
		jobs.Do(job)
	}
}

var errExited = errors.New("a job ended its goroutine")

func try(jobs Jobs, job int, fail func(job int, failure any)) {
	returned := false
	defer func() {
		if failure := recover(); failure != nil {
			fail(job, failure)
		} else if !returned {
			fail(job, errExited)
		}
	}()
	jobs.Do(job)
	returned = true
}

// Threads take adjacent jobs in shares: long enough for the prefetcher, and so
// many that a thread that starts late holds nobody up.
const sharesPerThread = 8

// A shift is one Run on several threads.
type shift struct {
	jobs     Jobs
	n, share int
	taken    atomic.Int64

	mutex   sync.Mutex
	failed  int // the job that failure is of
	failure any
}

func (s *shift) help() {
	if err := fpenv.Check(); err != nil {
		s.fail(-1, err)
		return
	}
	s.work()
}

func (s *shift) work() {
	for {
		end := int(s.taken.Add(int64(s.share)))
		if end-s.share >= s.n {
			return
		}
		for job := end - s.share; job < min(end, s.n); job++ {
			try(s.jobs, job, s.fail)
		}
	}
}

func (s *shift) fail(job int, failure any) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.failure == nil || job < s.failed {
		s.failed, s.failure = job, failure
	}
}
