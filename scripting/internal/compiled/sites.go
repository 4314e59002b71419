package compiled

// A readSite is one place in the code that reads a member by name. It remembers where the
// last object and the last view had that member. What it remembers never changes a result.
type readSite struct {
	m   *machine
	key string
	at  place

	shape     *shape
	inherited *shape // of the object's prototype, if that has the member; otherwise nil
	position  int

	dataKeys     *dataKeys
	dataPosition int

	ofArrays, ofStrings Value // the member of those frozen prototypes, or empty
	isCallee            bool  // a missing member is empty, not undefined
}

func (m *machine) newReadSite(key string, at place) *readSite {
	s := &readSite{m: m, key: key, at: at, ofArrays: empty, ofStrings: empty}
	if _, isIndex := arrayIndex(key); !isIndex && key != "length" {
		if member, a, _, found := m.find(m.arrayProto.value(), key); found && a&accessor == 0 {
			s.ofArrays = member
		}
		if member, a, _, found := m.find(m.stringProto.value(), key); found && a&accessor == 0 {
			s.ofStrings = member
		}
	}
	return s
}

func (s *readSite) get(v Value) Value {
	if v.isObject() {
		if o := v.object(); o.shape == s.shape {
			if s.inherited == nil {
				return o.values[s.position]
			} else if o.proto != nil && o.proto.shape == s.inherited {
				return o.proto.values[s.position]
			}
		}
	} else if v.isView() {
		if data := v.viewed(); !isDataArray(data) {
			if keys := keysOf(data); keys != s.dataKeys {
				s.dataKeys, s.dataPosition = keys, keys.find(s.key)
			}
			if s.dataPosition >= 0 {
				return v.part(data, s.dataPosition)
			}
		} else if !s.ofArrays.isEmpty() {
			return s.ofArrays
		}
	}
	return s.miss(v)
}

func (s *readSite) miss(v Value) Value {
	m := s.m
	switch {
	case v.isEmpty(): // an optional chain that was cut short
		return empty
	case v.isString() && !s.ofStrings.isEmpty():
		return s.ofStrings
	case v.isObject() && s.learn(v.object()):
		return s.get(v)
	}
	m.at = s.at
	if !s.isCallee || v.isNullish() && !isASCII(s.key) { // goja gets such a name as a computed one
		return m.get(v, s.key)
	}
	if v.isNullish() {
		m.throwTypeError("Cannot read property '%s' of undefined or null", s.key)
	}
	return m.lookUp(v, s.key, v)
}

// learn remembers where o or its prototype has the member, if it can.
func (s *readSite) learn(o *object) bool {
	if !o.shape.shared {
		return false
	}
	holder, inherited := o.shape, (*shape)(nil)
	i := holder.find(s.key)
	if i < 0 {
		_, isIndex := arrayIndex(s.key) // these may be members through an object's class
		if o.proto == nil || !o.proto.shape.shared || isIndex || s.key == "length" || s.key == "name" || o.class == classForeign {
			return false
		}
		holder, inherited = o.proto.shape, o.proto.shape
		i = holder.find(s.key)
	}
	if i < 0 || holder.attributes[i]&accessor != 0 {
		return false
	}
	s.shape, s.inherited, s.position = o.shape, inherited, i
	return true
}

// A writeSite is one place in the code that assigns to a member by name.
type writeSite struct {
	m   *machine
	key string
	at  place

	shape    *shape
	position int

	before, after *shape // of the last object that got the member as a new one
}

func (s *writeSite) set(target, v Value) {
	if target.isObject() {
		if o := target.object(); o.shape == s.shape && o.lock < frozen {
			s.m.barrier(o, v)
			o.values[s.position] = v
			return
		} else if o.shape == s.before && s.mayAdd(o) {
			o.shape, o.values = s.after, append(o.values, v)
			return
		}
	}
	s.miss(target, v)
}

// mayAdd reports whether a new member of o is sure to be an ordinary one that nothing forbids.
func (s *writeSite) mayAdd(o *object) bool {
	if o.class != classPlain || o.lock != unlocked || o.owner != 0 {
		return false
	}
	for p := o.proto; p != nil && p != s.m.objectProto; p = p.proto {
		if p.class != classPlain || (p.lock == frozen || p.shape.union&(readOnly|accessor) != 0) && p.shape.find(s.key) >= 0 {
			return false
		}
	}
	return true
}

func (s *writeSite) miss(target, v Value) {
	m := s.m
	if target.isObject() && target.object().shape.shared {
		o := target.object()
		if i := o.shape.find(s.key); i >= 0 && o.shape.attributes[i]&(readOnly|accessor) == 0 && o.lock < frozen {
			s.shape, s.position = o.shape, i
			s.set(target, v)
			return
		} else if i < 0 && s.key != "__proto__" && s.mayAdd(o) {
			before := o.shape
			m.add(o, s.key, v, 0)
			if o.shape.shared {
				s.before, s.after = before, o.shape
			}
			return
		}
	}
	m.at = s.at
	m.set(target, s.key, v)
}
