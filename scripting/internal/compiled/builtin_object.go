package compiled

import (
	"slices"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

func (m *machine) installObject() {
	convert := func(v Value) Value {
		switch {
		case v.isNullish():
			return m.newPlain().value()
		case v.isPrimitive():
			return empty
		}
		return v
	}
	statics, methods := m.class("Object", m.objectProto,
		func(_ Value, args arguments) Value { return convert(args.At(0)) },
		func(args arguments, proto *object) Value {
			if proto != m.objectProto {
				return newObject(proto, m.noKeys).value()
			}
			return convert(args.At(0))
		})
	m.installObjectMethods(methods)
	m.installListings(statics)
	m.installLocks(statics)
	m.installDescriptors(statics)

	statics.method("assign", m.assign)
	statics.method("fromEntries", m.fromEntries)
	statics.method("hasOwn", func(_ Value, args arguments) Value {
		m.requireObjectCoercible(args.At(0))
		return boolean(m.hasOwn(args.At(0), m.toString(args.At(1))))
	})
	statics.method("is", func(_ Value, args arguments) Value {
		a, b := args.At(0), args.At(1)
		return boolean(sameValueZero(a, b) && (!a.isNumber() || a.float() != 0 || a.bits == b.bits))
	})
	statics.method("getPrototypeOf", func(_ Value, args arguments) Value { return m.prototypeValue(args.At(0)) })
	statics.forward("groupBy")
	statics.lack("getOwnPropertyDescriptors getOwnPropertySymbols setPrototypeOf")
}

func (m *machine) prototypeValue(v Value) Value {
	m.requireObjectCoercible(v)
	if v.is(classForeign) && m.foreignProtos[m.className(v)] != nil {
		return m.foreignProtos[m.className(v)].value()
	}
	if proto := m.protoOf(v); proto != nil {
		return proto.asScriptSees()
	}
	return null
}

func (m *machine) installObjectMethods(methods namespace) {
	methods.method("hasOwnProperty", func(this Value, args arguments) Value {
		key := m.toString(args.At(0))
		m.requireObjectCoercible(this)
		return boolean(m.hasOwn(this, key))
	})
	methods.method("propertyIsEnumerable", func(this Value, args arguments) Value {
		key := m.toString(args.At(0))
		m.requireObjectCoercible(this)
		_, a, found := m.own(this, key)
		return boolean(found && a&hidden == 0)
	})
	methods.method("isPrototypeOf", func(this Value, args arguments) Value {
		if args.At(0).isPrimitive() {
			return boolean(false)
		}
		m.requireObjectCoercible(this)
		proto := m.protoOf(args.At(0))
		for proto != nil && proto.asScriptSees() != this {
			proto = proto.proto
		}
		return boolean(proto != nil)
	})
	methods.method("toString", func(this Value, _ arguments) Value {
		if this.isPrimitive() {
			return empty
		}
		return text("[object " + m.className(this) + "]")
	})
	methods.method("valueOf", func(this Value, _ arguments) Value {
		if this.isPrimitive() {
			return empty
		}
		return this
	})
	methods.forward("toLocaleString")
	methods.lack("__defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__")
	methods.allowOverrides()
	methods.getter("__proto__", func(this Value, _ arguments) Value { return m.prototypeValue(this) }, m.setPrototype)
}

// setPrototype is the setter of __proto__, which a script reaches when it uses an object as
// a table and meets that key.
func (m *machine) setPrototype(this Value, args arguments) Value {
	m.requireObjectCoercible(this)
	if args.At(0).isPrimitive() && args.At(0) != null || this.isPrimitive() {
		return undefined
	}
	if this.isView() {
		m.refuseToChangeView(this, "__proto__", "set")
	}
	o, proto := this.object(), m.asPrototype(args.At(0))
	m.checkPrototypes(proto)
	switch {
	case proto == o.proto:
	case o.lock != unlocked:
		m.throwTypeError("%s is not extensible", m.toString(this))
	case proto != nil && (proto == o || proto.inherits(o)):
		m.throwTypeError("Cyclic __proto__ value")
	default:
		m.barrier(o, undefined)
		if o.proto = proto; proto != nil {
			m.barrier(o, proto.value())
		}
	}
	return undefined
}

func (m *machine) checkPrototypes(o *object) {
	for depth := 1; o != nil; depth++ {
		m.CheckNesting("prototypes", depth)
		o = o.proto
	}
}

func (m *machine) installListings(statics namespace) {
	listing := func(name string, skip attributes, item func(v Value, key string) Value) {
		statics.method(name, func(_ Value, args arguments) Value {
			v := args.At(0)
			m.requireObjectCoercible(v)
			keys := m.ownKeys(v, skip)
			list := m.newArray(len(keys))
			list.elements = list.elements[:0]
			for _, key := range keys {
				if x := item(v, key); !x.isEmpty() {
					list.elements = append(list.elements, x)
				}
			}
			m.CheckArray(int64(len(list.elements)))
			m.Charge(int64(len(list.elements)))
			return list.value()
		})
	}
	valueOf := func(v Value, key string) Value {
		if member, a, found := m.own(v, key); found {
			return m.read(member, a, v)
		}
		return empty
	}
	keyOf := func(_ Value, key string) Value { return text(key) }
	listing("keys", hidden, keyOf)
	listing("getOwnPropertyNames", 0, keyOf)
	listing("values", hidden, valueOf)
	listing("entries", hidden, func(v Value, key string) Value {
		member := valueOf(v, key)
		if member.isEmpty() {
			return empty
		}
		return m.arrayOf(text(key), member)
	})
}

func (m *machine) installLocks(statics namespace) {
	for i, names := range [...][2]string{{"preventExtensions", "isExtensible"}, {"seal", "isSealed"}, {"freeze", "isFrozen"}} {
		l := closed + lock(i)
		statics.method(names[0], func(_ Value, args arguments) Value {
			v := args.At(0)
			if v.is(classQuery) {
				m.throwTypeError("Cannot make a dynamic object non-extensible")
			}
			if v.isObject() && v.object().lock < l {
				m.barrier(v.object(), undefined)
				v.object().lock = l
			}
			return v
		})
		statics.method(names[1], func(_ Value, args arguments) Value {
			v := args.At(0)
			return boolean((!v.isObject() || m.isLocked(v.object(), l)) != (l == closed))
		})
	}
}

// isLocked reports whether locking o would change nothing.
func (m *machine) isLocked(o *object, l lock) bool {
	if o.lock >= l || o.lock == unlocked {
		return o.lock >= l
	}
	keys := m.ownKeys(o.value(), 0)
	if o.class == classArray || o.class >= classClosure {
		keys = append(slices.Clip(keys), "length")
	}
	return !slices.ContainsFunc(keys, func(key string) bool {
		_, a, _ := m.own(o.value(), key)
		return o.lock < sealed && a&permanent == 0 || l == frozen && a&(readOnly|accessor) == 0
	})
}

// installDescriptors adds as much of these as esbuild's code for modules needs, and Object.create.
func (m *machine) installDescriptors(statics namespace) {
	defineAll := func(target, descriptors Value) Value {
		m.requireObjectCoercible(descriptors)
		m.eachMember(descriptors, func(key string, descriptor Value) { m.defineProperty(target, key, descriptor) })
		return target
	}
	statics.method("create", func(_ Value, args arguments) Value {
		if args.At(0).isPrimitive() && args.At(0) != null {
			return empty
		}
		o := newObject(m.asPrototype(args.At(0)), m.noKeys)
		m.checkPrototypes(o.proto)
		if args.At(1).isUndefined() {
			return o.value()
		}
		return defineAll(o.value(), args.At(1))
	})
	statics.method("defineProperties", func(_ Value, args arguments) Value { return defineAll(args.At(0), args.At(1)) })
	statics.method("defineProperty", func(_ Value, args arguments) Value {
		m.defineProperty(args.At(0), m.toString(args.At(1)), args.At(2))
		return args.At(0)
	})
	statics.method("getOwnPropertyDescriptor", func(_ Value, args arguments) Value {
		m.requireObjectCoercible(args.At(0))
		member, a, found := m.own(args.At(0), m.toString(args.At(1)))
		if !found {
			return undefined
		}
		if args.At(0).isObject() {
			a = args.At(0).object().lock.apply(a)
		}
		descriptor := m.newPlain()
		if a&accessor != 0 {
			m.add(descriptor, "get", member.object().values[0], 0)
			m.add(descriptor, "set", member.object().values[1], 0)
		} else {
			m.add(descriptor, "value", member, 0)
			m.add(descriptor, "writable", boolean(a&readOnly == 0), 0)
		}
		m.add(descriptor, "enumerable", boolean(a&hidden == 0), 0)
		m.add(descriptor, "configurable", boolean(a&permanent == 0), 0)
		return descriptor.value()
	})
}

// apply returns a member's attributes with those that its object's lock adds.
func (l lock) apply(a attributes) attributes {
	if l >= sealed {
		a |= permanent
	}
	if l == frozen && a&accessor == 0 {
		a |= readOnly
	}
	return a
}

// defineProperty can only add a new member to a plain object.
func (m *machine) defineProperty(target Value, key string, descriptor Value) {
	if !target.is(classPlain) || target.object().lock != unlocked || m.hasOwn(target, key) {
		m.lacks("Object.defineProperty")
	}
	if descriptor.isPrimitive() {
		m.throwTypeError("Property description must be an object: %s", m.toString(descriptor))
	}
	var a attributes
	for i, name := range [...]string{"enumerable", "writable", "configurable"} {
		if !m.get(descriptor, name).truthy() {
			a |= [...]attributes{hidden, readOnly, permanent}[i]
		}
	}
	if !m.has(descriptor, "get") && !m.has(descriptor, "set") {
		m.define(target.object(), key, m.get(descriptor, "value"), a)
		return
	}
	for part, name := range [...]string{"get", "set"} {
		f := m.get(descriptor, name)
		if !f.isUndefined() && !f.isFunction() {
			m.throwTypeError("%ster must be a function", name)
		}
		m.defineAccessor(target.object(), key, part, f, a&^readOnly)
	}
}

func (m *machine) assign(_ Value, args arguments) Value {
	target := args.At(0)
	if target.isPrimitive() {
		return empty
	}
	for _, from := range args[1:] {
		m.eachMember(from, func(key string, member Value) {
			m.set(target, key, member)
			m.noteUnpaidBytes(engine.BytesPerValue)
		})
	}
	return target
}

func (m *machine) fromEntries(_ Value, args arguments) Value {
	if args.At(0).isNullish() {
		return empty
	}
	o := m.newPlain()
	m.eachPair(args.At(0), func(key, v Value) { m.define(o, m.toString(key), v, 0) })
	return o.value()
}

// each calls visit with all that can be iterated from v, for a step each.
func (m *machine) each(v Value, visit func(item Value)) {
	from := m.iterate(v)
	for item := m.next(&from); !item.isEmpty(); item = m.next(&from) {
		m.Charge(from.stepsPerItem())
		visit(item)
	}
}

func (m *machine) eachPair(v Value, visit func(key, value Value)) {
	m.each(v, func(pair Value) {
		m.requireObject(pair)
		visit(m.element(pair, 0).orUndefined(), m.element(pair, 1).orUndefined())
	})
}
