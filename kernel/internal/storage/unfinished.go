package storage

import (
	"sync"
	"unsafe"
)

// An unfinishedValue has been amended by a caller that left some work for when it is next read.
type unfinishedValue struct {
	at       unsafe.Pointer // in the pool, where values never move
	once     sync.Once      // since the threads of a pass may read it
	work     func(unsafe.Pointer)
	finished bool
}

func (u *unfinishedValue) finish() {
	if u != nil {
		u.once.Do(func() {
			u.work(u.at)
			u.finished = true
		})
	}
}

// AmendLazily is Amend for a store that is not flat. It has finish called before anything else
// reads or writes the value, but not before the next AmendLazily of it.
func (s *Store) AmendLazily(id uint64, next *int32, finish func(unsafe.Pointer)) unsafe.Pointer {
	s.storage.MustBeOutsidePass()
	u := s.unfinished
	s.unfinished = nil
	at := s.Amend(id, next)
	if at != nil && (u == nil || u.at != at || u.finished) {
		u.finish()
		u = &unfinishedValue{at: at, work: finish}
	}
	s.unfinished = u
	return at
}

// finishValues comes before a use of the pools that does not go through [Store.At].
func (st *Storage) finishValues() {
	for _, s := range st.Stores {
		if s.unfinished != nil {
			s.unfinished.finish()
			s.unfinished = nil
		}
	}
}
