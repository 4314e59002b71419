package keyframe

import (
	"slices"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// spawnOrderKey is our one addition to Molen's format. An object lists keys such
// as "7" first, so only with such ids can "spawned" lose the order of creation.
const spawnOrderKey = "spawnOrder"

// A Delta takes a [Mirror] from the entities of one tick to those of another. It
// never changes, so it can be applied to any number of mirrors.
type Delta struct {
	doc     value.Value
	spawned []kernel.Entity // in creation order
}

// An Event is one that a [Delta] carries.
type Event struct {
	Type    string
	Payload value.Value // undefined if there is none
}

// NewDelta returns what differs between the entities of two keyframes, with the
// events given. An entity that has lost its place in the creation order, since its
// id was destroyed and used again, counts as spawned.
func NewDelta(base, now *Keyframe, events ...Event) *Delta {
	kept := keptInOrder(base.entities.list(), now.entities.list())
	old, live := base.entities.object(), now.entities.object()
	var changed, removed []value.Member
	for _, e := range now.entities.list()[:kept] {
		written, gone := componentChanges(old.Get(e.ID), e.Components)
		if len(written) > 0 {
			changed = append(changed, value.M(e.ID, value.Object(written...)))
		}
		if len(gone) > 0 {
			removed = append(removed, value.M(e.ID, value.Array(gone...)))
		}
	}
	var destroyed []value.Value
	for _, e := range base.entities.list() {
		if !live.Get(e.ID).Defined() {
			destroyed = append(destroyed, value.String(e.ID))
		}
	}
	d := &Delta{spawned: slices.Clone(now.entities.list()[kept:])}
	spawned, order := spawnedJSON(d.spawned)
	d.doc = value.Object(
		value.M("kind", value.String("delta")),
		value.M("v", value.Int(1)),
		value.M("tick", value.Int(now.Tick())),
		value.M("baseTick", value.Int(base.Tick())),
		value.M("spawned", spawned),
		value.M(spawnOrderKey, order),
		value.M("destroyed", value.Array(destroyed...)),
		value.M("changed", value.Object(changed...)),
		value.M("removedComponents", value.Object(removed...)),
		value.M("events", value.ArrayOf(len(events), func(i int) value.Value {
			return value.Object(value.M("type", value.String(events[i].Type)), value.M("payload", events[i].Payload))
		})),
	)
	return d
}

// keptInOrder returns how many entities at the start of now are also in base, in
// that order. A mirror can only append, so all the others must be spawned.
func keptInOrder(base, now []kernel.Entity) (kept int) {
	for _, e := range base {
		if kept < len(now) && now[kept].ID == e.ID {
			kept++
		}
	}
	return kept
}

func componentChanges(before, after value.Value) (written []value.Member, gone []value.Value) {
	for name, data := range after.Members() {
		if !value.Identical(before.Get(name), data) {
			written = append(written, value.M(name, data))
		}
	}
	for name := range before.Members() {
		if !after.Get(name).Defined() {
			gone = append(gone, value.String(name))
		}
	}
	return written, gone
}

// spawnedJSON leaves order undefined if the object itself keeps it.
func spawnedJSON(entities []kernel.Entity) (spawned, order value.Value) {
	spawned = entitiesOfList(entities).object()
	for i, e := range entities {
		if spawned.Key(i) != e.ID {
			return spawned, value.ArrayOf(len(entities), func(i int) value.Value { return value.String(entities[i].ID) })
		}
	}
	return spawned, value.Value{}
}

// DeltaFromJSON checks a delta's document, ours or Molen JS's.
func DeltaFromJSON(doc value.Value) (*Delta, error) {
	if err := document.Check("delta", doc); err != nil {
		return nil, err
	}
	spawned := entitiesOfObject(doc.Get("spawned"))
	if err := spawned.setOrder(doc.Get(spawnOrderKey)); err != nil {
		return nil, document.NewReport("delta", doc, []*value.Error{document.IssueAt(err, spawnOrderKey)})
	}
	return &Delta{doc: doc, spawned: spawned.list()}, nil
}

// JSON returns the delta's document.
func (d *Delta) JSON() value.Value { return d.doc }

// Bytes returns the delta's file, which [value.Parse] and [DeltaFromJSON] read
// back exactly. Compact JSON would lose a member named __proto__.
func (d *Delta) Bytes() []byte { return append(d.doc.AppendIndented(nil), '\n') }

// BaseTick returns the tick that a mirror must be at to apply the delta.
func (d *Delta) BaseTick() int64 {
	tick, _ := d.doc.Get("baseTick").Int()
	return tick
}

// Tick returns the tick that a mirror is at afterwards.
func (d *Delta) Tick() int64 {
	tick, _ := d.doc.Get("tick").Int()
	return tick
}

// Events returns the delta's events, in the order they were emitted.
func (d *Delta) Events() (events []Event) {
	for _, e := range d.doc.Get("events").Elements() {
		events = append(events, Event{e.Get("type").Text(), e.Get("payload")})
	}
	return events
}
