package scripting

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/scripting/internal/scopes"
	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// A keeper is the verbs of one engine, as saving variables needs them.
type keeper interface {
	// snapshot takes the cache of views too if a script may hold one.
	snapshot(reuse any, withViews bool) (any, error)
	restore(snapshot any)
	snapshotSize(snapshot any) int64

	sweepViews()
	currentViews() []currentView
	setCurrentViews([]currentView)
	newView(data value.Value) variables.Node
	describeQuery(q any) value.Value
	remakeQuery(described value.Value) (variables.Node, error)
	remakeUnsubscribe(sub *subscription) variables.Node
	remakeHandler(sub *subscription, handler variables.Node) error
}

// keptVariables are those of a script that declares a checkpoint.
type keptVariables struct {
	*variables.Script
	keeper keeper

	viewsAtLoad []currentView // all that were current then, until heldAtLoad has sifted them
	sifted      bool
}

// keepVariables is called when s has loaded.
func (v *verbs[V]) keepVariables(s *script, config, console V) {
	if !s.Checkpoint {
		return
	}
	var given []variables.Root
	add := func(name string, held variables.Value) {
		given = append(given, variables.Root{Name: "%" + name, Value: held})
	}
	for place := s.subscriptions.Front(); place != nil; place = place.Next() {
		add(fmt.Sprint("handler ", len(given)), variables.Value{Node: place.Value.(*subscription).handler})
	}
	add("config", v.js.Held(config))
	add("molen", v.js.Held(v.molen))
	add("console", v.js.Held(console))
	add("rng", v.js.Held(v.rng))
	add("state", v.js.Held(v.emptyState))
	s.variables = &keptVariables{Script: variables.NewScript(v.js.HeapOf(s.scope), given, s.declared), keeper: v, viewsAtLoad: v.currentViews()}
}

// declared is a [variables.Declared].
func (s *script) declared(function string, fileIndex int, name string) string {
	find := func(among []*scopes.Variable) int {
		return slices.IndexFunc(among, func(v *scopes.Variable) bool { return v.Name == name && v.TopLevel == (function == "") })
	}
	for i, file := range s.code.Files() {
		if file.Data.Defined() {
			continue
		}
		_, info := file.Syntax()
		if at := find(info.Top.Variables); function == "" && i == fileIndex && at >= 0 {
			return file.Place(info.Top.Variables[at].At)
		}
		for node, f := range info.Functions { //dmath:allow one function has the label
			if variables.FunctionLabel(i, node.Idx0()) != function {
				continue
			}
			if at := find(f.Free); at >= 0 {
				return file.Place(f.Free[at].At)
			}
			return file.Place(node.Idx0())
		}
	}
	return ""
}

// hostVariables is the host as a tooldata.Variables.
type hostVariables struct{ *host }

// A variablesCopy is the variables in a kernel.Snapshot.
type variablesCopy struct {
	scripts []*script
	later   []*subscription
	engines []any // by keeper
}

func (h hostVariables) Copy(reuse any) (any, error) {
	c, ok := reuse.(*variablesCopy)
	if !ok {
		c = &variablesCopy{}
	}
	c.scripts, c.later = append(c.scripts[:0], h.scripts...), h.laterSubscriptions()
	c.engines = append(c.engines, make([]any, len(h.keepers)-len(c.engines))...)
	for i, k := range h.keepers {
		withViews := slices.ContainsFunc(h.scripts, func(s *script) bool { return s.variables != nil && s.variables.keeper == k && h.mayDiffer(s) })
		var err error
		c.engines[i], err = k.snapshot(c.engines[i], withViews)
		if err = h.explain(err, c.engines[i] != nil); err != nil && !h.reloading {
			return nil, err
		}
	}
	return c, nil
}

// mayDiffer reports whether s may have anything to save.
func (h *host) mayDiffer(s *script) bool {
	return s.laterCount > 0 || s.variables.Changed() || len(s.variables.heldAtLoad()) > 0
}

// explain names the variable behind an engine's failure to take a snapshot. If the engine has
// taken one of all else, and no variable leads to what it left out, that is no error.
func (h *host) explain(err error, taken bool) error {
	if err == nil {
		return nil
	}
	causes := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		causes = joined.Unwrap()
	}
	for _, cause := range causes {
		unsaveable, ok := errors.AsType[*variables.Unsaveable](cause)
		for _, s := range h.scripts {
			if !ok || s.variables == nil {
				continue
			}
			if err := s.variables.Explain(unsaveable, h.laterHandlers(s)); err != nil {
				return fmt.Errorf("script %q: %w", s.ID, err)
			}
		}
	}
	if taken {
		return nil
	}
	return err
}

// Restore starts a script afresh if it has been reloaded since the copy.
func (h hostVariables) Restore(copied any) {
	c := copied.(*variablesCopy)
	for i, snapshot := range c.engines {
		if snapshot != nil {
			h.keepers[i].restore(snapshot)
		}
	}
	later := c.later
	for i, s := range h.scripts {
		if s != c.scripts[i] && s.variables != nil {
			s.variables.Reset()
			later = slices.DeleteFunc(slices.Clone(later), func(sub *subscription) bool { return sub.owner == c.scripts[i] })
		}
	}
	h.setLaterSubscriptions(later)
}

func (h hostVariables) Size(copied any) (size int64) {
	for i, snapshot := range copied.(*variablesCopy).engines {
		if snapshot != nil {
			size += h.keepers[i].snapshotSize(snapshot)
		}
	}
	return size
}

// An engineSnapshot is one engine's part of a variablesCopy.
type engineSnapshot[V any] struct {
	heaps     any
	withViews bool
	views     []cachedView[V]
	states    []scriptState // by script
}

func (v *verbs[V]) snapshot(reuse any, withViews bool) (any, error) {
	s, ok := reuse.(*engineSnapshot[V])
	if !ok {
		s = &engineSnapshot[V]{}
	}
	var handlers []variables.Node
	for _, sub := range v.laterSubscriptions() {
		if sub.owner.variables.keeper == keeper(v) {
			handlers = append(handlers, sub.handler)
		}
	}
	var err error
	if s.heaps, err = v.js.Snapshot(s.heaps, handlers); s.heaps == nil && err != nil {
		return nil, err
	}
	s.withViews, s.views, s.states = withViews, s.views[:0], s.states[:0]
	if withViews {
		s.views = v.appendHeldViews(s.views)
		for _, script := range v.scripts {
			s.states = append(s.states, *script.state)
		}
	}
	return s, err
}

func (v *verbs[V]) restore(snapshot any) {
	s := snapshot.(*engineSnapshot[V])
	v.js.Restore(s.heaps)
	if !s.withViews {
		return
	}
	v.components.replaceAll(s.views)
	for i, was := range s.states {
		if state := v.scripts[i].state; value.Identical(state.data, was.data) {
			state.view = was.view
		}
	}
}

// bytesPerCachedView is about the size of a cachedView, with what only it keeps alive.
const bytesPerCachedView = 256

func (v *verbs[V]) snapshotSize(snapshot any) int64 {
	s := snapshot.(*engineSnapshot[V])
	return v.js.SnapshotSize(s.heaps) + int64(len(s.views))*bytesPerCachedView
}
