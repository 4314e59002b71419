package storage_test

import (
	"maps"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/value"
)

// A twin is the plainest world that obeys the rules of deferred changes.
type twin struct {
	tick, next int64
	order      []string                          // the published entities
	data       map[string]map[string]value.Value // and the reserved ones too
	stepping   bool
	faulted    bool
	queue      []deferred
}

type deferred struct{ verb, id, component string }

func (m *twin) clone() *twin {
	c := &twin{tick: m.tick, next: m.next, order: slices.Clone(m.order), data: maps.Clone(m.data)}
	for id, components := range c.data {
		c.data[id] = maps.Clone(components)
	}
	return c
}

func (m *twin) spawn(id string, components value.Value) (string, bool) {
	if id == "" {
		for id == "" || m.data[id] != nil {
			id = "e" + strconv.FormatInt(m.next, 10)
			m.next++
		}
	}
	if m.data[id] != nil || !components.Finite() {
		return "", false
	}
	m.data[id] = maps.Collect(components.Members())
	if given, ok := m.data[id]["transform"]; ok {
		m.data[id]["transform"] = value.Merge(value.MustParse(`{"pos":[0,0,0],"rot":[0,0,0,1]}`), given)
	}
	m.request(deferred{verb: "publish", id: id})
	return id, true
}

func (m *twin) set(id, component string, data value.Value) bool {
	if m.data[id] == nil || !data.Finite() {
		return false
	}
	m.data[id][component] = data
	m.queue = slices.DeleteFunc(m.queue, func(d deferred) bool { return d == deferred{"remove", id, component} })
	return true
}

func (m *twin) patch(id, component string, member value.Member) bool {
	old, ok := m.data[id][component]
	return ok && m.set(id, component, old.With(member))
}

func (m *twin) request(d deferred) {
	if m.queue = append(m.queue, d); !m.stepping {
		m.flush()
	}
}

func (m *twin) flush() {
	for _, d := range m.queue {
		switch d.verb {
		case "publish":
			m.order = append(m.order, d.id)
			if m.data[d.id] == nil {
				m.data[d.id] = map[string]value.Value{}
			}
		case "remove":
			delete(m.data[d.id], d.component)
		case "destroy":
			delete(m.data, d.id)
			if i := slices.Index(m.order, d.id); i >= 0 {
				m.order = slices.Delete(m.order, i, i+1)
			}
		}
	}
	m.queue = nil
}

func (m *twin) fault() {
	maps.DeleteFunc(m.data, func(id string, _ map[string]value.Value) bool { return !slices.Contains(m.order, id) })
	m.queue, m.stepping, m.faulted = nil, false, true
}

func (m *twin) has(id, component string) bool { return m.data[id][component].Defined() }

func (m *twin) query(with, without []string) (ids []string) {
	for _, id := range m.order {
		has := func(component string) bool { return m.has(id, component) }
		lacks := func(component string) bool { return !has(component) }
		if !slices.ContainsFunc(with, lacks) && !slices.ContainsFunc(without, has) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (m *twin) hash(rng value.Value) string {
	var entities []value.Member
	var order []value.Value
	for _, id := range m.order {
		var components []value.Member
		for name, data := range m.data[id] {
			components = append(components, value.M(name, data))
		}
		entities, order = append(entities, value.M(id, value.Object(components...))), append(order, value.String(id))
	}
	fixed := value.MustParse(`{"hashVersion":2,"stateFormat":1,"tickRate":30,"plugins":{},
		"commands":{"pending":[],"highestSeq":{},"latePolicy":"rewrite"}}`)
	return value.Digest(fixed.With(
		value.M("tick", value.Int(m.tick)), value.M("nextEntitySeq", value.Int(m.next)), value.M("rng", rng),
		value.M("entityOrder", value.Array(order...)), value.M("entities", value.Object(entities...)),
	))
}
