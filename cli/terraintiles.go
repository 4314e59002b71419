package cli

import (
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/internal/terraintiles"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
)

// terrainTiles returns nil if the game has no tiles. If they cannot be drawn, it says why.
func terrainTiles(g open.Game) (tiles *terraintiles.Streamer, problem string) {
	if g.Scene == nil || g.Scene.TerrainFiles() == nil {
		return nil, ""
	}
	tiles, err := terraintiles.Open(terraintiles.Source(*g.Scene.TerrainFiles()))
	if err != nil {
		return nil, "the terrain's tiles are not drawn: " + strings.Join(strings.Fields(err.Error()), " ")
	}
	return tiles, ""
}

// A shotGround puts a game's terrain tiles into its pictures.
type shotGround struct {
	tiles   *terraintiles.Streamer // nil if there are none
	problem string
	drawn   bool
}

// under returns w, which a renderer now draws with the tiles.
func (g *shotGround) under(w *kernel.World) *kernel.World {
	if g.tiles != nil {
		kernel.Provide(w, stage.Ground(g.settle))
	}
	return w
}

func (g *shotGround) settle(observer dmath.Vec3) []drawing.Model {
	models := g.tiles.Settle(observer)
	g.drawn = len(models) > 0
	return models
}

func (s *session) warnOfGround(g *shotGround) {
	if g.problem != "" {
		s.warn(document.Escape(g.problem))
	}
	if g.tiles != nil {
		for _, problem := range g.tiles.Problems() {
			s.warn(document.Escape(problem))
		}
	}
}
