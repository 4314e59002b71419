package compiled

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// A target is something that can be assigned to. Its parts are evaluated once, by locate,
// however often it is then read and written.
type target struct {
	locate func(f frame) (owner, key Value)
	get    func(f frame, owner, key Value) Value
	set    func(f frame, owner, key, v Value)
	lookUp func(f frame, owner, key Value) Value // of super: get, but empty if there is none

	slot     int // of a variable that needs none of those; otherwise -1
	isMember bool
	isPublic bool     // a member that is neither private nor of super
	idx      file.Idx // where goja blames a member

	// Where a failed read and a failed write are blamed. That is known only once the value
	// has been compiled too.
	readAt, at *place
}

func nowhere(frame) (owner, key Value) { return undefined, undefined }

// finish is called where goja would write to the target.
func (t *target) finish(c *compiler) {
	if t.isMember {
		c.mark(t.idx)
	}
	*t.at = c.last
}

func (t *target) assigning(right expression) expression {
	if i := t.slot; i >= 0 {
		return func(f frame) Value {
			v := right(f)
			*f.at(i) = v
			return v
		}
	}
	return func(f frame) Value {
		owner, key := t.locate(f)
		v := right(f)
		t.set(f, owner, key, v)
		return v
	}
}

func (c *compiler) target(node ast.Expression) *target {
	if id, ok := node.(*ast.Identifier); ok {
		c.mark(id.Idx)
	}
	return c.unmarkedTarget(node)
}

func (c *compiler) unmarkedTarget(node ast.Expression) *target {
	id, ok := node.(*ast.Identifier)
	if !ok {
		return c.memberTarget(node)
	}
	use := c.info.Uses[id]
	if use.Variable == nil {
		c.refuse(id, "an assignment to the global "+id.Name.String())
	}
	t := &target{locate: nowhere, slot: -1, readAt: new(place), at: new(place)}
	if !isConstant(use.Variable) {
		t.slot = c.plainSlot(use)
	}
	load, store := c.load(use, c.last), c.store(use, t.at)
	t.get = func(f frame, _, _ Value) Value { return load(f) }
	t.set = func(f frame, _, _, v Value) { store(f, v) }
	return t
}

func (c *compiler) memberTarget(node ast.Expression) *target {
	m, t := c.m, &target{slot: -1, isMember: true, readAt: new(place), at: new(place)}
	switch n := node.(type) {
	case *ast.DotExpression:
		if super, ok := n.Left.(*ast.SuperExpression); ok {
			t.idx = n.Identifier.Idx
			return c.superTarget(t, super, constant(text(stringOf(n.Identifier.Name))))
		}
		owner, name := c.owner(n.Left), stringOf(n.Identifier.Name)
		c.noteName(&n.Identifier, name, n.Left)
		read, write := m.newReadSite(name, 0), &writeSite{m: m, key: name}
		t.idx, t.readAt, t.at, t.isPublic = n.Identifier.Idx, &read.at, &write.at, true
		key := text(name)
		t.locate = func(f frame) (Value, Value) { return owner.get(f), key }
		t.get = func(_ frame, owner, _ Value) Value { return read.get(owner) }
		t.set = func(_ frame, owner, _, v Value) { write.set(owner, v) }
		return t
	case *ast.PrivateDotExpression:
		return c.privateTarget(t, n)
	case *ast.BracketExpression:
		t.idx = n.LeftBracket
		if super, ok := n.Left.(*ast.SuperExpression); ok {
			return c.superTarget(t, super, c.expression(n.Member))
		}
		owner, key := c.owner(n.Left), c.operand(n.Member)
		t.isPublic = true
		t.locate = func(f frame) (Value, Value) { return owner.get(f), key.get(f) }
	default:
		c.refuse(node, "an assignment to this")
	}
	t.get = func(_ frame, owner, key Value) Value { return m.index(*t.readAt, owner, key) }
	t.set = func(_ frame, owner, key, v Value) {
		if owner.is(classArray) && owner.object().lock < frozen {
			a := owner.array()
			if i, ok := key.index(len(a.elements)); ok && !a.elements[i].isEmpty() {
				m.barrier(&a.object, v)
				a.elements[i] = v
				return
			}
		}
		m.at = *t.at
		m.setComputed(owner, key, v)
	}
	return t
}

// byReference makes a member act as it does in a pattern or a logical assignment. There goja
// first turns its owner into an object, so a write to a primitive is lost.
func (c *compiler) byReference(t *target) {
	if !t.isPublic {
		return
	}
	m, at, locate, set := c.m, c.last, t.locate, t.set
	t.locate = func(f frame) (owner, key Value) {
		owner, key = locate(f)
		m.at = at
		m.requireObjectCoercible(owner)
		return owner, key
	}
	t.set = func(f frame, owner, key, v Value) {
		if owner.isPrimitive() {
			m.at = *t.at
			key = m.toStringValue(key)
			_, a, holder, found := m.find(owner, key.text())
			if !found || a&overridable != 0 {
				return
			} else if holder == owner && key.text() != "length" {
				m.throwTypeError("Cannot assign to read only property '%s' of a String", key.text())
			}
		}
		set(f, owner, key, v)
	}
}

// thenReading adds to a value the reads of the target's constants, which goja makes next.
func (c *compiler) thenReading(value expression, target ast.Expression) expression {
	named := c.file.ConstantsIn(target)
	var early []expression
	for _, id := range named {
		if use := c.info.Uses[id]; use.Variable != nil && use.Early {
			early = append(early, c.load(use, c.mark(id.Idx)))
		}
	}
	if named != nil {
		c.mark(named[0].Idx)
	}
	if early == nil {
		return value
	}
	return func(f frame) Value {
		v := value(f)
		for _, read := range early {
			read(f)
		}
		return v
	}
}

// assignedValue compiles the right side of an assignment to a pattern.
func (c *compiler) assignedValue(n *ast.AssignExpression) expression {
	if isFunctionOrClass(n.Right) { // goja reads the constants before these
		reads := c.thenReading(constant(undefined), n.Left)
		for _, id := range c.file.ConstantsIn(n.Left) {
			c.mark(id.Idx)
		}
		value := c.expression(n.Right)
		return func(f frame) Value {
			reads(f)
			return value(f)
		}
	}
	if c.file.ConstantsIn(n.Left) != nil {
		c.mark(n.Right.Idx0())
	}
	return c.thenReading(c.expression(n.Right), n.Left)
}

func isFunctionOrClass(node ast.Expression) bool {
	switch node.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
		return true
	}
	return false
}

// assignedPattern compiles the target of an assignment, or of a loop that declares nothing.
func (c *compiler) assignedPattern(node ast.Expression) binding {
	defer func(was bool) { c.unmarked = was }(c.unmarked)
	_, c.unmarked = node.(ast.Pattern)
	return c.pattern(node, false)
}

// A binding gives a value to a variable, a member or a pattern.
type binding func(f frame, v Value)

// pattern compiles the target of a declaration, if declares is set, or else of an assignment.
func (c *compiler) pattern(node ast.Expression, declares bool) binding {
	defer c.nest(node)()
	switch n := node.(type) {
	case *ast.ArrayPattern:
		return c.arrayPattern(n, declares)
	case *ast.ObjectPattern:
		return c.objectPattern(n, declares)
	case *ast.Identifier:
		if !c.unmarked {
			c.mark(n.Idx)
		}
		if declares {
			return c.initialise(c.info.Uses[n].Variable)
		}
	}
	t := c.unmarkedTarget(node)
	t.finish(c)
	return func(f frame, v Value) {
		owner, key := t.locate(f)
		t.set(f, owner, key, v)
	}
}

// An element is one part of a pattern, or a parameter.
type element struct {
	slot     int     // of a variable that needs nothing but the value; otherwise -1
	member   *target // whose parts are evaluated before the value is fetched; may be nil
	fallback expression
	bind     binding
	at       place // where its value is fetched
}

// element compiles one part of a pattern.
func (c *compiler) element(node, fallback ast.Expression, declares bool) element {
	if withDefault, ok := node.(*ast.AssignExpression); ok {
		node, fallback = withDefault.Left, withDefault.Right
	}
	e, name := element{slot: -1}, ""
	switch n := node.(type) {
	case *ast.Identifier:
		name = stringOf(n.Name)
		if use := c.info.Uses[n]; declares && fallback == nil {
			e.slot = c.plainSlot(use)
		}
	case *ast.ArrayPattern, *ast.ObjectPattern:
	default:
		e.member = c.memberTarget(n)
		c.byReference(e.member)
	}
	e.at = c.last
	if fallback != nil {
		e.fallback = c.named(fallback, name)
	}
	if e.member != nil {
		*e.member.at = c.last
	} else {
		e.bind = c.pattern(node, declares)
	}
	return e
}

func (e *element) locate(f frame) (owner, key Value) {
	if e.member == nil {
		return undefined, undefined
	}
	return e.member.locate(f)
}

func (e *element) take(f frame, owner, key, v Value) {
	if e.fallback != nil && v.isUndefined() {
		v = e.fallback(f)
	}
	switch {
	case e.slot >= 0:
		*f.at(e.slot) = v
	case e.member != nil:
		e.member.set(f, owner, key, v)
	case e.bind != nil:
		e.bind(f, v)
	}
}

func (c *compiler) arrayPattern(n *ast.ArrayPattern, declares bool) binding {
	m, at := c.m, c.last
	elements := make([]element, len(n.Elements))
	for i, node := range n.Elements {
		elements[i] = element{slot: -1, at: c.last}
		if node != nil {
			elements[i] = c.element(node, nil, declares)
		}
	}
	var rest *element
	if n.Rest != nil {
		rest = new(c.element(n.Rest, nil, declares))
	}
	// Without these, no code of the script runs between two elements, and so none can change the array.
	simple := rest == nil && !slices.ContainsFunc(elements, func(e element) bool { return e.member != nil || e.fallback != nil })
	return func(f frame, v Value) {
		if simple && m.usual(v) != nil {
			for i := range elements {
				var item Value
				if from := v.array().elements; i < len(from) {
					item = from[i].orUndefined()
				} else if v.array().shape.tail != 0 {
					item = m.element(v, i).orUndefined()
				}
				if e := &elements[i]; e.slot >= 0 {
					*f.at(e.slot) = item
				} else if e.bind != nil {
					e.bind(f, item)
				}
			}
			return
		}
		m.at = at
		from := m.iterate(v)
		for i := range elements {
			owner, key := elements[i].locate(f)
			elements[i].take(f, owner, key, m.nextAt(elements[i].at, &from).orUndefined())
		}
		if rest != nil {
			owner, key := rest.locate(f)
			list := m.newArray(0)
			list.elements = m.appendRest(list.elements, &from)
			rest.take(f, owner, key, list.value())
		}
		m.close(&from)
	}
}

// A property is one part of an object pattern.
type property struct {
	element
	site  *readSite  // if its key is written out
	key   expression // otherwise
	keyAt place      // where that is converted
}

func (c *compiler) objectPattern(n *ast.ObjectPattern, declares bool) binding {
	m, at := c.m, c.last
	properties := make([]property, len(n.Properties))
	for i, node := range n.Properties {
		p, name := &properties[i], ""

		switch part := node.(type) {
		case *ast.PropertyShort:
			name, p.element = stringOf(part.Name.Name), c.element(&part.Name, part.Initializer, declares)
			c.noteName(part, name, nil)
		case *ast.PropertyKeyed:
			name, p.key = c.propertyKey(part.Key, part.Computed)
			p.keyAt = c.last
			p.element = c.element(part.Value, nil, declares)
		}
		if p.key == nil {
			p.site = m.newReadSite(name, p.at)
		}
	}
	var rest *element
	if n.Rest != nil {
		rest = new(c.element(n.Rest, nil, declares))
	}
	return func(f frame, v Value) {
		if v.isNullish() {
			m.at = at
			m.throwTypeError("Value is not object coercible")
		}
		var taken []string
		for i := range properties {
			p := &properties[i]
			if p.slot >= 0 && p.site != nil && rest == nil {
				*f.at(p.slot) = p.site.get(v)
			} else if name := m.takeProperty(f, p, v); rest != nil {
				taken = append(taken, name)
			}
		}
		if rest != nil {
			owner, key := rest.locate(f)
			m.at = rest.at
			rest.take(f, owner, key, m.copyMembers(m.newPlain(), v, taken).value())
		}
	}
}

// takeProperty gives one part of a pattern its member of v, and returns the key.
func (m *machine) takeProperty(f frame, p *property, v Value) string {
	if p.site != nil {
		owner, key := p.locate(f)
		p.take(f, owner, key, p.site.get(v))
		return p.site.key
	}
	computed := p.key(f)
	m.at = p.keyAt
	name := m.toString(computed)
	owner, key := p.locate(f)
	m.at = p.at
	p.take(f, owner, key, m.get(v, name))
	return name
}

// propertyKey compiles the key of a member in a literal, a pattern or a class. It returns
// the name if that is written out, and otherwise what computes it.
func (c *compiler) propertyKey(key ast.Expression, computed bool) (string, expression) {
	if private, ok := key.(*ast.PrivateIdentifier); ok {
		return c.privateKey(private), nil
	}
	if v, ok := c.constant(key); ok && !computed {
		return c.m.toString(v), nil
	}
	return "", c.expression(key)
}
