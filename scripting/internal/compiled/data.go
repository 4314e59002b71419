package compiled

import (
	"strconv"
	"unsafe"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// This file converts between a script's values and the world's.

func (m *machine) View(data value.Value) Value { return viewOf(data) }
func (m *machine) Copy(data value.Value) Value {
	return m.build(fromData(data), m.objectProto, unlocked)
}
func (m *machine) BareCopy(data value.Value) Value { return m.build(fromData(data), nil, unlocked) }
func (m *machine) FrozenCopy(data value.Value) Value {
	copied := m.build(fromData(data), nil, frozen)
	m.names.frozenCopies = append(m.names.frozenCopies, frozenCopy{copied, data})
	return copied
}

func (m *machine) Put(o Value, key string, member Value) { m.define(o.object(), key, member, 0) }

// build copies data deeply.
func (m *machine) build(data Value, proto *object, l lock) Value {
	if data.isNumber() {
		return importedNumber(data.float())
	} else if !isContainer(data) {
		return data
	}
	var o *object
	var parts []Value
	if isDataArray(data) {
		a := m.newArray(dataLength(data))
		o, parts = &a.object, a.elements
	} else {
		o = newObject(proto, m.shapeOfData(keysOf(data)))
		parts = o.values
	}
	for i := range parts {
		parts[i] = m.build(dataPart(data, i), proto, l)
	}
	if o.lock = l; l == frozen {
		o.state |= builtIn
	}
	return o.value()
}

const maxDataShapes = 1024

func (m *machine) shapeOfData(keys *dataKeys) *shape {
	s := m.dataShapes[keys]
	if s == nil {
		if m.dataShapes == nil || len(m.dataShapes) == maxDataShapes {
			m.dataShapes = map[*dataKeys]*shape{}
		}
		s = m.shapeOf(keys.keys)
		m.dataShapes[keys] = s
	}
	return s
}

// A copier turns one of a script's values into data. Getters run as it reads, so it may
// throw, and may be entered again meanwhile.
type copier struct {
	*machine
	rules engine.CopyRules
	parts engine.PartCount
}

// ancestors is the chain of objects being copied, innermost first.
type ancestors struct {
	object unsafe.Pointer // or the record of a view, which is smaller
	outer  *ancestors
}

func (m *machine) Data(v Value, rules engine.CopyRules) (value.Value, error) {
	c := copier{machine: m, rules: rules}
	return c.copy(v, nil)
}

func (m *machine) AppendPatch(members []value.Member, v Value, fleeting bool) ([]value.Member, error) {
	c := copier{machine: m, rules: engine.CopyRules{Paid: true}}
	if with, ok := c.appendSimplePatch(members, v, fleeting); ok {
		return with, nil
	}
	if v.isObject() && !v.is(classArray) && c.checkClass(v) == nil {
		return c.appendCopies(members, v, &ancestors{object: v.ptr})
	}
	whole, err := c.copy(v, nil)
	if err == nil && whole.Kind() != value.KindObject {
		err = value.Mismatch("an object", whole)
	}
	return engine.AppendMembers(members, whole), err
}

// appendSimplePatch is AppendPatch of a literal whose members are numbers, short strings
// and lists of numbers. It reports false for anything else, and has then charged nothing.
func (c *copier) appendSimplePatch(members []value.Member, v Value, fleeting bool) ([]value.Member, bool) {
	if !v.is(classPlain) || v.object().proto != c.objectProto || !v.object().shape.isPlain() {
		return nil, false
	}
	o := v.object()
	parts := len(o.values)
	for i, member := range o.values {
		switch {
		case member.is(classArray) && member.array().shape.tail == 0:
			elements := member.array().elements
			list, ok := numbersAsData(elements)
			if !ok {
				return nil, false
			} else if !fleeting {
				list.ptr = unsafe.Pointer(unsafe.SliceData(cloned(elements)))
			}
			member, parts = list, parts+len(elements)
		case !member.isNumber() && !member.isBoolean() && (!member.isFlatString() || byteLength(member) >= engine.ItemsPerStep):
			return nil, false
		}
		members = append(members, value.M(o.shape.keys[i], member.asData()))
	}
	c.count(parts)
	return members, true
}

// cloned is slices.Clone without the cost of growing a slice.
func cloned(values []Value) []Value {
	copied := make([]Value, len(values))
	for i := range copied {
		copied[i] = values[i]
	}
	return copied
}

func (c *copier) count(parts int) {
	c.parts.Add(c.Budget, parts)
	if c.rules.Paid {
		c.Charge(int64(parts))
	}
}

func (c *copier) copy(v Value, outer *ancestors) (value.Value, error) {
	c.count(1)
	switch {
	case v.isString():
		if byteLength(v) >= engine.ItemsPerStep {
			c.Charge(int64(c.length(v) / engine.ItemsPerStep))
		}
		return text(v.text()).asData(), nil
	case v.isPrimitive():
		return v.orUndefined().asData(), nil
	}
	here, depth := ancestors{v.ptr, outer}, 1
	for a := outer; a != nil; a = a.outer {
		if depth++; a.object == here.object {
			return value.Value{}, engine.ErrCycle
		}
	}
	if v.isView() {
		(*record)(v.ptr).linked() // the world is about to share its data
		data := v.viewed().asData()
		if depth-1+data.Depth() > engine.MaxValueDepth {
			return value.Value{}, engine.ErrTooDeep
		}
		c.parts.AddShared(c.Budget, data)
		return data, nil
	}
	if depth > engine.MaxValueDepth {
		return value.Value{}, engine.ErrTooDeep
	}
	if v.is(classArray) {
		return c.copyArray(v.array(), &here)
	}
	if err := c.checkClass(v); err != nil {
		return value.Value{}, err
	}
	return c.copyObject(v, &here)
}

// checkClass refuses a Map and its like, whose members are not their contents.
func (c *copier) checkClass(v Value) error {
	if p := v.object().proto; p == nil || p == c.objectProto {
		return nil
	}
	if class := c.className(v); class != "Object" {
		return engine.NotData("an object of type " + class)
	}
	if c.rules.Plain {
		return engine.NotData("an instance of a class")
	}
	return nil
}

func (c *copier) copyArray(a *array, here *ancestors) (value.Value, error) {
	if list, ok := numbersAsData(a.elements); ok && a.shape.tail == 0 {
		c.count(len(a.elements))
		list.ptr = unsafe.Pointer(unsafe.SliceData(cloned(a.elements)))
		return list.asData(), nil
	}
	var few [4]value.Value
	elements := few[:0]
	for i := range int(min(a.length(), uint32(c.Limits.ArrayLength)+1)) {
		element, err := c.copy(c.element(a.value(), i), here)
		if err == nil && !element.Defined() {
			err = engine.NotData("undefined")
		}
		if err != nil {
			return value.Value{}, engine.Within(err, strconv.Itoa(i))
		}
		elements = append(elements, element)
	}
	return value.Array(elements...), nil
}

func (c *copier) copyObject(v Value, here *ancestors) (value.Value, error) {
	var few [6]value.Member
	s := v.object().shape
	members, err := c.appendCopies(few[:0], v, here)
	if err != nil {
		return value.Value{}, err
	}
	if !s.shared || !s.isPlain() || v.is(classForeign) {
		return value.Object(members...), nil
	}
	if s.dataKeys == nil {
		s.dataKeys = new(value.NewKeys(s.keys...))
	}
	return s.dataKeys.Object(func(i int) value.Value { return members[i].Value }), nil
}

// appendCopies appends the members of v, undefined ones included.
func (c *copier) appendCopies(members []value.Member, v Value, here *ancestors) ([]value.Member, error) {
	o := v.object()
	s := o.shape
	direct := s.shared && s.isPlain() && o.class != classForeign
	for i, key := range c.ownKeys(v, hidden) {
		var part Value
		if direct && o.shape == s {
			part = o.values[i]
		} else {
			part = c.get(v, key)
		}
		member, err := c.copy(part, here)
		if err == nil && c.rules.Plain && !member.Defined() {
			err = engine.NotData("undefined")
		}
		if err != nil {
			return nil, engine.Within(err, key)
		}
		members = append(members, value.M(key, member))
	}
	return members, nil
}
