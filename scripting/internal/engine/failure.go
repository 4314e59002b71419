package engine

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/toolchain"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// A Failure is an exception or a limit that ended a top level or a handler.
type Failure struct {
	Script string
	Places []string // file:line:column, innermost first; empty if no script code ran
	Entity string   // that the script had last touched; "" if none
	Cause  error

	thrown any             // the engine's own value; nil for a limit
	held   variables.Value // the same, for the other engine
}

const (
	maxPlaces = 10
	// MaxFrames is how much of a call stack is searched for the places of a failure.
	MaxFrames = 8 * maxPlaces
)

// AddPlace adds the place of a caller. A recursion is shown once.
func (f *Failure) AddPlace(place string) {
	if len(f.Places) < maxPlaces && !slices.Contains(f.Places, place) {
		f.Places = append(f.Places, place)
	}
}

// ErrorClasses are the constructors of errors that every engine has.
var ErrorClasses = []string{"Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"}

// SetThrown notes the value that a script threw.
func SetThrown[V any](f *Failure, e Engine[V], thrown V) { f.thrown, f.held = thrown, e.Held(thrown) }

// ThrownIn returns the value behind a failure for a script in e: itself if it is from that
// engine, and otherwise its twin.
func ThrownIn[V any](b *Budget, e Engine[V], f *Failure) V {
	if thrown, ok := f.thrown.(V); ok {
		return thrown
	}
	if f.held.Node == nil {
		return e.FromHeld(f.held)
	}
	return e.FromHeld(b.AdoptThrown(f, f.held))
}

var missingName = regexp.MustCompile(`^(?:TypeError: Object has no member '(\w+)'|ReferenceError: (\w+) is not defined)$`)

// Advice returns what to use in place of a name that an exception found missing.
func Advice(message string, code *source.File, verbs []string) string {
	match := missingName.FindStringSubmatch(message)
	if match == nil {
		return ""
	}
	mentions := func(text string) bool {
		return slices.ContainsFunc(code.Files(), func(file *source.File) bool { return strings.Contains(file.Written, text) })
	}
	switch name := match[1] + match[2]; {
	case name == "random" && code.BuiltIn && mentions("Math.random"):
		return "; use ctx.rng or createRng, which a seed decides"
	case name == "random" && mentions("Math.random"):
		return "; use molen.rng(), which the seed decides"
	case name == "require":
		return "; use import"
	case name == "setTimeout" || name == "setInterval":
		return "; use molen.after or molen.every, which count ticks"
	case mentions("molen." + name + "("):
		return spell.Suffix(name, verbs)
	}
	return ""
}

func (f *Failure) Unwrap() error { return f.Cause }

// Portable is the reason that the kernel gives for a rejected command. It has no
// places, which depend on where a peer loaded the scene from.
func (f *Failure) Portable() string { return fmt.Sprintf("script %q: %v", f.Script, f.Cause) }

func (f *Failure) Error() string {
	text, notes := f.Cause.Error(), []string(nil)
	if len(f.Places) > 0 {
		text = f.Places[0] + ": " + text
	}
	if len(f.Places) > 1 {
		notes = append(notes, "called from "+strings.Join(f.Places[1:], ", "))
	}
	if entity := value.String(f.Entity).Brief(); f.Entity != "" && !strings.Contains(text, entity) {
		notes = append(notes, "last entity touched: "+document.EscapeControls(entity))
	}
	if len(notes) > 0 {
		text += " (" + strings.Join(notes, "; ") + ")"
	}
	return fmt.Sprintf("script %q: %s", f.Script, text)
}

// FrozenMessage is the format of the TypeError for a write to a view. It takes the key.
const FrozenMessage = "cannot change %q: what a script reads is frozen; write a copy with set, patch or setState"

// VerbError returns what a verb that failed with err throws. If no script may catch that,
// it halts instead.
func (b *Budget) VerbError(verb string, err error) error {
	owner := "molen"
	if b.InSetup != nil && b.InSetup() {
		owner = "world"
	}
	err = fmt.Errorf("%s.%s: %w", owner, verb, err)
	if errors.Is(err, kernel.ErrLimit) || errors.Is(err, kernel.ErrInterrupted) {
		b.Halt(err)
	}
	if strings.ContainsFunc(err.Error(), toolchain.DependsOnUnicode) {
		b.Require(b.CheckUnicode) // the tables decide which characters of a quoted name are escaped
	}
	return err
}

// PassesThrough reports whether a verb throws the very value behind a failure, and no Error
// around it. A setup module gets its own exceptions back like that.
func (b *Budget) PassesThrough(f *Failure, running string) bool {
	return b.InSetup != nil && b.InSetup() && f.Script == running && f.thrown != nil
}

// RefuseArgument throws the error for an argument of the wrong kind.
func RefuseArgument[V any](e Engine[V], verb, expected string, got V) {
	e.Check(verb, fmt.Errorf("expected %s, got %s", expected, document.EscapeControls(e.Inspect(got, true))))
}
