package input_test

import "testing"

func TestATapWithinOneTickMovesAnAxisForThatTick(t *testing.T) {
	m := mapper(`{"bindings": {"KeyD": "right"}, "emit": [{"kind": "axis", "action": "right", "command": "go"}]}`)
	m.Key("KeyD", true)
	m.Key("KeyD", false)
	expect(t, m, `go{"value":1}`)
	expect(t, m, `go{"value":0}`)

	m.Key("KeyD", true)
	expect(t, m, `go{"value":1}`)
	m.Key("KeyD", true) // a repeat is no new press
	m.Key("KeyD", false)
	expect(t, m, `go{"value":0}`)
}
