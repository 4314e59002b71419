package collide

import (
	"cmp"
	"math"
	"slices"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	leafTriangles = 4
	// maxTreeDepth holds MaxTriangles, since every split is into halves.
	maxTreeDepth = 24
)

// A meshNode's first child follows it.
type meshNode struct {
	box   geom.Box
	next  int32 // the second child; of a leaf, the first triangle
	count uint8 // of triangles; 0 unless a leaf
	axis  uint8 // along which the first child is the lower
}

type meshItem struct {
	mid     [3]float64
	corners [3]int32
	place   int32 // in the input, which breaks ties
}

func (m *meshData) buildTree() {
	items := make([]meshItem, len(m.triangles))
	for i, t := range m.triangles {
		items[i] = meshItem{m.verts[t[0]].Add(m.verts[t[1]]).Add(m.verts[t[2]]).Array(), t, int32(i)}
	}
	m.triangles = m.triangles[:0]
	m.split(items)
}

func (m *meshData) split(items []meshItem) {
	first := m.verts[items[0].corners[0]]
	node, at := meshNode{box: geom.Box{Min: first, Max: first}}, len(m.nodes)
	if len(items) <= leafTriangles {
		node.next, node.count = int32(len(m.triangles)), uint8(len(items))
		for _, item := range items {
			m.triangles = append(m.triangles, item.corners)
			for _, v := range item.corners {
				node.box = node.box.Union(&geom.Box{Min: m.verts[v], Max: m.verts[v]})
			}
		}
		m.nodes = append(m.nodes, node)
		return
	}
	axis := widest(items)
	slices.SortFunc(items, func(a, b meshItem) int {
		return cmp.Or(cmp.Compare(a.mid[axis], b.mid[axis]), cmp.Compare(a.place, b.place))
	})
	m.nodes = append(m.nodes, node)
	m.split(items[:len(items)/2])
	second := len(m.nodes)
	m.split(items[len(items)/2:])
	m.nodes[at] = meshNode{box: m.nodes[at+1].box.Union(&m.nodes[second].box), next: int32(second), axis: axis}
}

func widest(items []meshItem) (axis uint8) {
	most := 0.0
	for k := range uint8(3) {
		lo, hi := items[0].mid[k], items[0].mid[k]
		for i := range items {
			lo, hi = min(lo, items[i].mid[k]), max(hi, items[i].mid[k])
		}
		if hi-lo > most {
			axis, most = k, hi-lo
		}
	}
	return axis
}

// A path is a box on its way from origin to origin + limit·dir. A visitor may
// shorten it.
type path struct {
	origin, dir, half geom.Vec
	pace              geom.Vec // 1/dir, kept finite
	limit             float64
	work              int64 // done by walks along it
}

func newPath(origin, dir, half geom.Vec, limit float64) path {
	const pad = 1e-7 // so that rounding loses nothing
	return path{origin, dir, half.Add(geom.V(pad, pad, pad)), geom.V(paceOf(dir.X), paceOf(dir.Y), paceOf(dir.Z)), limit, 0}
}

func pathOfBox(box *geom.Box, margin float64, dir geom.Vec, limit float64) path {
	return newPath(box.Min.Add(box.Max).Scale(0.5), dir, geom.V(margin, margin, margin).AddScaled(box.Max.Sub(box.Min), 0.5), limit)
}

func paceOf(speed float64) float64 {
	if math.Abs(speed) < 1e-100 {
		return 1e100
	}
	return float64(1 / speed)
}

// narrow cuts a span of time down to when a point is between lo and hi, which
// are measured from where it starts.
func narrow(enter, leave, lo, hi, pace float64) (float64, float64) {
	a, b := float64(lo*pace), float64(hi*pace)
	if pace < 0 {
		a, b = b, a
	}
	if a > enter {
		enter = a
	}
	if b < leave {
		leave = b
	}
	return enter, leave
}

// within returns when the path meets a box: never, unless enter <= leave.
func (p *path) within(box *geom.Box) (enter, leave float64) {
	lo, hi := box.Min.Sub(p.origin).Sub(p.half), box.Max.Sub(p.origin).Add(p.half)
	enter, leave = narrow(0, p.limit, lo.X, hi.X, p.pace.X)
	enter, leave = narrow(enter, leave, lo.Y, hi.Y, p.pace.Y)
	return narrow(enter, leave, lo.Z, hi.Z, p.pace.Z)
}

// meets reports whether the path meets the box around a triangle.
func (p *path) meets(t *triangle) bool {
	a, b, c := t.at[0], t.at[1], t.at[2]
	enter, leave := p.within(&geom.Box{
		Min: geom.V(min(a.X, b.X, c.X), min(a.Y, b.Y, c.Y), min(a.Z, b.Z, c.Z)),
		Max: geom.V(max(a.X, b.X, c.X), max(a.Y, b.Y, c.Y), max(a.Z, b.Z, c.Z)),
	})
	return enter <= leave
}

// walk visits the triangles that a path may meet, roughly the nearest first,
// until visit returns false.
func (m *meshData) walk(p *path, visit func(id int32) bool) {
	if m.grid != nil {
		m.grid.walk(p, &m.box, visit)
		return
	}
	backward := [3]bool{p.dir.X < 0, p.dir.Y < 0, p.dir.Z < 0}
	var stack [maxTreeDepth]int32
	for n := 1; n > 0; {
		n--
		at := stack[n]
		node := &m.nodes[at]
		p.work++
		if enter, leave := p.within(&node.box); !(enter <= leave) {
			continue
		}
		if node.count == 0 {
			stack[n], stack[n+1] = node.next, at+1
			if backward[node.axis] {
				stack[n], stack[n+1] = at+1, node.next
			}
			n += 2
		}
		for i := range int32(node.count) {
			p.work += workPerTriangle
			if !visit(node.next + i) {
				return
			}
		}
	}
}
