package platformer

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// A level is all that a body can meet in one step. Nothing in it outlasts the step.
type level struct {
	solids
	tiles     tiles
	pieces    []piece // the solids, at their places in the list; stale if nothing needs them
	onlyBoxes bool    // no tiles, slopes or platforms
	anyMoved  bool
	amend     amenders

	// interruption has ended a search of the tiles, so that what it found is not all.
	interruption error

	path           []dmath.Vec2 // the corners of the way that the current body's centre has come
	found, pushers []piece
}

// amenders leave no pointer out, so a listener's query reads again only what has moved.
type amenders struct {
	transforms *kernel.Amender[kernel.Transform]
	solids     *kernel.Amender[physics.PlatformSolid]
	bodies     *kernel.Amender[physics.PlatformBody]
}

// load reads the level, and moves the platforms by their velocities for a time.
func (l *level) load(w *kernel.World, dt float64) error {
	if err := l.list(w); err != nil {
		return err
	}
	l.tiles, l.anyMoved, l.interruption = tilesOf(w), false, nil
	l.tiles.interruption = &l.interruption
	l.onlyBoxes = !l.hasSlopes && !l.hasPlatforms && !l.tiles.exist()
	if l.onlyBoxes && !l.hasSensors {
		return nil
	}
	l.pieces = l.pieces[:0]
	for row := range l.query.All() {
		at, moved := dmath.Vec2{row.A.Pos[0], row.A.Pos[1]}, dmath.Vec2{}
		if row.B.Vel.Present() {
			at, moved = l.advance(row.ID, at, row.B, dt)
			if !dmath.IsFinite(moved[0]) || !dmath.IsFinite(moved[1]) {
				return engines.Overflow(w, row.ID, "position")
			}
		}
		p := solidPiece(row.ID, at, row.B)
		if p.moved = moved; moved != (dmath.Vec2{}) {
			// The list has all that the platform has covered.
			shape := l.At(len(l.pieces)) // nothing has searched the list yet
			shape.Centre = at.Sub(moved.Scale(0.5))
			shape.Half = shape.Half.Add(dmath.Vec2{dmath.Abs(moved[0]), dmath.Abs(moved[1])}.Scale(0.5))
			if p.layer != sensorLayer {
				p.layer, shape.Layer, l.anyMoved = p.layer|moving, shape.Layer|moving, true
			}
		}
		l.pieces = append(l.pieces, p)
	}
	return nil
}

func solidPiece(id kernel.ID, at dmath.Vec2, solid *physics.PlatformSolid) piece {
	layer := layerOf(solid)
	if layer == blocking && (solid.Slope.Present() || solid.Vel.Present()) {
		layer |= expels
	}
	return newPiece(id, at.Sub(solid.HalfExtents), at.Add(solid.HalfExtents), solid.Slope.Or(flat), layer)
}

// near returns the pieces of some layers that b could touch in a move, and perhaps
// others. They are good until the next call.
func (l *level) near(b *box, move dmath.Vec2, layers uint32) []piece {
	probe := planar.Probe{Radius: float64(16 * b.tolerance()), Mask: layers, Skip: planar.None}
	probe.Lo, probe.Hi = b.bounds(move)
	probe.Radius = max(probe.Radius, slack)
	l.found = l.found[:0]
	for i := l.cursor.Next(&l.Index, &probe, planar.None); i != planar.None; i = l.cursor.Next(&l.Index, &probe, i) {
		if l.IDs[i] != b.id {
			l.found = append(l.found, l.pieces[i])
		}
	}
	margin := dmath.Vec2{probe.Radius, probe.Radius}
	l.found = l.tiles.appendIn(l.found, probe.Lo.Sub(margin), probe.Hi.Add(margin), layers)
	return l.found
}
