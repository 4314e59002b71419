package scene

import "github.com/molen-sim/molen/host/hud"

// HUD returns the scene's hud, or nil if it has none. A view feed finds it by itself.
func (s *Scene) HUD() *hud.Block { return s.view.hud }

// readHUD flags what is wrong with the scene's hud.
func readHUD(doc *source) *hud.Block {
	block, issues := hud.Parse(doc.Get("hud"))
	for _, issue := range issues {
		doc.flag(issue, "hud")
	}
	return block
}
