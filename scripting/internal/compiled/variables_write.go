package compiled

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/file"

	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// This file makes and fills objects for package variables.

func (s *scope) New(c variables.Contents) (variables.Node, error) {
	v, err := s.make(c)
	if err != nil {
		return nil, err
	}
	s.m.keep(v, s.owner)
	return v, nil
}

func (s *scope) NewTwin(c variables.Contents) (variables.Node, error) { return s.make(c) }

// Holds is true also of an object that was kept once, and has been dropped.
func (s *scope) Holds() func(variables.Node) bool {
	return func(n variables.Node) bool { return valueOfNode(n).object().owner != 0 }
}

func (s *scope) make(c variables.Contents) (Value, error) {
	switch m := s.m; c.Kind {
	case variables.Variable:
		return m.newCell(undefined).value(), nil
	case variables.Object:
		return m.newPlain().value(), nil
	case variables.Array:
		return m.arrayOf(), nil
	case variables.Map:
		return m.newCollection(classMap, m.mapProto).value(), nil
	case variables.Set:
		return m.newCollection(classSet, m.setProto).value(), nil
	case variables.Error:
		return (&errorObject{object: m.header(classError, m.errorProto)}).value(), nil
	case variables.RegExp:
		flags, source, _ := strings.Cut(c.Label, "/")
		return m.newRegExp(source, flags).value(), nil
	case variables.Function:
		return s.makeFunction(c.Label)
	case variables.View:
		if c.Data.Kind() >= value.KindArray {
			return viewOf(c.Data), nil
		}
	case variables.Builtin:
		if len(c.Path) > 0 {
			v := m.globals[c.Path[0]]
			for _, key := range c.Path[1:] {
				v, _, _ = m.own(v, key)
			}
			if v.isObject() && !v.is(classAccessor) {
				return v, nil
			}
		}
		return undefined, errors.New("a built-in that compiled scripts lack")
	}
	return undefined, errors.New("a kind of value that compiled scripts lack")
}

func (s *scope) makeFunction(label string) (Value, error) {
	m := s.m
	if label == boundLabel {
		return (&function{object: m.header(classBound, m.functionProto)}).value(), nil
	}
	var index uint
	var at file.Idx
	if _, err := fmt.Sscanf(label, "%d:%d", &index, &at); err != nil || index >= uint(len(s.units)) || s.units[index].functions[at] == nil {
		return undefined, errors.New("a function that the script lacks")
	}
	fn := m.newClosure(s.units[index].functions[at])
	if fn.code.kind >= codeBaseClass {
		fn.class = classConstructor
	}
	return fn.value(), nil
}

func (s *scope) CanRemake(variables.Contents) error { return nil }

// isUnfilled reports whether New has made a function, and Write has not given it its variables.
func isUnfilled(o *object) bool { return o.class >= classClosure && o.state&(ofLoad|builtIn) == 0 }

func (s *scope) Check(n variables.Node, c variables.Contents) error {
	v := valueOfNode(n)
	if !v.isObject() || v.object().state&builtIn != 0 {
		return errors.New("it cannot change")
	}
	o, isAbsent := v.object(), func(v variables.Value) bool { return v.Absent }
	lastIndex := slices.IndexFunc(c.Members, func(m variables.Member) bool { return m.Key == "lastIndex" })
	switch {
	case c.Prototype.Absent || c.Prototype.Primitive.Kind() > value.KindNull:
		return errors.New("its prototype is not an object")
	case o.class != classArray && o.class != classCell && slices.ContainsFunc(c.Elements, isAbsent):
		return errors.New("it has a hole")
	case o.class == classRegExp && (lastIndex < 0 || c.Members[lastIndex].Flags&(variables.Fixed|variables.Accessor) != variables.Fixed):
		return errors.New("it lacks lastIndex")
	case isUnfilled(o) && o.class == classBound:
		if len(c.Captured) < 2 || slices.ContainsFunc(c.Captured, func(m variables.Member) bool { return m.Value.Absent || s.m.FromHeld(m.Value).is(classCell) }) ||
			!s.m.FromHeld(c.Captured[0].Value).isFunction() {
			return errors.New("it is bound to no function")
		}
	case isUnfilled(o):
		captures := o.function().code.captures
		if len(c.Captured) != len(captures) {
			return fmt.Errorf("it has %d variables, and its code uses %d", len(c.Captured), len(captures))
		}
		for i, member := range c.Captured {
			if member.Key != captures[i].Name || member.Value.Absent && !captures[i].UsedEarly {
				return fmt.Errorf("it lacks the variable %s", captures[i].Name)
			}
		}
	}
	for i, member := range c.Members {
		_, isIndex := arrayIndex(member.Key)
		if member.Value.Absent || member.Setter.Absent || o.class == classArray && (isIndex || member.Key == "length") ||
			o.class == classRegExp && i != lastIndex && member.Key == "lastIndex" ||
			member.Owner != nil && (!valueOfNode(member.Owner).is(classConstructor) || !strings.HasPrefix(member.Key, "#")) {
			return fmt.Errorf("it cannot have the member %q", member.Key)
		}
	}
	return nil
}

func (s *scope) Write(n variables.Node, c variables.Contents) {
	m, o := s.m, valueOfNode(n).object()
	m.barrier(o, undefined)
	if o.class == classCell {
		m.setCell(o.cell(), m.FromHeld(c.Elements[0]))
		return
	}
	o.proto = m.usualProto(o.class)
	if proto := m.FromHeld(c.Prototype); !proto.isUndefined() {
		if o.proto = m.asPrototype(proto); o.proto != nil && (o.proto == o || o.proto.inherits(o)) {
			o.proto = nil // only a damaged file has a cycle
		}
		if o.proto != nil {
			m.barrier(o, o.proto.value())
		}
	}
	m.writeMembers(o, c)
	switch o.class {
	case classArray:
		o.array().elements = nil
		for _, element := range c.Elements {
			m.push(o.array(), m.FromHeld(element))
		}
	case classMap, classSet:
		into, width := o.collection(), 1
		into.table = table{added: into.added}
		if o.class == classMap {
			width = 2
		}
		for pair := range slices.Chunk(c.Elements, width) {
			m.putEntry(into, m.FromHeld(pair[0]), m.FromHeld(pair[width-1]))
		}
	}
	if isUnfilled(o) {
		m.writeCaptured(o.function(), c.Captured)
	}
}

// lockOf returns the strongest lock that agrees with the attributes of all the members.
func lockOf(c variables.Contents) lock {
	if !c.Closed {
		return unlocked
	}
	all := variables.Fixed | variables.ReadOnly
	if c.Kind == variables.Array {
		all = c.ElementFlags
	}
	for _, member := range c.Members {
		if member.Flags&variables.Accessor != 0 {
			member.Flags |= variables.ReadOnly
		}
		if member.Owner == nil {
			all &= member.Flags
		}
	}
	switch {
	case all&variables.Fixed == 0:
		return closed
	case all&variables.ReadOnly == 0:
		return sealed
	}
	return frozen
}

func (m *machine) writeMembers(o *object, c variables.Contents) {
	old, values := o.shape, o.values
	o.shape, o.values, o.lock = m.noKeys, nil, lockOf(c)
	if o.class == classRegExp { // lastIndex is its first value, though a save lists indices before it
		o.shape, o.values = m.regExpShape, []Value{undefined}
	}
	for _, member := range c.Members {
		key, v, a := member.Key, m.FromHeld(member.Value), attributes(0)
		for _, f := range flagsOf {
			if member.Flags&f.flag != 0 {
				a |= f.attribute
			}
		}
		if member.Owner != nil {
			key, a = privateKeyOf(valueOfNode(member.Owner).function().code.start, key), hidden
		}
		if a&accessor != 0 {
			v = m.newAccessor(v, m.FromHeld(member.Setter))
		}
		m.define(o, key, v, a)
	}
	for i, key := range old.keys {
		if isPrivateMethod(key, old.attributes[i]) {
			m.define(o, key, values[i], old.attributes[i])
		}
	}
	if o.state&ofLoad == 0 { // a save does not list the private methods of an instance
		for _, class := range m.names.privateClasses {
			if proto, _, _ := m.own(class.value(), "prototype"); proto.isObject() && o.inherits(proto.object()) {
				m.addPrivateMethods(o, class)
			}
		}
	}
}

func (m *machine) writeCaptured(fn *function, captured []variables.Member) {
	fn.captured = make([]Value, len(captured))
	for i, member := range captured {
		v := m.FromHeld(member.Value)
		if boxed := fn.class != classBound && isBoxed(fn.code.captures[i]); boxed && !v.is(classCell) {
			v = m.newCell(v).value()
		} else if !boxed && v.is(classCell) {
			v = v.cell().held.orUndefined()
		}
		m.noteGrowth(&fn.object, v, 1)
		fn.captured[i] = v
	}
}
