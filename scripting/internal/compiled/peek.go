package compiled

import (
	"slices"
	"strconv"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

type peeked = engine.Peeked[Value]

func (m *machine) Peek(v Value, limit int) peeked {
	switch {
	case v.isView():
		return peeked{Data: v.viewed().asData()}
	case v.isPrimitive():
		return peeked{Data: m.Held(v).Primitive}
	case v.isFunction():
		return peeked{Form: engine.FormFunction}
	case v.is(classMap), v.is(classSet):
		return peekCollection(v.object().collection(), limit)
	case v.is(classArray):
		p := peeked{Form: engine.FormList, Len: int(min(v.array().length(), 1<<31-1))}
		for i := range min(p.Len, limit) {
			p.Parts = append(p.Parts, m.ownPart(v, strconv.Itoa(i)))
		}
		return p
	case !v.is(classPlain) && !v.is(classError):
		return peeked{Form: engine.FormOpaque, Label: "[" + m.constructorName(v.object()) + "]"}
	}
	keys := m.ownKeys(v, hidden)
	if v.is(classError) && !slices.Contains(keys, "message") {
		keys = append([]string{"message"}, keys...)
	}
	p := peeked{Form: engine.FormObject, Len: len(keys)}
	if name := m.constructorName(v.object()); name != "Object" {
		p.Label = name
	}
	for _, key := range keys[:min(len(keys), limit)] {
		p.Parts = append(p.Parts, m.ownPart(v, key))
	}
	return p
}

func peekCollection(c *collection, limit int) peeked {
	p := peeked{Form: engine.FormList, Label: "Set", Len: c.size}
	if c.class == classMap {
		p.Form, p.Label = engine.FormMap, "Map"
	}
	for _, e := range c.packed().entries[:min(c.size, limit)] {
		p.Parts = append(p.Parts, engine.Part[Value]{Value: e.key})
		if c.class == classMap {
			p.Parts = append(p.Parts, engine.Part[Value]{Value: e.value})
		}
	}
	return p
}

// ownPart reads a member without running its getter.
func (m *machine) ownPart(v Value, key string) engine.Part[Value] {
	member, a, _ := m.own(v, key)
	if a&accessor != 0 {
		return engine.Part[Value]{Key: key, Accessor: true}
	}
	return engine.Part[Value]{Key: key, Value: member}
}

// constructorName returns the name of the class that made o, or else "Object".
func (m *machine) constructorName(o *object) string {
	if o.proto != nil {
		if constructor := m.ownPart(o.proto.value(), "constructor").Value; constructor.isObject() {
			if name, _ := m.Text(m.ownPart(constructor, "name").Value); name != "" {
				return name
			}
		}
	}
	return "Object"
}
