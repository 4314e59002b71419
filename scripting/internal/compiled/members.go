package compiled

import (
	"fmt"
	"strconv"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

// This file reads, writes, deletes and lists the members of any value, without caches.
// The messages are goja's.

// own returns a member that v has itself.
func (m *machine) own(v Value, key string) (member Value, a attributes, found bool) {
	switch {
	case v.isObject():
		o := v.object()
		if i := o.shape.find(key); i >= 0 {
			return o.values[i], o.shape.attributes[i], true
		}
		if o.class != classPlain {
			return m.builtInMember(o, key)
		}
	case v.isView():
		data := v.viewed()
		if !isDataArray(data) {
			if i := keysOf(data).find(key); i >= 0 {
				return v.part(data, i), readOnly | permanent, true
			}
		} else if key == "length" {
			return integer(dataLength(data)), hidden | readOnly | permanent, true
		} else if i, ok := arrayIndex(key); ok && i < uint32(dataLength(data)) {
			return v.part(data, int(i)), readOnly | permanent, true
		}
	case v.isString():
		if key == "length" {
			return integer(m.length(v)), hidden | readOnly | permanent, true
		} else if i, ok := arrayIndex(key); ok && i < uint32(m.length(v)) {
			return m.substring(v, int(i), int(i)+1), readOnly | permanent, true
		}
	}
	return undefined, 0, false
}

// builtInMember returns a member that o has through its class, and not its shape.
func (m *machine) builtInMember(o *object, key string) (member Value, a attributes, found bool) {
	switch {
	case o.class == classArray && key == "length":
		return number(float64(o.array().length())), hidden | permanent, true
	case o.class == classArray:
		if i, ok := arrayIndex(key); ok && i < uint32(len(o.array().elements)) {
			member = o.array().elements[i]
			return member.orUndefined(), 0, !member.isEmpty()
		}
	case o.class == classForeign:
		member, found = m.bridge().get(o.foreign().twin, key)
		return member, 0, found
	case o.class >= classClosure && key == "name":
		return text(m.nameOf(o.function())), hidden | readOnly, true
	case o.class >= classClosure && key == "length":
		return m.lengthOf(o.function()), hidden | readOnly, true
	}
	return undefined, 0, false
}

func (m *machine) protoOf(v Value) *object {
	switch {
	case v.isObject():
		return v.object().proto
	case v.isString():
		return m.stringProto
	case v.isNumber():
		return m.numberProto
	case v.isBoolean():
		return m.booleanProto
	case v.isArrayView():
		return m.arrayProto
	}
	return nil
}

// find returns a member of v or of its prototypes, and which of them has it.
func (m *machine) find(v Value, key string) (member Value, a attributes, holder Value, found bool) {
	for holder = v; ; {
		if member, a, found = m.own(holder, key); found {
			return member, a, holder, true
		}
		proto := m.protoOf(holder)
		if proto == nil {
			return undefined, 0, undefined, false
		}
		holder = proto.value()
	}
}

// lookUp returns from[key], or empty if there is none. A getter is called on this.
func (m *machine) lookUp(from Value, key string, this Value) Value {
	member, a, _, found := m.find(from, key)
	if !found {
		return empty
	}
	return m.read(member, a, this)
}

// read returns the value of a member, which it may have to call a getter for.
func (m *machine) read(member Value, a attributes, this Value) Value {
	if a&accessor == 0 {
		return member
	}
	if getter := member.object().values[0]; !getter.isUndefined() {
		return m.call(getter, this)
	}
	return undefined
}

func (m *machine) get(v Value, key string) Value {
	if v.isNullish() {
		m.throwTypeError("Cannot read property '%s' of undefined", key)
	}
	return m.lookUp(v, key, v).orUndefined()
}

// element returns v[i], or empty if there is none.
func (m *machine) element(v Value, i int) Value {
	switch {
	case v.is(classArray):
		if a := v.array(); i < len(a.elements) && !a.elements[i].isEmpty() {
			return a.elements[i]
		} else if a.shape == m.noKeys && a.proto == m.arrayProto {
			return empty
		}
	case v.isArrayView():
		if data := v.viewed(); i < dataLength(data) {
			return v.part(data, i)
		}
		return empty
	case v.isString():
		if i < m.length(v) {
			return m.substring(v, i, i+1)
		}
		return empty
	}
	return m.lookUp(v, strconv.Itoa(i), v)
}

// lookUpComputed returns v[key], or empty if there is none.
func (m *machine) lookUpComputed(v, key Value) Value {
	if v.isNullish() {
		at := m.at
		name, _, caught := m.try(func(frame) (Value, flow) { return m.toStringValue(key), flowOn }, frame{})
		m.at = at
		m.throwTypeError("Cannot read property '%s' of undefined", either(caught == nil, name, text("[object Object]")).text())
	}
	if i, ok := key.index(farIndex); ok {
		return m.element(v, i)
	}
	return m.lookUp(v, m.toString(key), v)
}

func (m *machine) has(v Value, key string) bool {
	_, _, _, found := m.find(v, key)
	return found
}

func (m *machine) hasOwn(v Value, key string) bool {
	if v.is(classForeign) {
		return m.bridge().hasOwn(v, key)
	}
	_, _, found := m.own(v, key)
	return found
}

func (m *machine) requireObjectCoercible(v Value) {
	if v.isNullish() {
		m.throwTypeError("Cannot convert undefined or null to object")
	}
}

func (m *machine) refuseWrite(key string) {
	m.throwTypeError("Cannot assign to read only property '%s'", key)
}

func (m *machine) refuseToChangeView(v Value, key string, how string) {
	if n, err := strconv.ParseInt(key, 10, 64); v.isArrayView() && (err != nil || strconv.FormatInt(n, 10) != key) && (key != "length" || how == "delete") {
		m.throwTypeError("Cannot %s property %q on a dynamic array", how, key)
	}
	m.throwTypeError(engine.FrozenMessage, key)
}

// set is v[key] = x.
func (m *machine) set(v Value, key string, x Value) {
	m.requireObjectCoercible(v)
	if v.is(classForeign) {
		m.bridge().set(v.object().foreign(), key, x)
		return
	}
	member, a, holder, found := m.find(v, key)
	if found && holder != v && holder.object().asScriptSees().isView() { // in goja, a view does not stop its heirs' writes
		member, a, found = undefined, 0, false
		if holder.is(classArray) {
			member, a, holder, found = m.find(m.arrayProto.value(), key)
		}
	}
	inherited := found && holder != v
	switch {
	case v.isView():
		if v.isArrayView() && key == "length" {
			m.toNumber(x)
		}
		m.refuseToChangeView(v, key, "set")
	case a&accessor != 0:
		setter := member.object().values[1]
		if setter.isUndefined() {
			m.refuseWrite(key)
		}
		m.call(setter, v, x)
	case v.is(classArray) && key == "length":
		m.setLength(v.array(), x)
	case found && a&overridable == 0 && (a&readOnly != 0 || holder.object().lock == frozen), found && !inherited && v.object().lock == frozen:
		if _, err := strconv.ParseUint(key, 10, 32); err == nil && v.is(classArray) {
			m.throwTypeError("") // goja has no message for an element
		}
		m.refuseWrite(key)
	case v.isPrimitive():
		if a&overridable == 0 {
			m.throwTypeError("Receiver is not an object: %s", m.toString(v))
		}

	case v.is(classQuery):
		m.throwTypeError("'Set' on a dynamic object returned false")
	case (!found || inherited) && v.object().lock != unlocked:
		verb := "add"
		if a&overridable != 0 {
			verb = "define"
		}
		m.throwTypeError("Cannot %s property %s, object is not extensible", verb, key)
	case found && !inherited:
		m.put(v.object(), key, x, a)
	default:
		m.put(v.object(), key, x, 0)
	}
}

// put is define for any key but an array's length.
func (m *machine) put(o *object, key string, v Value, a attributes) {
	if o.class == classArray {
		if i, ok := arrayIndex(key); ok {
			m.putElement(o.array(), i, v)
			return
		}
	}
	m.define(o, key, v, a)
}

// setComputed is v[key] = x.
func (m *machine) setComputed(v, key, x Value) {
	if v.is(classArray) {
		if a := v.array(); a.lock == unlocked && a.proto == m.arrayProto {
			if i, ok := key.index(farIndex); ok {
				m.putElement(a, uint32(i), x)
				return
			}
		}
	}
	m.set(v, m.toString(key), x)
}

// remove is delete v[key].
func (m *machine) remove(v Value, key string) {
	m.requireObjectCoercible(v)
	if v.is(classForeign) {
		m.bridge().remove(v.object().foreign(), key)
		return
	}
	_, a, found := m.own(v, key)
	_, isIndex := arrayIndex(key)
	switch {
	case !found:
	case v.isView():
		m.refuseToChangeView(v, key, "delete")
	case v.isString() && isIndex:
		m.throwTypeError("Cannot delete property '%s' of a String", key)
	case v.isString():
		m.throwTypeError("Cannot delete property '%s' of [object String]", key)
	case a&permanent != 0 || v.object().lock >= sealed:
		owner := fmt.Sprintf("[object %s]", m.className(v))
		if v.is(classArray) && isIndex {
			owner = m.toString(v)
		}
		m.throwTypeError("Cannot delete property '%s' of %s", key, owner)
	default:
		o := v.object()
		m.barrier(o, undefined)
		if i := o.shape.find(key); i >= 0 {
			o.remove(i)
		} else if i, _ := arrayIndex(key); o.class == classArray {
			o.array().elements[i] = empty
		}
	}
}

// ownKeys returns the keys of v in order, but for those with an attribute of skip. The
// result must not be changed.
func (m *machine) ownKeys(v Value, skip attributes) (keys []string) {
	indices := func(n int, present func(i int) bool) {
		for i := range n {
			if present == nil || present(i) {
				keys = append(keys, strconv.Itoa(i))
			}
		}
	}
	switch {
	case v.is(classForeign):
		return v.object().foreign().twin.Keys()
	case v.is(classArray):
		elements := v.array().elements
		indices(len(elements), func(i int) bool { return !elements[i].isEmpty() })
		return v.object().shape.appendKeys(keys, skip)
	case v.isObject():
		s := v.object().shape
		if s.shared && s.isPlain() {
			return s.keys
		}
		return s.appendKeys(make([]string, 0, len(s.keys)), skip)
	case v.isArrayView():
		indices(dataLength(v.viewed()), nil)
	case v.isView():
		return keysOf(v.viewed()).keys
	case v.isString():
		indices(m.length(v), nil)
	}
	return keys
}

// eachMember calls visit with each enumerable member of v, unless it has gone by its turn.
func (m *machine) eachMember(v Value, visit func(key string, member Value)) {
	for _, key := range m.ownKeys(v, hidden) {
		if member, a, found := m.own(v, key); found {
			visit(key, m.read(member, a, v))
		}
	}
}
