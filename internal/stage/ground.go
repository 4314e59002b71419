package stage

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
)

// GroundID is that of a heightmap's prop, and of the tiles that replace it.
const GroundID = "$terrain"

// A Ground returns the terrain tiles round an observer. A tool provides one to a world to have them in pictures.
type Ground func(observer dmath.Vec3) []drawing.Model

// Observer returns the point that tiles are loaded round. A camera that frames everything
// may stand far off, so there it is the target.
func (c Camera) Observer() dmath.Vec3 {
	if c.Mode == Auto {
		return c.Target
	}
	return c.Position
}

// AddGround puts tiles, if there are any, in the place of the set's heightmap. The camera stays as it is.
func (s *Stage) AddGround(set *Set, tiles []drawing.Model) {
	if len(tiles) == 0 {
		return
	}
	set.Props = slices.DeleteFunc(set.Props, func(p Prop) bool { return p.ID == GroundID })
	var parts []part
	for _, tile := range tiles {
		parts = s.appendGround(parts, tile)
	}
	for _, own := range parts {
		p := own.posed(kernel.Transform{})
		p.ID, p.Teleport = GroundID, true // or a page would glide it from another tile's place
		set.add(p)
	}
	set.Bounds = boundsOf(set.Props)
}
