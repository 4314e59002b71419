package sandbox

import (
	"math/big"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/gojafields"
	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// savedState is what a realm keeps for saving variables.
type savedState struct {
	raw      *gojafields.Heap
	builtins map[*goja.Object]bool

	unindexedCopies []frozenCopy
	frozenCopies    map[*goja.Object]variables.Contents
	usualPrototypes map[string]*goja.Object
	pathsOfBuiltins map[goja.Value][]string // nil until needed
}

// savedScope is the same for a scope.
type savedScope struct {
	// By the index of a file: a function of its top level, or the data of a JSON file.
	tops      []*goja.Object
	documents []goja.Value

	loading      bool                      // its first Enter has not returned
	heap         *heap                     // nil unless its variables are saved
	givenGlobals map[unistring.String]bool // those that it started with
}

// eachScope visits the realm's scripts that are loaded or loading, with their handlers.
func (r *realm) eachScope(visit func(s *scope, handlers []goja.Value)) {
	if r.EachHolding == nil { // a migration has no host
		return
	}
	var scopes []*scope
	handlers := map[*scope][]goja.Value{}
	r.EachHolding(func(of engine.Scope, handler any) {
		s, ok := of.(*scope)
		if !ok || s.realm != r {
			return
		}
		if _, met := handlers[s]; !met {
			scopes, handlers[s] = append(scopes, s), nil
		}
		if f, ok := handler.(goja.Value); ok {
			handlers[s] = append(handlers[s], f)
		}
	})
	for _, s := range scopes {
		visit(s, handlers[s])
	}
}

// A heap is a script's variables. It implements [variables.Heap]. A node is a *goja.Object,
// a *goja.Symbol, a bigInt, a wideBuffer or, for a variable, a *goja.Value.
type heap struct {
	*scope
	*realm

	topLevel []*goja.Value // the variables that functions use
	loaded   *gojafields.Copy

	latest         *gojafields.Copy // which the next snapshot shares
	latestHandlers []goja.Value     // those that it covers

	weakChanged    map[*goja.Object]bool // has each WeakMap and WeakSet that loading made
	hasHiddenState bool                  // the script may hold an object for which hidesState is true
	asLoaded       bool                  // AsLoaded is running
}

// A bigInt is the digits of one, since two that are equal are the same.
type bigInt string

func (r *realm) HeapOf(of any) variables.Heap {
	s := of.(*scope)
	return &heap{scope: s, realm: r, weakChanged: map[*goja.Object]bool{}}
}

func (h *heap) Loaded() {
	for i, file := range h.code.Files() {
		for _, v := range file.TopLevelVariables() {
			h.topLevel = append(h.topLevel, gojafields.Variable(h.tops[i], v.Name))
		}
	}
	h.eachScope(func(s *scope, handlers []goja.Value) {
		if s == h.scope {
			h.latestHandlers = handlers
		}
	})
	h.indexFrozenCopies()
	h.loaded = h.copy(h.latestHandlers, func(o *goja.Object, class gojafields.Class) {
		switch class {
		case gojafields.Function:
			invoke(h.describe, o, h.vm.ToValue("prototype")) // which goja makes on first use
		case gojafields.Weak:
			h.weakChanged[o] = false
		case gojafields.Other:
			h.hasHiddenState = true
		}
	})
	h.latest, h.heap = h.loaded, h
}

// Changed is true if there is state that no copy holds, so that a save finds it.
func (h *heap) Changed() bool {
	return h.hasHiddenState || h.loaded.Changed()
}

func (h *heap) MayHaveChanged(variables.Node) bool { return true }

func (h *heap) AsLoaded(read func()) {
	h.asLoaded = true
	defer func() { h.asLoaded = false }()
	h.loaded.While(read)
}

func (h *heap) Roots() (roots []variables.Root) {
	for i, file := range h.code.Files() {
		if file.Data.Defined() {
			roots = append(roots, variables.Root{File: i, Name: "default", Value: h.Held(h.documents[i])})
		}
		for _, v := range file.TopLevelVariables() {
			roots = append(roots, variables.Root{File: i, Name: v.Name, Value: h.variable(gojafields.Variable(h.tops[i], v.Name), v.Assigned)})
		}
	}
	properties, _ := h.raw.Properties(h.global)
	for _, p := range properties {
		if p.Name == "setup" {
			roots = append(roots, variables.Root{Name: "globalThis.setup", Value: h.Held(p.Value)})
		}
	}
	return append(roots, variables.Root{Name: "globalThis", Value: h.Held(h.global)})
}

// variable returns a variable that may be assigned as a node, and any other as its value.
func (h *heap) variable(place *goja.Value, assigned bool) variables.Value {
	switch {
	case assigned:
		return variables.Value{Node: place}
	case *place == nil:
		return variables.Value{Absent: true}
	}
	return h.Held(*place)
}

func (r *realm) Held(v Value) variables.Value {
	switch held := v.(type) {
	case nil:
		return variables.Value{}
	case *goja.Object:
		if held == nil {
			return variables.Value{}
		}
		return variables.Value{Node: held}
	case *goja.Symbol:
		return variables.Value{Node: held}
	case goja.String:
		return variables.Value{Primitive: value.String(goText(held))}
	}
	switch {
	case goja.IsNumber(v):
		return variables.Value{Primitive: value.Number(v.ToFloat())}
	case goja.IsBigInt(v):
		return variables.Value{Node: bigInt(v.String())}
	case goja.IsNull(v):
		return variables.Value{Primitive: value.Null()}
	case goja.IsUndefined(v):
		return variables.Value{}
	}
	return variables.Value{Primitive: value.Bool(v.ToBoolean())}
}

// FromHeld returns nil for what is absent.
func (r *realm) FromHeld(v variables.Value) Value {
	switch node := v.Node.(type) {
	case goja.Value:
		return node
	case wideBuffer: // only a damaged save gives a script one
		return goja.Undefined()
	case bigInt:
		n, _ := new(big.Int).SetString(string(node), 10)
		return r.vm.ToValue(n)
	}
	if v.Absent {
		return nil
	}
	return r.primitive(v.Primitive)
}

// quietly runs a task that calls built-ins, at no cost to the scripts.
func (h *heap) quietly(task func()) (err error) {
	h.Unpaid(func() { err = h.enterUnwatched(task) })
	return err
}

// guardWeakCollections shows their contents to saving, since goja keeps those in the keys.
// What loading puts in is attached, and any later change is noted.
func (r *realm) guardWeakCollections() {
	note := func(target goja.Value, contents ...goja.Value) {
		o, ok := target.(*goja.Object)
		if !ok || r.raw.ClassOf(o) != gojafields.Weak {
			return
		}
		if s := r.running; s.loading {
			gojafields.Attach(o, contents...)
		} else if s.heap != nil {
			if _, known := s.heap.weakChanged[o]; known {
				s.heap.weakChanged[o], s.heap.hasHiddenState = true, true
			}
		}
	}
	for _, kind := range [][2]string{{"WeakMap", "set delete getOrInsert getOrInsertComputed"}, {"WeakSet", "add delete"}} {
		r.fields.Intercept(r.lookUp(kind[0]), guard(func(c goja.FunctionCall, next native) goja.Value {
			made := next(c)
			note(made, c.Arguments...)
			return made
		}).wrap)
		prototype := r.lookUp(kind[0], "prototype")
		for name := range strings.FieldsSeq(kind[1]) {
			if prototype.Get(name) != nil {
				r.protect(prototype, name, func(c goja.FunctionCall, next native) goja.Value {
					result := next(c)
					note(c.This, c.Argument(0), c.Argument(1), result)
					return result
				})
			}
		}
	}
}
