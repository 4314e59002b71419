package planar

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

// A Ray hits shapes whose layer shares a bit with Mask, up to Length away.
type Ray struct {
	Origin, Dir dmath.Vec2
	Length      float64
	Mask        uint32
}

// A Hit is the place in the list of a shape, or None, and the distance to it.
type Hit struct {
	Shape    int
	Distance float64
}

// try replaces best if r meets s, at place i, sooner. Ties go by place.
func (r *Ray) try(s *Shape, i int, best *Hit) {
	if s.Layer&r.Mask == 0 {
		return
	}
	t := r.distance(s)
	if t >= 0 && (t < best.Distance || t == best.Distance && (best.Shape == None || i < best.Shape)) {
		*best = Hit{i, t}
	}
}

// distance returns where r enters s. It is negative or NaN if r misses, or
// starts inside.
func (r *Ray) distance(s *Shape) float64 {
	const miss = -1
	if s.Radius == 0 {
		entry, exit := r.cross(s.Centre.Sub(s.Half).Sub(r.Origin), s.Centre.Add(s.Half).Sub(r.Origin))
		if entry > exit {
			return miss
		}
		return entry
	}
	from := r.Origin.Sub(s.Centre)
	along := from.Dot(r.Dir)
	outside := from.Dot(from) - float64(s.Radius*s.Radius)
	discriminant := float64(along*along) - outside
	if outside > 0 && along > 0 || discriminant < 0 {
		return miss
	}
	return -along - math.Sqrt(discriminant)
}

// cross returns the distances at which the line of r enters and leaves a box,
// given relative to its origin. It misses if the first is the greater.
func (r *Ray) cross(lo, hi dmath.Vec2) (entry, exit float64) {
	entry, exit = math.Inf(-1), math.Inf(1)
	for i, u := range r.Dir {
		if u == 0 {
			if lo[i] > 0 || hi[i] < 0 {
				return math.Inf(1), math.Inf(-1)
			}
			continue
		}
		in, out := float64(lo[i]/u), float64(hi[i]/u)
		if in > out {
			in, out = out, in
		}
		if in > entry {
			entry = in
		}
		if out < exit {
			exit = out
		}
	}
	return entry, exit
}

// IsUnit reports whether distances along r are true lengths, which the tree
// relies on. A direction that was zero, or too small to normalise, is not.
func (r *Ray) IsUnit() bool { return math.Abs(r.Dir.Dot(r.Dir)-1) < 1e-14 }
