package cli

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/scripting"
)

// noteFallbacks gathers the scripts that cannot be compiled, in the scenes that are loaded
// from now on. It returns what prints a note of each. That is no warning, since they work.
func (s *session) noteFallbacks() (printNotes func()) {
	var fallbacks []scripting.Fallback
	s.opener.OnFallback = func(f scripting.Fallback) {
		if !slices.Contains(fallbacks, f) { // the scenes of a project share scripts
			fallbacks = append(fallbacks, f)
		}
	}
	return func() {
		for _, f := range fallbacks {
			note := fmt.Sprintf("note: script %q is interpreted, which is slower: %s uses %s", f.Script, f.Place, f.Reason)
			_, _ = fmt.Fprintln(s.stderr, document.Escape(note))
		}
	}
}
