package assertion

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Checker judges selectors before any run, from a game's declarations and text.
type Checker struct {
	names   *Names
	schemas map[string]value.Value // by component
}

// NewChecker takes a world that only knows the game's components, the scene's declarations of
// its own, and the entities that it starts with.
func NewChecker(w *kernel.World, sources Sources, declarations value.Value, entities []Entity) *Checker {
	c := &Checker{WatchNames(w, nil), map[string]value.Value{kernel.Transforms.Name(): kernel.Transforms.Schema()}}
	c.names.sources = sources
	for _, p := range w.Plugins() {
		for _, component := range p.Components {
			c.schemas[component.Name()] = component.Schema()
		}
	}
	for name, declaration := range declarations.Members() {
		c.schemas[name] = declaration.Get("schema")
		if !c.schemas[name].Defined() {
			c.schemas[name] = value.Object(value.M("properties", keysOf(declaration.Get("examples"))))
		}
	}
	for _, e := range entities {
		c.names.seen[idTest][e.ID], c.names.seen[tagTest][e.tag()] = true, true
		for name := range e.Components.Members() {
			c.names.seen[componentTest][name] = true
		}
	}
	return c
}

// keysOf returns the members that any of the examples has, each with the schema of anything.
func keysOf(examples value.Value) value.Value {
	keys := value.Object()
	for _, example := range examples.Elements() {
		for key := range example.Members() {
			keys = keys.With(value.M(key, value.Object()))
		}
	}
	return keys
}

// Check returns the selector as it reads in this game, and why it can find nothing, or "". That
// is certain unless the game only seems to lack an entity or a tag, which may come from its data.
func (c *Checker) Check(s Selector) (resolved Selector, problem string, certain bool) {
	s = c.names.Resolve(s)
	if d := c.names.doubtTests(s); d.text != "" {
		lacksComponent := slices.ContainsFunc(s.tests, func(t test) bool { return t.kind == componentTest && c.names.doubtName(t).text != "" })
		return s, d.text, d.certain || d.typo || lacksComponent
	}
	for steps := len(s.path); steps > 0; steps-- { // a component's name may hold dots
		name := value.FormatPath(s.path[:steps])
		if schema, known := c.schemas[name]; known {
			return s, c.checkFields(schema, s.path, steps), true
		}
	}
	if len(s.path) > 0 {
		problem = c.names.doubtName(test{componentTest, s.path[0]}).text
	}
	return s, problem, true
}

// checkFields follows a path through a schema from one of its steps on, as far as that says anything.
func (c *Checker) checkFields(schema value.Value, path []string, from int) string {
	for i := from; i < len(path); i++ {
		key, place := path[i], value.FormatPath(path[:i])
		index, notIndex := strconv.Atoi(key)
		properties, closed := schema.Get("properties"), value.Equal(schema.Get("additionalProperties"), value.Bool(false))
		switch kind := schema.Get("type").Text(); {
		case kind == "array" && key == "length":
			schema = value.Object(value.M("type", value.String("number")))
		case kind == "array" && notIndex != nil:
			return fmt.Sprintf("%s is an array, which has no %q; expected an index such as [0], or .length", place, key)
		case kind == "array":
			if most, bounded := schema.Get("maxItems").Int(); bounded && int64(index) >= most {
				return fmt.Sprintf("%s has at most %d elements, numbered from 0, and so no [%d]", place, most, index)
			}
			schema = schema.Get("items")
		case kind != "" && kind != "object":
			return fmt.Sprintf("%s is of the type %s, which has no %q", place, kind, key)
		case properties.Get(key).Defined():
			schema = properties.Get(key)
		case properties.Len() == 0, !closed && (c.names.sources.mention(key) || !c.names.sources.Complete):
			return ""
		default:
			var known []string
			for name := range properties.Members() {
				known = append(known, name)
			}
			return fmt.Sprintf("%s has no %q%s", place, key, spell.Suffix(key, known))
		}
	}
	return ""
}
