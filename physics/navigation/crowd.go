package navigation

import "github.com/molen-sim/molen/dmath"

const (
	maxTested = 64   // for a push
	maxNear   = 1024 // for an agent that is stuck
)

// A body is an agent as the tick began.
type body struct {
	at     dmath.Vec2
	radius float64
	place  int32 // among the agents, in creation order
	bin    int32
}

// A crowd finds the agents that overlap. Its bins wrap around, so that their
// number depends on that of the agents and not on how far they have spread.
type crowd struct {
	bodies, binned []body
	starts         []int32 // of each bin in binned, and then its length
	shift          int32   // there are 1<<shift bins each way
	widest         float64
}

func (c *crowd) sort(widest float64) {
	for c.shift = 2; 1<<(2*c.shift) < 2*len(c.bodies); {
		c.shift++
	}
	c.widest = widest
	perUnit, mask := float64(0.5/widest), int32(1)<<c.shift-1
	c.starts, c.binned = zeroed(c.starts, 1<<(2*c.shift)+1), zeroed(c.binned, len(c.bodies))
	for i := range c.bodies {
		b := &c.bodies[i]
		at := b.at.Scale(perUnit)
		b.bin = dmath.Int32(dmath.Floor(at[1]))&mask<<c.shift | dmath.Int32(dmath.Floor(at[0]))&mask
		c.starts[b.bin]++
	}
	for i := 1; i < len(c.starts); i++ {
		c.starts[i] += c.starts[i-1]
	}
	for i := len(c.bodies) - 1; i >= 0; i-- {
		start := &c.starts[c.bodies[i].bin]
		*start--
		c.binned[*start] = c.bodies[i]
	}
}

// push returns half of the way out of each body that b overlaps, summed.
func (c *crowd) push(b *body) (push dmath.Vec2, touches bool) {
	mask, left := int32(1)<<c.shift-1, int32(maxTested)
	column, row := b.bin&mask, b.bin>>c.shift
	meet := func(firstBin, lastBin int32) {
		// A third each, so that a full row does not hide those on its other side.
		start := c.starts[firstBin]
		count := min(c.starts[lastBin+1]-start, left, maxTested/3)
		left -= count
		for i := range c.binned[start : start+count] {
			other := &c.binned[int(start)+i]
			dx, dz, reach := b.at[0]-other.at[0], b.at[1]-other.at[1], b.radius+other.radius
			if float64(dx*dx)+float64(dz*dz) < float64(reach*reach) && other.place != b.place {
				push, touches = push.Add(wayOut(dmath.Vec2{dx, dz}, reach, b.place, other.place)), true
			}
		}
	}
	for _, dz := range [3]int32{0, -1, 1} {
		first := (row + dz) & mask << c.shift
		meet(first+max(column-1, 0), first+min(column+1, mask))
		if column == 0 || column == mask {
			meet(first+mask-column, first+mask-column)
		}
	}
	return push, touches
}

// appendNear appends the bodies that come within a distance of a point. In a heap it
// stops after testing maxNear of them. It also returns how many it tested.
func (c *crowd) appendNear(near []*body, p dmath.Vec2, distance float64) (_ []*body, tested int) {
	perUnit, mask := float64(0.5/c.widest), int32(1)<<c.shift-1
	var first, count [2]int32
	for axis, at := range p {
		low, high := dmath.Floor(float64((at-distance-c.widest)*perUnit)), dmath.Floor(float64((at+distance+c.widest)*perUnit))
		first[axis], count[axis] = dmath.Int32(low)&mask, int32(dmath.ClampInt(high-low, 0, int(mask)))+1
	}
	for row := range count[1] {
		for column := range count[0] {
			bin := (first[1]+row)&mask<<c.shift | (first[0]+column)&mask
			for i := c.starts[bin]; i < c.starts[bin+1] && tested < maxNear; i++ {
				tested++
				if other := &c.binned[i]; isWithin(p, other.at, distance+other.radius) {
					near = append(near, other)
				}
			}
		}
	}
	return near, tested
}

func wayOut(apart dmath.Vec2, reach float64, own, other int32) dmath.Vec2 {
	if distance := apart.Norm(); distance > 1e-9 {
		return apart.Scale(float64(float64((reach-distance)/distance) * 0.5))
	}
	// Two on one spot part along a line that their places choose.
	h, half := headings[(own+other)%8], float64(reach*0.5)
	if own < other {
		half = -half
	}
	return dmath.Vec2{float64(h[0]), float64(h[1])}.Scale(half)
}
