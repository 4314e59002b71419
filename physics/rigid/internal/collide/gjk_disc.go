package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// A circle has no last corner to find, so the search ends at a precision.
	maxDiscSteps  = 64
	discPrecision = 1e-12
)

// A skeleton is a convex shape without its radius: the hull of a disc about each of
// some points, across the Y axis. Only a cylinder's discs have any size.
type skeleton struct {
	points []geom.Vec
	disc   float64
}

func (s *Shape) skeleton() skeleton { return skeleton{s.hull.verts, s.disc} }

func (t *triangle) skeleton() skeleton { return skeleton{points: t.at[:]} }

func (s skeleton) furthest(dir geom.Vec) geom.Vec {
	i, _ := support(s.points, dir)
	if s.disc == 0 {
		return s.points[i]
	}
	return s.points[i].Add(radial(dir, s.disc))
}

// gapBetween is [distance] for skeletons.
func gapBetween(a, b skeleton, bInA *geom.Frame) gap {
	if a.disc == 0 && b.disc == 0 {
		return distance(a.points, b.points, bInA)
	}
	var s simplex
	var ofA [maxDiscSteps + 1]geom.Vec // by step, which s.a holds
	ofA[0] = a.points[0]
	s.n, s.weight[0], s.at[0] = 1, 1, bInA.Apply(b.points[0]).Sub(ofA[0])
	v := s.at[0]
	square := v.Dot(v)
	for step := int32(1); step <= maxDiscSteps && square > touching*touching; step++ {
		ofA[step] = a.furthest(v)
		w := bInA.Apply(b.furthest(bInA.Rot.Undo(v).Neg())).Sub(ofA[step])
		if square-v.Dot(w) <= float64(discPrecision*math.Sqrt(square)) {
			break
		}
		if !s.add(w, step, 0, &v) {
			break
		}
		square = v.Dot(v)
	}
	return s.gap(ofA[:], v)
}
