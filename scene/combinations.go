package scene

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/value"
)

// A combination is a valid set of components in which one does nothing.
type combination struct {
	component string
	// lacks is the component whose absence is the mistake, or "". Only a whole
	// entity is judged for that, since a prefab may be completed by its user.
	lacks   string
	applies func(components value.Value) bool // nil means always
	message string                            // what follows "its COMPONENT"
}

// deadCombinations returns those to look for under a scene's systems.
func deadCombinations(doc *source, v *vocabulary) (all []combination) {
	needs := func(component string, others ...string) {
		for _, other := range others {
			all = append(all, combination{component: component, lacks: other, message: "does nothing, since it has no " + other})
		}
	}
	needsSystem := func(component string, present bool, setting string) {
		if !present {
			all = append(all, combination{component: component, message: "does nothing, since the scene lacks " + setting})
		} else {
			needs(component, "transform")
		}
	}
	walks := doc.Get("physics").Get("character").Bool()
	needsSystem("kinematicBody", engine(doc) == "kinematics", `"physics": {"engine": "kinematics"}`)
	needsSystem("platformBody", engine(doc) == "platformer", `"physics": {"engine": "platformer"}`)
	needsSystem("rigidbody", hasRigidBodies(doc), `"physics": {"engine": "rigid"}`)
	needsSystem("character", walks || hasRigidBodies(doc), `"physics": {"character": true}`)
	needs("collider", "transform")
	if walks { // otherwise it is often a script's own input
		needs("moveIntent", "character")
	}
	switch {
	case engine(doc) == "kinematics":
		all = append(all, kinematicCombinations...)
	case engine(doc) == "platformer":
		needs("platformSolid", "transform")
		needs("platformIntent", "platformBody")
	case hasRigidBodies(doc):
		needs("collider3d", "transform")
		needs("rigidWalker", "character")
		all = append(all, rigidCombinations(walks)...)
	}
	for _, pair := range [][2]string{
		{"navAgent", "transform"}, {"navObstacle", "transform"},
		{"car", "transform"}, {"carInput", "car"}, {"plane", "transform"}, {"planeInput", "plane"},
	} {
		if v.isInstalled(pair[0]) {
			needs(pair[0], pair[1])
		}
	}
	return all
}

// The kinematics system warns in the same words, so a run says each once.
var kinematicCombinations = []combination{
	{component: "kinematicBody", lacks: "collider", message: "never moves, since it has no circle collider"},
	{component: "kinematicBody", message: "never moves, since it has no circle collider", applies: func(c value.Value) bool {
		return c.Get("collider").Get("shape").Text() == "aabb"
	}},
	{component: "kinematicBody", message: "never moves, since its collider is static", applies: func(c value.Value) bool {
		return c.Get("collider").Get("shape").Text() == "circle" && c.Get("collider").Get("isStatic").Bool()
	}},
}

func rigidCombinations(walksWithoutBody bool) (all []combination) {
	bodyIsNot := func(kind string) func(value.Value) bool {
		return func(c value.Value) bool {
			return c.Get("rigidbody").Defined() && c.Get("rigidbody").Get("body").Text() != kind
		}
	}
	noCar := func(c value.Value) bool { return !c.Get("car").Defined() } // a car is given a body
	for _, push := range []string{"force", "impulse", "setVelocity"} {
		all = append(all,
			combination{component: push, lacks: "rigidbody", applies: noCar, message: "does nothing, since it has no rigidbody"},
			combination{component: push, applies: bodyIsNot("dynamic"), message: `does nothing, since its rigidbody is not "dynamic"`})
	}
	if !walksWithoutBody {
		all = append(all,
			combination{component: "character", lacks: "rigidbody", message: "never walks, since it has no rigidbody"},
			combination{component: "character", lacks: "collider3d", message: "never walks, since it has no collider3d"},
			combination{component: "character", applies: bodyIsNot("kinematicPosition"), message: `never walks, since its rigidbody is not "kinematicPosition"`})
	}
	return all
}

// warnOfCombinations names the first entity, or else prefab, that has each dead
// combination. It is silent where the game's code may supply what is missing.
func (l *loader) warnOfCombinations(doc *source, c *cast, v *vocabulary, warn func(string)) {
	for _, rule := range deadCombinations(doc, v) {
		if l.usesOwnPlugin(v) && (rule.lacks != "" || rule.applies == nil) {
			continue
		}
		if who := c.firstWith(rule); who != "" && (rule.lacks == "" || !l.codeQuotes(rule.lacks)) {
			warn(fmt.Sprintf("%s: its %s %s", who, rule.component, rule.message))
		}
	}
}

// firstWith names the first entity or prefab that has a combination, or returns "".
func (c *cast) firstWith(rule combination) string {
	found := func(components value.Value) bool {
		has := func(name string) bool { return components.Get(name).Defined() }
		supplied := rule.lacks != "" && has(rule.lacks) || rule.lacks == "transform" && has("parent")
		return has(rule.component) && !supplied && (rule.applies == nil || rule.applies(components))
	}
	automatic := 0
	for _, e := range c.entities {
		id := e.id
		if id == "" {
			id = "e" + strconv.Itoa(automatic)
			automatic++
		}
		if found(e.components) {
			return fmt.Sprintf("entity %q", id)
		}
	}
	for _, name := range c.names {
		if rule.lacks == "" && found(c.prefabs[name].components) {
			return fmt.Sprintf("prefab %q", name)
		}
	}
	return ""
}

// codeQuotes reports whether a script has a name as a string.
func (l *loader) codeQuotes(name string) bool {
	return slices.ContainsFunc(l.codeTexts, func(text string) bool {
		return strings.Contains(text, `'`+name+`'`) || strings.Contains(text, `"`+name+`"`)
	})
}
