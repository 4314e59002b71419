package compiled

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// This file has the built-ins that walk a whole value: JSON.stringify and structuredClone.

func (m *machine) installJSON() {
	json := m.newNamespace(m.objectProto, "JSON")
	json.forward("isRawJSON rawJSON")
	var parse *native
	parse = json.method("parse", func(this Value, args arguments) Value {
		if !args.At(1).isFunction() {
			return empty
		}
		holder := m.newPlain()
		m.add(holder, "", m.bridge().call(parse, this, args[:1]), 0)
		return m.revive(holder.value(), "", args[1])
	})
	json.method("stringify", func(_ Value, args arguments) Value {
		if len(args) != 1 {
			return empty
		}
		w := jsonWriter{m: m}
		if !w.write(args[0], 0) {
			return empty
		}
		m.Charge(w.steps)
		return m.madeString(string(w.out))
	})
	m.globals["JSON"], m.tags[json.object] = json.value(), "JSON"
}

// revive passes a member through a reviver, after all that it holds. The reviver can deepen
// the value as it goes, so each level counts as a call, as in the sandbox.
func (m *machine) revive(holder Value, key string, reviver Value) Value {
	if len(m.calls) >= m.maxCalls {
		m.halt(m.CallDepthError())
	}
	m.calls = append(m.calls, m.at)
	v := m.get(holder, key)
	var keys []string
	if isArray(v) {
		for i := range m.listLength(v) {
			keys = append(keys, strconv.Itoa(i))
		}
	} else if !v.isPrimitive() {
		keys = m.ownKeys(v, hidden)
	}
	for _, inner := range keys {
		switch member := m.revive(v, inner, reviver); {
		case !v.isObject() || v.object().lock != unlocked:
		case member.isUndefined():
			m.remove(v, inner)
		default:
			m.put(v.object(), inner, member, 0)
		}
	}
	v = m.call(reviver, holder, text(key), v)
	m.calls = m.calls[:len(m.calls)-1]
	return v
}

// A jsonWriter writes small plain data, for which no code of the script has to run.
type jsonWriter struct {
	m     *machine
	out   []byte
	steps int64
}

const (
	maxPlainJSONDepth = 16
	maxPlainJSONBytes = 1 << 16
)

// write reports false if goja must do the whole job.
func (w *jsonWriter) write(v Value, depth int) bool {
	m := w.m
	w.steps++
	switch {
	case len(w.out) > maxPlainJSONBytes || depth > min(maxPlainJSONDepth, m.Limits.Nesting-m.nesting-1):
		return false
	case v.isNumber() && !dmath.IsFinite(v.float()):
		w.out = append(w.out, "null"...)
	case v.isString():
		return w.quote(v.text())
	case v.isPrimitive():
		w.out = append(w.out, m.toString(v)...)
		return !v.isUndefined() && !v.isEmpty()
	case v.isArrayView(), v.is(classArray) && v.object().shape == m.noKeys && v.object().proto == m.arrayProto:
		w.out = append(w.out, '[')
		for i := range m.iteratedLength(v) {
			w.separate(i)
			if !w.write(m.element(v, i).orUndefined(), depth+1) {
				return false
			}
		}
		w.out = append(w.out, ']')
	case v.isView(), v.is(classPlain) && v.object().shape.union&accessor == 0 && !m.has(v, "toJSON") && m.primitiveOf(v.object()) == "":
		w.out = append(w.out, '{')
		for i, key := range m.ownKeys(v, hidden) {
			w.separate(i)
			if !w.quote(key) {
				return false
			}
			w.out = append(w.out, ':')
			if !w.write(m.get(v, key), depth+1) {
				return false
			}
		}
		w.out = append(w.out, '}')
	default:
		return false
	}
	return true
}

func (w *jsonWriter) separate(i int) {
	if i > 0 {
		w.out = append(w.out, ',')
	}
}

// quote writes a string that needs no escapes.
func (w *jsonWriter) quote(s string) bool {
	if len(s) > maxPlainJSONBytes {
		return false
	}
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	w.out = append(append(append(w.out, '"'), s...), '"')
	w.steps += int64(len(s) / engine.ItemsPerStep)
	return true
}

// A cloner is one call of structuredClone, which follows the HTML standard's algorithm.
type cloner struct {
	*machine
	copies map[Value]Value
	parts  engine.PartCount
}

func (m *machine) structuredClone(_ Value, args arguments) Value {
	if len(args) == 0 {
		return empty
	}
	c := cloner{machine: m, copies: map[Value]Value{}}
	return c.clone(args[0])
}

func (c *cloner) clone(v Value) Value {
	c.Charge(1)
	c.parts.Add(c.Budget, 1)
	if v.isPrimitive() {
		return v
	}
	if c.copies[v].isUndefined() {
		c.nesting++
		c.CheckNesting(engine.CloneNesting, c.nesting)
		c.cloneObject(v)
		c.nesting--
	}
	return c.copies[v]
}

// cloneObject notes the copy before it fills it, so that a cycle finds it.
func (c *cloner) cloneObject(v Value) {
	cloneMembers := func(o *object) {
		c.copies[v] = o.value()
		c.eachMember(v, func(key string, member Value) { c.put(o, key, c.clone(member), 0) })
	}
	switch {
	case isArray(v):
		n, a := c.listLength(v), c.newArray(0)
		c.chargeItems(n)
		cloneMembers(&a.object)
		c.resize(a, uint32(n))
	case v.is(classPlain) && c.classOfPrototype(v.object()) != "": // goja takes some for more than plain objects
		clone := "() => structuredClone(" + c.classOfPrototype(v.object()) + ".prototype)"
		c.Unpaid(func() { c.copies[v] = c.callBuiltin(clone, undefined) })
	case v.isView(), v.is(classPlain):
		cloneMembers(c.newPlain())
	case v.is(classMap), v.is(classSet):
		copied := c.newCollection(v.object().class, either(v.is(classMap), c.mapProto.value(), c.setProto.value()).object())
		c.copies[v] = copied.value()
		for _, e := range v.object().collection().packed().entries {
			if key := c.clone(e.key); v.is(classSet) {
				c.putEntry(copied, key, undefined)
			} else {
				c.putEntry(copied, key, c.clone(e.value))
			}
		}
	case v.is(classError):
		c.cloneError(v)
	case v.is(classRegExp):
		c.copies[v] = c.newRegExp(v.object().regExp().source, v.object().regExp().flags).value()
	case v.is(classForeign):
		c.Unpaid(func() { c.copies[v] = c.callBuiltin("structuredClone", undefined, v) })
	case v.isFunction():
		c.refuseToClone("a function")
	default:
		c.refuseToClone("an object of type " + c.className(v))
	}
}

// classOfPrototype names the built-in class whose prototype o is, if there is one.
func (m *machine) classOfPrototype(o *object) string {
	if o.state&builtIn != 0 {
		if class, _, _ := m.own(o.value(), "constructor"); class.is(classNative) && class.function().native.constructor {
			return class.function().native.path
		}
	}
	return ""
}

func (c *cloner) cloneError(v Value) {
	name, _ := c.Text(c.get(v, "name"))
	if !slices.Contains(engine.ErrorClasses, name) {
		name = "Error"
	}
	message := undefined
	if c.hasOwn(v, "message") {
		message = c.toStringValue(c.get(v, "message"))
	}
	copied := c.newError(c.prototypeFor(c.globals[name]), message)
	c.copies[v] = copied.value()
	if c.hasOwn(v, "cause") {
		c.add(copied, "cause", c.clone(c.get(v, "cause")), hidden)
	}
}

func (c *cloner) refuseToClone(found string) {
	thrown := c.newError(c.errorProto, text(fmt.Sprintf(engine.CloneErrorMessage, found)))
	c.add(thrown, "name", text(engine.CloneErrorName), hidden)
	c.throw(thrown.value())
}
