package sandbox

import (
	"errors"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// A Library is a realm in which no script runs. Another engine calls its guarded built-ins,
// which charge that engine's budget and halt through it. Methods other than Try throw as
// goja does, and charge nothing.
type Library struct {
	VM                *goja.Runtime
	IteratorPrototype *goja.Object
	realm             *realm
	regExp, pattern   goja.Value
}

// NewLibrary returns a library. Making one takes some milliseconds. StandIn is the type of
// the dynamic objects by which the other engine shows its own.
func NewLibrary(budget *engine.Budget, standIn reflect.Type) (l *Library, err error) {
	var r *realm
	budget.Unpaid(func() { r, err = newRealm(budget) })
	if err != nil {
		return nil, err
	}
	r.vm.SetMaxCallStackSize(r.Limits.CallDepth + 8*r.Limits.Nesting) // the other engine counts a script's calls
	r.vm.SetGlobalObject(r.object(r.globals...))
	r.standIn = standIn
	l = &Library{VM: r.vm, realm: r}
	l.IteratorPrototype, l.regExp = l.Evaluate("Iterator.prototype").(*goja.Object), l.Evaluate("RegExp")
	l.pattern = l.Evaluate("(re) => [re.source, re.flags]")
	return l, nil
}

// Try runs task, and returns what it throws, or nil. A panic of the caller's passes through.
func (l *Library) Try(task func()) (thrown goja.Value) {
	r := l.realm
	defer func() {
		if !r.Unwinding() {
			if cause := recover(); cause != nil && enginePanicked() {
				r.Halt(errBroken)
			} else if cause != nil {
				panic(cause)
			}
		}
	}()
	r.task = task
	_, err := r.trampoline(nil)
	if exception, ok := errors.AsType[*goja.Exception](err); ok {
		return r.reword(exception.Value())
	} else if err != nil {
		r.Halt(r.CallDepthError())
	}
	return nil
}

// Evaluate returns the value of a fixed expression, such as a built-in's name.
func (l *Library) Evaluate(expression string) (v goja.Value) {
	l.unpaid(func() { v = must.Get(l.VM.RunString(expression)) })
	return v
}

// unpaid also keeps task clear of the limit on nesting, since whether it runs may depend on a cache.
func (l *Library) unpaid(task func()) {
	defer func(nesting int) { l.realm.nesting = nesting }(l.realm.nesting)
	l.realm.nesting = -l.realm.Limits.Nesting
	l.realm.Unpaid(task)
}

// String returns a string, with its unpaired surrogates.
func (l *Library) String(s string) goja.Value { return l.realm.String(s) }

// Put gives o an ordinary member, whose key may have unpaired surrogates.
func (l *Library) Put(o *goja.Object, key string, v goja.Value) {
	l.unpaid(func() { l.realm.Put(o, key, v) })
}

// Text returns v if it is a string.
func (l *Library) Text(v goja.Value) (string, bool) { return l.realm.Text(v) }

// ClassName returns the type that Object.prototype.toString names.
func (l *Library) ClassName(o *goja.Object) string { return className(o) }

// IsPlain reports whether o is as a literal or JSON.parse makes it, with or without a prototype.
func (l *Library) IsPlain(o *goja.Object) bool {
	r := l.realm
	return r.fields.IsOrdinary(o) && (o.Prototype() == nil || o.Prototype() == r.objectPrototype) && o.ClassName() == "Object"
}

// EachMember calls visit with each enumerable member of a plain object.
func (l *Library) EachMember(o *goja.Object, visit func(key string, member goja.Value)) {
	keys := o.Keys()
	if !slices.ContainsFunc(keys, mayHaveLostSurrogate) {
		for _, key := range keys {
			visit(key, o.Get(key))
		}
		return
	}
	var entries *goja.Object
	l.unpaid(func() { entries, keys = l.realm.exactKeys(o) })
	for i, key := range keys {
		visit(key, entries.GetIdx(int64(i)).(*goja.Object).GetIdx(1))
	}
}

// NewRegExp is new RegExp(...arguments).
func (l *Library) NewRegExp(arguments ...goja.Value) (re *goja.Object) {
	l.unpaid(func() { re = must.Get(l.VM.New(l.regExp, arguments...)) })
	return re
}

// Pattern returns the source and the flags of a regular expression.
func (l *Library) Pattern(re *goja.Object) (source, flags string) {
	l.unpaid(func() {
		f, _ := goja.AssertFunction(l.pattern)
		parts := l.realm.call(f, re).(*goja.Object)
		source, _ = l.Text(parts.GetIdx(0))
		flags, _ = l.Text(parts.GetIdx(1))
	})
	return source, flags
}

// NewCollection returns a Map of pairs, or a Set of their first halves.
func (l *Library) NewCollection(isMap bool, pairs [][2]goja.Value) (o *goja.Object) {
	kind := l.realm.sets
	if isMap {
		kind = l.realm.maps
	}
	l.unpaid(func() { o = must.Get(l.VM.New(kind.constructor)) })
	for _, pair := range pairs {
		kind.add(goja.FunctionCall{This: o, Arguments: pair[:]})
	}
	return o
}

// Contents is the inverse of [Library.NewCollection]. It reports false for any other object.
func (l *Library) Contents(o *goja.Object) (pairs [][2]goja.Value, isMap, ok bool) {
	kind := l.realm.collectionOf(o)
	if kind != nil {
		l.unpaid(func() { pairs = l.realm.contents(kind, o) })
	}
	return pairs, kind == l.realm.maps, kind != nil
}
