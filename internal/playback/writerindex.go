package playback

import (
	"context"
	"iter"
	"maps"
	"sort"
	"strconv"

	"github.com/molen-sim/molen/value"
)

// writerBudget is how many fields and streaks an index may hold for all entities together, at
// some 100 bytes each. Beyond that it keeps only those of the picked entity.
const writerBudget = 2 << 20

// A writerIndex tells who last changed each field, at any position up to its end. Snapshots
// cannot tell that, since a field may change and change back between two. So the index is made
// from the run's history, which is traced once, as far as it is asked about.
type writerIndex struct {
	history
	end          int64 // the position that the writes being added lead to
	entities     map[string]*fieldWrites
	size, budget int
	only         string // the one entity that is kept, or "" for all
}

// fieldWrites are the changes of an entity, a component or a field, and of all inside it.
type fieldWrites struct {
	streaks []streak // in order
	inside  map[string]*fieldWrites
}

// A streak is changes by one writer in consecutive steps, as a moving entity's are.
type streak struct {
	first, last int64 // the positions at which they show
	firstTick   int64
	writer      Writer
	at          string
}

// A LastWrite says who last changed a field, and in which of the world's ticks.
type LastWrite struct {
	Writer Writer
	Tick   int64
	At     string // the file:line, if a script did
}

// Pick names the entity that Picked describes after the next Show; "" is none.
func (t *Timeline) Pick(id string) {
	if id == t.picked {
		return
	}
	t.picked, t.listing = id, false
	if t.writers != nil && t.writers.only != "" && id != "" && id != t.writers.only {
		t.writers = nil
	}
}

// Picked returns the picked entity's components before and after the step that led to Position,
// and the last write to each component and to each field, by a path such as transform.pos[1].
func (t *Timeline) Picked() (before, now value.Value, writes map[string]LastWrite) {
	if t.picked == "" {
		return before, now, nil
	}
	before, now, writes = t.pickedBefore, t.Components(t.picked), map[string]LastWrite{}
	if t.Position == t.First {
		before = now
	}
	t.writers.entities[t.picked].collect(now, nil, t.Position, writes)
	return before, now, writes
}

// indexWriters traces the steps up to a position that have not been traced, if an entity is picked.
func (t *Timeline) indexWriters(ctx context.Context, position int64) error {
	if t.picked == "" {
		return nil
	}
	if t.writers == nil {
		if err := t.jump(t.First); err != nil {
			return err
		}
		state, err := t.State()
		if err != nil {
			return err
		}
		x := &writerIndex{end: t.First, entities: map[string]*fieldWrites{}, budget: writerBudget}
		x.visit = func(w Write) error { x.add(w, t.picked); return nil }
		x.load(state, t.fromKeyframe)
		t.writers = x
	}
	if t.writers.end >= position {
		return nil
	}
	if err := t.GoTo(ctx, t.writers.end); err != nil {
		return err
	}
	return t.stepTo(ctx, position)
}

func (x *writerIndex) add(w Write, picked string) {
	if x.size > x.budget && x.only == "" {
		x.only = picked
		maps.DeleteFunc(x.entities, func(id string, _ *fieldWrites) bool { return id != picked })
	}
	if w.Entity == "" || w.Component == "" || x.only != "" && w.Entity != x.only {
		return
	}
	if x.entities[w.Entity] == nil {
		x.entities[w.Entity] = &fieldWrites{}
	}
	x.addField(x.entities[w.Entity], []string{w.Component}, x.state.At(Place{w.Entity, w.Component}), w.Value, &w)
}

// addField notes a write for a field and all inside it, where it changed them. That a field is
// gone needs no note, since nobody can ask about it until it is written again.
func (x *writerIndex) addField(parent *fieldWrites, path []string, before, now value.Value, w *Write) {
	if !now.Defined() || value.Identical(before, now) {
		return
	}
	key := path[len(path)-1]
	field := parent.inside[key]
	if field == nil {
		if parent.inside == nil {
			parent.inside = map[string]*fieldWrites{}
		}
		field = &fieldWrites{}
		parent.inside[key] = field
		x.size++
	}
	x.size -= len(field.streaks)
	field.append(x.end, w, w.At(path[1:]...))
	x.size += len(field.streaks)
	for key, inner := range fieldsOf(now) {
		x.addField(field, append(path, key), fieldOf(before, key), inner, w)
	}
}

func (f *fieldWrites) append(position int64, w *Write, at string) {
	if n := len(f.streaks) - 1; n >= 0 && f.streaks[n].last == position { // only a step's last write counts
		f.streaks[n].last--
		if f.streaks[n].first == position {
			f.streaks = f.streaks[:n]
		}
	}
	if n := len(f.streaks) - 1; n >= 0 {
		if s := &f.streaks[n]; s.writer == w.Writer && s.at == at && s.last == position-1 && w.Tick-s.firstTick == position-s.first {
			s.last = position
			return
		}
	}
	f.streaks = append(f.streaks, streak{position, position, w.Tick, w.Writer, at})
}

// collect finds the last write up to a position for all that is inside v, which path leads to.
func (f *fieldWrites) collect(v value.Value, path []string, position int64, into map[string]LastWrite) {
	if f == nil {
		return
	}
	for key, inner := range fieldsOf(v) {
		field, path := f.inside[key], append(path, key)
		if field == nil {
			continue
		}
		if n := sort.Search(len(field.streaks), func(i int) bool { return field.streaks[i].first > position }); n > 0 {
			s := field.streaks[n-1]
			into[value.FormatPath(path)] = LastWrite{s.writer, s.firstTick + min(position, s.last) - s.first, s.at}
		}
		field.collect(inner, path, position, into)
	}
}

// fieldsOf yields an object's members, or an array's elements with their indexes.
func fieldsOf(v value.Value) iter.Seq2[string, value.Value] {
	if v.Kind() != value.KindArray {
		return v.Members()
	}
	return func(yield func(string, value.Value) bool) {
		for i, element := range v.Elements() {
			if !yield(strconv.Itoa(i), element) {
				return
			}
		}
	}
}

func fieldOf(v value.Value, key string) value.Value {
	if v.Kind() == value.KindArray {
		if i, err := strconv.Atoi(key); err == nil {
			return v.At(i)
		}
	}
	return v.Get(key)
}
