package libmolen

// #include "shim.h"
import "C"

import "github.com/molen-sim/molen/bindings/c/internal/guest"

//export molen_go_add_hud
func molen_go_add_hud(game C.molen_game) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		g.AddHUD()
		return nil
	})
}

//export molen_go_read_hud
func molen_go_read_hud(game C.molen_game, hud *C.molen_hud) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		if hud == nil {
			return isNull("hud")
		}
		view, version := g.HUD()
		*hud = C.molen_hud{version: C.int64_t(version), parts: C.int32_t(len(view.Parts)), controls: C.int32_t(len(view.Controls))}
		return nil
	})
}

//export molen_go_copy_hud_parts
func molen_go_copy_hud_parts(game C.molen_game, parts *C.molen_hud_part, capacity C.size_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		view, _ := g.HUD()
		into, err := room("parts", parts, capacity, len(view.Parts))
		for i := range into {
			p := &view.Parts[i]
			into[i] = C.molen_hud_part{entity: C.molen_entity(p.Entity), above: C.double(p.Above), fill: -1}
			if p.Bar {
				into[i].fill = C.double(p.Fill)
			}
		}
		return err
	})
}

//export molen_go_hud_text
func molen_go_hud_text(game C.molen_game, name *C.molen_text, index C.int32_t, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return textBuffer{text, capacity, length}.fill(game, func(g *guest.Game) (string, error) {
		which, err := textOf("name", name)
		if err != nil {
			return "", err
		}
		return g.HUDText(which, int(index))
	})
}
