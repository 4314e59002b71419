package kernel

import (
	"errors"

	"github.com/molen-sim/molen/value"
)

// A Snapshot is a copy of a world's state in memory, for rollback and seeking.
// The zero Snapshot is ready to use. One that is used again keeps its buffers,
// and copies only what has changed.
type Snapshot struct {
	world      *World
	tick       int64
	nextEntity int64
	rand       [4]uint32
	queue      queue
	providers  map[*provider]value.Value
	copies     map[*provider]any // of the providers that make their own
	carried    value.Value
	names      []string
	sweeps     uint64

	layout, population uint64
	roster             roster
	tables             [][]int32 // the slots of each
	stores             []storeCopy
}

type storeCopy struct {
	latest, members uint64
	present         bitset
	count           int
	columns         []byte // of a flat store: all its columns, in table order
	pool            pool   // of a sparse one
}

// Tick returns the number of the tick that would run next.
func (s *Snapshot) Tick() int64 { return s.tick }

// Snapshot copies the state into s. It fails inside a step, and after a fault.
func (w *World) Snapshot(s *Snapshot) error {
	if err := w.atRest(); err != nil {
		return err
	}
	if s.world != w {
		*s = Snapshot{world: w, providers: map[*provider]value.Value{}, copies: map[*provider]any{}}
	}
	s.tick, s.nextEntity, s.rand = w.tick, w.nextEntity, w.rand.state
	s.names, s.sweeps, s.carried = w.names.list, w.names.sweeps, w.carried
	s.queue.copyFrom(&w.commands.queue)
	for _, p := range w.providers {
		if p.Copy != nil {
			s.copies[p] = p.Copy(s.copies[p])
		} else {
			s.providers[p] = p.Save()
		}
	}
	moved := s.layout != w.layout
	if moved {
		s.roster.copyFrom(&w.roster)
		s.tables = grown(s.tables, len(w.tables))
		for i, t := range w.tables {
			s.tables[i] = copied(s.tables[i], t.slots)
		}
	}
	s.layout, s.population = w.layout, w.population
	s.stores = grown(s.stores, len(w.stores))
	for i, store := range w.stores {
		if c := &s.stores[i]; moved && store.flat || c.latest != store.latest {
			store.copyTo(c)
		}
	}
	return nil
}

// atRest says whether the state is one that can be saved.
func (w *World) atRest() error {
	w.mustBeUnsealed()
	if w.stepping {
		return errStepping
	}
	if err := w.release(); err != nil && w.fault == nil {
		w.fault = &Fault{Tick: w.tick, Err: err}
	}
	return w.Fault()
}

func (s *store) copyTo(c *storeCopy) {
	c.latest, c.members, c.count = s.latest, s.members, s.count
	c.present = copied(c.present, s.present)
	if !s.flat {
		c.pool.copyFrom(&s.pool)
		s.owned = s.owned[:0]
		return
	}
	c.columns = c.columns[:0]
	for i, first := range s.columns {
		if first != nil {
			c.columns = append(c.columns, s.world.tables[i].column(s)...)
		}
	}
}

// Restore puts the world back as it was when s was taken of it, and clears a
// fault. The snapshot stays good.
func (w *World) Restore(s *Snapshot) error {
	w.mustBeUnsealed()
	switch {
	case w.stepping:
		return errStepping
	case s.world != w:
		return errors.New("the snapshot is not of this world; use Save and Load to move state between worlds")
	}
	commits, err := w.loadProviders(func(p *provider) value.Value {
		if saved := s.providers[p]; saved.Defined() && !value.Same(saved, p.Save()) {
			return saved
		}
		return value.Value{}
	})
	if err != nil {
		return err
	}
	for i := 0; i < len(s.names) && s.sweeps != w.names.sweeps; i++ {
		if _, err := w.names.Intern(s.names[i]); err != nil {
			return err
		}
	}
	_ = w.release() // whatever was written is about to be overwritten
	w.tick, w.nextEntity, w.rand.state = s.tick, s.nextEntity, s.rand
	w.commands.copyFrom(&s.queue)
	w.carried = s.carried
	w.restoreStorage(s)
	for _, commit := range commits {
		commit()
	}
	for _, p := range w.providers {
		if copied, ok := s.copies[p]; ok {
			p.Restore(copied)
		}
	}
	w.finishRestore()
	return nil
}

func (w *World) restoreStorage(s *Snapshot) {
	s.stores = grown(s.stores, len(w.stores)) // stores and tables made since were empty then
	s.tables = grown(s.tables, len(w.tables))
	moved := s.layout != w.layout
	if moved {
		w.copyFrom(&s.roster)
		for i, t := range w.tables {
			w.resize(t, len(s.tables[i]))
			copy(t.slots, s.tables[i])
		}
		if w.layout = w.stamp(); s.population != w.population {
			w.renumbered()
		}
		s.layout, s.population = w.layout, w.population
	}
	for i, store := range w.stores {
		if c := &s.stores[i]; moved && store.flat || c.latest != store.latest {
			store.restoreFrom(c)
		}
	}
}

func (s *store) restoreFrom(c *storeCopy) {
	s.present, s.count, s.owned = copied(s.present, c.present), c.count, s.owned[:0]
	if s.flat {
		rest := c.columns
		for i, first := range s.columns {
			if first != nil {
				rest = rest[copy(s.world.tables[i].column(s), rest):]
			}
		}
	} else {
		c.pool.def = s.definition
		s.pool.copyFrom(&c.pool)
	}
	if members := s.members; c.latest != s.latest {
		if s.touchAll(); c.members == members {
			s.members = members
		}
	}
	c.latest, c.members = s.latest, s.members
}
