package models

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
)

var (
	asphalt, paving, marking, centreLine = rgb(0x4a4d53), rgb(0xb9b5aa), rgb(0xe9e9e2), rgb(0xe0bb4c)
	ballast, sleeper, steel              = rgb(0x8a8379), rgb(0x57463a), rgb(0xc4c8cc)
	up                                   = dmath.Vec3{0, 1, 0}
)

// Heights above a way's own, far enough apart for a depth buffer to tell.
const belowRoad, paintHeight, kerbHeight = -0.04, 0.03, 0.02

// Network returns the roads, walks and rails that are not in tunnels.
func Network(g *lanes.Graph) *Mesh {
	m := &Mesh{}
	for _, e := range g.Edges {
		switch half := float64(e.Way.Width / 2); {
		case e.Way.Tunnel:
		case e.Way.Class == lanes.Road:
			m.road(e)
		case e.Way.Class == lanes.Rail:
			m.strip(ballast, &e.Path, 0, 1.9, belowRoad)
			m.dashes(sleeper, &e.Path, 0, 1.25, 0.35, 1.4, -0.01)
			m.strip(steel, &e.Path, -0.72, 0.06, 0.08)
			m.strip(steel, &e.Path, 0.72, 0.06, 0.08)
		default:
			m.strip(paving, &e.Path, 0, half, -0.11+belowRoad) // it passes under a road that it crosses
		}
	}
	for _, n := range g.Nodes {
		if n.Class == lanes.Road && slices.ContainsFunc(n.Arms, func(a *lanes.Arm) bool { return !a.Edge.Way.Tunnel }) {
			m.node(n)
		}
	}
	for _, c := range g.Crossings {
		if c.Rail || c.Arm != nil && !c.Arm.Node.IsJunction() {
			continue
		}
		centre := c.Pos
		if c.Arm != nil {
			centre = lanes.Shift(centre, c.Dir.Scale(-0.5))
		}
		across, half := lanes.Right(c.Dir), float64(c.Road.Way.Width/2)
		for x := 0.5 - half; x < half-0.2; x++ {
			m.patch(marking, lanes.Shift(centre, across.Scale(x)), c.Dir, 0.25, 0.9, paintHeight)
		}
	}
	return m
}

func raise(p dmath.Vec3, by float64) dmath.Vec3 { return p.Add(dmath.Vec3{0, by, 0}) }

// strip lays a band along a path, with its middle so far to the right.
func (m *Mesh) strip(color dmath.Vec3, p *lanes.Path, offset, half, height float64) {
	left, right := p.Beside(offset-half), p.Beside(offset+half)
	for from, i := 0, 1; i < len(left); i++ {
		if i+1 < len(left) && straight(left, from, i) && straight(right, from, i) {
			continue // a bridge or a draped way has a point every few metres, bend or not
		}
		m.face(color, up, raise(left[from], height), raise(right[from], height), raise(right[i], height), raise(left[i], height))
		from = i
	}
}

// straight reports whether a line leaves two of its points in the same direction.
func straight(line []dmath.Vec3, i, j int) bool {
	a, b := line[i+1].Sub(line[i]), line[j+1].Sub(line[j])
	return a.Cross(b).Norm() < float64(1e-9*a.Dot(b))
}

// dashes lays a broken band. On a very long way they spread out, which bounds their number.
func (m *Mesh) dashes(color dmath.Vec3, p *lanes.Path, offset, half, length, period, height float64) {
	n := min(dmath.Floor(float64(p.Length/period)), 2000)
	for i := 0.0; i < n; i++ {
		from := float64(float64((i+0.5)*p.Length)/n) - float64(length/2)
		dash := p.Slice(from, from+length)
		m.strip(color, &dash, offset, half, height)
	}
}

// patch lays a rectangle that faces along dir.
func (m *Mesh) patch(color, centre dmath.Vec3, dir dmath.Vec2, halfWidth, halfLength, height float64) {
	line := []dmath.Vec3{lanes.Shift(raise(centre, height), dir.Scale(-halfLength)), lanes.Shift(raise(centre, height), dir.Scale(halfLength))}
	right, left := lanes.Right(dir).Scale(halfWidth), lanes.Right(dir).Scale(-halfWidth)
	m.face(color, up, lanes.Shift(line[0], left), lanes.Shift(line[0], right), lanes.Shift(line[1], right), lanes.Shift(line[1], left))
}

func (m *Mesh) road(e *lanes.Edge) {
	w, centre := e.Way, e.Slice(e.Trim[0], e.Length-e.Trim[1])
	half := float64(w.Width / 2)
	m.strip(asphalt, &centre, 0, half, 0)
	if len(e.Sidewalks) > 0 {
		m.strip(paving, &centre, half+1.1, 1.1, kerbHeight)
		m.strip(paving, &centre, -half-1.1, 1.1, kerbHeight)
	}
	if centre.Length < 6 {
		return
	}
	painted := centre.Slice(1.2, centre.Length-1.2)
	for i := 1; i < w.Lanes; i++ {
		offset := float64(float64(float64(i)*w.Width)/float64(w.Lanes)) - half
		if w.Lanes > 2 && w.Forward < w.Lanes && 2*i == w.Lanes {
			m.strip(centreLine, &painted, offset, 0.12, paintHeight)
		} else {
			m.dashes(marking, &painted, offset, 0.08, 2.5, 6.5, paintHeight)
		}
	}
}

// node fills the space between the arms, paves its corners, and adds stop lines.
func (m *Mesh) node(n *lanes.Node) {
	arms := slices.Clone(n.Arms)
	slices.SortStableFunc(arms, func(a, b *lanes.Arm) int {
		return cmp.Compare(dmath.Atan2(a.Dir[1], a.Dir[0]), dmath.Atan2(b.Dir[1], b.Dir[0]))
	})
	kerb := func(a *lanes.Arm, side, out float64) dmath.Vec3 {
		at := a.Mouth()
		return lanes.Shift(at.Pos, lanes.Right(at.Dir).Scale(float64(side*(float64(a.Edge.Way.Width/2)+out))))
	}
	// corner returns the line from one arm's right edge to the next arm's left edge.
	corner := func(a, b *lanes.Arm, out float64) []dmath.Vec3 {
		from, to := kerb(a, 1, out), kerb(b, -1, out)
		if a == b {
			back := a.Dir.Scale(-a.Trim() - out - 1)
			return []dmath.Vec3{from, lanes.Shift(from, back), lanes.Shift(to, back), to}
		}
		bend := from.Add(to).Scale(0.5)
		if sine := a.Dir.Cross(b.Dir); dmath.Abs(sine) > 0.3 {
			bend = lanes.Shift(from, a.Dir.Scale(min(0, float64(lanes.Flat(to.Sub(from)).Cross(b.Dir)/sine))))
		}
		return []dmath.Vec3{from, from.Add(bend).Scale(0.5), to.Add(bend).Scale(0.5), to}
	}
	for i, a := range arms {
		b := arms[(i+1)%len(arms)]
		inner, outer := corner(a, b, 0), corner(a, b, 2.2)
		if a != b && a.Dir.Cross(b.Dir) > 0.3 { // in an inner corner, the far edges of the walks have met already
			outer[1], outer[2] = outer[0], outer[3]
		}
		m.face(asphalt, up, n.Pos, kerb(a, -1, 0), inner[0])
		for k := 1; k < len(inner); k++ {
			m.face(asphalt, up, n.Pos, inner[k-1], inner[k])
			if len(a.Edge.Sidewalks) > 0 && len(b.Edge.Sidewalks) > 0 {
				m.face(paving, up, raise(inner[k-1], kerbHeight), raise(inner[k], kerbHeight), raise(outer[k], kerbHeight), raise(outer[k-1], kerbHeight))
			}
		}
		if !n.HasSignals() && !a.GivesWay {
			continue
		}
		for _, lane := range a.Lanes(true) {
			at := lane.At(lane.Length - 0.85)
			m.patch(marking, at.Pos, at.Dir, float64(a.Edge.Way.Width/float64(2*a.Edge.Way.Lanes))-0.1, 0.15, paintHeight)
		}
	}
}
