package figures

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
)

// A Skeleton is the joints and sockets of a figure at rest. Figures of one shape share
// it, so it must not be changed.
type Skeleton struct {
	Quadruped bool
	Joints    []Joint // each after its parent
	Sockets   []Socket

	Height, Build float64
	LegLength     float64
	HeadLength    float64 // a biped's from neck to crown, a quadruped's from neck to nose
	HeadWidth     float64
	TrunkRadius   float64 // half the depth of the chest
	BodyLength    float64 // 0 for a biped
}

// A Joint is where a skeleton bends.
type Joint struct {
	Name   string
	Parent int // -1 for the root
	Offset dmath.Vec3

	rounded dmath.Vec3 // Offset, as poses use it
	chain   jointSet   // itself and all above it
}

// A Socket is a place on a joint where things attach.
type Socket struct {
	Name  string
	Joint int
	Frame
}

// A jointSet has a bit for each joint.
type jointSet uint32

func (s jointSet) has(joint int) bool { return s>>uint(joint)&1 != 0 }

// The indexes of joints. A limb's four follow its first.
const (
	root, hips, spine, chest, neck, head = 0, 1, 2, 3, 4, 5

	firstArm, firstLeg         = 6, 14 // of a biped: left, then right
	firstAnimalLeg, firstTail  = 8, 24 // of a quadruped: fl, fr, hl, hr
	jointsPerLimb, jointsOfAny = 4, 27
)

// A shape is all that a skeleton depends on.
type shape struct {
	quadruped                               bool
	height, build                           float64
	legs, neck, head, neckPitch, body, tail float64
	arms, torso, shoulderWidth, hipWidth    float64
}

func human(height, build, legs, neck, head float64) shape {
	return shape{height: height, build: build, legs: legs, neck: neck, head: head}
}

func animal(height, build, legs, neck, head, pitch, body, tail float64) shape {
	s := human(height, build, legs, neck, head)
	s.quadruped, s.neckPitch, s.body, s.tail = true, degrees(pitch), body, tail
	return s
}

var presets = [...]struct {
	name string
	shape
}{
	{"human.adult", human(1.75, 0, 1, 1, 1)},
	{"human.child", human(1.15, 0.1, 0.88, 0.9, 1.35)},
	{"human.elder", human(1.65, -0.2, 0.98, 0.9, 1)},
	{"dog", animal(0.6, 0, 1, 0.35, 1.15, 30, 1.6, 0.6)},
	{"cat", animal(0.28, -0.2, 1, 0.3, 1, 20, 1.7, 1)},
	{"horse", animal(1.55, 0.2, 1.05, 0.45, 1.4, 45, 1.55, 0.7)},
	{"deer", animal(1.05, -0.5, 1.1, 0.45, 1.1, 55, 1.35, 0.15)},
	{"cow", animal(1.35, 0.6, 0.95, 0.35, 1.4, 15, 1.7, 0.8)},
	{"sheep", animal(0.8, 0.3, 0.95, 0.3, 1, 30, 1.5, 0.15)},
}

// shape returns false if the preset is unknown.
func (f *Figure) shape() (shape, bool) {
	for i := range presets {
		if base := &presets[i]; base.name == f.Preset {
			p, _ := f.Proportions.Get()
			return shape{
				quadruped: base.quadruped, height: f.Height.Or(base.height), build: f.Build.Or(base.build),
				legs: p.LegRatio.Or(base.legs), neck: p.NeckLength.Or(base.neck), head: p.HeadScale.Or(base.head),
				neckPitch: p.NeckPitch.Or(base.neckPitch), body: p.BodyLength.Or(base.body), tail: p.TailLength.Or(base.tail),
				arms: p.ArmRatio.Or(1), torso: p.TorsoRatio.Or(1), shoulderWidth: p.ShoulderWidth.Or(1), hipWidth: p.HipWidth.Or(1),
			}, true
		}
	}
	return shape{}, false
}

// Skeleton makes the figure's skeleton. It is nil if the preset is unknown.
func (f *Figure) Skeleton() *Skeleton {
	if s, known := f.shape(); known {
		return s.skeleton()
	}
	return nil
}

func (p *shape) skeleton() *Skeleton {
	s := &Skeleton{Quadruped: p.quadruped, Height: p.height, Build: p.build}
	s.Joints = append(make([]Joint, 0, jointsOfAny), Joint{Name: "root", Parent: -1, chain: 1})
	if p.quadruped {
		s.buildQuadruped(p)
	} else {
		s.buildBiped(p)
	}
	s.addSocket("pelvis", hips, 0, 0, 0)
	s.socket("back").Rot = dmath.Quat{0, 1, 0, 0}
	return s
}

func (s *Skeleton) addJoint(name string, parent int, x, y, z float64) {
	offset := dmath.Vec3{x, y, z}
	s.Joints = append(s.Joints, Joint{name, parent, offset, roundVec(offset), s.Joints[parent].chain | 1<<len(s.Joints)})
}

// extend adds a child to the last joint.
func (s *Skeleton) extend(name string, x, y, z float64) { s.addJoint(name, len(s.Joints)-1, x, y, z) }

func (s *Skeleton) addSocket(name string, joint int, x, y, z float64) {
	s.Sockets = append(s.Sockets, Socket{name, joint, Frame{dmath.Vec3{x, y, z}, dmath.Identity()}})
}

// socket returns nil if there is none of that name.
func (s *Skeleton) socket(name string) *Socket {
	for i := range s.Sockets {
		if s.Sockets[i].Name == name {
			return &s.Sockets[i]
		}
	}
	return nil
}

func (s *Skeleton) joint(name string) int {
	return slices.IndexFunc(s.Joints, func(j Joint) bool { return j.Name == name })
}

func (s *Skeleton) all() jointSet { return 1<<len(s.Joints) - 1 }

var (
	sides      = [...]string{".l", ".r"}
	animalLegs = [...]string{".fl", ".fr", ".hl", ".hr"}
	signs      = [...]float64{1, -1} // of x, on each side
)

func (s *Skeleton) buildBiped(p *shape) {
	h := p.height
	shares := [...]float64{
		0.02, mul(0.23, p.legs), mul(0.25, p.legs), mul(0.08, p.torso), mul(0.1, p.torso), mul(0.12, p.torso), mul(0.04, p.neck), mul(0.16, p.head),
	}
	var sum float64
	for _, share := range shares {
		sum += share
	}
	k := div(h, sum)
	ankle, shin, thigh, waist := mul(shares[0], k), mul(shares[1], k), mul(shares[2], k), mul(shares[3], k)
	belly, ribs, throat, skull := mul(shares[4], k), mul(shares[5], k), mul(shares[6], k), mul(shares[7], k)
	width, depth := mul(0.78, skull), mul3(0.09, h, 1+mul(0.3, p.build))
	hip := mul(mul3(0.06, h, p.hipWidth), 1+mul(0.25, p.build))
	shoulder := mul(mul3(0.115, h, p.shoulderWidth), 1+mul(0.15, p.build))
	upperArm, foreArm, hand := mul3(0.16, h, p.arms), mul3(0.14, h, p.arms), mul3(0.09, h, p.arms)
	splay := div(mul(15, dmath.Pi), 180)
	sin, cos := dmath.Sin(splay), dmath.Cos(splay)
	s.LegLength, s.HeadLength, s.HeadWidth, s.TrunkRadius = mul(shares[1]+shares[2], k), skull, width, depth

	s.extend("hips", 0, mul(shares[0]+shares[1]+shares[2], k), 0)
	s.extend("spine", 0, waist, 0)
	s.extend("chest", 0, belly, 0)
	s.extend("neck", 0, ribs, 0)
	s.extend("head", 0, throat, 0)
	for i, side := range sides {
		s.addJoint("shoulder"+side, chest, mul3(signs[i], 0.45, shoulder), mul(0.85, ribs), 0)
		s.extend("upperArm"+side, mul3(signs[i], 0.55, shoulder), 0, 0)
		s.extend("foreArm"+side, mul3(signs[i], sin, upperArm), mul(-cos, upperArm), 0)
		s.extend("hand"+side, mul3(signs[i], sin, foreArm), mul(-cos, foreArm), 0)
	}
	for i, side := range sides {
		s.addJoint("upperLeg"+side, hips, mul(signs[i], hip), 0, 0)
		s.extend("lowerLeg"+side, 0, -thigh, 0)
		s.extend("foot"+side, 0, -shin, 0)
		s.extend("toes"+side, 0, -ankle, mul(0.6, mul(0.14, h)))
	}

	s.addSocket("head.top", head, 0, skull, 0)
	s.addSocket("face", head, 0, mul(0.5, skull), mul(0.5, width))
	s.addSocket("eyes", head, 0, mul(0.6, skull), mul(0.45, width))
	s.addSocket("eye", head, 0, mul(0.55, skull), mul(0.4, width))
	for i, side := range sides {
		s.addSocket("ear"+side, head, mul3(signs[i], 0.5, width), mul(0.55, skull), 0)
	}
	s.addSocket("neck", neck, 0, mul(0.5, throat), 0)
	s.addSocket("chest", chest, 0, mul(0.5, ribs), depth)
	s.addSocket("back", chest, 0, mul(0.5, ribs), -depth)
	for i, side := range sides {
		s.addSocket("hip"+side, hips, mul3(signs[i], 1.3, hip), 0, 0)
	}
	for _, side := range sides {
		s.addSocket("hand"+side, s.joint("hand"+side), 0, mul(-0.5, hand), 0)
	}
	for _, side := range sides {
		s.addSocket("foot"+side, s.joint("toes"+side), 0, 0, 0)
	}
}

func (s *Skeleton) buildQuadruped(p *shape) {
	h := p.height
	legShare, trunkShare := mul(0.8, p.legs), mul(0.2, 1+mul(0.25, p.build))
	k := div(h, legShare+trunkShare)
	leg, radius := mul(legShare, k), mul(trunkShare, k)
	body, throat, skull := mul(p.body, h), mul(p.neck, h), mul3(0.3, h, p.head)
	width := mul(0.55, skull)
	sin, cos := dmath.Sin(p.neckPitch), dmath.Cos(p.neckPitch)
	nod := dmath.Clamp(mul(0.5, p.neckPitch)+0.15, 0, 1.2)
	droop, link := div(mul(35, dmath.Pi), 180), max(div(mul(p.tail, h), 3), 0.01)
	tailY, tailZ := mul(-dmath.Sin(droop), link), mul(-dmath.Cos(droop), link)
	s.LegLength, s.HeadLength, s.HeadWidth, s.TrunkRadius, s.BodyLength = leg, skull, width, radius, body

	s.extend("hips", 0, leg, mul(-0.32, body))
	s.extend("spine", 0, 0, mul(0.32, body))
	s.extend("chest", 0, 0, mul(0.3, body))
	s.extend("neck", 0, mul(0.4, radius), mul(0.35, radius))
	s.extend("head", 0, mul(sin, throat), mul(cos, throat))
	for i, side := range sides {
		s.addJoint("ear"+side, head, mul3(signs[i], 0.25, skull), mul(0.5, width), mul(0.1, skull))
	}
	for i, name := range animalLegs {
		out := mul3(signs[i%2], 0.55, radius)
		if i < 2 {
			s.addJoint("upperLeg"+name, chest, mul(out, p.shoulderWidth), 0, mul(0.05, body))
		} else {
			s.addJoint("upperLeg"+name, hips, mul(out, p.hipWidth), 0, mul(-0.02, body))
		}
		s.extend("lowerLeg"+name, 0, mul(-0.38, leg), 0)
		s.extend("foot"+name, 0, mul(-0.3, leg), 0)
		s.extend("toes"+name, 0, mul(-0.28, leg), mul(0.4, mul(0.1, leg)))
	}
	s.addJoint("tail.0", hips, 0, mul(0.6, radius), mul(-0.5, radius))
	s.extend("tail.1", 0, tailY, tailZ)
	s.extend("tail.2", 0, tailY, tailZ)

	s.addSocket("head.top", head, 0, mul(0.5, width), mul(0.2, skull))
	s.addSocket("face", head, 0, mul(-dmath.Sin(nod), skull), mul(dmath.Cos(nod), skull))
	s.addSocket("eyes", head, 0, mul(0.25, width), mul(0.45, skull))
	s.addSocket("eye", head, 0, mul(0.25, width), mul(0.45, skull))
	s.addSocket("mouth", head, 0, mul(-0.3, width), mul(0.9, skull))
	s.addSocket("neck", neck, 0, mul3(0.5, sin, throat), mul3(0.5, cos, throat))
	s.addSocket("withers", chest, 0, radius, 0)
	s.addSocket("saddle", spine, 0, mul(0.95, radius), 0)
	s.addSocket("back", spine, 0, mul(0.95, radius), mul(-0.15, body))
	s.addSocket("tail.tip", firstTail+2, 0, tailY, tailZ)
	for _, name := range animalLegs {
		s.addSocket("foot"+name, s.joint("toes"+name), 0, mul(-0.04, leg), 0)
	}
}
