package libmolen

// #include "shim.h"
import "C"

import (
	"math"

	"github.com/molen-sim/molen/bindings/c/internal/guest"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/bridge/play"
)

func withControls(game C.molen_game, player C.int32_t, work func(*guest.Game, *input.Mapper) error) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		controls, err := g.Controls(int(player))
		if err != nil {
			return err
		}
		return work(g, controls)
	})
}

//export molen_go_key
func molen_go_key(game C.molen_game, player C.int32_t, code *C.molen_text, down C.int32_t) C.molen_status {
	return withControls(game, player, func(_ *guest.Game, controls *input.Mapper) error {
		key, err := textOf("code", code)
		if err == nil {
			controls.Key(key, down != 0)
		}
		return err
	})
}

//export molen_go_axis
func molen_go_axis(game C.molen_game, player C.int32_t, device *C.molen_text, index, axis C.int32_t, position C.double) C.molen_status {
	return readControl(game, player, device, index, axis, position, (*input.Mapper).Axis)
}

//export molen_go_button
func molen_go_button(game C.molen_game, player C.int32_t, device *C.molen_text, index, button C.int32_t, pressure C.double) C.molen_status {
	return readControl(game, player, device, index, button, pressure, (*input.Mapper).Button)
}

func readControl(game C.molen_game, player C.int32_t, device *C.molen_text, index, control C.int32_t, reading C.double,
	read func(*input.Mapper, input.Device, int, float64),
) C.molen_status {
	return withControls(game, player, func(_ *guest.Game, controls *input.Mapper) (err error) {
		d := input.Device{Index: int(index)}
		switch {
		case index < 0 || control < 0:
			err = play.BadArgument("the device's index is %d and the control's number is %d; both count from 0", index, control)
		case math.IsNaN(float64(reading)) || math.IsInf(float64(reading), 0):
			err = play.BadArgument("the control is at %v; expected a finite number", reading)
		case device != nil:
			d.ID, err = textOf("device", device)
		}
		if err == nil {
			read(controls, d, int(control), float64(reading))
		}
		return err
	})
}

//export molen_go_release_all
func molen_go_release_all(game C.molen_game) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		g.ReleaseAll()
		return nil
	})
}

//export molen_go_point
func molen_go_point(game C.molen_game, player C.int32_t, button *C.molen_text, pointer *C.molen_given_pointer) C.molen_status {
	return withControls(game, player, func(g *guest.Game, controls *input.Mapper) error {
		name, err := textOf("button", button)
		if err != nil {
			return err
		} else if pointer == nil {
			return isNull("pointer")
		}
		w, err := g.World()
		if err != nil {
			return err
		}
		view := host.View{
			Position: vec3(pointer.position), Target: vec3(pointer.target), Up: vec3(pointer.up),
			FOV: float64(pointer.fov), ViewHeight: float64(pointer.view_height), Width: float64(pointer.width), Height: float64(pointer.height),
		}
		if view.FOV == 0 && view.ViewHeight == 0 {
			view = host.SceneView(w, g.Camera, view.Width, view.Height)
		}
		pick, err := view.Pick(w, vec2(pointer.pressed), vec2(pointer.released))
		if err == nil {
			err = controls.Point(w, name, pick)
		}
		if err != nil {
			return play.BadArgument("%w", err)
		}
		return nil
	})
}

func vec2(v [2]C.double) dmath.Vec2 { return dmath.Vec2{float64(v[0]), float64(v[1])} }
func vec3(v [3]C.double) dmath.Vec3 { return dmath.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

//export molen_go_command
func molen_go_command(game C.molen_game, player C.int32_t, commandType, payload *C.molen_text) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		name, err := textOf("type", commandType)
		if err != nil {
			return err
		}
		parsed, err := jsonOf("payload", payload)
		if err == nil {
			_, err = g.Command(int(player), name, parsed)
		}
		return err
	})
}
