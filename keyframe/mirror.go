package keyframe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// ErrBaseTick is wrapped by the error for a delta that does not start where the
// mirror is, as when one was lost or came twice.
var ErrBaseTick = errors.New("the delta does not follow the mirror's tick")

// A Mirror follows a world's entities from its deltas, and runs nothing. It suits
// a renderer or a spectator.
type Mirror struct {
	tick     int64
	entities map[string]mirrored
	created  int64 // how many entities it has ever held
}

type mirrored struct {
	kernel.Entity
	serial int64 // rises with the creation order
}

// NewMirror returns a mirror of the keyframe's entities, at its tick.
func NewMirror(k *Keyframe) *Mirror {
	m := &Mirror{tick: k.Tick(), entities: make(map[string]mirrored, k.entities.members.Len())}
	m.spawn(k.entities.list())
	return m
}

// Apply takes the mirror to the delta's tick, in time that depends on the delta
// alone. It passes over changes to entities that it does not hold. If there is an
// error, the mirror is as it was.
func (m *Mirror) Apply(d *Delta) error {
	if d.BaseTick() != m.tick {
		return fmt.Errorf("%w: its baseTick is %d, and the mirror is at tick %d", ErrBaseTick, d.BaseTick(), m.tick)
	}
	m.spawn(d.spawned)
	for id, components := range d.doc.Get("changed").Members() {
		m.edit(id, membersOf(components))
	}
	for id, names := range d.doc.Get("removedComponents").Members() {
		var gone []value.Member
		for _, name := range names.Elements() {
			gone = append(gone, value.Member{Key: name.Text()})
		}
		m.edit(id, gone)
	}
	for _, id := range d.doc.Get("destroyed").Elements() {
		delete(m.entities, id.Text())
	}
	m.tick = d.Tick()
	return nil
}

func (m *Mirror) spawn(entities []kernel.Entity) {
	for _, e := range entities {
		e.Components = inNameOrder(e.Components)
		m.entities[e.ID] = mirrored{e, m.created}
		m.created++
	}
}

func (m *Mirror) edit(id string, components []value.Member) {
	if e, held := m.entities[id]; held {
		e.Components = inNameOrder(e.Components.With(components...))
		m.entities[id] = e
	}
}

func membersOf(object value.Value) []value.Member {
	members := make([]value.Member, 0, object.Len())
	for key, v := range object.Members() {
		members = append(members, value.M(key, v))
	}
	return members
}

// inNameOrder lists an entity's components as a world does.
func inNameOrder(components value.Value) value.Value {
	for i := 1; i < components.Len(); i++ {
		if value.Compare(components.Key(i-1), components.Key(i)) > 0 {
			members := membersOf(components)
			slices.SortFunc(members, func(a, b value.Member) int { return value.Compare(a.Key, b.Key) })
			return value.Object(members...)
		}
	}
	return components
}

// Tick returns the number of the tick that the mirrored world runs next.
func (m *Mirror) Tick() int64 { return m.tick }

// Components returns an entity's components in the order of their names, or
// undefined if there is no such entity.
func (m *Mirror) Components(id string) value.Value { return m.entities[id].Components }

// Entities returns every entity, in creation order.
func (m *Mirror) Entities() []kernel.Entity {
	held := slices.SortedFunc(maps.Values(m.entities), func(a, b mirrored) int { return cmp.Compare(a.serial, b.serial) })
	entities := make([]kernel.Entity, len(held))
	for i, e := range held {
		entities[i] = e.Entity
	}
	return entities
}
