package viewer

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/kernel"
)

// A hudView is the hud as the player at the keyboard sees it, and where its labels' entities are.
type hudView struct {
	*hud.View
	Positions map[string]dmath.Vec3 `json:"positions"` // by id
}

// hud returns nil if the game has none. It is that of the files as they are now.
func (v *Viewer) hud() *hudView {
	w, err := v.runs[0].World()
	if v.game.HUD == nil || err != nil {
		return nil
	}
	shown := &hudView{hud.NewReader(v.game.HUD, w).Read(v.options.Player), map[string]dmath.Vec3{}}
	for _, part := range shown.Parts {
		if pos := w.Get(w.Find(part.ID), kernel.Transforms.Name()).Get("pos"); pos.Defined() && pos.Finite() {
			shown.Positions[part.ID] = dmath.Vec3{pos.At(0).Float(), pos.At(1).Float(), pos.At(2).Float()}
		}
	}
	return shown
}
