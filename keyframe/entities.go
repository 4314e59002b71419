package keyframe

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/molen-sim/molen/internal/state/packed"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const entitiesKey = "entities"

// entities are those of a keyframe. Taking, writing, parsing and loading use them packed.
// They become trees of values, at several times the size, only for a caller that asks.
type entities struct {
	members *packed.Object // the components, by id
	order   []int32        // the members in creation order; nil if they were added in it

	listOnce, objectOnce sync.Once
	asList               []kernel.Entity
	asObject             value.Value
}

func entitiesOfList(list []kernel.Entity) *entities {
	e := &entities{members: &packed.Object{}}
	for _, entity := range list {
		e.members.Add(entity.ID)
		e.members.Keep(entity.Components)
	}
	return e
}

func entitiesOfObject(object value.Value) *entities {
	e := &entities{members: &packed.Object{}, asObject: object}
	for id, components := range object.Members() {
		e.members.Add(id)
		e.members.Keep(components)
	}
	return e
}

// place returns the member that is the i-th entity in creation order.
func (e *entities) place(i int) int {
	if e.order == nil {
		return i
	}
	return int(e.order[i])
}

// list returns the entities in creation order. Callers share the slice.
func (e *entities) list() []kernel.Entity {
	e.listOnce.Do(func() {
		r := e.members.Reader()
		e.asList = make([]kernel.Entity, e.members.Len())
		for i := range e.asList {
			place := e.place(i)
			e.asList[i] = kernel.Entity{ID: e.members.Key(place), Components: r.At(place)}
		}
	})
	return e.asList
}

// object returns the entities as the document has them.
func (e *entities) object() value.Value {
	e.objectOnce.Do(func() {
		if e.asObject.Defined() {
			return
		}
		members := make([]value.Member, e.members.Len())
		for i, entity := range e.list() {
			members[e.place(i)] = value.M(entity.ID, entity.Components)
		}
		e.asObject = value.Object(members...)
	})
	return e.asObject
}

// setOrder takes the creation order from a list of all the ids, or from the object's own if there is none.
func (e *entities) setOrder(ids value.Value) error {
	n := e.members.Len()
	if e.areRising(ids) {
		return nil
	}
	places := make(map[string]int32, n)
	for i := range n {
		places[e.members.Key(i)] = int32(i)
		if len(places) <= i {
			return fmt.Errorf("there are two entities %q", e.members.Key(i))
		}
	}
	if !ids.Defined() {
		e.order = e.members.MemberOrder()
		return nil
	}
	named := make([]bool, n)
	e.order = make([]int32, 0, n)
	for i, entry := range ids.Elements() {
		id := entry.Text()
		place, found := places[id]
		switch {
		case !found:
			return value.Within(fmt.Errorf(`there is no %q under "entities"`, id), strconv.Itoa(i))
		case named[place]:
			return value.Within(fmt.Errorf("entity %q is named twice", id), strconv.Itoa(i))
		}
		named[place], e.order = true, append(e.order, place)
	}
	if i := slices.Index(named, false); i >= 0 {
		return fmt.Errorf("entity %q is left out", e.members.Key(i))
	}
	return nil
}

// areRising reports whether ids lists the members as they come, and each is past the one before, as
// automatic ids are. Then none is repeated, and a large world needs no map to say so.
func (e *entities) areRising(ids value.Value) bool {
	last := ""
	for i := range e.members.Len() {
		id := e.members.Key(i)
		if ids.At(i).Text() != id || len(id) < len(last) || len(id) == len(last) && id <= last {
			return false
		}
		last = id
	}
	return ids.Len() == e.members.Len()
}
