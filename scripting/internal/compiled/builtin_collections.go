package compiled

func (m *machine) newCollection(c class, proto *object) *collection {
	return &collection{object: m.header(c, proto)}
}

// putEntry is Map.prototype.set or, without its value, Set.prototype.add.
func (m *machine) putEntry(c *collection, key, v Value) {
	if c.class == classSet {
		v = undefined
	}
	if i := c.find(key); i >= 0 {
		m.barrier(&c.object, v)
		c.entries[i].value = v
		return
	}
	if c.owner != 0 {
		m.noteGrowth(&c.object, key, valuesPerEntry)
		m.noteGrowth(&c.object, v, 0)
	}
	c.append(key, v)
}

// onCollection adds a method for a Map or a Set.
func (ns namespace) onCollection(of class, name string, call func(c *collection, args arguments) Value) *native {
	return ns.method(name, func(this Value, args arguments) Value {
		if !this.is(of) {
			return empty
		}
		return call(this.object().collection(), args)
	})
}

func (m *machine) installCollections() {
	m.mapProto, m.setProto = m.newPlain(), m.newPlain()
	statics, maps := m.installCollection("Map", classMap, m.mapProto, m.mapIteratorProto, "set")
	statics.forward("groupBy")
	maps.onCollection(classMap, "get", func(c *collection, args arguments) Value {
		if i := c.find(args.At(0)); i >= 0 {
			return c.entries[i].value
		}
		return undefined
	})
	getOrInsert := func(c *collection, key Value, compute func() Value) Value {
		if i := c.find(key); i >= 0 {
			return c.entries[i].value
		}
		v := compute()
		m.putEntry(c, key, v)
		return v
	}
	maps.onCollection(classMap, "getOrInsert", func(c *collection, args arguments) Value {
		return getOrInsert(c, args.At(0), func() Value { return args.At(1) })
	})
	maps.onCollection(classMap, "getOrInsertComputed", func(c *collection, args arguments) Value {
		if !args.At(1).isFunction() {
			return empty
		}
		return getOrInsert(c, args[0], func() Value { return m.call(args[1], undefined, normalKey(args[0])) })
	})
	_, sets := m.installCollection("Set", classSet, m.setProto, m.setIteratorProto, "add")
	sets.forward("difference intersection isDisjointFrom isSubsetOf isSupersetOf symmetricDifference union")
}

// installCollection adds what Map and Set have in common. Adder names the method that adds an entry.
func (m *machine) installCollection(name string, of class, proto, iteratorProto *object, adder string) (statics, methods namespace) {
	arity := 1
	if of == classMap {
		arity = 2
	}
	statics, methods = m.class(name, proto, nil, func(args arguments, heir *object) Value {
		if of == classSet {
			m.checkStringAsList(args.At(0))
		}
		c := m.newCollection(of, heir)
		if args.At(0).isNullish() {
			return c.value()
		}
		add := func(key, v Value) { m.putEntry(c, key, v) }
		if heir != proto {
			if method := m.get(c.value(), adder); method != m.get(proto.value(), adder) {
				if !method.isFunction() {
					m.throwTypeError("%s.%s in missing", name, adder)
				}
				add = func(key, v Value) { m.call(method, c.value(), []Value{key, v}[:arity]...) }
			}
		}
		if of == classMap {
			m.eachPair(args[0], add)
		} else if args[0].is(classArray) {
			n := m.listLength(args[0])
			m.chargeItems(n)
			for i := 0; i < m.iteratedLength(args[0]); i++ {
				add(m.element(args[0], i).orUndefined(), undefined)
			}
		} else {
			m.each(args[0], func(key Value) { add(key, undefined) })
		}
		return c.value()
	})
	m.tags[proto] = name
	methods.onCollection(of, adder, func(c *collection, args arguments) Value {
		m.putEntry(c, args.At(0), args.At(1))
		return c.value()
	})
	methods.onCollection(of, "has", func(c *collection, args arguments) Value { return boolean(c.find(args.At(0)) >= 0) })
	methods.onCollection(of, "delete", func(c *collection, args arguments) Value {
		i := c.find(args.At(0))
		if i >= 0 {
			m.barrier(&c.object, undefined)
			c.table.remove(i)
		}
		return boolean(i >= 0)
	})
	methods.onCollection(of, "clear", func(c *collection, _ arguments) Value {
		m.barrier(&c.object, undefined)
		c.table = table{added: c.added}
		return undefined
	})
	methods.onCollection(of, "forEach", func(c *collection, args arguments) Value {
		if !args.At(0).isFunction() {
			return empty
		}
		for i := c.next(0, 0); i >= 0; {
			e := c.entries[i]
			m.call(args[0], args.At(1), either(of == classMap, e.value, e.key), e.key, c.value())
			i = c.next(e.serial+1, i+1)
		}
		return undefined
	}).dropsArrow = true
	for yields, name := range [...]string{yieldValues: "values", yieldKeys: "keys", yieldEntries: "entries"} {
		methods.onCollection(of, name, func(c *collection, _ arguments) Value {
			return m.newIterator(iteratorProto, cursor{source: c.value(), over: overTable, yields: yield(yields)})
		})
	}
	methods.getter("size", func(this Value, _ arguments) Value {
		if !this.is(of) {
			return empty
		}
		return integer(this.object().collection().size)
	}, nil)
	return statics, methods
}
