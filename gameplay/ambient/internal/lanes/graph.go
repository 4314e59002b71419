// Package lanes turns a transport network into lanes, the movements between them, junctions and
// crossings. It knows of no world, and a graph is a function of its document and options.
package lanes

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

const (
	snap     = 0.6 // cuts this near are one node
	maxWork  = 50_000_000
	maxLanes = 500_000
	maxArms  = 32

	// CellSize is the side of a [Cell].
	CellSize = 64
)

var errDense = errors.New("the network is too dense: it would have over 500,000 lanes, or thousands of ways in one place")

// Options are what a graph depends on besides its document.
type Options struct {
	Classes  [3]bool // those that get lanes
	LeftHand bool
	Ground   func(x, z float64) float64 // or nil
	Car      dmath.Vec2                 // the length and width of the largest car
}

// A Graph is a network, ready to be travelled.
type Graph struct {
	Nodes     []*Node
	Edges     []*Edge
	Lanes     []*Lane
	Crossings []*Crossing
	ByID      map[string]*Lane
	Cells     [3][]*Cell // by class
}

// An Edge is the part of a way between two nodes.
type Edge struct {
	Path
	Way       *Way
	Nodes     [2]*Node
	Trim      [2]float64 // how far short of each node its lanes end
	Lanes     []*Lane
	Sidewalks []*Lane

	start float64 // along the way
}

// A Lane is travelled in one direction.
type Lane struct {
	Path
	ID       string
	Index    int
	Class    Class
	Edge     *Edge
	Opposite *Lane // of a track or a walk
	End      *Node
	Moves    []*Move // out of it
	Entries  []*Move
	Gates    []Gate
	Stops    []Stop

	number   int // from the centre of the road
	reversed bool
}

// A Move leads from the end of one lane to the start of another.
type Move struct {
	Path
	From, To      *Lane
	Weight, Limit float64
	In, Out       *Arm      // on roads
	Crossing      *Crossing // of a walk across a road

	conflicts map[*Move]bool
}

// A Cell has the spans of one class whose middles lie in a square.
type Cell struct {
	Min            dmath.Vec2
	Spans          []Span
	Length, Weight float64
}

// A Span is a stretch of a lane, on which an agent may appear.
type Span struct {
	Lane             *Lane
	From, To, Weight float64
}

type builder struct {
	Graph
	Options
	ways     []*Way
	segments grid[segment]
	nodes    grid[*Node]
	edges    map[*Way][]*Edge
	cells    [3]map[[2]int32]*Cell
	work     int
}

// Build returns the graph of a valid network, with further ways.
func Build(doc, added value.Value, o Options) (*Graph, error) {
	b := &builder{Options: o, segments: grid[segment]{}, nodes: grid[*Node]{}, edges: map[*Way][]*Edge{}, cells: [3]map[[2]int32]*Cell{{}, {}, {}}}
	b.ByID = map[string]*Lane{}
	b.Classes[Road] = b.Classes[Road] || b.Classes[Walk]
	if side := doc.Get("drivingSide"); side.Defined() {
		b.LeftHand = side.Text() == "left"
	}
	for i, way := range doc.Get("ways").Elements() {
		b.addWay(way, i)
	}
	for i, way := range added.Elements() {
		b.addWay(way, doc.Get("ways").Len()+i)
	}
	for _, w := range b.ways {
		if b.addEdges(w); len(b.Edges) > maxLanes/2 || b.work > maxWork {
			return nil, errDense
		}
	}
	for _, n := range b.Nodes {
		if len(n.Arms) > maxArms {
			return nil, fmt.Errorf("%d ways meet at (%v, %v), and the limit is %d", len(n.Arms), n.Pos[0], n.Pos[2], maxArms)
		}
		n.trimArms()
	}
	for _, e := range b.Edges {
		if b.addLanes(e, doc.Get("sidewalks").Bool()); len(b.Lanes) > maxLanes {
			return nil, errDense
		}
	}
	for _, n := range b.Nodes {
		b.connect(n)
	}
	b.connectWalks()
	b.control(doc.Get("signals"))
	b.addCrossings()
	b.addStops(doc.Get("stations"))
	if b.work > maxWork {
		return nil, errDense
	}
	graph := b.Graph // so that the builder's indexes are freed
	return &graph, nil
}

func (b *builder) addWay(doc value.Value, index int) {
	class, travelled := map[string]Class{"road": Road, "rail": Rail, "path": Walk}[doc.Get("class").Text()]
	if !travelled || !b.Classes[class] {
		return
	}
	w := readWay(doc, index, class, b.Ground)
	if w.Length <= snap {
		return
	}
	b.ways = append(b.ways, w)
	for i := range len(w.Points) - 1 {
		s := segment{w, i}
		from, to := s.ends()
		b.segments.near(&b.work, from, to, snap, func(other segment) { b.cut(s, other) })
		b.segments.add(from, to, s)
	}
}

// cut notes where a segment meets an earlier one.
func (b *builder) cut(s, other segment) {
	if s.Class != other.Class {
		return
	}
	note := func(own, others float64) {
		if s.Way != other.Way || dmath.Abs(own-others) > 4*snap {
			s.cuts, other.cuts = append(s.cuts, own), append(other.cuts, others)
			b.work += 20
		}
	}
	level := s.level(other.Way)
	for k := range 2 {
		i, j := s.i+k, other.i+k
		for m := other.i; m <= other.i+1; m++ {
			// The points that draping adds are nobody's choice, so they join nothing at another height.
			if p, q := s.Points[i], other.Points[m]; distance(p, q) <= snap && (level || dmath.Abs(p[1]-q[1]) < 2) {
				note(s.at[i], other.at[m])
			}
		}
		if level && (i == 0 || i == len(s.Points)-1) {
			if along, off := other.nearestOn(other.i, Flat(s.Points[i])); off <= snap {
				note(s.at[i], along)
			}
		}
		if level && (j == 0 || j == len(other.Points)-1) {
			if along, off := s.nearestOn(s.i, Flat(other.Points[j])); off <= snap {
				note(along, other.at[j])
			}
		}
	}
	if own, others, ok := s.crosses(other); ok && level {
		note(own, others)
	}
}

func (b *builder) addEdges(w *Way) {
	slices.Sort(w.cuts)
	from := 0.0
	for _, to := range append(w.cuts, w.Length) {
		if to-from <= snap || to != w.Length && w.Length-to <= snap {
			continue
		}
		e := &Edge{Path: w.Slice(from, to), Way: w, start: from}
		for end, at := range [2]Sample{e.At(0), e.At(e.Length)} {
			n := b.nodeAt(at.Pos, w.Class)
			e.Nodes[end] = n
			n.Arms = append(n.Arms, &Arm{Node: n, Edge: e, end: end, Dir: at.Dir.Scale(float64(1 - 2*end))})
		}
		b.Edges, b.edges[w] = append(b.Edges, e), append(b.edges[w], e)
		from = to
	}
	w.cuts = nil
}

func (b *builder) nodeAt(pos dmath.Vec3, class Class) (found *Node) {
	b.nodes.near(&b.work, pos, pos, snap, func(n *Node) {
		if found == nil && n.Class == class && distance(n.Pos, pos) <= snap {
			found = n
		}
	})
	if found == nil {
		found = &Node{Pos: pos, Class: class, Index: len(b.Nodes), car: b.Car}
		b.Nodes = append(b.Nodes, found)
		b.nodes.add(pos, pos, found)
	}
	return found
}

// side is 1 if traffic keeps to the right, and else -1.
func (b *builder) side() float64 {
	if b.LeftHand {
		return -1
	}
	return 1
}

func (b *builder) addLanes(e *Edge, sidewalks bool) {
	w, centre := e.Way, e.Slice(e.Trim[0], e.Length-e.Trim[1])
	// An id has the edge's place on its way, so that a road added elsewhere leaves it as it is.
	prefix := strconv.Itoa(w.index) + ":" + strconv.FormatInt(dmath.Int64(float64(2*e.start)), 10) + "-" + strconv.FormatInt(dmath.Int64(float64(2*(e.start+e.Length))), 10) + ":"
	add := func(list *[]*Lane, class Class, offset float64, reversed bool, number int) *Lane {
		points, end := centre.Beside(offset), e.Nodes[1]
		if reversed {
			slices.Reverse(points)
			end = e.Nodes[0]
		}
		l := &Lane{
			Path: newPath(points...), ID: prefix + class.Names()[class] + strconv.Itoa(len(*list)), Index: len(b.Lanes),
			Class: class, Edge: e, End: end, number: number, reversed: reversed,
		}
		*list, b.Lanes, b.ByID[l.ID] = append(*list, l), append(b.Lanes, l), l
		b.addSpans(l)
		return l
	}
	pair := func(list *[]*Lane, class Class, offset, apart float64) {
		there, back := add(list, class, offset+apart, false, 0), add(list, class, offset-apart, true, 0)
		there.Opposite, back.Opposite = back, there
	}
	keep := float64(0.45 * b.side())
	switch w.Class {
	case Rail:
		pair(&e.Lanes, Rail, 0, 0)
	case Walk:
		pair(&e.Lanes, Walk, 0, keep)
	case Road:
		width := float64(float64(b.side()*w.Width) / float64(w.Lanes))
		for i := range w.Lanes {
			switch {
			case w.Forward == w.Lanes:
				add(&e.Lanes, Road, float64(float64(float64(2*i+1-w.Lanes)*width)/2), false, i)
			case i < w.Forward:
				add(&e.Lanes, Road, float64((float64(i)+0.5)*width), false, i)
			default:
				add(&e.Lanes, Road, float64(-(float64(i-w.Forward)+0.5)*width), true, i-w.Forward)
			}
		}
		if sidewalks && b.Classes[Walk] && b.wantsSidewalks(e) {
			out := float64(w.Width/2) + 1.1
			pair(&e.Sidewalks, Walk, out, keep)
			pair(&e.Sidewalks, Walk, -out, keep)
		}
	}
}

// wantsSidewalks looks for a path along the middle of the edge: one that only crosses it replaces no sidewalk.
func (b *builder) wantsSidewalks(e *Edge) bool {
	w, middle := e.Way, e.At(float64(e.Length/2))
	wants := !w.Tunnel && !slices.Contains([]string{"motorway", "trunk", "service"}, w.Subclass)
	reach := float64(w.Width/2) + 4
	b.segments.near(&b.work, middle.Pos, middle.Pos, reach, func(s segment) {
		if s.Class == Walk {
			along, off := s.nearestOn(s.i, Flat(middle.Pos))
			wants = wants && (off > reach || dmath.Abs(s.At(along).Dir.Dot(middle.Dir)) < 0.5)
		}
	})
	return wants
}

func (b *builder) addSpans(l *Lane) {
	e := l.Edge
	n, appeal := dmath.Ceil(float64(e.Length/32)), 1.0
	if l.Class == Road {
		appeal = e.Way.defaults()[2]
	}
	b.work += 10 * dmath.ClampInt(n, 0, maxWork/10)
	for i := 0.0; i < n && b.work <= maxWork; i++ {
		key, k := cellOf(Flat(e.At(float64(float64((i+0.5)*e.Length)/n)).Pos), CellSize), i
		c := b.cells[l.Class][key]
		if c == nil {
			c = &Cell{Min: dmath.Vec2{float64(key[0]), float64(key[1])}.Scale(CellSize)}
			b.cells[l.Class][key], b.Cells[l.Class] = c, append(b.Cells[l.Class], c)
		}
		if l.reversed {
			k = n - 1 - i
		}
		span := Span{l, float64(float64(k*l.Length) / n), float64(float64((k+1)*l.Length) / n), float64(float64(appeal*e.Length) / n)}
		c.Spans, c.Length, c.Weight = append(c.Spans, span), c.Length+float64(e.Length/n), c.Weight+span.Weight
	}
}

// MoveTo returns the movement into another lane, or nil.
func (l *Lane) MoveTo(id string) *Move {
	for _, m := range l.Moves {
		if m.To.ID == id {
			return m
		}
	}
	return nil
}

func (b *builder) join(m *Move) {
	m.From.Moves, m.To.Entries = append(m.From.Moves, m), append(m.To.Entries, m)
	b.work += 20
}
