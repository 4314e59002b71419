package scene

import (
	"fmt"
	"strconv"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// removeShape is that of an overlay's "remove".
var removeShape = document.Object(
	document.Optional("entities", document.List(document.Str, 0)),
	document.Optional("scripts", document.List(document.Str, 0)),
	document.Optional("components", document.List(document.Object(
		document.Optional("entity", document.Str),
		document.Optional("prefab", document.Str),
		document.Required("name", document.Str),
	), 0)),
)

// remove returns the scene without what an overlay lists under "remove".
func (l *loader) remove(doc *source, scene value.Value, file string, what value.Value) (value.Value, error) {
	blame := func(err error, place ...string) error {
		return l.naming(file, value.Within(value.Within(err, place...), "remove"))
	}
	if err := removeShape.Check(what); err != nil {
		return scene, blame(err)
	}
	scene, err := doc.removeComponents(scene, what.Get("components"), blame)
	for _, list := range [][2]string{{"entities", "entity"}, {"scripts", "script"}} {
		if err == nil && what.Get(list[0]).Len() > 0 {
			if scene, err = doc.removeEntries(scene, list[0], list[1], what.Get(list[0])); err != nil {
				err = blame(err, list[0])
			}
		}
	}
	return scene, err
}

func absent(what, name string, known []string) error {
	return fmt.Errorf("there is no %s %q to remove%s", what, name, spell.Suffix(name, known))
}

// entryIDs returns the ids in a list of entities or scripts, and where each stands.
func entryIDs(list value.Value) (ids []string, position map[string]int) {
	position = map[string]int{}
	for i, entry := range list.Elements() {
		if id := entry.Get("id").Text(); id != "" {
			ids, position[id] = append(ids, id), i
		}
	}
	return ids, position
}

func (s *source) removeEntries(scene value.Value, list, what string, unwanted value.Value) (value.Value, error) {
	entries := scene.Get(list)
	ids, position := entryIDs(entries)
	gone := make([]bool, entries.Len())
	for i, id := range unwanted.Elements() {
		at, known := position[id.Text()]
		if !known {
			return scene, value.Within(absent(what, id.Text(), ids), strconv.Itoa(i))
		}
		gone[at] = true
		delete(s.removals, owner{list, id.Text()})
	}
	var kept []value.Value
	for i, entry := range entries.Elements() {
		if !gone[i] {
			kept = append(kept, entry)
		}
	}
	for _, y := range s.layers {
		y.closeGaps(list, gone)
	}
	return scene.With(value.M(list, value.Array(kept...))), nil
}

// closeGaps follows the entries of a merged list to their new indices.
func (y layer) closeGaps(list string, gone []bool) {
	next := 0
	for i := range gone {
		key := [2]string{list, strconv.Itoa(i)}
		own, held := y.index[key]
		delete(y.index, key)
		if gone[i] {
			continue
		}
		if held {
			y.index[[2]string{list, strconv.Itoa(next)}] = own
		}
		next++
	}
}
