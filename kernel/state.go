package kernel

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// State is all that a world's future depends on, as plain data that any world
// with the same plugins can load. Package keyframe puts it in files.
type State struct {
	Tick       int64
	NextEntity int64 // the counter behind the ids e0, e1, and so on
	Rand       [4]uint32
	Entities   []Entity // in creation order
	Pending    []Command
	Senders    []Sender
	Late       LatePolicy  // in a load, "" keeps the world's
	Providers  value.Value // an object, by name
}

// An Entity is one entity of a [State].
type Entity struct {
	ID         string
	Components value.Value // an object, by name
}

// Save returns the state. It fails inside a step, and after a fault.
func (w *World) Save() (*State, error) {
	if err := w.atRest(); err != nil {
		return nil, err
	}
	s := &State{
		Tick: w.tick, NextEntity: w.nextEntity, Rand: w.rand.state, Entities: make([]Entity, 0, w.taken),
		Senders: slices.Clone(w.commands.senders), Late: w.commands.late,
	}
	for id := range w.Entities() {
		s.Entities = append(s.Entities, Entity{w.Name(id), w.Components(id)})
	}
	for _, c := range w.commands.pending {
		s.Pending = append(s.Pending, c.Command)
	}
	var providers []value.Member
	for _, p := range w.providers {
		providers = append(providers, value.M(p.Name, p.Save()))
	}
	s.Providers = w.withCarried(providers, w.carried)
	return s, nil
}

// withCarried returns the providers' states, and after them what was carried along.
func (w *World) withCarried(providers []value.Member, carried value.Value) value.Value {
	for name, saved := range carried.Members() {
		if !w.hasProvider(name) { // one may have been added since the load
			providers = append(providers, value.M(name, saved))
		}
	}
	return value.Object(providers...)
}

// Load replaces the state, and clears a fault. It checks the whole of s first,
// and after an error the world is as it was. Components are held to their types
// and not to their rules, so whatever Save gave loads. A provider that s does
// not name keeps its state. What s has for a provider that the world lacks is
// carried into later saves and snapshots, outside the hash and the checksum.
func (w *World) Load(s *State) error {
	w.mustBeUnsealed()
	if w.stepping {
		return errStepping
	}
	commands, err := s.queue(w.commands.late)
	if err != nil {
		return err
	}
	if err := w.checkState(s); err != nil {
		return err
	}
	commits, err := w.loadProviders(func(p *provider) value.Value { return s.Providers.Get(p.Name) })
	if err != nil {
		return err
	}
	carried, err := w.withoutProviders(s.Providers)
	if err != nil {
		return err
	}
	w.restoreEmpty()
	w.carried = carried
	for _, e := range s.Entities {
		slot := w.reserve(ID{encodeName(wtf8.Clean(e.ID))})
		for name, data := range e.Components.Members() {
			store, _ := w.decode(name, data, &w.names)
			store.put(slot)
		}
		w.settle()
		w.publish(slot)
	}
	w.tick, w.nextEntity, w.rand.state, w.commands.queue = s.Tick, s.NextEntity, s.Rand, commands
	for _, commit := range commits {
		commit()
	}
	w.finishRestore()
	return nil
}

func (w *World) restoreEmpty() {
	_ = w.release() // whatever was written is about to be deleted
	w.restoreStorage(&Snapshot{})
}

func (s *State) queue(late LatePolicy) (queue, error) {
	q := queue{late: cmp.Or(s.Late, late)}
	for _, c := range s.Pending {
		if err := c.envelope().check(); err != nil {
			return q, fmt.Errorf("pending %s: %w", c.label(), err)
		}
		c.TickExecuted = Some(c.TickExecuted.Or(c.Tick))
		q.pending = append(q.pending, newQueued(c))
	}
	slices.SortStableFunc(q.pending, byTurn)
	bySource := func(a, b Sender) int { return value.Compare(a.Source, b.Source) }
	for _, sender := range slices.SortedFunc(slices.Values(s.Senders), bySource) {
		if sender.HighestSeq < 0 || sender.HighestSeq > value.MaxInteger {
			return q, fmt.Errorf("the highest seq of %q (%d) is out of range", sender.Source, sender.HighestSeq)
		}
		q.raise(sender.Source, sender.HighestSeq)
	}
	return q, s.Late.check()
}

func (w *World) checkState(s *State) error {
	if s.Tick < 0 || s.Tick > value.MaxInteger || s.NextEntity < 0 || s.NextEntity > value.MaxInteger {
		return fmt.Errorf("the tick (%d) or the entity counter (%d) is out of range", s.Tick, s.NextEntity)
	}
	if len(s.Entities) > w.limits.Entities {
		return fmt.Errorf("%w: a world holds at most %d entities", ErrLimit, w.limits.Entities)
	}
	seen := make(map[uint64]bool, len(s.Entities))
	for _, e := range s.Entities {
		bits, err := w.names.Intern(wtf8.Clean(e.ID))
		if err != nil {
			return err
		}
		if bits == 0 || seen[bits] || e.Components.Kind() != value.KindObject {
			return fmt.Errorf("entity %q needs an id of its own, and an object of components", e.ID)
		}
		seen[bits] = true
		for name, data := range e.Components.Members() {
			store, err := w.decode(name, data, &w.names)
			if err == nil {
				err = store.shape.Sound(store.scratch)
			}
			if err != nil {
				return w.badData(ID{bits}, name, err)
			}
		}
	}
	return nil
}

// loadProviders has each provider check what saved gives it, if that is defined.
func (w *World) loadProviders(saved func(*provider) value.Value) (commits []func(), err error) {
	for _, p := range w.providers {
		data := saved(p)
		if !data.Defined() {
			continue
		}
		var commit func()
		if err = data.CheckFinite(); err == nil {
			commit, err = p.Load(data)
		}
		if err != nil {
			return nil, value.Within(err, "plugins", p.Name)
		}
		commits = append(commits, commit)
	}
	return commits, nil
}

// withoutProviders returns the members of saved that are for none of the world's providers.
func (w *World) withoutProviders(saved value.Value) (value.Value, error) {
	var rest []value.Member
	for name, data := range saved.Members() {
		if w.hasProvider(name) {
			continue
		}
		if err := data.CheckFinite(); err != nil {
			return value.Value{}, value.Within(err, "plugins", name)
		}
		rest = append(rest, value.M(name, data))
	}
	return value.Object(rest...), nil
}
