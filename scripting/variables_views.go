package scripting

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// A currentView is the view that reading a component, or molen.state, gives for as long as the
// data is unchanged. A script that holds it can tell it from any other by ===, so saves say
// which of the views that scripts hold are current.
type currentView struct {
	viewKey
	of   value.Value
	view variables.Node
}

// A viewKey names a component or, with no entity, the state of a script.
type viewKey struct{ entity, name string }

var viewKeyShape = document.List(document.Text, 2)

func (k viewKey) json() value.Value { return value.Array(value.String(k.entity), value.String(k.name)) }

func parseViewKey(v value.Value) viewKey { return viewKey{v.At(0).Text(), v.At(1).Text()} }

func (v *verbs[V]) currentViews() (views []currentView) {
	for _, c := range v.appendHeldViews(nil) {
		views = append(views, currentView{viewKey{v.world.Name(c.id), c.component}, c.of, v.js.Held(c.view).Node})
	}
	for _, s := range v.scripts {
		if view, ok := s.state.view.(V); ok {
			views = append(views, currentView{viewKey{"", s.ID}, s.state.data, v.js.Held(view).Node})
		}
	}
	return views
}

func (v *verbs[V]) setCurrentViews(views []currentView) {
	var cached []cachedView[V]
	for _, s := range v.scripts {
		if _, ok := s.state.view.(V); ok {
			s.state.view = nil
		}
	}
	for _, c := range views {
		view := v.js.FromHeld(variables.Value{Node: c.view})
		if c.entity != "" {
			cached = append(cached, cachedView[V]{v.idOf(c.entity), c.name, c.of, view})
		} else if at := indexOf(v.scripts, c.name); at >= 0 && value.Identical(v.scripts[at].state.data, c.of) {
			v.scripts[at].state.view = view
		}
	}
	v.components.replaceAll(cached)
}

func (v *verbs[V]) newView(data value.Value) variables.Node {
	return v.js.Held(v.js.View(data)).Node
}

// idOf has the world remember a name only if it does not know it.
func (h *host) idOf(name string) kernel.ID {
	if id := h.world.Find(name); !id.IsZero() {
		return id
	}
	return h.world.ID(name)
}

// heldAtLoad returns the views that the script held, and that were current, when it had loaded.
func (k *keptVariables) heldAtLoad() []currentView {
	if !k.sifted {
		k.viewsAtLoad, k.sifted = slices.Clone(slices.DeleteFunc(k.viewsAtLoad, func(c currentView) bool { return !k.HeldAtLoad(c.view) })), true
		slices.SortFunc(k.viewsAtLoad, func(a, b currentView) int {
			return cmp.Or(value.Compare(a.entity, b.entity), value.Compare(a.name, b.name))
		})
	}
	return k.viewsAtLoad
}

var queryShape = document.Object(document.Required("with", document.List(document.Text, 0)),
	document.Required("without", document.List(document.Text, 0)), document.Required("ids", document.List(document.Str, 0)))

func (v *verbs[V]) describeQuery(held any) value.Value {
	q := held.(*query[V])
	names := func(list []string) value.Value {
		return value.ArrayOf(len(list), func(i int) value.Value { return value.String(list[i]) })
	}
	return value.Object(value.M("with", names(q.with)), value.M("without", names(q.without)),
		value.M("ids", value.ArrayOf(len(q.ids), func(i int) value.Value { return value.String(v.world.Name(q.ids[i])) })))
}

func (v *verbs[V]) remakeQuery(described value.Value) (variables.Node, error) {
	if err := queryShape.Check(described); err != nil {
		return nil, err
	}
	q := &query[V]{verbs: v}
	for _, name := range described.Get("with").Elements() {
		q.with = append(q.with, name.Text())
	}
	for _, name := range described.Get("without").Elements() {
		q.without = append(q.without, name.Text())
	}
	for _, name := range described.Get("ids").Elements() {
		q.ids = append(q.ids, v.idOf(name.Text()))
	}
	return v.js.Held(v.js.Query(q)).Node, nil
}
