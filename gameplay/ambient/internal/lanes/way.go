package lanes

import (
	"cmp"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// A Class says who uses a way.
type Class uint8

// The classes.
const (
	Road Class = iota
	Rail
	Walk
)

// Names returns the names of the classes.
func (Class) Names() []string { return []string{"road", "rail", "walk"} }

// A Way is one line of the document, with its defaults filled in.
type Way struct {
	Path
	Class          Class
	Subclass       string // without "_link"
	Width, Speed   float64
	Lanes, Forward int // of a road: in all, and in the order of the points
	Bridge, Tunnel bool

	index int
	link  bool
	layer float64
	cuts  []float64
}

// roadDefaults has the speed, the width, and how likely a car is to appear.
var roadDefaults = map[string][3]float64{
	"motorway": {27, 16, 0.45}, "trunk": {22, 12, 0.7}, "primary": {17, 12, 1}, "secondary": {15, 8, 1}, "tertiary": {13, 6, 1},
	"living": {5, 6, 0.3}, "service": {5.5, 6, 0.2},
}

func (w *Way) defaults() [3]float64 {
	switch {
	case w.Class == Walk:
		return [3]float64{1.4, 2.4, 1}
	case w.Class == Rail && w.Subclass == "tram":
		return [3]float64{12, 3, 1}
	case w.Class == Rail:
		return [3]float64{20, 3, 1}
	}
	return cmp.Or(roadDefaults[w.Subclass], [3]float64{11, 6, 1})
}

func (w *Way) minor() bool { return w.Subclass == "service" || w.Subclass == "living" }

// level reports whether two ways meet where they cross.
func (w *Way) level(other *Way) bool {
	return w.layer == other.layer && !w.Bridge && !w.Tunnel && !other.Bridge && !other.Tunnel
}

func readWay(doc value.Value, index int, class Class, ground func(x, z float64) float64) *Way {
	w := &Way{Class: class, index: index, layer: doc.Get("layer").Float(), Bridge: doc.Get("bridge").Bool(), Tunnel: doc.Get("tunnel").Bool()}
	w.Subclass, w.link = strings.CutSuffix(doc.Get("subclass").Text(), "_link")
	if w.Subclass == "living_street" {
		w.Subclass = "living"
	}
	defaults := w.defaults()
	if w.link {
		defaults[0] = float64(0.7 * defaults[0])
	}
	w.Speed, w.Width = cmp.Or(doc.Get("speed").Float(), defaults[0]), min(cmp.Or(doc.Get("width").Float(), defaults[1]), 80)
	n := cmp.Or(doc.Get("lanes").Float(), dmath.Round(float64(w.Width/3.3)))
	if float64(w.Width/n) < 2.5 {
		n = dmath.Floor(float64(w.Width / 2.5))
	}
	w.Lanes = dmath.ClampInt(n, 2, 32)
	w.Forward = (w.Lanes + 1) / 2
	if doc.Get("oneway").Bool() {
		w.Lanes = dmath.ClampInt(n, 1, 32)
		w.Forward = w.Lanes
	}
	points, hasHeights := make([]dmath.Vec3, doc.Get("points").Len()), true
	for i, p := range doc.Get("points").Elements() {
		points[i] = dmath.Vec3{p.At(0).Float(), p.At(1).Float(), p.At(p.Len() - 1).Float()}
		hasHeights = hasHeights && p.Len() == 3
	}
	w.Path = newPath(points...)
	if !hasHeights {
		w.drape(ground)
	}
	return w
}

// drape lays a way on the ground, and raises a bridge by a ramp at each end.
func (w *Way) drape(ground func(x, z float64) float64) {
	lift, clearance := 0.32, 6.0
	if w.Class == Walk {
		lift, clearance = 0.43, 3
	}
	var points []dmath.Vec3
	place := func(p dmath.Vec3, s float64) {
		p[1] = lift
		if w.Bridge && w.Length > 0 {
			p[1] = dmath.Lerp(lift, clearance, dmath.Smoothstep(min(1, float64(min(s, w.Length-s)/min(float64(w.Length/3), 60)))))
		}
		if ground != nil {
			p[1] += ground(p[0], p[2])
		}
		points = append(points, p)
	}
	place(w.Points[0], 0)
	for i := 1; i < len(w.Points); i++ {
		n := 1.0
		if ground != nil || w.Bridge {
			n = dmath.Ceil(float64((w.at[i] - w.at[i-1]) / 6))
		}
		for k := 1.0; k <= n; k++ {
			place(mix(w.Points[i-1], w.Points[i], float64(k/n)), dmath.Lerp(w.at[i-1], w.at[i], float64(k/n)))
		}
	}
	w.Path = newPath(points...)
}

// A segment is the part of a way between one point and the next.
type segment struct {
	*Way
	i int
}

func (s segment) ends() (a, b dmath.Vec3) { return s.Points[s.i], s.Points[s.i+1] }

// crosses returns the distances along the two ways at which the segments cross.
func (s segment) crosses(other segment) (own, others float64, ok bool) {
	t, u, ok := cross(s.Points[s.i], s.Points[s.i+1], other.Points[other.i], other.Points[other.i+1])
	return dmath.Lerp(s.at[s.i], s.at[s.i+1], t), dmath.Lerp(other.at[other.i], other.at[other.i+1], u), ok
}
