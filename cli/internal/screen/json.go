package screen

import (
	"bufio"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/state/valuehook"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

var values = valuehook.Internals.(interface {
	// StreamJSON gives the sink pieces of the text, cut between values, and returns the last.
	StreamJSON(v value.Value, indented bool, sink *canon.Sink) []byte
})

// WriteJSON writes JSON that is safe for a terminal. It does so in pieces, since the value may be
// very large. An error comes from out's Flush.
func WriteJSON(out *bufio.Writer, v value.Value, indented bool) {
	safe := escaper{out}
	_, _ = safe.Write(values.StreamJSON(v, indented, &canon.Sink{To: safe}))
}

// An escaper escapes all but the line ends.
type escaper struct{ out *bufio.Writer }

func (e escaper) Write(text []byte) (int, error) {
	if !slices.ContainsFunc(text, func(c byte) bool { return c > '~' }) { // JSON has escaped the other controls
		return e.out.Write(text)
	}
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		lines[i] = document.Escape(line)
	}
	_, err := e.out.WriteString(strings.Join(lines, "\n"))
	return len(text), err
}
