package platformer

import (
	"cmp"
	"errors"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// A queryCache lists the solids and the bodies for queries, in creation order. Between
// two queries only the entities that were written to are read again.
type queryCache struct {
	planar.Index
	pieces  []piece
	places  map[kernel.ID]int // of each entity's first piece
	all     *kernel.Rows1[kernel.Transform]
	watches [3]*kernel.Watch
	listed  bool
	rebuild kernel.RebuildCharge[uint64]

	changed []kernel.ID
	found   []int
	cells   []piece
	around  []piece
}

func newQueryCache(w *kernel.World) *queryCache {
	return &queryCache{
		places: map[kernel.ID]int{}, all: kernel.Query1(w, kernel.Transforms.Read()),
		watches: [3]*kernel.Watch{kernel.Transforms.Watch(w), physics.PlatformSolids.Watch(w), physics.PlatformBodies.Watch(w)},
	}
}

// How many pieces a script's step pays for.
const piecesPerStep = 2

func currentPieces(w *kernel.World) (*queryCache, error) {
	c, ok := kernel.Lookup[*queryCache](w)
	if !ok {
		return nil, errors.New("this needs platformer.Plugin")
	}
	var err error
	if !c.catchUp(w) {
		err = c.list(w)
		c.listed = err == nil
	}
	if _, running := w.Charging(); !running {
		return c, err
	}
	_, transforms := kernel.Transforms.ScriptWrites(w)
	_, solids := physics.PlatformSolids.ScriptWrites(w)
	_, bodies := physics.PlatformBodies.ScriptWrites(w)
	n := kernel.Transforms.Count(w)
	steps := int64(dmath.Int32(dmath.Sqrt(float64(n)))) / 4
	if c.rebuild.Due(w, transforms+solids+bodies) || err != nil {
		steps += int64(n / piecesPerStep)
	}
	return c, cmp.Or(w.Charge(steps), err)
}

func (c *queryCache) list(w *kernel.World) (err error) {
	c.pieces = c.pieces[:0]
	clear(c.places)
	for row := range c.all.All() {
		first := len(c.pieces)
		if c.pieces, err = appendPieces(c.pieces, w, row.ID); err != nil {
			return err
		}
		if len(c.pieces) > first {
			c.places[row.ID] = first
		}
	}
	shapes := c.Edit(len(c.pieces))
	for i := range shapes {
		shapes[i] = c.pieces[i].outline()
	}
	return nil
}

// catchUp reports whether it could bring the list up to date without making it anew.
func (c *queryCache) catchUp(w *kernel.World) bool {
	known, changed := c.listed, c.changed[:0]
	for _, watch := range c.watches {
		var complete bool
		changed, complete = watch.AppendChanged(changed, c.Len()/8)
		known = known && complete
	}
	if c.changed = changed; !known {
		return false
	}
	for _, id := range changed {
		first, ok := c.places[id]
		if !ok {
			continue
		}
		fresh, err := appendPieces(c.pieces[first:first], w, id) // in place, as no component came or went
		if err != nil {
			return false
		}
		for i := range fresh {
			c.Replace(first+i, fresh[i].outline())
		}
	}
	return true
}

// appendPieces appends an entity's solid and its body, where it has them.
func appendPieces(pieces []piece, w *kernel.World, id kernel.ID) ([]piece, error) {
	pos := kernel.Transforms.View(w, id).Pos
	at := dmath.Vec2{pos[0], pos[1]}
	if solid := physics.PlatformSolids.View(w, id); solid != nil {
		if min(solid.HalfExtents[0], solid.HalfExtents[1]) <= 0 {
			return pieces, engines.NotPositive(w, id, "platformSolid.halfExtents", solid.HalfExtents)
		}
		pieces = append(pieces, solidPiece(id, at, solid))
	}
	if body := physics.PlatformBodies.View(w, id); body != nil {
		if min(body.HalfExtents[0], body.HalfExtents[1]) <= 0 {
			return pieces, engines.NotPositive(w, id, "platformBody.halfExtents", body.HalfExtents)
		}
		pieces = append(pieces, newPiece(id, at.Sub(body.HalfExtents), at.Add(body.HalfExtents), flat, bodyLayer))
	}
	return pieces, nil
}

func (p *piece) outline() planar.Shape {
	lo, hi := dmath.Vec2{p.left, p.bottom}.Scale(0.5), dmath.Vec2{p.right, p.top()}.Scale(0.5)
	return planar.Shape{Centre: lo.Add(hi), Half: hi.Sub(lo), Layer: p.layer}
}

// within returns the places of the pieces of some layers that reach into a box, and charges for them.
func (c *queryCache) within(w *kernel.World, lo, hi dmath.Vec2, layers uint32) ([]int, error) {
	magnitude := max(dmath.Abs(lo[0]), dmath.Abs(lo[1]), dmath.Abs(hi[0]), dmath.Abs(hi[1]))
	probe := planar.Probe{Lo: lo, Hi: hi, Radius: slack + float64(magnitude*0x1p-46), Mask: layers, Skip: planar.None}
	c.found = c.AppendAll(c.found[:0], &probe)
	return c.found, w.Charge(int64(len(c.found) / piecesPerStep))
}
