package kernel

import (
	"errors"

	"github.com/molen-sim/molen/kernel/internal/storage"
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
	variables  any // nil without scripts
	storage    storage.Snapshot
}

// Tick returns the number of the tick that would run next.
func (s *Snapshot) Tick() int64 { return s.tick }

// Snapshot copies the state into s. It fails inside a step, after a fault, and if a
// script holds what cannot be copied. In the last case s is left empty.
func (w *World) Snapshot(s *Snapshot) error {
	if err := w.checkSavable(); err != nil {
		return err
	}
	if s.world != w {
		*s = Snapshot{world: w, providers: map[*provider]value.Value{}, copies: map[*provider]any{}}
	}
	if variables := w.providers.variables; variables != nil {
		var err error
		if s.variables, err = variables.Copy(s.variables); err != nil {
			*s = Snapshot{}
			return err
		}
	}
	s.tick, s.nextEntity, s.rand = w.tick, w.nextEntity, w.rand.state
	s.carried = w.providers.carried
	s.queue.copyFrom(&w.commands.queue)
	for _, p := range w.providers.list {
		if p.Copy != nil {
			s.copies[p] = p.Copy(s.copies[p])
		} else {
			s.providers[p] = p.Save()
		}
	}
	w.storage.CopyTo(&s.storage)
	if err := w.Fault(); err != nil { // a provider could not save
		*s = Snapshot{}
		return err
	}
	return nil
}

// checkSavable ends all borrows, and says whether the state is one that can be saved.
func (w *World) checkSavable() error {
	if err := w.checkNotStepping(); err != nil {
		return err
	}
	if err := w.storage.EndBorrows(); err != nil && w.schedule.fault == nil {
		w.schedule.fault = &Fault{Tick: w.tick, Err: err}
	}
	return w.Fault()
}

// Restore puts the world back as it was when s was taken of it, and clears a
// fault. The snapshot stays good.
func (w *World) Restore(s *Snapshot) error {
	if err := w.checkNotStepping(); err != nil {
		return err
	}
	if s.world != w {
		return errors.New("the snapshot is not of this world; use Save and Load to move state between worlds")
	}
	commits, err := w.providers.prepareLoad(func(p *provider) value.Value {
		if saved := s.providers[p]; saved.Defined() && !value.Same(saved, p.Save()) {
			return saved
		}
		return value.Value{}
	})
	if err != nil {
		return err
	}
	if err := w.storage.Restore(&s.storage); err != nil {
		return err
	}
	w.tick, w.nextEntity, w.rand.state = s.tick, s.nextEntity, s.rand
	w.commands.copyFrom(&s.queue)
	w.providers.carried = s.carried
	for _, commit := range commits {
		commit()
	}
	for _, p := range w.providers.list {
		if copied, ok := s.copies[p]; ok {
			p.Restore(copied)
		}
	}
	if s.variables != nil {
		w.providers.variables.Restore(s.variables)
	}
	w.finishRestore()
	return nil
}

// Save returns what [World.Save] gave when the snapshot was taken, without
// restoring the world. Only the scripts' variables and a [Provider] with a Copy take
// part: each is handed its old copy to save, and then its present one again.
// Save fails inside a step.
func (s *Snapshot) Save() (*State, error) {
	w := s.world
	if w == nil {
		return nil, errors.New("the snapshot is empty")
	}
	if err := w.checkNotStepping(); err != nil {
		return nil, err
	}
	state := &State{Tick: s.tick, NextEntity: s.nextEntity, Rand: s.rand, Entities: []Entity{}}
	s.queue.saveTo(state)
	err := s.storage.EachEntity(&w.storage, func(name string, components value.Value) {
		state.Entities = append(state.Entities, Entity{name, components})
	})
	if err != nil {
		return nil, err
	}
	var providers []value.Member
	for _, p := range w.providers.list {
		saved := s.providers[p]
		if old, copied := s.copies[p]; copied {
			present := p.Copy(nil)
			p.Restore(old)
			saved = p.Save()
			p.Restore(present)
		}
		providers = append(providers, value.M(p.Name, saved))
	}
	if providers, err = w.providers.appendCopiedVariables(providers, s.variables); err != nil {
		return nil, err
	}
	state.Providers = w.providers.withCarried(providers, s.carried)
	return state, nil
}

// Size estimates the bytes that the snapshot keeps alive, for a host that holds
// many to a budget. What snapshots share counts in each. The figure depends on
// the platform, so it must not reach state.
func (s *Snapshot) Size() int64 {
	if s.world == nil {
		return 0
	}
	size := s.storage.Size(&s.world.storage)
	for _, p := range s.world.providers.list {
		if saved := s.providers[p]; saved.Defined() {
			size += storage.MemoryPerEncodedByte * int64(len(saved.AppendExact(nil)))
		}
		size += storage.SizeOf(s.copies[p])
	}
	if s.variables != nil {
		size += s.world.providers.variables.Size(s.variables)
	}
	return size
}
