package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/toolchain"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Failure is an exception or a limit that ended a top level or a handler.
type Failure struct {
	Script string
	Places []string // file:line:column, innermost first; empty if no script code ran
	Entity string   // that the script had last touched; "" if none
	Cause  error
	Thrown any // the engine's own value; nil for a limit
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
	err = fmt.Errorf("molen.%s: %w", verb, err)
	if errors.Is(err, kernel.ErrLimit) || errors.Is(err, kernel.ErrInterrupted) {
		b.Halt(err)
	}
	if strings.ContainsFunc(err.Error(), toolchain.DependsOnUnicode) {
		b.Require(b.CheckUnicode) // the tables decide which characters of a quoted name are escaped
	}
	return err
}

// RefuseArgument throws the error for an argument of the wrong kind.
func RefuseArgument[V any](e Engine[V], verb, expected string, got V) {
	e.Check(verb, fmt.Errorf("expected %s, got %s", expected, document.EscapeControls(e.Inspect(got, true))))
}
