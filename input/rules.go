package input

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// heldFrom is how far from rest an action counts as held.
const heldFrom = 0.5

// A rule is one entry of "emit", with what the world has been told of it.
type rule struct {
	value.Value
	held bool        // for press, release and hold
	aim  value.Value // for hold: the payload while it is held
	sent value.Value // for axis, axis2d and hold; undefined if the world's view is unknown
}

func newRule(entry value.Value) *rule {
	field := "value"
	if entry.Get("kind").Text() == "axis2d" {
		field = "dir"
	}
	defaults := value.Object(value.M("payload", value.Object()), value.M("field", value.String(field)))
	return &rule{Value: value.Merge(defaults, entry)}
}

func (r *rule) kind() string { return r.Get("kind").Text() }

func (r *rule) isAxis() bool { return r.kind() == "axis" || r.kind() == "axis2d" }

func (r *rule) isEdge() bool { return r.kind() == "press" || r.kind() == "release" }

// fires reports whether a press or release rule stands for its action's state.
func (r *rule) fires() bool { return r.held == (r.kind() == "press") }

// pairsWith reports whether two rules are the press and release of one command,
// which then carries a state and can be repeated.
func (r *rule) pairsWith(other *rule) bool {
	return r.isEdge() && other.isEdge() && r.kind() != other.kind() &&
		value.Equal(r.Get("action"), other.Get("action")) && value.Equal(r.Get("command"), other.Get("command"))
}

// position returns the present value of an axis or axis2d rule.
func (m *Mapper) position(r *rule) value.Value {
	if r.kind() == "axis" {
		return value.Number(m.difference(r.Get("action"), r.Get("negative")))
	}
	return value.Numbers(m.difference(r.Get("xPos"), r.Get("xNeg")), m.difference(r.Get("yPos"), r.Get("yNeg")))
}

func (m *Mapper) difference(positive, negative value.Value) float64 {
	v := m.action(positive.Text())
	if negative.Defined() {
		v -= m.action(negative.Text())
	}
	return dmath.Clamp(v, -1, 1)
}

// queueEdges runs after every change, so that a tap between two frames counts.
func (m *Mapper) queueEdges() {
	for _, r := range m.rules {
		if !r.isEdge() {
			continue
		}
		if held := dmath.Abs(m.action(r.Get("action").Text())) >= heldFrom; held != r.held {
			r.held = held
			if r.fires() {
				m.queue(r, r.Get("payload"))
			}
		}
	}
}

// queuePositions runs once a frame, so that a moving stick is not a flood.
func (m *Mapper) queuePositions() {
	for _, r := range m.rules {
		if r.isHold() {
			m.queueAim(r)
		}
		if !r.isAxis() {
			continue
		}
		if now := m.position(r); !r.sent.Defined() || !value.Equal(now, r.sent) {
			r.sent = now
			m.queue(r, value.Object(value.M(r.Get("field").Text(), now)))
		}
	}
}
