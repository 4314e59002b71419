// Package input turns keys, buttons, axes and the pointer into commands, as a
// scene's input block says. It reads no device: a host tells a [Mapper] what
// changed, and submits the commands that it yields.
//
// Controls are bound to actions, each with a value from -1 to 1 (bindings.go).
// Rules turn actions into commands (rules.go). The mapper holds the state of
// both (mapper.go). Pointer rules turn what a click or a box has met into
// commands (pointer.go).
package input
