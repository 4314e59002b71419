package assertion

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
)

// builtInEvents are those that molen's own plugins emit.
var builtInEvents = []string{
	"audio.music", "audio.play", "audio.stop", "characterCrushed", "collision", "collisionEnd", "command-rejected", "crush", "figures-error", "fsm-error",
	"fsm-transition", "hierarchy-error", "jointBreak", "kinematics-error", "lifetime-expired", "nav-arrived", "nav-blocked", "planeCrash", "planeTouchdown",
	"tween-complete", "tween-error", "vehicle-mounted", "vehicle-unmounted",
}

// eventName is the kind of a [test] that stands for an event's type.
const eventName = "event"

var nouns = map[string]string{idTest: "entity", tagTest: "tag", componentTest: "component", eventName: "event"}

// maxSeen bounds the names of one kind that a run is remembered to have emitted.
const maxSeen = 1000

// Names knows what a world's game calls its entities, tags, components and events.
// It tells a thing that is absent from a name that never meant anything.
type Names struct {
	world   *kernel.World
	sources Sources
	seen    map[string]map[string]bool // by kind of test
}

// WatchNames notes the names that w has now, and those of the selectors' entities
// as they are spawned.
func WatchNames(w *kernel.World, selectors []Selector) *Names {
	n := &Names{world: w, seen: map[string]map[string]bool{idTest: {}, tagTest: {}, componentTest: {}, eventName: {}}}
	n.sources, _ = kernel.Lookup[Sources](w)
	if len(selectors) == 0 {
		return n
	}
	n.Entities()
	awaited := map[string]bool{}
	for _, s := range selectors {
		if id, ok := s.id(); ok && !n.seen[idTest][id] {
			awaited[id], awaited[id+s.pathText] = true, true
		}
	}
	if len(awaited) > 0 {
		var spawned []kernel.ID
		w.Observe(kernel.Observer{
			Spawned: func(id kernel.ID) { spawned = append(spawned, id) },
			Leave: func(kernel.Scope) {
				for _, id := range spawned {
					if name := w.Name(id); awaited[name] {
						n.seen[idTest][name] = true
					}
				}
				spawned = spawned[:0]
			},
		})
	}
	return n
}

// Entities returns the world's entities as they are now, and notes their names.
func (n *Names) Entities() (entities []Entity) {
	for id := range n.world.Entities() {
		e := Entity{ID: n.world.Name(id), Components: n.world.Components(id)}
		entities, n.seen[idTest][e.ID] = append(entities, e), true
		if tag := e.tag(); tag != "" {
			n.seen[tagTest][tag] = true
		}
	}
	for _, name := range tooling.Of(n.world).Components() {
		n.seen[componentTest][name] = true
	}
	return entities
}

func (n *Names) hear(eventType string) {
	if len(n.seen[eventName]) < maxSeen {
		n.seen[eventName][eventType] = true
	}
}

// Resolve is [Selector.Among] for a game, whose names need not be in use now.
func (n *Names) Resolve(s Selector) Selector {
	return s.resolve(func(t test) bool { return n.seen[t.kind][t.name] || n.sources.mention(t.name) })
}

// declared returns the names of a kind that are fixed before any run.
func (n *Names) declared(kind string) (names []string) {
	if kind == eventName {
		names = slices.Clone(builtInEvents)
	}
	for _, p := range n.world.Plugins() {
		if kind == eventName {
			names = append(names, p.Events...)
		}
		for _, c := range p.Components {
			if kind == componentTest {
				names = append(names, c.Name())
			}
		}
	}
	if kind == componentTest {
		names = append(names, kernel.Transforms.Name())
	}
	return names
}

// A doubt says why an assertion that passed may have checked nothing.
type doubt struct {
	text    string // "" if there is none
	certain bool   // no run of the game could make it fail
	typo    bool   // a name is a typing mistake for one that exists
}

var automaticID = regexp.MustCompile(`^e[0-9]+$`)

// doubtName looks for a name in the run, the declarations and the game's text.
func (n *Names) doubtName(t test) doubt {
	if n.seen[t.kind][t.name] || t.kind == idTest && automaticID.MatchString(t.name) {
		return doubt{}
	}
	declared := n.declared(t.kind)
	if slices.Contains(declared, t.name) || n.sources.mention(t.name) {
		return doubt{}
	}
	text := fmt.Sprintf("the game has no %s %q", nouns[t.kind], t.name)
	suggest := func(meant string) string { return fmt.Sprintf("%s; did you mean %q?", text, meant) }
	if meant, distance := misspelt(t.name, declared); meant != "" {
		return doubt{text: suggest(meant), certain: distance <= 1, typo: true}
	}
	if n.sources.mayCompose(t.name) {
		return doubt{}
	}
	seen := slices.Concat(declared, slices.Sorted(maps.Keys(n.seen[t.kind])))
	for _, known := range [][]string{seen, n.sources.find(quotedName)} {
		if meant, _ := misspelt(t.name, known); meant != "" {
			return doubt{text: suggest(meant), typo: true}
		}
	}
	if !n.sources.Complete {
		return doubt{}
	}
	if meant, _, ok := spell.Closest(t.name, seen); ok {
		return doubt{text: suggest(meant)}
	}
	return doubt{text: text}
}

var digits = regexp.MustCompile(`[0-9]+`)

// misspelt returns the known name that name is a typing mistake for, or "". Names
// that differ only in a number are not: "p2" is no mistake for "p1".
func misspelt(name string, known []string) (meant string, distance int) {
	meant, distance, ok := spell.Closest(name, known)
	if !ok || distance > 2 || 3*distance >= len(name) || digits.ReplaceAllString(name, "") == digits.ReplaceAllString(meant, "") {
		return "", 0
	}
	return meant, distance
}

// Unknown says why a resolved selector can find nothing in this game, or returns "".
func (n *Names) Unknown(s Selector) string { return n.doubtTests(s).text }

// Mistake returns why a resolved selector that picks nothing from these entities is
// miswritten, or "". Unlike [Names.Unknown], it lets pass a name that is only absent.
func (n *Names) Mistake(s Selector, entities []Entity) string {
	matches := slices.DeleteFunc(slices.Clone(entities), func(e Entity) bool { return !s.Matches(e) })
	var d doubt
	switch {
	case len(matches) == 0:
		d = n.doubtTests(s)
	case len(s.path) > 0 && !slices.ContainsFunc(matches, func(e Entity) bool { return s.Value(e).Defined() }):
		d = n.doubtPath(s, matches)
	}
	if d.certain || d.typo {
		return d.text
	}
	return ""
}

func (n *Names) doubtTests(s Selector) doubt {
	for i, t := range s.tests {
		for _, earlier := range s.tests[:i] {
			if t.kind == earlier.kind && t.kind != componentTest && t.name != earlier.name {
				return doubt{text: fmt.Sprintf("no entity can be both %s%s and %s%s", t.kind, earlier.name, t.kind, t.name), certain: true}
			}
		}
		if d := n.doubtName(t); d.text != "" {
			return d
		}
	}
	return doubt{}
}

// doubtPath is for a path that leads nowhere in the entities that match.
func (n *Names) doubtPath(s Selector, entities []Entity) doubt {
	if len(s.path) == 0 {
		return doubt{text: "the selector has no path, so there is no value to compare", certain: true}
	}
	component, inside := "", s.path
	for _, name := range slices.Sorted(maps.Keys(n.seen[componentTest])) { // so the longest is last
		if rest, ok := s.inside(name); ok {
			component, inside = name, rest
		}
	}
	if component == "" {
		return n.doubtName(test{componentTest, s.path[0]})
	}
	for depth, key := range inside {
		keys := map[string]bool{}
		for _, e := range entities {
			for other := range follow(e.Components.Get(component), inside[:depth]).Members() {
				keys[other] = true
			}
		}
		if meant, _ := misspelt(key, slices.Sorted(maps.Keys(keys))); meant != "" && !keys[key] && !n.sources.mention(key) {
			place := strings.Join(append([]string{component}, inside[:depth]...), ".")
			return doubt{text: fmt.Sprintf("no %s has %q; did you mean %q?", place, key, meant), typo: true}
		}
	}
	return doubt{}
}

// doubt is for an assertion that passed, with its selector resolved.
func (n *Names) doubt(a assertion, entities []Entity) doubt {
	count, isCount := a.want.Int()
	expectsNone := a.op == "never" || a.op == "count" && isCount && count == 0
	switch {
	case a.isEvent && expectsNone:
		return n.doubtName(test{eventName, a.target})
	case a.isEvent:
	case a.op == "count":
		if d := n.doubtTests(a.selector); d.text != "" || len(a.selector.path) == 0 {
			return d
		}
		return doubt{text: fmt.Sprintf("count takes no path, so %s is not checked", a.selector.pathText)}
	case strings.HasSuffix(a.op, "eq") && !a.want.Defined():
		return n.doubtPath(a.selector, entities)
	}
	return doubt{}
}
