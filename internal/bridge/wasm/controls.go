package wasm

import (
	"cmp"
	"fmt"
	"math"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/bridge/mouse"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// maxControl bounds the numbers of gamepads, and of their axes and buttons.
const maxControl = 255

var (
	keyShape     = document.Object(document.Required("code", document.Text), document.Required("down", document.Bool))
	readingShape = document.Object(
		document.Optional("id", document.Text), document.Required("index", document.Integer(0, maxControl)),
		document.Required("number", document.Integer(0, maxControl)), document.Optional("value", document.Num),
	)
)

// control runs a call of one player's.
func (w *world) control(state *kernel.World, player int, method string, argument value.Value) ([]byte, error) {
	if method == "submit" {
		c, err := w.submit(player, argument)
		return c.JSON().AppendJSON(nil), err
	}
	controls, err := w.game.Controls(player)
	if err != nil {
		return nil, err
	}
	switch method {
	case "key":
		if err := keyShape.Check(argument); err != nil {
			return nil, fmt.Errorf(`key takes a code such as "KeyW", and true or false: %w`, err)
		}
		controls.Key(argument.Get("code").Text(), argument.Get("down").Bool())
	case "axis":
		return nil, read(controls.Axis, method, argument)
	case "button":
		return nil, read(controls.Button, method, argument)
	case "point":
		var gesture mouse.Gesture
		if err := decode(string(argument.AppendJSON(nil)), &gesture); err != nil {
			return nil, err
		}
		return nil, gesture.Feed(controls, state)
	default:
		return nil, fmt.Errorf("this wasm file has no call %q", method)
	}
	return nil, nil
}

// read gives a mapper where a gamepad's axis or button stands. With no value, it is at rest.
func read(into func(input.Device, int, float64), method string, reading value.Value) error {
	if err := readingShape.Check(reading); err != nil {
		return fmt.Errorf("%s takes a gamepad's {id, index}, a control's number, and its value or null: %w", method, err)
	}
	index, _ := reading.Get("index").Int()
	number, _ := reading.Get("number").Int()
	position := math.NaN()
	if given := reading.Get("value"); given.Defined() {
		position = given.Float()
	}
	into(input.Device{ID: reading.Get("id").Text(), Index: int(index)}, int(number), position)
	return nil
}

// submit fills in what a command leaves out. In a match that is all but its type and payload.
func (w *world) submit(player int, given value.Value) (kernel.Command, error) {
	commandType := given.Get("type")
	if given.Kind() != value.KindObject || w.inRoom && commandType.Kind() != value.KindString {
		return kernel.Command{}, value.Mismatch("a command, such as {type, payload}", given)
	}
	if w.inRoom {
		return w.game.Command(player, commandType.Text(), given.Get("payload"))
	}
	source, err := w.game.Seat(player)
	if err != nil {
		return kernel.Command{}, err
	}
	doc := w.game.NextCommand(cmp.Or(given.Get("source").Text(), source)).JSON()
	for key, member := range given.Members() {
		doc = doc.With(value.M(key, member))
	}
	c, err := kernel.CommandFromJSON(doc)
	if err != nil {
		return c, err
	}
	return c, w.game.Submit(c)
}
