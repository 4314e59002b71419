package lanes

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
)

// A Node is where edges end. On roads every node hands out grants, since cars can
// also meet at a corner or a dead end.
type Node struct {
	Pos   dmath.Vec3
	Class Class
	Index int
	Arms  []*Arm

	rim    float64
	greens []float64 // how long each group of arms has green; nil without signals
	cycle  float64
	offset float64
	car    dmath.Vec2
}

// An Arm is one end of an edge.
type Arm struct {
	Node     *Node
	Edge     *Edge
	Dir      dmath.Vec2 // away from the node
	GivesWay bool
	Crossing *Crossing // where sidewalks cross it, or nil

	end, group int
}

// IsJunction reports whether three or more roads meet here.
func (n *Node) IsJunction() bool { return n.Class == Road && len(n.Arms) >= 3 }

// Trim returns how far from the node the arm's lanes end.
func (a *Arm) Trim() float64 { return a.Edge.Trim[a.end] }

// Mouth returns where the arm's lanes end, on its centre line, facing away from the node.
func (a *Arm) Mouth() Sample {
	if a.end == 0 {
		return a.Edge.At(a.Edge.Trim[0])
	}
	at := a.Edge.At(a.Edge.Length - a.Edge.Trim[1])
	at.Dir = at.Dir.Scale(-1)
	return at
}

// Lanes returns those that arrive at the node, or those that leave it, from the centre of the road outward.
func (a *Arm) Lanes(arriving bool) []*Lane {
	forward := 1
	if a.Edge.Way.Class == Road {
		forward = a.Edge.Way.Forward
	}
	if arriving == (a.end == 1) {
		return a.Edge.Lanes[:forward]
	}
	return a.Edge.Lanes[forward:]
}

func (n *Node) trimArms() {
	if n.Class != Road {
		return
	}
	for _, a := range n.Arms {
		n.rim = max(n.rim, min(float64(a.Edge.Way.Width/2)+1.5, 18))
	}
	if len(n.Arms) == 2 && n.Arms[0].Dir.Dot(n.Arms[1].Dir) < -0.95 {
		n.rim = 2
	}
	for _, a := range n.Arms {
		a.Edge.Trim[a.end] = min(n.rim, float64(0.45*a.Edge.Length))
	}
}

// connect adds the movements of cars and trains.
func (b *builder) connect(n *Node) {
	if n.Class == Walk || b.work > maxWork {
		return
	}
	for _, in := range n.Arms {
		for _, from := range in.Lanes(true) {
			for _, strict := range []bool{true, false} {
				for _, out := range n.Arms {
					if out != in {
						b.addMove(from, in, out, strict)
					}
				}
				if len(from.Moves) > 0 {
					break
				}
			}
			if back := in.Lanes(false); len(from.Moves) == 0 && len(back) > 0 && n.Class == Road {
				to := back[min(from.number, len(back)-1)]
				b.join(&Move{Path: turnBack(from, to), From: from, To: to, In: in, Out: in, Weight: 0.05, Limit: 3})
			}
		}
	}
}

// addMove joins a lane to an arm. If strict, only from the lane that is meant for that turn.
func (b *builder) addMove(from *Lane, in, out *Arm, strict bool) {
	exits, heading := out.Lanes(false), in.Dir.Scale(-1)
	dot := heading.Dot(out.Dir)
	if len(exits) == 0 || from.Class == Rail && dot < 0.3 || strict && dot < -0.9 {
		return
	}
	m := &Move{From: from, To: exits[min(from.number, len(exits)-1)], In: in, Out: out, Weight: 3, Limit: out.Edge.Way.Speed}
	if from.Class == Rail {
		m.Path = newPath(m.To.Points[0])
		b.join(m)
		return
	}
	meant := true
	switch {
	case dot > 0.7 && in.Edge.Way.link:
		m.Weight, m.Limit = 2, 12
	case dot > 0.7:
	case len(in.Node.Arms) == 2: // a corner, round which every lane goes on
		m.Limit = 5.5
	case float64(Right(heading).Dot(out.Dir)*b.side()) > 0:
		m.Weight, m.Limit, m.To, meant = 2, 5.5, exits[len(exits)-1], from.number == len(in.Lanes(true))-1
	default:
		m.Weight, m.Limit, m.To, meant = 1.5, 7, exits[0], from.number == 0
	}
	if strict && !meant {
		return
	}
	if out.Edge.Way.minor() {
		m.Weight = float64(m.Weight * 0.25)
	} else if out.Edge.Way.Speed >= 15 {
		m.Weight = float64(m.Weight * 1.4)
	}
	m.Path = curve(from.At(from.Length), m.To.At(0))
	b.join(m)
}

// curve is a quadratic Bézier whose control point is where the tangents meet, or a line if they do not.
func curve(from, to Sample) Path {
	chord := Flat(to.Pos.Sub(from.Pos))
	sine := from.Dir.Cross(to.Dir)
	if dmath.Abs(sine) < 0.02 {
		return newPath(from.Pos, to.Pos)
	}
	ahead, behind := float64(chord.Cross(to.Dir)/sine), float64(from.Dir.Cross(chord)/sine)
	if min(ahead, behind) <= 0 || ahead > float64(3*chord.Norm()) {
		return newPath(from.Pos, to.Pos)
	}
	control := Shift(from.Pos, from.Dir.Scale(ahead))
	points := make([]dmath.Vec3, 17)
	for i := range points {
		t := float64(float64(i) / 16)
		points[i] = mix(mix(from.Pos, control, t), mix(control, to.Pos, t), t)
	}
	return newPath(points...)
}

// turnBack is half an ellipse, long enough for a car to turn clear of those that wait.
func turnBack(from, to *Lane) Path {
	start := from.At(from.Length)
	points := make([]dmath.Vec3, 25)
	for i := range points {
		angle := float64(float64(float64(i)*dmath.Pi) / 24)
		points[i] = Shift(mix(start.Pos, to.Points[0], float64((1-dmath.Cos(angle))/2)), start.Dir.Scale(float64(4*dmath.Sin(angle))))
	}
	return newPath(points...)
}

// Conflicts reports whether two cars may not make these movements of one node at once.
// Those from one lane follow each other instead.
func (m *Move) Conflicts(other *Move) bool {
	switch {
	case m.In == m.Out || other.In == other.Out:
		return m.In == other.In
	case m.From == other.From:
		return false
	case m.To == other.To || m.In != other.In && len(m.In.Node.Arms) > 8:
		return true
	}
	conflict, known := m.conflicts[other]
	if !known {
		if m.conflicts == nil {
			m.conflicts = map[*Move]bool{}
		}
		_, _, conflict = cross(m.Points[0], m.To.Points[0], other.Points[0], other.To.Points[0])
		conflict = conflict || m.sweeps(other)
		m.conflicts[other] = conflict
	}
	return conflict
}

// sweeps reports whether the bodies of two cars could touch, as they can though their chords do not cross.
func (m *Move) sweeps(other *Move) bool {
	const steps = 24
	size := m.In.Node.car.Add(dmath.Vec2{0.4, 0.3})
	for i := range steps + 1 {
		at := m.At(float64(float64(m.Length*float64(i)) / steps))
		for j := range steps + 1 {
			if Overlap(at, other.At(float64(float64(other.Length*float64(j))/steps)), size, size) {
				return true
			}
		}
	}
	return false
}

// Overlap reports whether two bodies, each of a length and a width, overlap when seen from above.
func Overlap(a, b Sample, sizeA, sizeB dmath.Vec2) bool {
	apart := Flat(b.Pos.Sub(a.Pos))
	extent := func(axis, dir, size dmath.Vec2) float64 {
		return size.Dot(dmath.Vec2{dmath.Abs(axis.Dot(dir)), dmath.Abs(axis.Cross(dir))})
	}
	axes := [4]dmath.Vec2{a.Dir, Right(a.Dir), b.Dir, Right(b.Dir)}
	return !slices.ContainsFunc(axes[:], func(axis dmath.Vec2) bool {
		return float64(2*dmath.Abs(apart.Dot(axis))) >= extent(axis, a.Dir, sizeA)+extent(axis, b.Dir, sizeB)
	})
}
