package sandbox

import (
	"errors"
	"fmt"
	"testing"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// runUnrewritten runs code as goja has it, and so with the panics that package source avoids.
func runUnrewritten(s *scope, code string) error {
	return s.Enter(func() { must.Get(s.realm.vm.RunString(code)) })
}

func newTestScope(globals func(r *realm) []engine.Member[Value]) *scope {
	r := must.Get(New(engine.NewBudget(engine.Limits{CallDepth: 500, Nesting: 400, StringLength: 100, ArrayLength: 100, Memory: 1 << 28}, &work.Meter{}))).(*realm)
	return r.NewScope("a", nil, globals(r)...).(*scope)
}

func TestAPanicInGojaIsAFaultThatNoScriptCatches(t *testing.T) {
	noticed := false
	s := newTestScope(func(r *realm) []engine.Member[Value] {
		return []engine.Member[Value]{{Name: "notice", Value: r.Function("notice", func(engine.Args[Value]) Value {
			noticed = true
			return goja.Undefined()
		})}}
	})
	for _, depth := range []int{0, 100} {
		err := runUnrewritten(s, fmt.Sprintf(`try {
			(function deep(n) { n ? [n - 1].forEach(deep) : new (class A { constructor() { A = n } })() })(%d)
		} catch { notice() } finally { notice() }`, depth))
		if !errors.Is(err, errBroken) || err.Error() != `script "a": `+errBroken.Error() || noticed {
			t.Errorf("at depth %d: got %v; the script noticed: %v", depth, err, noticed)
		}
	}
	if err := runUnrewritten(s, "notice()"); err != nil || !noticed {
		t.Errorf("afterwards, a script gave %v", err)
	}
}

func TestAPanicOfTheHostGoesOn(t *testing.T) {
	s := newTestScope(func(r *realm) []engine.Member[Value] {
		return []engine.Member[Value]{{Name: "verb", Value: r.Function("verb", func(engine.Args[Value]) Value {
			_ = (*engine.Failure)(nil).Unwrap()
			return nil
		})}}
	})
	defer func() {
		if recover() == nil {
			t.Error("the panic was taken for the script's")
		}
	}()
	_ = runUnrewritten(s, "[1].map(() => verb())")
}
