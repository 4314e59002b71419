package kernel

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/kernel/internal/storage"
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

// Save returns the state. It fails inside a step, after a fault, and if a script
// holds what cannot be saved.
func (w *World) Save() (*State, error) {
	s, err := w.saveHeader()
	if err != nil {
		return nil, err
	}
	s.Entities = make([]Entity, 0, w.storage.Taken)
	for id := range w.Entities() {
		s.Entities = append(s.Entities, Entity{w.Name(id), w.Components(id)})
	}
	return s, nil
}

// saveHeader saves all but the entities.
func (w *World) saveHeader() (*State, error) {
	if err := w.checkSavable(); err != nil {
		return nil, err
	}
	s := &State{Tick: w.tick, NextEntity: w.nextEntity, Rand: w.rand.state}
	w.commands.saveTo(s)
	var providers []value.Member
	for _, p := range w.providers.list {
		providers = append(providers, value.M(p.Name, p.Save()))
	}
	if err := w.Fault(); err != nil { // a provider could not save
		return nil, err
	}
	providers, err := w.providers.appendVariables(providers)
	if err != nil {
		return nil, err
	}
	s.Providers = w.providers.withCarried(providers, w.providers.carried)
	return s, nil
}

// Load replaces the state, and clears a fault. It checks the whole of s first,
// and after an error the world is as it was. Components are held to their types
// and not to their rules, so whatever Save gave loads. A provider that s does
// not name keeps its state, unless it is Unchecked, but scripts' variables become what they were after
// loading if s has none. What s has for a provider that the world lacks is
// carried into later saves and snapshots, outside the hash and the checksum.
func (w *World) Load(s *State) error {
	return w.load(s, entityList{
		count: len(s.Entities),
		at:    func(i int) Entity { return s.Entities[i] },
		keep:  func(data value.Value) value.Value { return data },
	})
}

// An entityList is the entities to load, in creation order.
type entityList struct {
	count int
	at    func(i int) Entity            // its components may be overwritten by the next call
	keep  func(value.Value) value.Value // returns one of those for good
}

// load takes all but the entities from s.
func (w *World) load(s *State, entities entityList) error {
	if err := w.checkNotStepping(); err != nil {
		return err
	}
	commands, err := s.queue(w.commands.late)
	if err != nil {
		return err
	}
	if err := s.check(w, entities); err != nil {
		return err
	}
	commits, err := w.providers.prepareLoad(func(p *provider) value.Value { return s.Providers.Get(p.Name) })
	if err != nil {
		return err
	}
	commitVariables, err := w.providers.prepareVariables(s.Providers)
	if err != nil {
		return err
	}
	carried, err := w.providers.unclaimed(s.Providers)
	if err != nil {
		return err
	}
	_ = w.storage.Restore(&storage.Snapshot{}) // an empty one has no names to collide
	var stores []*storage.Store
	w.providers.carried = carried
	for i := range entities.count {
		e := entities.at(i)
		stores = stores[:0]
		for name, data := range e.Components.Members() {
			store, _ := w.catalog.storeFor(name) // check has passed the name and the data
			if !store.Flat {
				data = entities.keep(data)
			}
			_ = store.Shape.Decode(store.Scratch, data, &w.storage.Names)
			stores = append(stores, store)
		}
		w.storage.Spawn(storage.EncodeName(wtf8.Clean(e.ID)), stores)
	}
	w.tick, w.nextEntity, w.rand.state, w.commands.queue = s.Tick, s.NextEntity, s.Rand, commands
	for _, commit := range commits {
		commit()
	}
	commitVariables()
	w.finishRestore()
	return nil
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
	slices.SortStableFunc(q.pending, byRunOrder)
	bySource := func(a, b Sender) int { return value.Compare(a.Source, b.Source) }
	for _, sender := range slices.SortedFunc(slices.Values(s.Senders), bySource) {
		if sender.HighestSeq < 0 || sender.HighestSeq > value.MaxInteger {
			return q, fmt.Errorf("the highest seq of %q (%d) is out of range", sender.Source, sender.HighestSeq)
		}
		q.raise(sender.Source, sender.HighestSeq)
	}
	return q, s.Late.check()
}

func (s *State) check(w *World, entities entityList) error {
	if s.Tick < 0 || s.Tick > value.MaxInteger || s.NextEntity < 0 || s.NextEntity > value.MaxInteger {
		return fmt.Errorf("the tick (%d) or the entity counter (%d) is out of range", s.Tick, s.NextEntity)
	}
	if entities.count > w.config.Limits.Entities {
		return w.config.Limits.tooManyEntities()
	}
	seen := idSet{rising: make([]uint64, 0, entities.count), others: map[uint64]bool{}}
	for i := range entities.count {
		e := entities.at(i)
		bits, err := w.storage.Names.Intern(wtf8.Clean(e.ID))
		if err != nil {
			return err
		}
		if bits == 0 || seen.has(bits) || e.Components.Kind() != value.KindObject {
			return fmt.Errorf("entity %q needs an id of its own, and an object of components", e.ID)
		}
		seen.add(bits)
		for name, data := range e.Components.Members() {
			store, err := w.catalog.decode(name, data, &w.storage.Names)
			if err == nil {
				err = store.Shape.CheckStorable(store.Scratch)
			}
			if err != nil {
				return w.storage.BadData(bits, name, err)
			}
		}
	}
	return nil
}

// An idSet spares a map, and its cache misses, for the ids that come in rising order, as automatic ones do.
type idSet struct {
	rising []uint64
	others map[uint64]bool
}

func (s *idSet) isHighest(id uint64) bool {
	return len(s.rising) == 0 || id > s.rising[len(s.rising)-1]
}

func (s *idSet) has(id uint64) bool {
	if s.isHighest(id) {
		return false
	}
	_, found := slices.BinarySearch(s.rising, id)
	return found || s.others[id]
}

func (s *idSet) add(id uint64) {
	if s.isHighest(id) {
		s.rising = append(s.rising, id)
	} else {
		s.others[id] = true
	}
}
