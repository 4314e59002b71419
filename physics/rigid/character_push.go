package rigid

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// Crushes is the component "rigidCrush".
var Crushes = kernel.Define[Crush]("rigidCrush")

// A Crush is on a character while a body is in it and it has nowhere to go. The plugin
// keeps it. The character stays where it is, and the body passes through.
type Crush struct {
	By     kernel.ID  `json:"by"`
	Normal dmath.Vec3 `json:"normal"` // the way that it was pushed
}

// CrushedCharacters is the event "characterCrushed".
var CrushedCharacters = kernel.DefineEvent[CharacterCrushed]("characterCrushed")

// A CharacterCrushed says that a body has begun to crush a character.
type CharacterCrushed struct {
	Entity kernel.ID  `json:"entity"`
	By     kernel.ID  `json:"by"`
	Normal dmath.Vec3 `json:"normal"` // the way that it is pushed
}

const (
	maxPushes = 4 // rounds of getting out of colliders
	// leastEscape is the least cosine between a push and the way that a character slips
	// out. At a wider angle it would shoot out, and is crushed instead.
	leastEscape = 0.2
)

// giveWay pushes the character ahead of each body that has swept so far into it, or
// through it, that the nearest way out is on the wrong side. Origin is where it was
// before it rode its platform.
func (s *stride) giveWay(movers []space.Mover, origin geom.Vec, platform kernel.ID) {
	for i := range movers {
		m, there := &movers[i], s.at
		there.Pos = m.Pose.Apply(m.Last.Undo(origin))
		path := s.at.Pos.Sub(there.Pos)
		length := path.Len()
		if length <= s.shape.Core() || m.ID == platform || m.ID == s.crush.By || there.Pos.Sub(origin).Len() > float64(maxMoverSpeed*s.dt) {
			continue
		}
		from, to := s.shape.Bounds(&there), s.shape.Bounds(&s.at)
		if swept := from.Union(&to); !swept.Overlaps(&m.Box) {
			continue
		}
		dir := path.Scale(float64(1 / length))
		hit, ok := s.castAt(m.ID, &there, dir, length)
		depth := float64((length - hit.Distance) * -dir.Dot(hit.Normal))
		if !ok || depth <= s.shape.Core() {
			continue
		}
		s.meet(hit)
		kept := len(s.filter.Skip)
		s.filter.Skip = append(s.filter.Skip, m.ID)
		left := s.escape(hit.Normal, depth+skin)
		if s.filter.Skip = s.filter.Skip[:kept]; left > 2*skin {
			s.crush, s.struck = Crush{m.ID, hit.Normal.Array()}, true
		}
	}
}

// pushOut leaves what has come too close. A dynamic body gives way instead, unless it
// is underfoot.
func (s *stride) pushOut() {
	from := s.at.Pos
	if s.crush.By.IsZero() && s.relax() && !s.crossed(from) {
		return
	}
	s.at.Pos = from
	s.squeezeOut()
}

// pushes reports whether the character has to get out of a touch, and if straight up.
func (s *stride) pushes(t *space.Touch) (pushes, up bool) {
	if !s.blocks(t.Collider) {
		return false, false
	}
	if t.Normal.Y >= max(s.flat, 0.5) { // straight up, or it would creep downhill
		return true, true
	}
	// A slow walker needs several ticks to cross the skin of a step, and may not be put back.
	body, _ := s.space.Body(t.Body)
	creeps := s.heading.Dot(geom.V(t.Normal.X, 0, t.Normal.Z).Unit(geom.Vec{})) > -2*skin && t.Separation > -skin
	return body.Kind != space.Dynamic && (!creeps || !s.climbs(s.at.Pos, t.Normal)), false
}

// relax gets out of each collider in turn, without looking at what lies that way. It
// reports false if something that moves has left the character in one.
func (s *stride) relax() bool {
	var moving, firm bool // are among those that pushed
	from := s.at.Pos
	for round := 0; ; round++ {
		var shift geom.Vec
		sunk := false
		s.touches = s.space.AppendTouches(s.touches[:0], s.shape, &s.at, skin, &s.filter)
		ascends := s.ascendsGroove()
		for i := range s.touches {
			t := &s.touches[i]
			depth := skin - t.Separation - shift.Dot(t.Normal)
			if depth < skin/5 {
				continue
			}
			pushes, up := s.pushes(t)
			if !pushes {
				continue
			}
			if up || ascends && t.Normal.Y > leastEscape {
				shift.Y += float64(depth / t.Normal.Y)
			} else {
				shift = shift.AddScaled(t.Normal, depth)
			}
			moving, firm, sunk = moving || s.movable(t.Body), firm || !s.yields(t.Body), sunk || t.Separation < 0
		}
		if round == maxPushes && sunk && !moving {
			s.findPinch(from)
		}
		if shift == (geom.Vec{}) || round == maxPushes {
			return !sunk || !moving || !firm
		}
		s.at.Pos = s.at.Pos.Add(shift)
	}
}

func (s *stride) movable(id kernel.ID) bool {
	body, _ := s.space.Body(id)
	return body.Kind != space.Fixed || body.Pose != body.Last
}

// yields reports whether a body gets out of the way of a character that is pushed into it.
func (s *stride) yields(id kernel.ID) bool {
	body, _ := s.space.Body(id)
	return body.Kind == space.Dynamic || isCharacter(s.world, id)
}

// crossed reports whether the character's middle has gone into a surface on its way
// from another place.
func (s *stride) crossed(from geom.Vec) bool {
	path := s.at.Pos.Sub(from)
	length := path.Len()
	if length < float64(s.shape.Core()/2) {
		return false
	}
	_, center, _ := s.shape.Mass()
	origin, kept := s.at.Apply(center).Sub(path), len(s.filter.Skip)
	defer func() { s.filter.Skip = s.filter.Skip[:kept] }()
	for {
		hit, ok := s.space.Raycast(origin, path.Scale(float64(1/length)), length, true, &s.filter)
		if !ok || hit.Distance > 0 && s.blocks(hit.Collider) && !s.yields(hit.Body) || len(s.filter.Skip) > maxIgnored {
			return ok
		}
		s.filter.Skip = append(s.filter.Skip, hit.Collider)
	}
}

// squeezeOut gets out of each collider as far as the others allow, and finds the one
// that crushes the character.
func (s *stride) squeezeOut() {
	held := s.overlapsCrusher()
	s.touches = s.space.AppendTouches(s.touches[:0], s.shape, &s.at, skin, &s.filter)
	s.touches = slices.DeleteFunc(s.touches, func(t space.Touch) bool {
		pushes, _ := s.pushes(&t)
		return !pushes
	})
	from := s.at.Pos
	depthOf := func(t *space.Touch) float64 { return skin - t.Separation - s.at.Pos.Sub(from).Dot(t.Normal) }
	for _, yielding := range [2]bool{true, false} { // what cannot give way has the last word
		for i := range s.touches {
			if t := &s.touches[i]; s.yields(t.Body) == yielding && depthOf(t) >= skin/5 {
				s.escape(t.Normal, depthOf(t))
			}
		}
	}
	worst, deepest := Crush{}, 2*skin
	for i := range s.touches {
		t := &s.touches[i]
		held = held || t.Body == s.crush.By && depthOf(t) > skin
		if depthOf(t) > deepest && s.movable(t.Body) {
			worst, deepest = Crush{t.Body, t.Normal.Array()}, depthOf(t)
		}
	}
	if !held && !s.struck {
		s.crush = worst
	}
}

// overlapsCrusher reports whether the body that crushes the character has gone so far
// that it would push another way. If so, the rest of the stride takes no notice of it.
func (s *stride) overlapsCrusher() bool {
	if s.crush.By.IsZero() {
		return false
	}
	s.filter.Only = s.crush.By
	s.touches = s.space.AppendTouches(s.touches[:0], s.shape, &s.at, 0, &s.filter)
	s.filter.Only = kernel.ID{}
	past := slices.ContainsFunc(s.touches, func(t space.Touch) bool {
		return t.Separation < -skin && t.Normal.Dot(geom.VecOf(s.crush.Normal)) < 0.5
	})
	if past {
		s.filter.Skip = append(s.filter.Skip, s.crush.By)
		s.borne = s.crush.Normal[1] >= s.flat
	}
	return past
}

// escape gains a distance along a normal, by sliding on whatever is in the way and will
// not yield. It returns the distance that it lacks.
func (s *stride) escape(normal geom.Vec, depth float64) (left float64) {
	from, kept := s.at.Pos, len(s.filter.Skip)
	dir, before := normal, geom.Vec{}
	s.passes = (*stride).yields
	for range maxSlides {
		gain := dir.Dot(normal)
		if gain < leastEscape {
			break
		}
		hit, _, blocked := s.advance(dir.Scale(float64((depth - s.at.Pos.Sub(from).Dot(normal)) / gain)))
		if !blocked {
			break
		}
		s.meet(hit)
		dir, before = deflect(normal, hit.Normal, before).Unit(geom.Vec{}), hit.Normal
	}
	s.filter.Skip, s.passes = s.filter.Skip[:kept], nil
	return depth - s.at.Pos.Sub(from).Dot(normal)
}

// reportCrush brings the component up to date, and emits the event for a new crusher.
func (s *stride) reportCrush(id kernel.ID) error {
	switch was, _ := Crushes.Get(s.world, id); s.crush.By {
	case was.By:
		return nil
	case kernel.ID{}:
		Crushes.Remove(s.world, id)
		return nil
	}
	if err := Crushes.Set(s.world, id, s.crush); err != nil {
		return err
	}
	return CrushedCharacters.Emit(s.world, CharacterCrushed{id, s.crush.By, s.crush.Normal})
}
