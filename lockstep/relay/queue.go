package relay

import (
	"errors"
	"sync"
)

const (
	chunkOverhead   = 32 // about what a queued chunk costs beside its bytes
	maxReusedChunks = 64 // the list of a larger batch is not kept
)

var errOverflow = errors.New("writing fell behind by more than the limit on queued bytes")

// A queue takes chunks from a room without ever blocking it, for one goroutine to
// write out.
type queue struct {
	limit int

	mu      sync.Mutex
	changed sync.Cond
	chunks  [][]byte
	bytes   int // also of the chunks being written
	closed  bool
	err     error // errOverflow, if that closed it
}

func newQueue(limit int) *queue {
	q := &queue{limit: limit}
	q.changed.L = &q.mu
	return q
}

// push reports false if the queue is full. That closes it, so that what comes out
// has no gap. A closed queue drops what it is given.
func (q *queue) push(chunk []byte) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return true
	}
	q.changed.Signal()
	if q.bytes+len(chunk) > q.limit {
		q.closed, q.err = true, errOverflow
		return false
	}
	q.chunks = append(q.chunks, chunk)
	q.bytes += len(chunk) + chunkOverhead
	return true
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Signal()
}

// drain writes chunks in order, until the queue is closed and empty or a write fails.
func (q *queue) drain(write func([]byte) error) error {
	defer q.close()
	var batch [][]byte
	for written := 0; ; {
		batch = q.take(batch, written)
		if len(batch) == 0 {
			return q.err // fixed, now that it is closed
		}
		written = 0
		for _, chunk := range batch {
			if err := write(chunk); err != nil {
				return err
			}
			written += len(chunk) + chunkOverhead
		}
	}
}

// take waits for chunks, and is given back the last batch, now that its bytes are written.
func (q *queue) take(last [][]byte, written int) (batch [][]byte) {
	clear(last)
	if cap(last) > maxReusedChunks {
		last = nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.bytes -= written
	for len(q.chunks) == 0 && !q.closed {
		q.changed.Wait()
	}
	batch, q.chunks = q.chunks, last[:0]
	return batch
}
