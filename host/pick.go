package host

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

const (
	longestClickPixels = 4
	farthestPick       = 1e6
)

// Pick returns what a pointer met that was pressed at one pixel and released at
// another, for [input.Mapper.Point]. Pixels count from the top left, and one
// outside the picture counts as on its edge. Only entities that are drawn are
// met. It changes no state.
func (v View) Pick(w *kernel.World, pressed, released dmath.Vec2) (input.Pick, error) {
	l, err := v.lens()
	if err != nil {
		return input.Pick{}, err
	}
	if !dmath.IsFinite(pressed[0] + pressed[1] + released[0] + released[1]) {
		return input.Pick{}, fmt.Errorf("the pointer went from %v to %v; expected finite numbers", pressed, released)
	}
	pressed, released = l.clamp(pressed), l.clamp(released)
	props, sight := new(stage.Stage).Set(w).Props, l.through(released)
	pick := input.Pick{Under: sight.entities(w, props), Dragged: released.Sub(pressed).Norm() > longestClickPixels}
	pick.Ground, pick.OnGround = sight.ground(w)
	if pick.Dragged {
		pick.Boxed = l.boxed(w, props, pressed, released)
	}
	return pick, nil
}

// boxed returns the entities whose position shows between two corners.
func (l lens) boxed(w *kernel.World, props []stage.Prop, a, b dmath.Vec2) (ids []kernel.ID) {
	for _, prop := range props {
		id := w.Find(prop.ID)
		at, placed := kernel.Transforms.Get(w, id)
		p, ahead := l.pixelOf(at.Pos)
		between := func(i int) bool { return min(a[i], b[i]) <= p[i] && p[i] <= max(a[i], b[i]) }
		if placed && ahead && between(0) && between(1) {
			ids = append(ids, id)
		}
	}
	return slices.Compact(ids) // an entity's props are neighbours
}

// ground returns where the ray meets the terrain, or without one the plane y = 0.
func (r ray) ground(w *kernel.World) (dmath.Vec2, bool) {
	terrain, hilly := kernel.Lookup[*physics.Terrain](w)
	if !hilly {
		distance := float64(-r.origin[1] / r.direction[1])
		if !(distance >= 0 && distance <= farthestPick) {
			return dmath.Vec2{}, false
		}
		p := r.at(distance)
		return dmath.Vec2{p[0], p[2]}, true
	}
	// A cast has a limited number of advances, so none is spent above the highest ground.
	if above := r.origin[1] - terrain.Layout().MaxHeight; above > 0 && r.direction[1] < 0 {
		r.origin = r.at(min(float64(-above/r.direction[1]), farthestPick))
	}
	hit, ok, err := terrain.Raycast(r.origin, r.direction, farthestPick)
	return dmath.Vec2{hit.Point[0], hit.Point[2]}, ok && err == nil // out of advances, it is looking at the sky
}

// entities returns those that the ray meets: the solid before the faint, then
// the nearer, then the older.
func (r ray) entities(w *kernel.World, props []stage.Prop) (ids []kernel.ID) {
	type hit struct {
		id       kernel.ID
		faint    int
		distance float64
	}
	var hits []hit
	for i := range props {
		h, met := hit{id: w.Find(props[i].ID)}, false
		if props[i].Faint {
			h.faint = 1
		}
		h.distance, met = r.enters(&props[i])
		if met && w.Exists(h.id) {
			hits = append(hits, h)
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(a.faint-b.faint, cmp.Compare(a.distance, b.distance)) })
	seen := map[kernel.ID]bool{}
	for _, h := range hits {
		if !seen[h.id] {
			seen[h.id], ids = true, append(ids, h.id)
		}
	}
	return ids
}

// enters returns how far along the ray the box around a prop begins. A box that
// holds the camera is not entered.
func (r ray) enters(p *stage.Prop) (distance float64, ok bool) {
	turn, corners := p.Rot.Conj(), p.Corners()
	low, high := turn.Rotate(corners[0].Sub(r.origin)), turn.Rotate(corners[7].Sub(r.origin))
	enter, leave := 0.0, farthestPick
	for i, along := range turn.Rotate(r.direction) {
		if along != 0 {
			a, b := float64(low[i]/along), float64(high[i]/along)
			enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
		} else if low[i] > 0 || high[i] < 0 {
			return 0, false
		}
	}
	return enter, enter > 0 && enter <= leave
}
