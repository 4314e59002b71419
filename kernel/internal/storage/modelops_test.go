package storage_test

import (
	"fmt"
	"math"
	"slices"

	"pgregory.net/rapid"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A kind lets the model treat components of every storage alike.
type kind struct {
	name   string
	data   func(x float64, ref string) value.Value
	member func(x float64) value.Member // the one that patches and pointer writes change
	part   func(x float64, ref kernel.ID) kernel.Part
	set    func(w *kernel.World, id kernel.ID, x float64, ref kernel.ID) error
	edit   func(w *kernel.World, id kernel.ID, x float64) bool
	walk   func(w *kernel.World, x float64, without kernel.Component, each func(kernel.ID))
	pass   func(w *kernel.World, x float64, without kernel.Component)
}

func typedKind[T any](t *kernel.ComponentOf[T], k kind, build func(float64, kernel.ID) T, write func(*T, float64)) kind {
	k.name = t.Name()
	k.part = func(x float64, ref kernel.ID) kernel.Part { return t.With(build(x, ref)) }
	k.set = func(w *kernel.World, id kernel.ID, x float64, ref kernel.ID) error {
		return t.Set(w, id, build(x, ref))
	}
	k.edit = func(w *kernel.World, id kernel.ID, x float64) bool {
		p := t.Edit(w, id)
		if p != nil {
			write(p, x)
		}
		return p != nil
	}
	k.walk = func(w *kernel.World, x float64, without kernel.Component, each func(kernel.ID)) {
		for row := range kernel.Query1(w, t.Write(), kernel.Without(without)).All() {
			write(row.A, x)
			each(row.ID)
		}
	}
	k.pass = func(w *kernel.World, x float64, without kernel.Component) {
		kernel.Query1(w, t.Write(), kernel.Without(without)).Columns(func(rows []T) {
			for i := range rows {
				write(&rows[i], x)
			}
		})
	}
	return k
}

func memberX(x float64) value.Member { return value.M("x", value.Number(x)) }

func modelKinds() []kind {
	pos := func(x float64) value.Member { return value.M("pos", value.Numbers(x, 0, 0)) }
	items := func(x float64) value.Member { return value.M("items", value.Numbers(x, 1)) }
	none := func(float64) value.Member { return value.M("x", value.Value{}) }
	of := func(member func(float64) value.Member, refKey string) kind {
		return kind{member: member, data: func(x float64, ref string) value.Value {
			if refKey == "" {
				return value.Object(member(x))
			}
			return value.Object(member(x), value.M(refKey, value.String(ref)))
		}}
	}
	loose := of(memberX, "ref")
	loose.name = "undeclared"
	return []kind{
		typedKind(bodies, of(memberX, "target"),
			func(x float64, ref kernel.ID) Body { return Body{X: x, Target: ref} }, func(b *Body, x float64) { b.X = x }),
		typedKind(bags, of(items, "owner"),
			func(x float64, ref kernel.ID) Bag { return Bag{[]float64{x, 1}, ref} }, func(b *Bag, x float64) { b.Items[0] = x }),
		typedKind(kernel.Transforms, of(pos, ""),
			func(x float64, _ kernel.ID) kernel.Transform { return kernel.Transform{Pos: dmath.Vec3{x}} },
			func(t *kernel.Transform, x float64) { t.Pos[0] = x }),
		typedKind(marks, of(none, ""), func(float64, kernel.ID) struct{} { return struct{}{} }, func(*struct{}, float64) {}),
		typedKind(notes, of(memberX, ""),
			func(x float64, _ kernel.ID) value.Value { return value.Object(memberX(x)) },
			func(v *value.Value, x float64) { *v = v.With(memberX(x)) }),
		loose,
	}
}

var (
	kinds      = modelKinds()
	declared   = []kernel.Component{bodies, bags, kernel.Transforms, marks, notes}
	modelNames = []string{"a", "b", "e0", "e1", "e2", "e10", "e01", "\uFFFD", "🦦"}
)

// An op is one call, with every argument that any verb could want.
type op struct {
	Verb         string
	Entity, Ref  int
	Kind, Other  int
	Mask         int
	X            float64
	Typed, Fresh bool
}

var ops = rapid.Custom(func(t *rapid.T) op {
	verbs := []string{
		"spawn", "set", "edit", "remove", "destroy", "spawn", "patch", "walk", "pass", "set", "spawn", "remove",
		"badSet", "badSpawn", "draw", "read",
	}
	return op{
		Verb:   rapid.SampledFrom(verbs).Draw(t, "verb"),
		Entity: rapid.IntRange(0, 30).Draw(t, "entity"), Ref: rapid.IntRange(0, 30).Draw(t, "ref"),
		Kind: rapid.IntRange(0, len(kinds)-1).Draw(t, "kind"), Other: rapid.IntRange(0, len(declared)-1).Draw(t, "other"),
		Mask: rapid.IntRange(0, 1<<len(kinds)-1).Draw(t, "mask"), X: float64(rapid.IntRange(-9, 99).Draw(t, "x")),
		Typed: rapid.Bool().Draw(t, "typed"), Fresh: rapid.Bool().Draw(t, "fresh"),
	}
})

// name picks a well-known name or a live entity.
func (m *model) name(i int) string {
	if i%2 == 0 || len(m.twin.order) == 0 {
		return modelNames[i/2%len(modelNames)]
	}
	return m.twin.order[i/2*7%len(m.twin.order)]
}

func (m *model) apply(o op) {
	defer m.validate(o)
	w, k, name, ref := m.world, kinds[o.Kind], m.name(o.Entity), m.name(o.Ref)
	if o.Fresh { // a name that only this component will hold
		m.names++
		ref = fmt.Sprint("ghost-", m.names)
	}
	switch id := w.ID(name); o.Verb {
	case "spawn":
		m.spawn(o, name, ref)
	case "badSpawn":
		data := value.Object(value.M("note", value.Object(memberX(math.NaN()))))
		_, err := w.SpawnJSON(kernel.ID{}, data)
		_, ok := m.twin.spawn("", data)
		m.agree(o, err == nil, ok)
	case "set", "badSet":
		if o.Verb == "badSet" {
			o.X = math.Inf(1)
		}
		if ok := m.twin.set(name, k.name, k.data(o.X, ref)); o.Typed && k.set != nil {
			m.agree(o, k.set(w, id, o.X, w.ID(ref)) == nil, ok)
		} else {
			m.agree(o, w.Set(id, k.name, k.data(o.X, ref)) == nil, ok)
		}
	case "patch":
		m.agree(o, w.Patch(id, k.name, k.member(o.X)) == nil, m.twin.patch(name, k.name, k.member(o.X)))
	case "remove":
		w.Remove(id, k.name)
		m.twin.request(deferred{"remove", name, k.name})
	case "destroy":
		w.Destroy(id)
		m.twin.request(deferred{verb: "destroy", id: name})
	case "draw":
		w.Rand().Next()
	case "read":
		m.compareReads()
	default:
		m.writeThroughPointers(o, kinds[o.Kind%len(declared)], name)
	}
}

func (m *model) spawn(o op, name, ref string) {
	if o.Other%2 == 0 {
		name = ""
	}
	var members []value.Member
	var parts []kernel.Part
	for i, k := range kinds {
		if o.Mask>>i&1 == 0 || o.Typed && k.part == nil {
			continue
		}
		if members = append(members, value.M(k.name, k.data(o.X, ref))); o.Typed {
			parts = append(parts, k.part(o.X, m.world.ID(ref)))
		}
	}
	var id kernel.ID
	var err error
	if o.Typed {
		id, err = m.world.SpawnAs(m.world.ID(name), parts...)
	} else {
		id, err = m.world.SpawnJSON(m.world.ID(name), value.Object(members...))
	}
	want, ok := m.twin.spawn(name, value.Object(members...))
	m.agree(o, fmt.Sprint(m.world.Name(id), err == nil), fmt.Sprint(want, ok))
}

func (m *model) writeThroughPointers(o op, k kind, name string) {
	w, without := m.world, declared[o.Other]
	write := func(name string) { m.twin.data[name][k.name] = m.twin.data[name][k.name].With(k.member(o.X)) }
	matches := m.twin.query([]string{k.name}, []string{without.Name()})
	switch o.Verb {
	case "edit":
		if m.agree(o, k.edit(w, w.ID(name), o.X), m.twin.has(name, k.name)); m.twin.has(name, k.name) {
			write(name)
		}
	case "pass":
		k.pass(w, o.X, without)
		for _, name := range matches {
			write(name)
		}
	case "walk": // with a change to the world in the middle of the loop
		var visited []string
		k.walk(w, o.X, without, func(id kernel.ID) {
			visited = append(visited, w.Name(id))
			if write(w.Name(id)); len(visited) == 1 {
				o.Verb, o.Kind = []string{"set", "remove", "destroy", "spawn"}[o.Mask%4], o.Ref%len(kinds)
				m.apply(o)
				matches = slices.DeleteFunc(matches, func(name string) bool { return name != visited[0] && !m.twin.has(name, k.name) })
			}
		})
		m.agree(o, fmt.Sprint(visited), fmt.Sprint(matches))
	}
}

// churn makes enough gaps and dead names for a compaction and a sweep.
func (m *model) churn() {
	defer m.validate("churn")
	for i := range 300 {
		m.names++
		name := fmt.Sprint("churn-", m.names)
		m.spawn(op{Other: 1, Mask: i % 64, X: float64(i)}, name, name+"-friend")
		for j := range 4 {
			m.world.ID(fmt.Sprint(name, "/", j))
		}
		if i%100 != 63 {
			m.world.Destroy(m.world.ID(name))
			m.twin.request(deferred{verb: "destroy", id: name})
		}
	}
}
