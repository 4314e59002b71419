package compiled

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/molen-sim/molen/scripting/internal/scopes"
)

// startOfFile is where goja blames a field before which it has noted no place.
const startOfFile = 1

// A classInfo is a class that is being compiled.
type classInfo struct {
	node     *ast.ClassLiteral
	derived  bool
	privates []string  // the names that it declares, without #
	fields   statement // gives a new object its fields; compiled with the constructor
}

// A private member's key is privatePrefix, the place of its class, and its name with #. So a
// class that has any must be evaluated only once. The constructor keeps each private method
// of its instances under methodPrefix and that key.
const methodPrefix = privatePrefix + "method"

func privateKeyOf(class place, name string) string {
	return fmt.Sprintf("%s%d%s", privatePrefix, class, name)
}

// shownKey returns a key as the script wrote it.
func shownKey(key string) string {
	if isPrivate(key) {
		return key[strings.IndexByte(key, '#'):]
	}
	return key
}

func (c *compiler) privateKey(id *ast.PrivateIdentifier) string {
	name := stringOf(id.Name)
	for _, class := range slices.Backward(c.classes) {
		if slices.Contains(class.privates, name) {
			return privateKeyOf(c.place(class.node.Class), "#"+name)
		}
	}
	c.refuse(id, "a private name of no class")
	return ""
}

func (c *compiler) privateTarget(t *target, n *ast.PrivateDotExpression) *target {
	m, left, key := c.m, c.operand(n.Left), c.privateKey(&n.Identifier)
	find := func(owner Value, verb string, at place) (member Value, a attributes) {
		m.at = at
		m.requirePrivateOwner(owner)
		i := owner.object().shape.find(key)
		if i < 0 {
			m.throwTypeError("Cannot %s private member %s from an object whose class did not declare it", verb, shownKey(key))
		}
		return owner.object().values[i], owner.object().shape.attributes[i]
	}
	t.idx = n.Identifier.Idx
	t.locate = func(f frame) (Value, Value) { return left.get(f), undefined }
	t.get = func(_ frame, owner, _ Value) Value {
		member, a := find(owner, "read", *t.readAt)
		if a&accessor != 0 && member.object().values[0].isUndefined() {
			m.throwTypeError("'%s' was defined without a getter", shownKey(key))
		}
		return m.read(member, a, owner)
	}
	t.set = func(_ frame, owner, _, v Value) {
		switch member, a := find(owner, "write", *t.at); {
		case a&readOnly != 0:
			m.throwTypeError("Private method '%s' is not writable", shownKey(key))
		case a&accessor == 0:
			m.define(owner.object(), key, v, a)
		case member.object().values[1].isUndefined():
			m.refuseWrite(shownKey(key))
		default:
			m.call(member.object().values[1], owner, v)
		}
	}
	return t
}

// superTarget compiles super.name or super[key]. Its owner is this.
func (c *compiler) superTarget(t *target, n *ast.SuperExpression, key expression) *target {
	uses := c.info.Supers[n]
	if uses[0].Variable == nil {
		c.refuse(n, "super in an object literal")
	}
	m, static, class, this := c.m, c.static, c.load(uses[0], c.last), c.load(uses[1], c.last)
	parent := func(f frame, at place) Value {
		home := class(f)
		m.at = at
		if !static {
			home = m.get(home, "prototype")
		}
		return m.prototypeValue(home)
	}
	bracket := c.place(t.idx)
	t.locate = func(f frame) (Value, Value) {
		owner, name := this(f), key(f)
		m.at = bracket
		return owner, m.toStringValue(name)
	}
	t.lookUp = func(f frame, this, key Value) Value {
		from := parent(f, *t.readAt)
		if from.isNullish() {
			return m.get(from, key.text())
		}
		return m.lookUp(from, key.text(), this)
	}
	t.get = func(f frame, this, key Value) Value { return t.lookUp(f, this, key).orUndefined() }
	t.set = func(f frame, this, key, v Value) {
		member, a, _, _ := m.find(parent(f, *t.at), key.text())
		_, own, has := m.own(this, key.text())
		switch {
		case a&accessor != 0 && !member.object().values[1].isUndefined():
			m.call(member.object().values[1], this, v)
		case a&(accessor|readOnly) != 0 && a&overridable == 0, own&accessor != 0:
			m.refuseWrite(key.text())
		case !has && this.is(classPlain) && this.object().lock != unlocked:
			m.throwTypeError("Cannot define property %s, object is not extensible", key.text())
		case has || !this.isObject() || this.object().lock != unlocked:
			m.set(this, key.text(), v)
		default:
			m.put(this.object(), key.text(), v, 0)
		}
	}
	return t
}

func (c *compiler) superCall(super *ast.SuperExpression, n *ast.CallExpression) expression {
	if c.class == nil {
		c.refuse(super, "a call of super inside an arrow")
	}
	site, construct := c.callSite(n.ArgumentList, n), c.constructParent()
	return func(f frame) Value {
		top := site.m.top
		this := construct(f, site.arguments(f))
		site.m.top = top
		return this
	}
}

// constructParent compiles what super(...args) does once it has its arguments.
func (c *compiler) constructParent() func(f frame, args []Value) Value {
	m, code, this, fields := c.m, c.code, c.function.This, c.fields()
	present, initialise := c.load(scopes.Use{Variable: this}, 0), c.initialise(this)
	return func(f frame, args []Value) Value {
		parent := m.prototypeValue(*f.at(calleeSlot))
		if !isConstructor(parent) {
			m.throwTypeError("Super constructor is not a constructor")
		}
		at := m.at
		made := m.construct(parent, args, *f.at(code.size - 1))
		m.at = at
		if !present(f).isEmpty() {
			m.throwError(m.referenceErrorProto, "Super constructor may only be called once")
		}
		initialise(f, made)
		if fields != nil {
			m.calls = append(m.calls, at)
			fields(f)
			m.at, m.calls = at, m.calls[:len(m.calls)-1]
		}
		return made
	}
}

// fields returns what gives a new object the fields of the class whose constructor is being
// compiled, or nil if it has none.
func (c *compiler) fields() statement {
	class := c.class
	if class.fields != nil {
		return class.fields
	}
	m, last, this := c.m, c.last, c.load(scopes.Use{Variable: c.function.This}, 0)
	var definitions []definition
	c.mark(startOfFile)
	for _, element := range class.node.Body {
		if field, ok := element.(*ast.FieldDefinition); ok && !field.Static {
			definitions = append(definitions, c.field(field))
		}
	}
	c.last = last
	if definitions == nil && class.privates == nil {
		return nil
	}
	class.fields = func(f frame) (Value, flow) {
		o := this(f)
		if class.privates != nil {
			m.addPrivateMethods(m.openForField(o, privatePrefix+"#"), f.callee())
		}
		for i := range definitions {
			m.defineField(o, &definitions[i], f)
		}
		return undefined, flowOn
	}
	return class.fields
}

func (m *machine) addPrivateMethods(o *object, class *function) {
	for i, key := range class.shape.keys {
		if key, ok := strings.CutPrefix(key, methodPrefix); ok {
			m.define(o, key, class.values[i], class.shape.attributes[i])
		}
	}
}

func (c *compiler) field(n *ast.FieldDefinition) definition {
	if n.Computed {
		c.refuse(n, "a field with a computed name")
	}
	name, _ := c.propertyKey(n.Key, false)
	d := definition{name: name}
	if d.eval = constant(undefined); n.Initializer != nil {
		d.eval = c.named(n.Initializer, shownKey(name))
	}
	d.keyAt = c.last
	return d
}

func (m *machine) defineField(o Value, d *definition, f frame) {
	v, a := d.eval(f), attributes(0)
	if isPrivate(d.name) {
		a = hidden
	}
	m.at = d.keyAt
	m.put(m.openForField(o, d.name), d.name, v, a)
}

// openForField returns the object that a field is about to be defined on, if it can take that.
func (m *machine) openForField(v Value, key string) *object {
	switch {
	case !v.isObject():
		m.refuseToChangeView(v, shownKey(key), "define")
	case v.is(classQuery):
		m.throwTypeError("'Set' on a dynamic object returned false")
	case v.object().lock == unlocked:
	case isPrivate(key):
		m.throwTypeError("Cannot add private field to non-extensible object")
	case v.object().shape.find(key) < 0:
		m.throwTypeError("Cannot define property %s, object is not extensible", key)
	case v.object().lock >= sealed:
		m.throwTypeError("Cannot redefine property: %s", key)
	}
	return v.object()
}

func (c *compiler) constructor(class *classInfo, name string) *code {
	own := scopes.Constructor(class.node)
	var parameters *ast.ParameterList
	if own != nil {
		parameters = own.ParameterList
	} else if class.derived {
		parameters = &ast.ParameterList{Rest: passedOn}
	}
	compiled := c.functionCode(class.node, class, parameters, name, class.node.Source, func() expression {
		switch {
		case own != nil:
			c.code.at = c.mark(own.Idx0())
			return returning(c.block(own.Body, own.Body.List))
		case class.derived:
			c.code.steps = 0
			construct := c.constructParent()
			return func(f frame) Value { return construct(f, f.at(firstArgumentSlot).array().elements) }
		}
		c.code.steps = 0
		return constant(undefined)
	})
	if own == nil {
		compiled.at = 0 // goja has no frame for it
	}
	if compiled.kind = codeBaseClass; class.derived {
		compiled.kind = codeDerivedClass
		compiled.size++
	}
	return compiled
}

// passedOn is the rest parameter of a constructor that only calls its parent's. It binds nothing.
var passedOn = &ast.ArrayPattern{}

// isAtTopLevel reports whether the code being compiled runs once, and sees no variable that is not a root.
func (c *compiler) isAtTopLevel() bool {
	return c.function == c.info.Top && len(c.jumps) == 0 && c.blocks == 1 && len(c.classes) == 0
}

func privateNames(n *ast.ClassLiteral) (names []string) {
	for _, element := range n.Body {
		var key ast.Expression
		switch e := element.(type) {
		case *ast.FieldDefinition:
			key = e.Key
		case *ast.MethodDefinition:
			key = e.Key
		}
		if private, ok := key.(*ast.PrivateIdentifier); ok {
			names = append(names, stringOf(private.Name))
		}
	}
	return names
}

func (c *compiler) classLiteral(n *ast.ClassLiteral, name string) expression {
	defer c.nest(n)()
	if n.Name != nil {
		name = stringOf(n.Name.Name)
	}
	m, class := c.m, &classInfo{node: n, derived: n.SuperClass != nil, privates: privateNames(n)}
	if class.privates != nil && !c.isAtTopLevel() {
		c.refuse(n, "private members in a class that is inside a function or a block")
	}
	declare, parent := c.declare(n), constant(undefined)
	if class.derived {
		parent = c.expression(n.SuperClass)
	}
	at, static := c.mark(n.Class), c.static
	c.classes, c.static = append(c.classes, class), false
	makeConstructor := c.closure(c.constructor(class, name)).eval
	methods, statics := c.classElements(n)
	staticsAt := c.last
	c.classes, c.static = c.classes[:len(c.classes)-1], static
	var names []func(frame, Value)
	for _, v := range c.info.Blocks[n] {
		names = append(names, c.initialise(v))
	}
	return func(f frame) Value {
		if declare != nil {
			declare(f)
		}
		extends, constructor := parent(f), makeConstructor(f)
		m.at = at
		if class.privates != nil {
			m.names.privateClasses = append(m.names.privateClasses, constructor.function())
		}
		proto := m.becomeClass(constructor.object(), class.derived, extends)
		for i := range methods {
			owner := proto
			if methods[i].ofConstructor {
				owner = constructor.object()
			}
			m.defineOn(owner, &methods[i].definition, f, methods[i].attributes)
		}
		for _, initialise := range names {
			initialise(f, constructor)
		}
		for _, static := range statics {
			m.at = staticsAt
			m.call(static(f), constructor)
		}
		return constructor
	}
}

// becomeClass makes a class of a new closure, and returns the prototype of its instances.
func (m *machine) becomeClass(constructor *object, derived bool, parent Value) *object {
	constructor.class = classConstructor
	inherited := m.objectProto
	switch {
	case !derived:
	case parent == null:
		inherited = nil
	case !isConstructor(parent):
		m.throwTypeError("Class extends value is not a constructor or null")
	default:
		proto := m.get(parent, "prototype")
		if proto.isPrimitive() && proto != null {
			m.throwTypeError("Class extends value does not have valid prototype property")
		}
		constructor.proto, inherited = parent.object(), m.asPrototype(proto)
	}
	return m.linkPrototype(constructor, inherited, readOnly)
}

type method struct {
	definition
	ofConstructor bool
	attributes    attributes
}

// classElements compiles the methods, and a function for each static field and block.
func (c *compiler) classElements(n *ast.ClassLiteral) (methods []method, statics []expression) {
	m, constructor, last := c.m, scopes.Constructor(n), c.place(startOfFile)
	for _, element := range n.Body {
		var body func() expression
		switch e := element.(type) {
		case *ast.MethodDefinition:
			if e.Body == constructor {
				continue
			}
			c.static = e.Static
			d := method{c.definition(e.Key, e.Computed, e.Kind, e.Body), e.Static, hidden}
			if isPrivate(d.name) {
				if d.ofConstructor, d.attributes = true, hidden|readOnly; !e.Static {
					d.name = methodPrefix + d.name
				}
			}
			methods = append(methods, d)
		case *ast.FieldDefinition:
			if e.Static {
				body = func() expression {
					c.code.steps, c.last = 0, last
					d := c.field(e)
					last = c.last
					return func(f frame) Value {
						m.defineField(*f.at(thisSlot), &d, f)
						return undefined
					}
				}
			}
		case *ast.ClassStaticBlock:
			body = func() expression {
				c.code.steps, last = 0, c.last
				at, block := last, returning(c.block(e.Block, e.Block.List))
				return func(f frame) Value {
					m.calls = append(m.calls, at) // goja calls it from a function for all the static parts
					return block(f)
				}
			}
		}
		if body != nil {
			c.static = true
			statics = append(statics, c.closure(c.functionCode(element, nil, nil, "", "", body)).eval)
		}
	}
	return methods, statics
}
