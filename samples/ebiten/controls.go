package main

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molen-sim/molen/input"
)

// readControls tells the mapper what changed. The scene says what it means.
func (g *game) readControls() {
	if slices.ContainsFunc(g.gamepads, inpututil.IsGamepadJustDisconnected) {
		g.controls.ReleaseAll()
	}
	for _, key := range inpututil.AppendJustPressedKeys(nil) {
		g.controls.Key(code(key), true)
	}
	for _, key := range inpututil.AppendJustReleasedKeys(nil) {
		g.controls.Key(code(key), false)
	}
	g.gamepads = ebiten.AppendGamepadIDs(g.gamepads[:0])
	for index, id := range g.gamepads {
		device := input.Device{ID: ebiten.GamepadName(id), Index: index}
		for axis := range ebiten.StandardGamepadAxisMax + 1 {
			g.controls.Axis(device, int(axis), ebiten.StandardGamepadAxisValue(id, axis))
		}
		for button := range ebiten.StandardGamepadButtonMax + 1 {
			g.controls.Button(device, int(button), ebiten.StandardGamepadButtonValue(id, button))
		}
	}
}

// code returns a key's KeyboardEvent.code. Ebitengine's names differ only for letters.
func code(key ebiten.Key) string {
	name := key.String()
	if len(name) == 1 {
		return "Key" + name
	}
	return name
}
