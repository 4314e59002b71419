package broad

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

// stackSize is well above any height that the rotations allow. It is not a limit.
const stackSize = 64

// AppendOverlaps appends the item of each leaf that shares a point with a box.
// Several goroutines may query at once.
func (t *Tree) AppendOverlaps(items []int32, box *geom.Box) []int32 {
	nodes := t.nodes
	if t.root == 0 || !nodes[t.root].box.Overlaps(box) {
		return items
	}
	stack := make([]int32, 0, stackSize)
	for n := &nodes[t.root]; ; { // n overlaps, and so does all that is on the stack
		if n.height == 0 {
			items = append(items, n.child[1])
		} else {
			a, b := &nodes[n.child[0]], &nodes[n.child[1]]
			inA := below(&a.box.Min, &box.Max) & below(&box.Min, &a.box.Max)
			inB := below(&b.box.Min, &box.Max) & below(&box.Min, &b.box.Max)
			if inA&inB != 0 {
				stack = append(stack, n.child[1])
			}
			if inA != 0 {
				b = a
			}
			if n = b; inA|inB != 0 {
				continue
			}
		}
		if len(stack) == 0 {
			return items
		}
		n, stack = &nodes[stack[len(stack)-1]], stack[:len(stack)-1]
	}
}

// below is half of Box.Overlaps, without the branches that a search would mispredict.
func below(a, b *geom.Vec) uint8 { return bit(a.X <= b.X) & bit(a.Y <= b.Y) & bit(a.Z <= b.Z) }

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// AppendAlong appends the item of each leaf that a box of a half size meets on its way
// from origin, and of those that it misses by a rounding error.
func (t *Tree) AppendAlong(items []int32, origin, unitDir geom.Vec, maxDist float64, half geom.Vec) []int32 {
	if t.root == 0 {
		return items
	}
	x, y, z := newLane(origin.X, unitDir.X, half.X), newLane(origin.Y, unitDir.Y, half.Y), newLane(origin.Z, unitDir.Z, half.Z)
	stack := append(make([]int32, 0, stackSize), t.root)
	for len(stack) > 0 {
		n := &t.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		inX, outX := x.cross(n.box.Min.X, n.box.Max.X)
		inY, outY := y.cross(n.box.Min.Y, n.box.Max.Y)
		inZ, outZ := z.cross(n.box.Min.Z, n.box.Max.Z)
		switch {
		case max(0, inX, inY, inZ) > float64(min(maxDist, outX, outY, outZ)*(1+1e-12)):
		case n.height == 0:
			items = append(items, n.child[1])
		default:
			stack = append(stack, n.child[0], n.child[1])
		}
	}
	return items
}

// Meets reports whether [Tree.AppendAlong] would find a leaf with this box.
func Meets(box *geom.Box, origin, unitDir geom.Vec, maxDist float64, half geom.Vec) bool {
	inX, outX := newLane(origin.X, unitDir.X, half.X).cross(box.Min.X, box.Max.X)
	inY, outY := newLane(origin.Y, unitDir.Y, half.Y).cross(box.Min.Y, box.Max.Y)
	inZ, outZ := newLane(origin.Z, unitDir.Z, half.Z).cross(box.Min.Z, box.Max.Z)
	return max(0, inX, inY, inZ) <= min(maxDist, outX, outY, outZ)
}

// A lane is a moving box as seen along one axis.
type lane struct{ low, high, inverse float64 }

func newLane(at, dir, half float64) lane {
	half += 1e-9 + float64((math.Abs(at)+half)*1e-12)
	// A finite inverse never meets 0 to make a NaN.
	return lane{at - half, at + half, math.Copysign(float64(1/max(math.Abs(dir), 1e-200)), dir)}
}

// cross returns the distances at which the box enters and leaves an interval.
func (l lane) cross(low, high float64) (in, out float64) {
	in, out = float64((low-l.high)*l.inverse), float64((high-l.low)*l.inverse)
	if l.inverse < 0 {
		return out, in
	}
	return in, out
}
