package variables

import (
	"errors"
	"fmt"
	"slices"
)

// A Side is one of the two engines of a [Mirror].
type Side interface {
	Heap
	// StandIn returns a function that throws when it is called, to stand for one of the other engine.
	StandIn(name string) Node
	// FunctionName returns the name of n, if it is a function.
	FunctionName(n Node) (name string, ok bool)
}

// A Mirror lets two engines, which cannot hold each other's objects, act as if they did. It
// pairs each object that passes between them with a twin, and copies changes from one to the other.
type Mirror struct {
	// Sides are the engines. The one whose Holds is quicker comes first.
	Sides [2]Side

	pairs  []*pair // of what can change
	twinOf [2]map[Node]Node
}

type pair struct {
	nodes       [2]Node
	last        [2]*Contents // as each was when they were last alike; nil before the first copy
	isPrototype bool
}

// Pass returns what the other side has for a value of the side from.
func (m *Mirror) Pass(from int, v Value) (twin Value, err error) {
	if m.twinOf[0] == nil {
		m.twinOf = [2]map[Node]Node{{}, {}}
	}
	if twin.Node, err = m.twin(from, v.Node, false); err != nil || v.Node == nil {
		return v, err
	}
	return twin, m.Sync()
}

// Sync copies what has changed on either side.
func (m *Mirror) Sync() error {
	for i := 0; i < len(m.pairs); i++ { // a copy may add pairs
		p := m.pairs[i]
		for from, side := range m.Sides {
			now := side.Read(p.nodes[from])
			if p.last[from] != nil && now.equal(p.last[from]) {
				continue
			}
			if err := m.copy(p, from, &now); err != nil {
				return err
			}
			break
		}
	}
	return nil
}

func (m *Mirror) copy(p *pair, from int, now *Contents) error {
	to := 1 - from
	if now.Kind == Opaque {
		return errors.New(now.Label)
	}
	var failed error
	pass := func(v Value, isPrototype bool) Value {
		if failed == nil {
			v.Node, failed = m.twin(from, v.Node, isPrototype)
		}
		return v
	}
	c := Contents{Kind: now.Kind, Label: now.Label, Closed: now.Closed, ElementFlags: now.ElementFlags, Prototype: pass(now.Prototype, true)}
	for _, element := range now.Elements {
		c.Elements = append(c.Elements, pass(element, false))
	}
	// A private field, or a member under a symbol, stays on its own side, where alone it can be named.
	for _, member := range now.Members {
		if member.Owner == nil {
			member.Value, member.Setter = pass(member.Value, false), pass(member.Setter, false)
			c.Members = append(c.Members, member)
		}
	}
	for _, member := range p.last[to].Members {
		if member.Owner != nil {
			c.Members = append(c.Members, member)
		}
	}
	if failed != nil {
		return failed
	}
	if err := m.Sides[to].Check(p.nodes[to], c); err != nil {
		return fmt.Errorf("an object that the other engine refuses (%w)", err)
	}
	m.Sides[to].Write(p.nodes[to], c)
	p.last[from], p.last[to] = now, new(m.Sides[to].Read(p.nodes[to]))
	return nil
}

// twin finds or makes the twin of n. A new one is empty until Sync. The error says what has none.
func (m *Mirror) twin(from int, n Node, isPrototype bool) (twin Node, err error) {
	if twin = m.twinOf[from][n]; twin != nil || n == nil {
		return twin, nil
	}
	to, c := m.Sides[1-from], m.Sides[from].Read(n)
	switch {
	case c.Kind == View && c.Whole != nil:
		twin, err = m.twin(from, c.Whole, false)
		for _, key := range c.Path {
			twin, _ = to.Part(twin, key)
		}
	case c.Kind == View || c.Kind == Builtin:
		twin, err = to.NewTwin(c)
	case c.Kind >= Object && c.Kind <= RegExp:
		if twin, err = to.NewTwin(c); err == nil {
			p := &pair{isPrototype: isPrototype}
			p.nodes[from], p.nodes[1-from], p.last[1-from] = n, twin, new(to.Read(twin))
			m.pairs = append(m.pairs, p)
		}
	default:
		name, isFunction := m.Sides[from].FunctionName(n)
		if !isFunction {
			return nil, errors.New(describe(&c))
		}
		twin = to.StandIn(name)
	}
	if err != nil {
		return nil, err
	}
	m.twinOf[from][n], m.twinOf[1-from][twin] = twin, n
	return twin, nil
}

func describe(c *Contents) string {
	switch {
	case c.Kind == Opaque:
		return c.Label
	case c.Query != nil:
		return "a query"
	}
	return "a value of type " + kindNames[c.Kind]
}

// held returns those of some pairs whose node the variables or the handlers of a side may reach.
func (m *Mirror) held(side int, pairs []*pair) (held []*pair) {
	if len(pairs) == 0 {
		return nil
	}
	holds := m.Sides[side].Holds()
	for _, p := range pairs {
		if holds(p.nodes[side]) {
			held = append(held, p)
		}
	}
	return held
}

// IsHeldBy reports whether a side would see the changes that Sync copies to it.
func (m *Mirror) IsHeldBy(side int) bool { return m.held(side, m.pairs) != nil }

// FreezeShared is called when changes stop being copied. It freezes the objects that both sides
// still hold, so that a write fails rather than reach only one, and reports whether there were any.
// The error says what cannot be frozen.
func (m *Mirror) FreezeShared() (froze bool, err error) {
	open := slices.DeleteFunc(slices.Clone(m.pairs), func(p *pair) bool {
		return p.isPrototype || p.last[0] == nil || p.last[1] == nil || !p.last[0].hasEntries() && p.last[0].equal(frozen(*p.last[0]))
	})
	for _, p := range m.held(1, m.held(0, open)) {
		if p.last[0].hasEntries() {
			return false, errors.New(describe(p.last[0]))
		}
		for i, side := range m.Sides {
			side.Write(p.nodes[i], *frozen(*p.last[i]))
			p.last[i] = new(side.Read(p.nodes[i]))
		}
		froze = true
	}
	return froze, nil
}

// hasEntries reports whether the node can change even if it is frozen.
func (c *Contents) hasEntries() bool { return c.Kind == Map || c.Kind == Set }

func frozen(c Contents) *Contents {
	c.Closed, c.Members = true, slices.Clone(c.Members)
	if c.Kind == Array {
		c.ElementFlags = Fixed | ReadOnly
	}
	for i := range c.Members {
		switch m := &c.Members[i]; {
		case m.Owner != nil:
		case m.Flags&Accessor != 0:
			m.Flags |= Fixed
		default:
			m.Flags |= Fixed | ReadOnly
		}
	}
	return &c
}
