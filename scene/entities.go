package scene

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/handover"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An entitySet is a scene's prefabs and entities, with their layers merged.
type entitySet struct {
	types    *registry
	names    []string // of the prefabs
	prefabs  map[string]blueprint
	entities []entity
	merger
}

// A blueprint is merged components, or the reason why they cannot be had.
type blueprint struct {
	components value.Value
	err        error
}

type entity struct {
	id string // "" takes the next automatic one
	blueprint
}

// errReported stands for a fault that is already an issue of the scene.
var errReported = errors.New("it rests on an invalid prefab or type")

// readEntities gives up, having flagged why, at a limit.
func readEntities(doc *source, types *registry, v *vocabulary) (c *entitySet, whole bool) {
	prefabs := doc.Get("prefabs")
	c = &entitySet{types: types, names: keys(prefabs), prefabs: map[string]blueprint{}}
	for _, name := range c.names {
		c.prefabs[name] = blueprint{err: errReported}
	}
	broken := func(name string, err error) { doc.flag(err, "prefabs", name, "extends") }
	order := parentsFirst("prefab", prefabs, broken)
	if !weighEntities(doc, order, types.weighed()) {
		return nil, false
	}
	for _, name := range order {
		if doc.hasTooManyIssues() || c.exhausted() {
			return nil, false
		}
		c.prefabs[name] = c.merge(doc, v, prefabs.Get(name), "extends", "prefabs", name)
	}
	first := map[string]int{}
	c.entities = make([]entity, 0, doc.Get("entities").Len())
	for i, definition := range doc.Get("entities").Elements() {
		if doc.hasTooManyIssues() || c.exhausted() {
			return nil, false
		}
		id, index := definition.Get("id").Text(), strconv.Itoa(i)
		if at, taken := first[id]; taken {
			doc.flag(fmt.Errorf("the id %q is taken by /entities/%d", id, at), "entities", index, "id")
		} else if reservedID.MatchString(id) {
			doc.flag(&value.Error{
				Message:  "this form of id is reserved",
				Expected: "an id that is not all digits, is not e followed by digits, and does not begin with $",
				Received: definition.Get("id").Brief(),
			}, "entities", index, "id")
		} else if id != "" {
			first[id] = i
		}
		c.entities = append(c.entities, entity{id, c.merge(doc, v, definition, "prefab", "entities", index)})
	}
	return c, true
}

var reservedID = regexp.MustCompile(`^(e?[0-9]+$|\$)`)

// merge resolves and checks the prefab or entity at /section/key, which names
// its prefab under prefabKey.
func (c *entitySet) merge(doc *source, v *vocabulary, definition value.Value, prefabKey, section, key string) blueprint {
	var ofType, ofPrefab blueprint
	if id := definition.Get("type"); id.Defined() {
		if ofType.components, ofType.err = c.types.components(id.Text()); !errors.Is(ofType.err, errNoProject) {
			doc.flag(ofType.err, section, key, "type")
		}
	}
	if name := definition.Get(prefabKey); name.Defined() {
		ofPrefab.components, ofPrefab.err = c.prefab(name.Text())
		if _, exists := c.prefabs[name.Text()]; !exists {
			doc.flag(ofPrefab.err, section, key, prefabKey)
		}
	}
	if err := cmp.Or(ofType.err, ofPrefab.err); err != nil {
		return blueprint{err: err}
	}
	o := owner{section, key}
	if section == "entities" {
		o.name = definition.Get("id").Text()
	}
	components := c.layered(doc.lessRemoved(o, c.layered(ofType.components, ofPrefab.components)), definition.Get("components"))
	if c.exhausted() {
		doc.flag(errCopiesTooMuch, section, key)
		return blueprint{err: errReported}
	}
	if !v.check(doc, components, section, key, "components") {
		return blueprint{err: errReported} // one mistake in a prefab is one issue
	}
	return blueprint{components: components}
}

// prefab returns the resolved components of a prefab.
func (c *entitySet) prefab(name string) (value.Value, error) {
	if b, ok := c.prefabs[name]; ok {
		return b.components, b.err
	}
	return value.Value{}, unknown("prefab", name, c.names)
}

// mentions reports whether an entity or a prefab has a component.
func (c *entitySet) mentions(component string) bool {
	in := func(b blueprint) bool { return b.components.Get(component).Defined() }
	return slices.ContainsFunc(c.entities, func(e entity) bool { return in(e.blueprint) }) ||
		slices.ContainsFunc(c.names, func(name string) bool { return in(c.prefabs[name]) })
}

// spawn puts the entities into a new world.
func (c *entitySet) spawn(w *kernel.World) error {
	withDefaults, _ := kernel.Lookup[handover.Defaults](w)
	for i, e := range c.entities {
		var id kernel.ID
		if e.id != "" {
			id = w.ID(e.id)
		}
		err := e.err
		if err == nil && withDefaults != nil {
			e.components, err = withDefaults(e.components)
		}
		if err == nil {
			_, err = w.SpawnJSON(id, e.components)
		}
		if err != nil {
			return fmt.Errorf("/entities/%d: %w", i, err)
		}
	}
	return nil
}

// runChecks flags what would fail in the first step, or in the step after a prefab is
// spawned. It tries the entities and the prefabs in worlds that never run.
func (c *entitySet) runChecks(doc *source, v *vocabulary) {
	for _, wc := range v.checks {
		try := func(fill func(w *kernel.World) error, place ...string) {
			config := kernel.Config{Limits: v.config.Limits}
			w, err := kernel.New(config, slices.Concat(v.builtIn, v.installed[len(v.builtIn):], []kernel.Plugin{v.plugin()})...)
			if err != nil {
				doc.flag(err)
			} else if fill(w) == nil { // otherwise building the scene says why
				doc.flag(wc.check(w), place...)
			}
		}
		try(c.spawn, "entities")
		if len(doc.issues) > 0 {
			return // one mistake in a prefab is one issue
		}
		for _, name := range c.names {
			components := c.prefabs[name].components
			place := value.Object(value.M("pos", value.Numbers(0, 0, 0)), value.M("scale", components.Get("transform").Get("scale")))
			for _, checked := range wc.components {
				if component := components.Get(checked.Name()); component.Defined() {
					try(func(w *kernel.World) error {
						_, err := w.SpawnJSON(w.ID(name), value.Object(value.M("transform", place), value.M(checked.Name(), component)))
						return err
					}, "prefabs", name)
				}
			}
		}
	}
}
