package scene

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// An owner is a prefab or an entity, by its section of the scene and its name or id.
type owner struct{ section, name string }

// A removal takes a component from its owner. What that inherits is known only
// once the types are read, so the removal is finished then.
type removal struct {
	component string
	own       []string          // the components that the owner itself had
	blame     func(error) error // names the place in the overlay
	inherited bool              // set once it has taken an inherited component
	err       error
}

func (s *source) removeComponents(scene, unwanted value.Value, blame func(error, ...string) error) (value.Value, error) {
	if unwanted.Len() == 0 {
		return scene, nil
	}
	if s.removals == nil {
		s.removals = map[owner][]*removal{}
	}
	ids, position := entryIDs(scene.Get("entities"))
	var entities []value.Value
	for _, entity := range scene.Get("entities").Elements() {
		entities = append(entities, entity)
	}
	for i, entry := range unwanted.Elements() {
		index, prefabs := strconv.Itoa(i), scene.Get("prefabs")
		id, prefab := entry.Get("entity").Text(), entry.Get("prefab").Text()
		r := &removal{component: entry.Get("name").Text(), blame: func(err error) error { return blame(err, "components", index, "name") }}
		switch at, known := position[id]; {
		case (id == "") == (prefab == ""):
			return scene, blame(errors.New(`expected exactly one of "entity" and "prefab"`), "components", index)
		case known:
			entities[at] = s.strip(owner{"entities", id}, entities[at], r)
		case id != "":
			return scene, blame(unknownOwner("entity", id, ids), "components", index, "entity")
		case prefabs.Get(prefab).Defined():
			scene = scene.With(value.M("prefabs", prefabs.With(value.M(prefab, s.strip(owner{"prefabs", prefab}, prefabs.Get(prefab), r)))))
		default:
			return scene, blame(unknownOwner("prefab", prefab, keys(prefabs)), "components", index, "prefab")
		}
	}
	if len(entities) > 0 {
		scene = scene.With(value.M("entities", value.Array(entities...)))
	}
	return scene, nil
}

func unknownOwner(what, name string, known []string) error {
	return fmt.Errorf("there is no %s %q%s", what, name, spell.Suffix(name, known))
}

// strip takes a component out of its owner's own definition.
func (s *source) strip(o owner, definition value.Value, r *removal) value.Value {
	own := definition.Get("components")
	r.own, s.removals[o] = keys(own), append(s.removals[o], r)
	s.removed = append(s.removed, o)
	if !own.Get(r.component).Defined() {
		return definition
	}
	return definition.With(value.M("components", own.With(value.M(r.component, value.Value{}))))
}

// lessRemoved returns what an owner inherits, less what overlays removed from it.
func (s *source) lessRemoved(o owner, components value.Value) value.Value {
	for _, r := range s.removals[o] {
		if r.inherited = components.Get(r.component).Defined(); r.inherited {
			components = components.With(value.M(r.component, value.Value{}))
		} else if !slices.Contains(r.own, r.component) {
			r.err = r.blame(absent("component", r.component, slices.Concat(r.own, keys(components))))
		}
	}
	return components
}

// finishRemovals returns those that no edit of the scene's document shows, for its
// identity, or the first that found nothing to remove.
func (s *source) finishRemovals() (inherited []value.Value, err error) {
	done := map[owner]bool{}
	for _, o := range s.removed {
		if done[o] {
			continue
		}
		done[o] = true
		for _, r := range s.removals[o] {
			if r.err != nil {
				return nil, r.err
			} else if r.inherited {
				inherited = append(inherited, value.Array(value.String(o.section), value.String(o.name), value.String(r.component)))
			}
		}
	}
	return inherited, nil
}
