package figures

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// PoseOf appends the frame of each of a figure's joints, in the figure's own space, as
// of the world's tick. The skeleton is nil if the entity is no valid figure. PoseOf is for
// drawing and tools: it emits nothing, and no later result depends on its having been called.
func PoseOf(w *kernel.World, id kernel.ID, joints []Frame) (*Skeleton, []Frame) {
	c, installed := kernel.Lookup[*cast](w)
	if !installed {
		return nil, joints
	}
	a := c.peek(id)
	if a == nil || a.skeleton == nil {
		return nil, joints
	}
	var p pose
	var posed frames
	p.read(w, id, a)
	p.evaluate(a.skeleton.all(), &c.stances, &posed)
	return a.skeleton, append(joints, posed[:len(a.skeleton.Joints)]...)
}

// frames has a frame for each joint that was asked for. The others hold anything.
type frames [jointsOfAny]Frame

func (f *frames) at(s *Socket) Frame { return f[s.Joint].compose(s.Pos, s.Rot) }

// A pose is all that a figure's joints depend on, as it was at one moment.
type pose struct {
	skeleton       *Skeleton
	mode, previous Mode
	gait           kernel.Opt[Gait]
	anchor         Anchor
	seed           uint32
	seconds, phase float64
	blend          float64    // the weight of mode against previous
	attention      float64    // the weight of the look
	target         dmath.Vec3 // of the look, in the figure's space
	overrides      value.Value
	goals          kernel.Opt[Goals]

	loaded []Frame // in place of all the above, after a load
}

func (p *pose) read(w *kernel.World, id kernel.ID, a *actor) { p.readAt(w, id, a, w.Tick()) }

func (p *pose) readAt(w *kernel.World, id kernel.ID, a *actor, at int64) {
	tick, rate := float64(at), float64(w.TickRate())
	*p = pose{skeleton: a.skeleton, seed: a.seed, seconds: div(tick, rate), blend: 1, anchor: anchorOf(w, id)}
	attention := 1.0
	if state := States.View(w, id); state != nil {
		p.mode, p.gait, p.phase = state.Mode, state.Gait, state.phase(tick, rate)
		if previous, changed := state.PrevMode.Get(); changed && a.blendTicks > 0 {
			p.previous, p.blend = previous, dmath.Smoothstep(div(tick-state.ModeAtTick, a.blendTicks))
		}
		if since, looking := state.LookAtTick.Get(); looking {
			attention = dmath.Smoothstep(div(tick-since, 12))
		}
	}
	intent := Intents.View(w, id)
	if intent == nil {
		return
	}
	p.overrides, p.goals = intent.Overrides, intent.IK
	target, _ := intent.LookAt.Get()
	point, found := target.Pos.Get()
	if other, named := target.Entity.Get(); named && !found {
		if t := kernel.Transforms.View(w, other); t != nil {
			point, found = t.Pos, true
		}
	}
	if own := kernel.Transforms.View(w, id); own != nil && found {
		p.attention, p.target = attention, own.Rotation().Conj().Rotate(point.Sub(own.Pos))
	}
}

func anchorOf(w *kernel.World, id kernel.ID) Anchor {
	if attachment := Attachments.View(w, id); attachment != nil && gameplay.Parents.Has(w, id) {
		return attachment.Anchor.Or(AtOrigin)
	}
	rider := Riders.View(w, id)
	switch {
	case rider == nil:
		return AtOrigin
	case !Figures.Has(w, rider.Vehicle) && w.Has(rider.Vehicle, "vehicle"):
		return AtEye
	}
	return AtPelvis
}

// evaluate computes the frames of the wanted joints, which must include their parents.
func (p *pose) evaluate(wanted jointSet, scratch *[2]stance, out *frames) {
	if p.loaded != nil {
		copy(out[:], p.loaded)
		return
	}
	skeleton, s := p.skeleton, &scratch[0]
	toHead := skeleton.Joints[head].chain
	if p.anchor == AtEye || p.attention != 0 && wanted.has(neck) {
		wanted |= toHead
	}
	s.take(p.mode, p, wanted)
	if p.blend < 1 {
		scratch[1].take(p.previous, p, wanted)
		s.blendFrom(&scratch[1], p.blend)
	}
	for i := range p.overrides.Len() {
		s.override(skeleton, p.overrides, i)
	}
	if goals, given := p.goals.Get(); given && !skeleton.Quadruped {
		s.reachAll(skeleton, &goals, out)
	}
	if p.attention != 0 && wanted.has(head) {
		s.place(skeleton, toHead, out)
		s.look(p.target.Sub(out[head].Pos), p.attention)
	}
	switch p.anchor {
	case AtPelvis:
		s.place(skeleton, skeleton.Joints[hips].chain, out)
		s.shift = roundVec(s.shift.Sub(out[hips].Pos))
	case AtEye:
		s.place(skeleton, toHead, out)
		s.shift = roundVec(s.shift.Sub(out.at(skeleton.socket("eye")).Pos))
	}
	s.place(skeleton, wanted, out)
}

// place computes the frames of some joints.
func (s *stance) place(skeleton *Skeleton, joints jointSet, out *frames) {
	out[root] = Frame{s.shift, s.rot[root]}
	for i := hips; joints>>uint(i) != 0; i++ {
		if joints.has(i) {
			joint := &skeleton.Joints[i]
			out[i].setChild(&out[joint.Parent], &joint.rounded, &s.rot[i])
		}
	}
}

func (s *stance) blendFrom(previous *stance, weight float64) {
	for i := range s.rot {
		if s.wanted.has(i) {
			s.rot[i] = roundQuat(previous.rot[i].Slerp(s.rot[i], weight))
		}
	}
	for i := range s.shift {
		s.shift[i] = dmath.Fround(dmath.Lerp(previous.shift[i], s.shift[i], weight))
	}
}

// override applies the ith override, unless an unchecked write has made it no rotation.
func (s *stance) override(skeleton *Skeleton, overrides value.Value, i int) {
	var q dmath.Quat
	if overrides.Kind() != value.KindObject || !readNumbers(overrides.At(i), q[:]) {
		return
	}
	if joint := skeleton.joint(overrides.Key(i)); joint >= 0 {
		s.rot[joint] = roundQuat(q.Unit())
	}
}

func (s *stance) reachAll(skeleton *Skeleton, goals *Goals, out *frames) {
	for _, limb := range [...]struct {
		goal  kernel.Opt[dmath.Vec3]
		first int
		pole  float64
	}{
		{goals.LeftHand, firstArm + 1, -1}, {goals.RightHand, firstArm + jointsPerLimb + 1, -1},
		{goals.LeftFoot, firstLeg, 1}, {goals.RightFoot, firstLeg + jointsPerLimb, 1},
	} {
		if goal, given := limb.goal.Get(); given && s.wanted.has(limb.first) {
			s.place(skeleton, skeleton.Joints[limb.first].chain, out)
			s.reach(skeleton, limb.first, goal, dmath.Vec3{0, 0, limb.pole}, out)
		}
	}
}

// reach turns a limb's two bones so that its end is at the goal, and its middle toward the pole.
func (s *stance) reach(skeleton *Skeleton, first int, goal, pole dmath.Vec3, placed *frames) {
	const epsilon = 1e-4
	upper, lower := skeleton.Joints[first+1].Offset, skeleton.Joints[first+2].Offset
	a, b, start := upper.Norm(), lower.Norm(), placed[first].Pos
	along, span := pole.Scale(-1), dmath.Abs(a-b)+epsilon
	if d := goal.Sub(start); d.Norm() >= epsilon {
		along, span = normalised(d), dmath.Clamp(d.Norm(), span, a+b-epsilon)
	}
	angle := dmath.Acos(dmath.Clamp(div(mul(a, a)+mul(span, span)-mul(b, b), mul3(2, a, span)), -1, 1))
	across := pole.Sub(along.Scale(pole.Dot(along)))
	if across.Norm() < epsilon {
		other := dmath.Vec3{1, 0, 0}
		if dmath.Abs(along[1]) < 0.9 {
			other = dmath.Vec3{0, 1, 0}
		}
		across = along.Cross(other).Cross(along)
	}
	toMiddle := along.Scale(dmath.Cos(angle)).Add(normalised(across).Scale(dmath.Sin(angle)))
	toEnd := normalised(start.Add(along.Scale(span)).Sub(start.Add(toMiddle.Scale(a))))
	above := placed[skeleton.Joints[first].Parent].Rot
	for i, rot := range [...]dmath.Quat{dmath.Arc(upper.Div(a), toMiddle), dmath.Arc(lower.Div(b), toEnd)} {
		s.rot[first+i], above = roundQuat(above.Conj().Mul(rot).Unit()), rot
	}
}

// look turns the neck and the head toward what lies at d from the head.
func (s *stance) look(d dmath.Vec3, weight float64) {
	level := dmath.Hypot(d[0], 0, d[2])
	if level < 1e-6 && dmath.Abs(d[1]) < 1e-6 {
		return
	}
	yaw, pitch := dmath.Atan2(d[0], d[2]), dmath.Atan2(d[1], level)
	share := func(part, angle, limit float64) float64 {
		return mul(weight, dmath.Clamp(mul(part, angle), -degrees(limit), degrees(limit)))
	}
	s.bend(neck, axisY, share(0.4, yaw, 35))
	s.bend(neck, axisX, -share(0.4, pitch, 20))
	s.bend(head, axisY, share(0.6, yaw, 70))
	s.bend(head, axisX, -share(0.6, pitch, 35))
}
