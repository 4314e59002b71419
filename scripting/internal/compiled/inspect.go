package compiled

import (
	"strconv"
	"strings"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

func (m *machine) Inspect(v Value, brief bool) string {
	if brief {
		return m.inspect(v, engine.InspectDepth-1)
	}
	return m.inspect(v, 0)
}

// inspect shows any value. A string is quoted unless depth is 0.
func (m *machine) inspect(v Value, depth int) string {
	m.Charge(1)
	if !v.isPrimitive() {
		return m.inspectObject(v, depth)
	}
	s := shown(m.toString(v.orUndefined()))
	if v.isString() {
		m.Charge(int64(m.length(v) / engine.ItemsPerStep))
		if depth > 0 {
			return strconv.Quote(s)
		}
	}
	return s
}

func (m *machine) inspectObject(v Value, depth int) string {
	switch class := m.className(v); {
	case depth >= engine.InspectDepth:
		return "[" + class + "]"
	case class == "Error":
		part := func(key string) string {
			if member := m.get(v, key); member.isString() {
				return shown(member.text())
			}
			return m.inspect(m.get(v, key), depth+1)
		}
		return strings.TrimSuffix(part("name")+": "+part("message"), ": ")
	case class == "Array":
		n := int(min(m.get(v, "length").float(), farIndex)) //dmath:allow it is whole and in range
		return "[" + engine.InspectList(n, func(i int) string { return m.inspect(m.element(v, i), depth+1) }) + "]"
	case v.is(classMap), v.is(classSet):
		entries := v.object().collection().packed().entries
		m.Charge(int64(len(entries) / engine.ItemsPerStep))
		return class + "(" + strconv.Itoa(len(entries)) + ") {" + engine.InspectList(len(entries), func(i int) string {
			if v.is(classSet) {
				return m.inspect(entries[i].key, depth+1)
			}
			return m.inspect(entries[i].key, depth+1) + " => " + m.inspect(entries[i].value, depth+1)
		}) + "}"
	case class == "Object":
		keys := m.ownKeys(v, hidden)
		return "{" + engine.InspectList(len(keys), func(i int) string { return shown(keys[i]) + ": " + m.inspect(m.get(v, keys[i]), depth+1) }) + "}"
	default:
		return "[" + class + "]"
	}
}
