package input

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// These keep a command within what a relay carries.
const (
	maxSelected      = 256
	maxSelectedBytes = 3000 // of the ids, as JSON
	stepsPerUnit     = 100
)

// A Pick is what a pointer met between a press and its release. Package host
// makes one from a camera; a host with a renderer that can pick may make its own.
type Pick struct {
	Ground   dmath.Vec2 // x and z at the release, if OnGround
	OnGround bool
	Under    []kernel.ID // at the release, nearest first
	Dragged  bool
	Boxed    []kernel.ID // if Dragged, in creation order
}

// Point says that a button of the pointer ("left", "right" or "middle") was
// pressed and released. It only reads w, which is the world that was picked in.
func (m *Mapper) Point(w *kernel.World, button string, pick Pick) error {
	// To a hold rule, a click that Hold was not told of is a short hold.
	if err := m.Hold(w, button, pick); err != nil {
		return err
	}
	// Where no box can be meant, a hand that moves while it clicks has still clicked.
	boxing := pick.Dragged && slices.ContainsFunc(m.rules, func(r *rule) bool { return r.matches(button, "box") })
	for _, r := range m.rules {
		if r.matches(button, "hold") {
			r.held = false
			m.queueAim(r)
		} else if r.matches(button, "box") || r.matches(button, "click") && !boxing {
			if payload, ok := r.report(w, pick, boxing); ok {
				m.queue(r, payload)
			}
		}
	}
	return nil
}

// Hold says that a button of the pointer is down, and what is under it now. Call
// it at the press and then as often as that may change, and Point at the release.
func (m *Mapper) Hold(w *kernel.World, button string, pick Pick) error {
	if !slices.Contains([]string{"left", "right", "middle"}, button) {
		return fmt.Errorf(`the pointer's button is %.20q; expected "left", "right" or "middle"`, button)
	}
	for _, r := range m.rules {
		if !r.matches(button, "hold") {
			continue
		}
		if payload, ok := r.report(w, pick, false); ok {
			r.aim = payload
			// A press is queued at once, so that a tap between two frames counts.
			if !r.held {
				r.held = true
				m.queueAim(r)
			}
		}
	}
	return nil
}

// queueAim tells the world what a hold rule points at, if that is news.
func (m *Mapper) queueAim(r *rule) {
	now := r.aim
	if !r.held {
		now = r.letGo()
	}
	if !r.sent.Defined() || !value.Equal(now, r.sent) {
		r.sent = now
		m.queue(r, now)
	}
}

// letGo returns the payload of a hold rule whose button is up.
func (r *rule) letGo() value.Value {
	payload := r.Get("payload")
	for _, key := range []string{"position", "picked", "selected"} {
		if field := r.Get(key); field.Defined() {
			payload = payload.With(value.M(field.Text(), value.Null()))
		}
	}
	return payload
}

func (r *rule) isHold() bool { return r.kind() == "pointer" && r.Get("gesture").Text() == "hold" }

func (r *rule) matches(button, gesture string) bool {
	return r.kind() == "pointer" && r.Get("button").Text() == button && r.Get("gesture").Text() == gesture
}

// report returns a pointer rule's payload, unless that needs ground and there is none.
func (r *rule) report(w *kernel.World, pick Pick, boxing bool) (payload value.Value, ok bool) {
	x, z := rounded(pick.Ground[0]), rounded(pick.Ground[1])
	if r.Get("position").Defined() && (!pick.OnGround || !dmath.IsFinite(x) || !dmath.IsFinite(z)) {
		return payload, false
	}
	selected, picked := r.names(w, pick.Under, 1), value.Null()
	if len(selected) > 0 {
		picked = selected[0]
	}
	if boxing {
		selected = r.names(w, pick.Boxed, maxSelected)
	}
	payload = r.Get("payload")
	if field := r.Get("position"); field.Defined() {
		payload = payload.With(value.M(field.Text(), value.Numbers(x, z)))
	}
	if field := r.Get("picked"); field.Defined() {
		payload = payload.With(value.M(field.Text(), picked))
	}
	if field := r.Get("selected"); field.Defined() {
		payload = payload.With(value.M(field.Text(), value.Array(selected...)))
	}
	return payload, true
}

// names returns those of the first entities that the rule admits.
func (r *rule) names(w *kernel.World, ids []kernel.ID, most int) (names []value.Value) {
	with, bytes := r.Get("with"), 0
	for _, id := range ids {
		if !w.Exists(id) || with.Defined() && !w.Has(id, with.Text()) {
			continue
		}
		name := value.String(w.Name(id))
		bytes += len(name.AppendJSON(nil)) + len(",")
		if len(names) == most || bytes > maxSelectedBytes {
			break
		}
		names = append(names, name)
	}
	return names
}

// rounded adds 0 so that -0 becomes 0.
func rounded(x float64) float64 {
	return float64(dmath.Round(float64(x*stepsPerUnit))/stepsPerUnit) + 0
}
