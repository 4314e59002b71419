package navigation

import (
	"encoding/binary"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/kernel"
)

// What a script gets for one step.
const (
	clearedPerStep  = 512 // cells whose memory is cleared or compared
	scannedPerStep  = 64  // cells that are only looked at
	builtPerStep    = 4   // cells of a new cost grid or of a flow field; obstacles; cells that one covers
	measuredPerStep = 16  // distances to neighbours; cells along a line
)

// stepsPerField is for reading a field that a filter names.
const stepsPerField = 2

// gridCharges charges scripts for a grid cache's work, as if its cost grid and its flow
// fields were all made within the tick. The real ones may be older or newer.
type gridCharges struct {
	// These follow from what the cost grid was made from, whenever that was.
	ground, footprints uint64 // a digest, and a sum of them
	covered            int64  // cells that the footprints of entities cover

	rebuild kernel.RebuildCharge[[2]uint64]
	relist  kernel.RebuildCharge[uint64]

	// fields has the cells that have been paid for in each flow field, by goal and end, in this period.
	fields map[[2]int32]int64
	period uint64
}

func digestOfGround(g *Grid, bare []uint8, side float64) uint64 {
	origin := g.Origin.Or([2]float64{})
	header := appendFloats(nil, float64(g.Size[0]), float64(g.Size[1]), origin[0], origin[1], side, g.MaxSlope.Or(-1))
	return xxh3.HashSeed(bare, xxh3.Hash(header))
}

func (b *footprint) digest() uint64 {
	var room [6 * 8]byte
	return xxh3.Hash(appendFloats(room[:0], b.centre[0], b.centre[1], b.half[0], b.half[1], b.radius, float64(b.cost)))
}

// appendFloats drops the sign of a zero, as the grid cache's own comparisons do.
func appendFloats(to []byte, numbers ...float64) []byte {
	for _, n := range numbers {
		to = binary.LittleEndian.AppendUint64(to, math.Float64bits(n+0))
	}
	return to
}

// chargeUpdate pays for comparing the cost grid with the world if the script has written the
// navGrid since it last asked, and for a new cost grid if any footprint has changed. That is the
// worst case: a wall that parts two regions has them all worked out again.
func (s *gridCache) chargeUpdate() error {
	b := &s.charges
	var steps int64
	if writes, _ := Grids.ScriptWrites(s.world); b.relist.Due(s.world, writes) {
		steps = int64(s.candidates()/builtPerStep + int(s.height)/scannedPerStep)
	}
	if b.rebuild.Due(s.world, [2]uint64{b.ground, b.footprints}) {
		steps += (int64(len(s.costs)) + b.covered) / builtPerStep
		clear(b.fields)
	}
	return s.world.Charge(steps)
}

// chargeField pays for spreading a flow field as far as a sum of moves.
func (s *gridCache) chargeField(f *field, sum uint32) error {
	b := &s.charges
	period, running := s.world.Charging()
	if !running {
		return nil
	}
	key := [2]int32{f.key.goal, f.end}
	paid, known := b.fields[key]
	// With more fields than this in turn, the real cache may have dropped any of them.
	if b.period != period || !known && len(b.fields) >= staleRounds {
		b.fields, b.period, paid, known = map[[2]int32]int64{}, period, 0, false
	}
	var steps int64
	if !known {
		steps = s.searchSteps(f.end != f.key.goal)
	}
	side := 2*int64(sum/straight) + 1
	cells := max(paid, min(side*side, int64(len(s.costs))))
	b.fields[key] = cells
	return s.world.Charge(steps + (cells-paid)/builtPerStep)
}

// searchSteps is the cost of starting a search: clearing its memory and, for a goal
// that is out of reach, finding the nearest cell that is not.
func (b *costGrid) searchSteps(outOfReach bool) int64 {
	steps := len(b.costs) / clearedPerStep
	if outOfReach {
		steps += len(b.costs) / scannedPerStep
	}
	return int64(steps)
}

// steps is what applying the matcher to one entity may cost.
func (s *matcher) steps() int64 {
	return int64((len(s.with)+len(s.without)+3)/4 + stepsPerField*(len(s.fixed)+len(s.relative)))
}

// chargeSearch pays for the distances and the tests since it was last called.
func (x *index) chargeSearch() error {
	steps := int64((x.measured-x.paid)/measuredPerStep) + x.tested*x.matcher.steps()
	x.paid, x.tested = x.measured, 0
	return x.world.Charge(1 + steps)
}
