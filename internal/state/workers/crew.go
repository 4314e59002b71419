package workers

import (
	"runtime"
	"sync/atomic"

	"github.com/molen-sim/molen/internal/state/fpenv"
)

// CrewJobs are Jobs that are told which thread runs them, from 0, to find scratch
// space by.
type CrewJobs interface{ Do(job, thread int) }

// A Crew is for many short runs in a row, where Run would spend its time starting
// threads. Its helpers live from Start to Stop, and spin between runs. The zero Crew
// has one thread, and a Crew that has been used before allocates nothing.
type Crew struct {
	threads int
	help    func() // made once, as a go statement with arguments allocates
	queues  []queue
	jobs    CrewJobs // read only by a thread that holds a job
	failure firstFailure

	_        cacheLine
	runs     atomic.Uint32 // changes when the helpers have a run to join, or must stop
	stopping atomic.Bool
	_        cacheLine
	left     atomic.Int32 // jobs not yet done
	_        cacheLine
	joined   atomic.Int32
	alive    atomic.Int32
}

type cacheLine [64]byte

// A queue is the jobs that one thread takes first, the same ones in each run so that
// their data stays in its cache. The others steal from the far end.
type queue struct {
	span atomic.Uint64 // first<<32 | end
	_    cacheLine
}

// spinsBeforeYield is some microseconds of waiting.
const spinsBeforeYield = 1 << 13

// Start brings the crew to that many threads, of which the caller's is one.
func (c *Crew) Start(threads int) {
	c.Stop()
	c.threads = threads
	if threads <= 1 {
		return
	}
	if len(c.queues) != threads {
		c.queues, c.help = make([]queue, threads), c.serve
	}
	c.stopping.Store(false)
	c.joined.Store(0)
	c.alive.Store(int32(threads - 1))
	for range threads - 1 {
		go c.help() //dmath:allow jobs are independent, and the lowest failure wins
	}
}

// Stop ends the helpers, and waits for them.
func (c *Crew) Stop() {
	if c.threads > 1 {
		c.stopping.Store(true)
		c.runs.Add(1)
		awaitZero(&c.alive)
		c.jobs, c.failure.value = nil, nil
	}
	c.threads = 0
}

// Run does the jobs from 0 up to n. If some panic, Run panics as the lowest of those
// did, and the jobs after it may or may not have run.
func (c *Crew) Run(n int, jobs CrewJobs) {
	if c.threads <= 1 || n <= 1 {
		for job := range n {
			jobs.Do(job, 0)
		}
		return
	}
	c.jobs = jobs
	c.left.Store(int32(n))
	for i := range c.queues {
		c.queues[i].span.Store(uint64(i*n/c.threads)<<32 | uint64((i+1)*n/c.threads))
	}
	c.runs.Add(1)
	c.work(0)
	awaitZero(&c.left)
	if failure := c.failure.value; failure != nil {
		c.failure.value = nil
		panic(failure)
	}
}

func awaitZero(count *atomic.Int32) {
	for spins := 0; count.Load() != 0; spins++ {
		if spins >= spinsBeforeYield {
			runtime.Gosched()
		}
	}
}

func (c *Crew) serve() {
	defer c.alive.Add(-1)
	thread := int(c.joined.Add(1))
	// A thread that would round differently leaves its jobs to the others.
	for fpenv.Check() == nil {
		for yielded := false; !yielded; {
			seen := c.runs.Load()
			if c.stopping.Load() {
				return
			}
			c.work(thread)
			for spins := 0; c.runs.Load() == seen; spins++ {
				if spins >= spinsBeforeYield {
					runtime.Gosched()
					yielded = true // and so may be on another thread
				}
			}
		}
	}
}

func (c *Crew) work(thread int) {
	taken := int32(0)
	defer func() { // also if a job ends this goroutine
		if taken > 0 {
			c.left.Add(-taken)
		}
	}()
	for i := range c.queues {
		q := &c.queues[(thread+i)%len(c.queues)]
		for job, ok := q.take(i == 0); ok; job, ok = q.take(i == 0) {
			taken++
			c.failure.try(job, func() { c.jobs.Do(job, thread) })
		}
	}
}

func (q *queue) take(own bool) (job int, ok bool) {
	for {
		span := q.span.Load()
		first, end := uint32(span>>32), uint32(span)
		switch {
		case first >= end:
			return 0, false
		case own && q.span.CompareAndSwap(span, span+1<<32):
			return int(first), true
		case !own && q.span.CompareAndSwap(span, span-1):
			return int(end - 1), true
		}
	}
}
