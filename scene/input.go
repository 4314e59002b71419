package scene

import (
	"slices"
	"strconv"

	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/value"
)

// A view is what a scene says to whoever shows it.
type view struct {
	camera, input value.Value
	hud           *hud.Block
	terrain       *TerrainFiles
}

// Camera returns the scene's camera block, or undefined if it has none.
func (s *Scene) Camera() value.Value { return s.view.camera }

// Input returns the scene's input block, or undefined if it has none. Package
// input makes commands with it.
func (s *Scene) Input() value.Value { return s.view.input }

// checkInput checks the names in the scene's input block against the command
// types, the components and each other. A setup module may declare any type.
func checkInput(doc *source, v *vocabulary, hasSetup bool) {
	input, commands := doc.Get("input"), v.commandNames()
	profiles := input.Get("profiles")
	if name := input.Get("profile"); name.Defined() && !profiles.Get(name.Text()).Defined() {
		doc.flag(unknown("profile", name.Text(), keys(profiles)), "input", "profile")
	}
	actions := boundActions(input)
	for _, profile := range profiles.Members() {
		actions = append(actions, boundActions(profile)...)
	}
	slices.Sort(actions)
	actions = slices.Compact(actions)
	for i, rule := range input.Get("emit").Elements() {
		if name := rule.Get("command").Text(); !hasSetup && !slices.Contains(commands, name) {
			doc.flag(unknown("command type", name, commands), "input", "emit", strconv.Itoa(i), "command")
		}
		// An undeclared component is allowed, so only the name's spelling can be wrong.
		if with := rule.Get("with"); with.Defined() && !v.isBuiltIn(with.Text()) && !has(v.custom, with.Text()) {
			doc.flag(v.checker.CheckComponent(with.Text(), value.Object()), "input", "emit", strconv.Itoa(i), "with")
		}
		for _, key := range []string{"action", "negative", "xNeg", "xPos", "yNeg", "yPos"} {
			if name := rule.Get(key); name.Defined() && !slices.Contains(actions, name.Text()) {
				doc.flag(unknown("action", name.Text(), actions), "input", "emit", strconv.Itoa(i), key)
			}
		}
	}
}

func boundActions(set value.Value) (actions []string) {
	for _, action := range set.Get("bindings").Members() {
		actions = append(actions, action.Text())
	}
	for _, list := range []string{"axes", "buttons"} {
		for _, binding := range set.Get(list).Elements() {
			actions = append(actions, binding.Get("action").Text())
		}
	}
	return actions
}
