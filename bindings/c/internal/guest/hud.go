package guest

import (
	"maps"
	"slices"

	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/internal/text/spell"
)

// AddHUD has later frames hold the scene's hud.
func (g *Game) AddHUD() { g.showsHUD = true }

// HUD returns the last frame's hud, and a number that grows when that changes. Without a hud
// they are empty and 0.
func (g *Game) HUD() (view *hud.View, version int64) {
	if g.LastFrame.HUD == nil {
		return &hud.View{}, 0
	}
	return g.LastFrame.HUD, g.hudVersion
}

// hudTexts gives each text of a hud by its name. An index past the end of its list is not ok.
var hudTexts = map[string]func(v *hud.View, index int) (text string, ok bool){
	"title":         ofView(func(v *hud.View) string { return v.Title }),
	"goal":          ofView(func(v *hud.View) string { return v.Goal }),
	"ending.name":   ofView(func(v *hud.View) string { return v.Ending.Name }),
	"ending.result": ofView(func(v *hud.View) string { return v.Ending.Result }),
	"ending.text":   ofView(func(v *hud.View) string { return v.Ending.Text }),
	"ending.detail": ofView(func(v *hud.View) string { return v.Ending.Detail }),
	"control.keys":  ofItem(controls, func(c hud.Control) string { return c.Keys }),
	"control.does":  ofItem(controls, func(c hud.Control) string { return c.Does }),
	"part.name":     ofItem(parts, func(p hud.Part) string { return p.Name }),
	"part.at":       ofItem(parts, func(p hud.Part) string { return p.At }),
	"part.label":    ofItem(parts, func(p hud.Part) string { return p.Label }),
	"part.text":     ofItem(parts, func(p hud.Part) string { return p.Text }),
	"part.color":    ofItem(parts, func(p hud.Part) string { return p.Color }),
	"part.mark":     ofItem(parts, func(p hud.Part) string { return p.Mark }),
}

func controls(v *hud.View) []hud.Control { return v.Controls }
func parts(v *hud.View) []hud.Part       { return v.Parts }

func ofView(text func(*hud.View) string) func(*hud.View, int) (string, bool) {
	return func(v *hud.View, index int) (string, bool) { return text(v), index == 0 }
}

func ofItem[T any](list func(*hud.View) []T, text func(T) string) func(*hud.View, int) (string, bool) {
	return func(v *hud.View, index int) (string, bool) {
		if index < 0 || index >= len(list(v)) {
			return "", false
		}
		return text(list(v)[index]), true
	}
}

// HUDText returns a text of the last frame's hud, such as "part.label" of the part at an index.
func (g *Game) HUDText(name string, index int) (string, error) {
	get := hudTexts[name]
	if get == nil {
		return "", play.BadArgument("a hud has no text %q%s", name, spell.Suffix(name, slices.Sorted(maps.Keys(hudTexts))))
	}
	view, _ := g.HUD()
	text, ok := get(view, index)
	if !ok {
		return "", play.BadArgument("there is no %s at index %d; the hud has %d parts and %d controls, numbered from 0", name, index, len(view.Parts), len(view.Controls))
	}
	return text, nil
}
