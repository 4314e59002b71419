package workers

import (
	"runtime"
	"sync/atomic"

	"github.com/molen-sim/molen/internal/state/fpenv"
)

// PoolJobs are Jobs that are told which thread runs them, from 0, to find scratch
// space by.
type PoolJobs interface{ Do(job, thread int) }

// A Pool is for many short runs in a row, where Run would spend its time starting
// threads. Its helpers live from Start to Stop, and spin between runs. The zero Pool
// has one thread, and a Pool that has been used before allocates nothing.
type Pool struct {
	threads int
	help    func() // made once, as a go statement with arguments allocates
	queues  []queue
	jobs    PoolJobs // read only by a thread that holds a job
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

// Start brings the pool to that many threads, of which the caller's is one.
func (p *Pool) Start(threads int) {
	p.Stop()
	p.threads = threads
	if threads <= 1 {
		return
	}
	if len(p.queues) != threads {
		p.queues, p.help = make([]queue, threads), p.serve
	}
	p.stopping.Store(false)
	p.joined.Store(0)
	p.alive.Store(int32(threads - 1))
	for range threads - 1 {
		go p.help() //dmath:allow jobs are independent, and the lowest failure wins
	}
}

// Stop ends the helpers, and waits for them.
func (p *Pool) Stop() {
	if p.threads > 1 {
		p.stopping.Store(true)
		p.runs.Add(1)
		awaitZero(&p.alive)
		p.jobs, p.failure.value = nil, nil
	}
	p.threads = 0
}

// Run does the jobs from 0 up to n. If some panic, Run panics as the lowest of those
// did, and the jobs after it may or may not have run.
func (p *Pool) Run(n int, jobs PoolJobs) {
	if p.threads <= 1 || n <= 1 {
		for job := range n {
			jobs.Do(job, 0)
		}
		return
	}
	p.jobs = jobs
	p.left.Store(int32(n))
	for i := range p.queues {
		p.queues[i].span.Store(uint64(i*n/p.threads)<<32 | uint64((i+1)*n/p.threads))
	}
	p.runs.Add(1)
	p.work(0)
	awaitZero(&p.left)
	if failure := p.failure.value; failure != nil {
		p.failure.value = nil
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

func (p *Pool) serve() {
	defer p.alive.Add(-1)
	thread := int(p.joined.Add(1))
	// A thread that would round differently leaves its jobs to the others.
	for fpenv.Check() == nil {
		for yielded := false; !yielded; {
			seen := p.runs.Load()
			if p.stopping.Load() {
				return
			}
			p.work(thread)
			for spins := 0; p.runs.Load() == seen; spins++ {
				if spins >= spinsBeforeYield {
					runtime.Gosched()
					yielded = true // and so may be on another thread
				}
			}
		}
	}
}

func (p *Pool) work(thread int) {
	taken := int32(0)
	defer func() { // also if a job ends this goroutine
		if taken > 0 {
			p.left.Add(-taken)
		}
	}()
	for i := range p.queues {
		q := &p.queues[(thread+i)%len(p.queues)]
		for job, ok := q.take(i == 0); ok; job, ok = q.take(i == 0) {
			taken++
			p.failure.try(job, func() { p.jobs.Do(job, thread) })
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
