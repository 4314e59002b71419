package viewer

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/stage"
)

// An orbit is where the user has taken the camera.
type orbit struct {
	Position dmath.Vec3 `json:"position"`
	Target   dmath.Vec3 `json:"target"`
}

// streamGround returns the terrain tiles that are ready round the camera, and whether more are on their way.
func (v *Viewer) streamGround(camera stage.Camera, moved *orbit) (tiles []drawing.Model, loading bool) {
	if v.game.TilesProblem != "" {
		v.notify(v.game.TilesProblem)
		v.game.TilesProblem = ""
	}
	streamer := v.game.Tiles
	if streamer == nil {
		return nil, false
	}
	if moved != nil {
		camera.Position, camera.Target = moved.Position, moved.Target
	}
	tiles = streamer.Update(camera.Observer())
	for _, problem := range streamer.Problems() {
		v.notify(problem)
	}
	return tiles, streamer.Loading()
}
