package assertion

import (
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/grouping"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Probe applies a selector to a live world. It reads only the components that the
// selector names, of the entities that have them, so it can be used in every tick.
type Probe struct {
	Selector
	world *kernel.World
	tools tooling.World
	with  []string // the components that a match has
	tag   string   // that a match has, or ""
	heads []string // each start of the path, which may be a component's name
}

// NewProbe applies s to w.
func NewProbe(w *kernel.World, s Selector) *Probe {
	p := &Probe{Selector: s, world: w, tools: tooling.Of(w)}
	for _, t := range s.tests {
		switch t.kind {
		case tagTest:
			p.with, p.tag = append(p.with, "tag"), t.name
		case componentTest:
			p.with = append(p.with, t.name)
		}
	}
	for i := range s.path {
		p.heads = append(p.heads, strings.Join(s.path[:i+1], "."))
	}
	return p
}

// Matches returns the entities that pass every test, in creation order.
func (p *Probe) Matches() (ids []kernel.ID) {
	w := p.world
	switch name, named := p.id(); {
	case slices.ContainsFunc(p.with, func(component string) bool { return !p.tools.Knows(component) }):
	case named && w.Exists(w.Find(name)):
		ids = []kernel.ID{w.Find(name)}
	case named:
	case p.tag != "" && tagsOf(w) != nil:
		ids = slices.Clone(tagsOf(w).index.Find(p.tag))
	case len(p.with) > 0:
		ids = w.Select(p.with, nil)
	default:
		ids = p.tools.AppendIDs(nil)
	}
	return slices.DeleteFunc(ids, func(id kernel.ID) bool { return !p.Passes(id) })
}

func tagOf(w *kernel.World, id kernel.ID) string { return w.Get(id, "tag").Get("name").Text() }

// tags is the index that all the probes of a world share.
type tags struct{ index *grouping.Index[string] }

// tagsOf returns nil if no plugin defines the component.
func tagsOf(w *kernel.World) *tags {
	t, known := kernel.Lookup[*tags](w)
	if known {
		return t
	}
	for _, p := range w.Plugins() {
		if i := slices.IndexFunc(p.Components, func(c kernel.Component) bool { return c.Name() == "tag" }); i >= 0 {
			t = &tags{grouping.New(w, p.Components[i], func(id kernel.ID) (string, bool) { return tagOf(w, id), true })}
		}
	}
	kernel.Provide(w, t)
	return t
}

// Passes reports whether an entity passes every test.
func (p *Probe) Passes(id kernel.ID) bool {
	return !slices.ContainsFunc(p.tests, func(t test) bool { return !p.passes(t, id) })
}

func (p *Probe) passes(t test, id kernel.ID) bool {
	switch t.kind {
	case idTest:
		return p.world.Name(id) == t.name
	case tagTest:
		return tagOf(p.world, id) == t.name
	default:
		return p.world.Has(id, t.name)
	}
}

// Read is [Selector.Value] for a live entity.
func (p *Probe) Read(id kernel.ID) value.Value {
	for i, component := range p.heads {
		if !p.tools.Knows(component) {
			continue
		}
		if v := follow(p.world.Get(id, component), p.path[i+1:]); v.Defined() {
			return v
		}
	}
	return value.Value{}
}
