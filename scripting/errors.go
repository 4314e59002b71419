package scripting

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A failure is an exception or a limit that ended a top level or a handler.
type failure struct {
	script string
	places []string // file:line:column, innermost first; empty if no script code ran
	entity string   // that the script had last touched; "" if none
	cause  error
	thrown goja.Value // nil for a limit
}

// maxPlaces is how much of the call stack a message shows.
const maxPlaces = 10

func (f *failure) Unwrap() error { return f.cause }

// Portable is the reason that the kernel gives for a rejected command. It has no
// places, which depend on where a peer loaded the scene from.
func (f *failure) Portable() string { return fmt.Sprintf("script %q: %v", f.script, f.cause) }

func (f *failure) Error() string {
	text, notes := f.cause.Error(), []string(nil)
	if len(f.places) > 0 {
		text = f.places[0] + ": " + text
	}
	if len(f.places) > 1 {
		notes = append(notes, "called from "+strings.Join(f.places[1:], ", "))
	}
	if entity := value.String(f.entity).Brief(); f.entity != "" && !strings.Contains(text, entity) {
		notes = append(notes, "last entity touched: "+document.EscapeControls(entity))
	}
	if len(notes) > 0 {
		text += " (" + strings.Join(notes, "; ") + ")"
	}
	return fmt.Sprintf("script %q: %s", f.script, text)
}

func (r *realm) failure(cause error, stack []goja.StackFrame) *failure {
	entity, _ := name(r.subject)
	return &failure{script: r.running.ID, places: r.places(stack), entity: entity, cause: cause}
}

// places keeps the frames of the running script, and shows a recursion once.
// Another script that emitted adds its own place as the error passes it.
func (r *realm) places(stack []goja.StackFrame) (places []string) {
	for i := range stack[:min(len(stack), 8*maxPlaces)] {
		if file := r.running.fileOf(&stack[i]); file != nil && len(places) < maxPlaces {
			if place := file.locate(stack[i].Position()); !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return places
}

// fileOf returns the file of s that a frame is in, or nil.
func (s *script) fileOf(frame *goja.StackFrame) *source {
	for _, file := range s.files() {
		if file.tag == frame.SrcName() {
			return file
		}
	}
	return nil
}

// mentions reports whether any file of s holds the text.
func (s *script) mentions(text string) bool {
	return slices.ContainsFunc(s.files(), func(file *source) bool { return strings.Contains(file.written, text) })
}

// A refusal is an Error that a verb threw, with the Go error behind it.
type refusal struct {
	thrown *goja.Object
	cause  error
}

// check throws err, if there is one, in the script that called the verb.
func (r *realm) check(verb string, err error) {
	if err == nil {
		return
	}
	err = fmt.Errorf("molen.%s: %w", verb, err)
	if r.halted != nil || errors.Is(err, kernel.ErrLimit) || errors.Is(err, kernel.ErrInterrupted) {
		r.halt(err)
	}
	if strings.ContainsFunc(err.Error(), func(c rune) bool { return !unicode.Is(settled, c) }) {
		r.require(r.checkUnicode) // the tables decide what a quoted name shows as it is
	}
	thrown, failed := r.vm.New(r.errorType, r.text(err.Error()))
	must.Do(failed)
	if inner := (*failure)(nil); errors.As(err, &inner) {
		must.Do(thrown.DefineDataProperty("cause", inner.thrown, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	r.refused = refusal{thrown, err}
	panic(thrown)
}

// explain turns what goja returned into a failure of the running script.
func (r *realm) explain(err error) *failure {
	if overflow := (*goja.StackOverflowError)(nil); errors.As(err, &overflow) {
		r.markHalted(r.tooDeep(), overflow.Stack())
	}
	if r.halted != nil {
		return r.halted
	}
	var exception *goja.Exception
	if !errors.As(err, &exception) {
		return r.failure(err, nil)
	}
	thrown, cause := exception.Value(), r.refused.cause
	if thrown != goja.Value(r.refused.thrown) {
		text := "threw a value that cannot be shown"
		_ = r.try(func() { text = r.describeThrown(r.mend(thrown)) }) // its getters may throw in turn
		if r.halted != nil {
			return r.halted
		}
		cause = errors.New(text + r.advise(text))
	}
	f := r.failure(cause, exception.Stack())
	f.thrown = thrown
	return f
}

// caught is what rewritten code calls on a value before a catch block gets it.
func (r *realm) caught(c goja.FunctionCall) goja.Value {
	r.charge(stepsPerCatch)
	return r.mend(c.Argument(0))
}

// mend rewords those of goja's errors that differ between machines, since a script
// could catch one and write it into state.
func (r *realm) mend(thrown goja.Value) goja.Value {
	o, ok := thrown.(*goja.Object)
	if !ok || o.ClassName() != "Error" || o.Prototype() != r.typeErrorPrototype && o.Prototype() != r.rangeErrorPrototype {
		return thrown
	}
	message, _ := name(o.Get("message"))
	key, ofView := strings.CutSuffix(strings.TrimPrefix(message, `Cannot set property "`), `" on a dynamic array`)
	switch {
	case strings.HasPrefix(message, "Could not convert &{"): // it goes on with Go addresses
		must.Do(o.Set("message", "Cannot convert object to primitive value"))
	case ofView && isFarIndex(key): // with a 32-bit int
		must.Do(o.Set("message", fmt.Sprintf(frozenMessage, key)))
	case message == "Integer value overflows 32-bit int": // only the length of a view is left to cause it
		must.Do(o.SetPrototype(r.typeErrorPrototype))
		must.Do(o.Set("message", fmt.Sprintf(frozenMessage, "length")))
	}
	return thrown
}

func (r *realm) describeThrown(thrown goja.Value) string {
	if o, ok := thrown.(*goja.Object); ok && o.ClassName() == "Error" {
		return document.EscapeControls(r.inspect(o, 0))
	}
	return "threw " + document.EscapeControls(r.inspect(thrown, 1))
}

var missingName = regexp.MustCompile(`^(?:TypeError: Object has no member '(\w+)'|ReferenceError: (\w+) is not defined)$`)

// advise returns what to use in place of a name that an exception found missing.
func (r *realm) advise(message string) string {
	match := missingName.FindStringSubmatch(message)
	if match == nil {
		return ""
	}
	switch name := match[1] + match[2]; {
	case name == "random" && r.running.mentions("Math.random"):
		return "; use molen.rng(), which the seed decides"
	case name == "require":
		return "; use import"
	case name == "setTimeout" || name == "setInterval":
		return "; use molen.after or molen.every, which count ticks"
	case r.running.mentions("molen." + name + "("):
		return spell.Suffix(name, r.running.global.Get("molen").(*goja.Object).Keys())
	}
	return ""
}
