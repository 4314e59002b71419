package platformer

import (
	"cmp"
	"errors"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// A queryCache has the solids and the bodies, for queries.
type queryCache struct {
	kinds   [2]pieceKind
	catchUp engines.CatchUpCharge

	found  []piece
	cells  []piece
	around []piece
}

// A pieceKind is the solids, or the bodies.
type pieceKind struct {
	*engines.Mirror
	read pieceReader
}

// A pieceReader returns the piece of an entity at a place, and its half-extents, if it has one.
type pieceReader func(id kernel.ID, at dmath.Vec2) (_ piece, half dmath.Vec2, has bool)

func newQueryCache(w *kernel.World) *queryCache {
	solids := newPieceKind(w, physics.PlatformSolids, func(id kernel.ID, at dmath.Vec2) (p piece, half dmath.Vec2, has bool) {
		if solid := physics.PlatformSolids.View(w, id); solid != nil {
			return solidPiece(id, at, solid), solid.HalfExtents, true
		}
		return p, half, false
	})
	bodies := newPieceKind(w, physics.PlatformBodies, func(id kernel.ID, at dmath.Vec2) (p piece, half dmath.Vec2, has bool) {
		if body := physics.PlatformBodies.View(w, id); body != nil {
			return newPiece(id, at.Sub(body.HalfExtents), at.Add(body.HalfExtents), flat, bodyLayer), body.HalfExtents, true
		}
		return p, half, false
	})
	return &queryCache{kinds: [2]pieceKind{solids, bodies}}
}

func newPieceKind(w *kernel.World, component kernel.Component, read pieceReader) pieceKind {
	all := kernel.Query1(w, kernel.Transforms.Read(), kernel.With(component))
	fill := func(list *engines.List) error {
		shapes := list.Edit(all.Count())
		list.IDs = list.IDs[:0]
		for row := range all.All() {
			p, half, _ := read(row.ID, inPlane(row.A))
			if min(half[0], half[1]) <= 0 {
				return engines.NotPositive(w, row.ID, component.Name()+".halfExtents", half)
			}
			shapes[len(list.IDs)], list.IDs = p.outline(), append(list.IDs, row.ID)
		}
		return nil
	}
	return pieceKind{read: read, Mirror: engines.NewMirror(w, component, fill, func(id kernel.ID, s *planar.Shape) (has, valid bool) {
		at := kernel.Transforms.View(w, id)
		if at == nil {
			return false, false
		}
		p, half, has := read(id, inPlane(at))
		*s = p.outline()
		return has, min(half[0], half[1]) > 0
	})}
}

func inPlane(t *kernel.Transform) dmath.Vec2 { return dmath.Vec2{t.Pos[0], t.Pos[1]} }

// How many pieces a script's step pays for.
const piecesPerStep = 2

func currentPieces(w *kernel.World) (*queryCache, error) {
	c, ok := kernel.Lookup[*queryCache](w)
	if !ok {
		return nil, errors.New("this needs platformer.Plugin")
	}
	err := cmp.Or(c.kinds[0].Refresh(), c.kinds[1].Refresh())
	if _, running := w.Charging(); !running {
		return c, err
	}
	transforms, _ := kernel.Transforms.ScriptWrites(w)
	solids, _ := physics.PlatformSolids.ScriptWrites(w)
	bodies, _ := physics.PlatformBodies.ScriptWrites(w)
	n := kernel.Transforms.Count(w)
	steps := c.catchUp.Steps(w, transforms+solids+bodies, n/piecesPerStep)
	if err != nil {
		steps = int64(n / piecesPerStep)
	}
	return c, cmp.Or(w.Charge(steps+int64(dmath.Int32(dmath.Sqrt(float64(n))))/4), err)
}

func (p *piece) outline() planar.Shape {
	lo, hi := dmath.Vec2{p.left, p.bottom}.Scale(0.5), dmath.Vec2{p.right, p.top()}.Scale(0.5)
	return planar.Shape{Centre: lo.Add(hi), Half: hi.Sub(lo), Layer: p.layer}
}

// within returns the pieces of some layers that reach into a box, and charges for them. They
// are in creation order, with an entity's solid before its body.
func (c *queryCache) within(w *kernel.World, lo, hi dmath.Vec2, layers uint32) ([]piece, error) {
	magnitude := max(dmath.Abs(lo[0]), dmath.Abs(lo[1]), dmath.Abs(hi[0]), dmath.Abs(hi[1]))
	probe := planar.Probe{Lo: lo, Hi: hi, Radius: slack + float64(magnitude*0x1p-46), Mask: layers, Skip: planar.None}
	solids, bodies := c.kinds[0].Find(&probe), c.kinds[1].Find(&probe)
	c.found = slices.Grow(c.found[:0], len(solids)+len(bodies))
	for len(solids)+len(bodies) > 0 {
		kind, next := &c.kinds[0], &solids
		if len(solids) == 0 || len(bodies) > 0 && w.Rank(bodies[0].ID) < w.Rank(solids[0].ID) {
			kind, next = &c.kinds[1], &bodies
		}
		id := (*next)[0].ID
		p, _, _ := kind.read(id, inPlane(kernel.Transforms.View(w, id)))
		c.found, *next = append(c.found, p), (*next)[1:]
	}
	return c.found, w.Charge(int64(len(c.found) / piecesPerStep))
}
