package mrec

import (
	"slices"

	"github.com/molen-sim/molen/value"
)

// A Line is a line of a script that had a part in an act.
type Line struct {
	At   string   // file:line
	Path []string // what it changed inside the act's component; empty for all of it
}

// Lines are those of one act, in the order they last ran.
type Lines []Line

// At returns the last line that changed a path in the component, something inside
// that, or something around it. It returns "" if there is none.
func (lines Lines) At(path []string) string {
	for _, line := range slices.Backward(lines) {
		if n := min(len(path), len(line.Path)); slices.Equal(path[:n], line.Path[:n]) {
			return line.At
		}
	}
	return ""
}

// A line is stored as one more act, of a kind that means nothing to a reader of 0.1.0.
const lineOfLastAct = Wrote + 1

func (l Line) asAct(of *Act) *Act {
	a := &Act{Kind: lineOfLastAct, Stage: of.Stage, Script: of.Script}
	a.Component = l.At
	if len(l.Path) > 0 {
		a.Value = value.ArrayOf(len(l.Path), func(i int) value.Value { return value.String(l.Path[i]) })
	}
	return a
}

func (a *Act) asLine() Line {
	line := Line{At: a.Component}
	for _, key := range a.Value.Elements() {
		line.Path = append(line.Path, key.Text())
	}
	return line
}
