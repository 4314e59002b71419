package sandbox

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/source"
)

// failure keeps the frames of the running script. Another script that emitted adds its own
// place as the error passes it.
func (r *realm) failure(cause error, stack []goja.StackFrame) *engine.Failure {
	entity, _ := r.Text(r.subject)
	f := &engine.Failure{Script: r.running.id, Entity: entity, Cause: cause}
	for i := range stack[:min(len(stack), engine.MaxFrames)] {
		if file := r.running.fileOf(&stack[i]); file != nil && !file.BuiltIn {
			f.AddPlace(file.Locate(stack[i].Position()))
		}
	}
	return f
}

// fileOf returns the file of s that a frame is in, or nil.
func (s *scope) fileOf(frame *goja.StackFrame) *source.File {
	for _, file := range s.code.Files() {
		if file.Tag == frame.SrcName() {
			return file
		}
	}
	return nil
}

// A refusal is an Error that a verb threw, with the Go error behind it.
type refusal struct {
	thrown goja.Value
	cause  error
}

func (r *realm) Check(verb string, err error) {
	if err == nil {
		return
	}
	err = r.VerbError(verb, err)
	if r.Halted != nil {
		r.halt(err)
	}
	thrown, failed := r.vm.New(r.errorType, r.String(err.Error()))
	must.Do(failed)
	if inner := (*engine.Failure)(nil); errors.As(err, &inner) {
		thrownBy := engine.ThrownIn(r.Budget, r, inner)
		if r.PassesThrough(inner, r.running.id) {
			r.refused = refusal{thrownBy, err}
			panic(thrownBy)
		}
		must.Do(thrown.DefineDataProperty("cause", thrownBy, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	r.refused = refusal{thrown, err}
	panic(thrown)
}

func (r *realm) ThrowTypeError(message string) { panic(r.vm.NewTypeError("%s", message)) }

func (r *realm) SetSubject(id goja.Value) { r.subject = id }

// halt unwinds every script on the stack, past all catch and finally blocks.
func (r *realm) halt(cause error) {
	r.markHalted(cause, r.vm.CaptureCallStack(0, nil))
	panic(&goja.InterruptedError{})
}

// markHalted keeps the first cause. The interrupt stops the code that goja would
// still run on the way out, and a script whose emit was not told of the failure.
func (r *realm) markHalted(cause error, stack []goja.StackFrame) {
	if r.Halted == nil {
		r.Halted = r.failure(cause, stack)
	}
	r.vm.Interrupt(nil)
}

// explain turns what goja returned into a failure of the running script.
func (r *realm) explain(err error) *engine.Failure {
	if overflow := (*goja.StackOverflowError)(nil); errors.As(err, &overflow) {
		r.markHalted(r.CallDepthError(), overflow.Stack())
	}
	if r.Halted != nil {
		return r.Halted
	}
	var exception *goja.Exception
	if !errors.As(err, &exception) {
		return r.failure(err, nil)
	}
	thrown, cause := exception.Value(), r.refused.cause
	if r.refused.thrown == nil || !thrown.SameAs(r.refused.thrown) {
		text := "threw a value that cannot be shown"
		_ = r.try(func() { text = r.describeThrown(r.reword(thrown)) }) // its getters may throw in turn
		if r.Halted != nil {
			return r.Halted
		}
		var verbs []string
		if molen, ok := r.running.global.Get("molen").(*goja.Object); ok {
			verbs = molen.Keys()
		}
		cause = errors.New(text + engine.Advice(text, r.running.code, verbs))
	}
	f := r.failure(cause, exception.Stack())
	engine.SetThrown(f, r, thrown)
	return f
}

// caught is what rewritten code calls on a value before a catch block gets it.
func (r *realm) caught(c goja.FunctionCall) goja.Value {
	r.Charge(engine.StepsPerCatch)
	return r.reword(c.Argument(0))
}

// unprintable matches what package fmt writes, with addresses, for an object that has no text.
var unprintable = regexp.MustCompile(`(?s)%!\w\(PANIC=.*\)`)

// reword replaces the messages of those of goja's errors that differ between machines, since a script
// could catch one and write it into state.
func (r *realm) reword(thrown goja.Value) goja.Value {
	o, ok := thrown.(*goja.Object)
	if !ok || o.ClassName() != "Error" || o.Prototype() != r.typeErrorPrototype && o.Prototype() != r.rangeErrorPrototype {
		return thrown
	}
	message, _ := r.Text(o.Get("message"))
	key, ofView := strings.CutSuffix(strings.TrimPrefix(message, `Cannot set property "`), `" on a dynamic array`)
	switch {
	case strings.HasPrefix(message, "Could not convert &{"): // it goes on with Go addresses
		must.Do(o.Set("message", "Cannot convert object to primitive value"))
	case strings.Contains(message, "(PANIC="):
		must.Do(o.Set("message", unprintable.ReplaceAllLiteralString(message, "[object Object]")))
	case ofView && isFarIndex(key): // with a 32-bit int
		must.Do(o.Set("message", fmt.Sprintf(engine.FrozenMessage, key)))
	case message == "Integer value overflows 32-bit int": // only the length of a view is left to cause it
		must.Do(o.SetPrototype(r.typeErrorPrototype))
		must.Do(o.Set("message", fmt.Sprintf(engine.FrozenMessage, "length")))
	}
	return thrown
}

func (r *realm) describeThrown(thrown goja.Value) string {
	if o, ok := thrown.(*goja.Object); ok && o.ClassName() == "Error" {
		return document.EscapeControls(r.inspect(o, 0))
	}
	return "threw " + document.EscapeControls(r.inspect(thrown, 1))
}
