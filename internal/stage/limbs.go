package stage

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// jointed returns one part for a whole body: the box around it. Looks compares and measures only
// that, and not dozens of limbs.
func jointed(body *drawing.Body, look value.Value) part {
	box := Bounds{body.Min, body.Max}
	p := part{Prop: Prop{Shape: drawing.Box, Size: box.Max.Sub(box.Min), Pos: box.Center(), Rot: dmath.Identity()}, body: body}
	_, p.painted = parseColor(look.Get("color").Text())
	return paint(p, look)
}

// limb returns a limb of the part's body, in the frame of its joint.
func (own *part) limb(l *drawing.Limb) Prop {
	p := Prop{Shape: knownShape(l.Shape), Size: l.Size, Pos: l.Offset, Rot: unit(l.Rot), Color: l.Color, Faint: l.Faint || own.Faint, Coarse: true}
	if own.painted {
		p.Color = own.Color
	}
	return p
}

// appendLimbs appends the limbs of an entity's body, in the entity's frame. The page's entities.js does the same.
func (s *Stage) appendLimbs(parts []part, own part, w *kernel.World, id kernel.ID) []part {
	s.joints = drawing.SkeletonsOf(w).AppendJoints(s.joints[:0], id)
	for i := range own.body.Limbs {
		l := &own.body.Limbs[i]
		if l.Joint < 0 || l.Joint >= len(s.joints) {
			continue
		}
		at, q := s.joints[l.Joint].Position, s.joints[l.Joint].Rotation
		p, turn := own.limb(l), unit(dmath.Quat{float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])})
		p.Pos, p.Rot = turn.Rotate(p.Pos).Add(dmath.Vec3{float64(at[0]), float64(at[1]), float64(at[2])}), turn.Mul(p.Rot)
		parts = append(parts, part{Prop: p})
	}
	return parts
}
