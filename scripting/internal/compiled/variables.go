package compiled

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// This file shows a script's objects to package variables. A node is a Value that is an
// object or a view.

var _ variables.Engine[Value] = (*machine)(nil)

func (m *machine) HeapOf(s any) variables.Heap { return s.(*scope) }

func valueOfNode(n variables.Node) Value { return n.(Value) }

func (m *machine) Held(v Value) variables.Value {
	switch {
	case v.isEmpty():
		return variables.Value{Absent: true}
	case v.isString():
		return variables.Value{Primitive: text(v.text()).asData()}
	case v.isPrimitive():
		return variables.Value{Primitive: v.asData()}
	}
	return variables.Value{Node: v}
}

func (m *machine) FromHeld(v variables.Value) Value {
	switch {
	case v.Absent:
		return empty
	case v.Node != nil:
		return valueOfNode(v.Node)
	}
	return m.Copy(v.Primitive)
}

func (s *scope) Loaded() {
	var handlers []Value
	s.m.EachHolding(func(_ engine.Scope, handler any) {
		if f, ok := handler.(Value); ok {
			handlers = append(handlers, f)
		}
	})
	s.watch(handlers)
}

func (s *scope) Changed() bool { return s.changed }

func (s *scope) MayHaveChanged(n variables.Node) bool {
	v := valueOfNode(n)
	return v.isObject() && s.m.heap.original[v.object()] != nil
}

func (s *scope) AsLoaded(read func()) {
	s.readsOriginals = true
	defer func() { s.readsOriginals = false }()
	read()
}

func (s *scope) Roots() (roots []variables.Root) {
	for i, u := range s.units {
		if u.file.Data.Defined() {
			exports := u.exports.object()
			roots = append(roots, variables.Root{File: i, Name: "default", Value: s.m.Held(exports.values[exports.shape.find("default")])})
			continue
		}
		_, info := u.file.Syntax()
		for _, v := range info.Top.Variables {
			if v.TopLevel && v.Captured {
				roots = append(roots, variables.Root{File: i, Name: v.Name, Value: s.m.Held(u.cells[v].value())})
			}
		}
	}
	if !s.setup.held.isEmpty() {
		roots = append(roots, variables.Root{Name: "globalThis.setup", Value: s.m.Held(s.setup.value())})
	}
	return roots
}

var kinds = map[class]variables.Kind{
	classPlain: variables.Object, classArray: variables.Array, classError: variables.Error, classMap: variables.Map, classSet: variables.Set,
	classRegExp: variables.RegExp, classCell: variables.Variable, classClosure: variables.Function, classConstructor: variables.Function,
}

// usualProto returns the prototype that an object of a class has unless it is told otherwise.
func (m *machine) usualProto(c class) *object {
	switch c {
	case classArray:
		return m.arrayProto
	case classError:
		return m.errorProto
	case classMap:
		return m.mapProto
	case classSet:
		return m.setProto
	case classRegExp:
		return m.regExpProto
	case classClosure, classConstructor, classBound:
		return m.functionProto
	case classCell:
		return nil
	}
	return m.objectProto
}

func (m *machine) describe(o *object) string {
	if o.class == classIterator || o.proto == m.iteratorProto {
		return "an iterator"
	}
	return "an object of type " + m.className(o.value())
}

// names is what it takes to name the objects that no script made.
type names struct {
	frozenCopies   []frozenCopy
	privateClasses []*function
	known          map[*object]variables.Contents // of built-ins and frozen copies; made when first needed
	knownCopies    int
}

type frozenCopy struct {
	whole Value
	data  value.Value
}

// nameOfShared returns the contents of a built-in or a part of a frozen copy.
func (m *machine) nameOfShared(o *object) (variables.Contents, bool) {
	n := &m.names
	// spread names all that o leads to, breadth first.
	spread := func(queue ...*object) {
		for ; len(queue) > 0; queue = queue[1:] {
			outer, named := queue[0], n.known[queue[0]]
			if named.Kind == variables.View && named.Whole == nil {
				named = variables.Contents{Kind: variables.View, Whole: outer.value()}
			}
			for _, key := range m.ownKeys(outer.value(), accessor) {
				if member, _, _ := m.own(outer.value(), key); member.isObject() && n.known[member.object()].Kind == 0 {
					inner := named
					inner.Path = append(slices.Clip(named.Path), key)
					n.known[member.object()], queue = inner, append(queue, member.object())
				}
			}
		}
	}
	if n.known == nil {
		n.known = map[*object]variables.Contents{}
		var globals []*object
		for _, name := range slices.Sorted(maps.Keys(m.globals)) {
			if v := m.globals[name]; v.isObject() {
				n.known[v.object()], globals = variables.Contents{Kind: variables.Builtin, Path: []string{name}}, append(globals, v.object())
			}
		}
		spread(globals...)
	}
	for ; n.knownCopies < len(n.frozenCopies); n.knownCopies++ {
		if c := n.frozenCopies[n.knownCopies]; c.whole.isObject() {
			n.known[c.whole.object()] = variables.Contents{Kind: variables.View, Data: c.data}
			spread(c.whole.object())
		}
	}
	c, ok := n.known[o]
	return c, ok
}

func readView(v Value) variables.Contents {
	root, positions := v.root()
	root.linked() // its data is about to be shared, so it must not be used again
	if positions == nil {
		return variables.Contents{Kind: variables.View, Data: root.data}
	}
	c, data := variables.Contents{Kind: variables.View, Whole: root.view()}, root.data
	for _, i := range positions {
		key := data.Key(i)
		if data.Kind() == value.KindArray {
			key = strconv.Itoa(i)
		}
		c.Path, data = append(c.Path, key), data.At(i)
	}
	return c
}

func (s *scope) Part(view variables.Node, key string) (variables.Node, bool) {
	part, _, found := s.m.own(valueOfNode(view), key)
	return part, found && !part.isPrimitive()
}

// boundLabel is the label of a bound function, whose captured values are named by position.
const boundLabel = "bound"

func (s *scope) Read(n variables.Node) variables.Contents {
	m, v := s.m, valueOfNode(n)
	if v.isView() {
		return readView(v)
	}
	o := v.object()
	if o.state&builtIn != 0 {
		if c, ok := m.nameOfShared(o); ok {
			return c
		}
	}
	held := m.heap.original[o]
	if held == nil || !s.readsOriginals {
		held = contentsOf(o)
	}
	c := variables.Contents{Kind: kinds[o.class], Closed: held.lock != unlocked, Members: m.readMembers(o, held)}
	if held.proto == nil && o.class != classCell {
		c.Prototype.Primitive = value.Null()
	} else if held.proto != m.usualProto(o.class) {
		c.Prototype.Node = held.proto.asScriptSees()
	}
	switch o.class {
	case classPlain, classError:
	case classCell:
		c.Elements = []variables.Value{m.Held(held.elements[0])}
	case classArray:
		m.readElements(held, &c)
	case classMap, classSet:
		for _, e := range held.table.entries {
			if c.Elements = append(c.Elements, m.Held(e.key)); o.class == classMap {
				c.Elements = append(c.Elements, m.Held(e.value))
			}
		}
	case classRegExp:
		flags := []byte(held.elements[1].text())
		slices.Sort(flags)
		c.Label = string(flags) + "/" + held.elements[0].text()
	case classClosure, classConstructor, classBound:
		s.readFunction(o.function(), &c)
	case classNative:
		return variables.Contents{Kind: variables.Native, Label: o.function().native.name}
	case classQuery:
		return variables.Contents{Kind: variables.Native, Query: o.query().Query}
	case classIterator:
		state := fmt.Sprint(held.cursor.over, held.cursor.at, held.cursor.serial)
		return variables.Contents{Kind: variables.Opaque, Label: m.describe(o), Data: value.String(state), Elements: []variables.Value{m.Held(held.cursor.source)}}
	default:
		used := !s.readsOriginals && m.heap.original[o] != nil
		return variables.Contents{Kind: variables.Opaque, Label: m.describe(o), Data: value.Bool(used)}
	}
	return c
}

var flagsOf = [...]struct {
	attribute attributes
	flag      variables.Flags
}{{readOnly, variables.ReadOnly}, {hidden, variables.Hidden}, {permanent, variables.Fixed}, {accessor, variables.Accessor}}

func (l lock) flags(a attributes) (flags variables.Flags) {
	for _, f := range flagsOf {
		if l.apply(a)&f.attribute != 0 {
			flags |= f.flag
		}
	}
	return flags
}

func isPrivateMethod(key string, a attributes) bool {
	return isPrivate(key) && a&(readOnly|accessor) != 0
}

func (m *machine) readMembers(o *object, held *contents) (members []variables.Member) {
	s := held.shape
	for _, key := range s.appendKeys(nil, 0) {
		if _, isIndex := arrayIndex(key); isIndex && o.class == classArray {
			continue
		}
		i := s.find(key)
		member := variables.Member{Key: key, Value: m.Held(held.values[i]), Flags: held.lock.flags(s.attributes[i])}
		if s.attributes[i]&accessor != 0 {
			pair := held.values[i].object().values
			member.Value, member.Setter = m.Held(pair[0]), m.Held(pair[1])
		}
		members = append(members, member)
	}
	for i, key := range s.keys {
		if !isPrivate(key) || isPrivateMethod(key, s.attributes[i]) {
			continue
		}
		for _, class := range m.names.privateClasses {
			if strings.HasPrefix(key, privateKeyOf(class.code.start, "#")) {
				members = append(members, variables.Member{Key: shownKey(key), Owner: class.value(), Value: m.Held(held.values[i])})
			}
		}
	}
	return members
}

func (m *machine) readElements(held *contents, c *variables.Contents) {
	length := uint32(len(held.elements)) + held.shape.tail
	if length > uint32(m.Limits.ArrayLength) {
		*c = variables.Contents{Kind: variables.Opaque, Label: "an array that is too long", Data: value.Int(length)}
		for _, v := range slices.Concat(held.elements, held.values) {
			c.Elements = append(c.Elements, m.Held(v))
		}
		return
	}
	c.Elements, c.ElementFlags = make([]variables.Value, length), held.lock.flags(0)
	for i := range c.Elements {
		if c.Elements[i].Absent = true; i < len(held.elements) {
			c.Elements[i] = m.Held(held.elements[i])
		}
	}
	for k, key := range held.shape.keys {
		if i, ok := arrayIndex(key); ok {
			c.Elements[i] = m.Held(held.values[k])
		}
	}
}

func (s *scope) readFunction(fn *function, c *variables.Contents) {
	c.Kind, c.Label = variables.Function, boundLabel
	if fn.class != classBound {
		index := fn.code.start.file() - s.firstFile
		if index < 0 || index >= len(s.units) {
			*c = variables.Contents{Kind: variables.Opaque, Label: "a function of another script"}
			return
		}
		c.Label = variables.FunctionLabel(index, fn.code.start.offset())
	}
	for i, v := range fn.captured {
		name := strconv.Itoa(i)
		if fn.class != classBound {
			name = fn.code.captures[i].Name
		}
		c.Captured = append(c.Captured, variables.Member{Key: name, Value: s.m.Held(v)})
	}
}
