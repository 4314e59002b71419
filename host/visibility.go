package host

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

const (
	secretComponent = "secret"
	// timersEntity is where package gameplay keeps the timers of After and Every, with their payloads.
	timersEntity = "$timers"
)

// Visibility says what [Host.AddMirror] sends to a player. Without Go code, a scene or a
// script says so with marks, in which the player "*" is everybody.
//
// An entity with the component {"secret": {"seenBy": ["p1"], "shown": ["transform", "card.back"]}}
// is whole for the players in seenBy. Others get only the components and members in shown, and
// if it has none of those, they do not learn of the entity. Nobody gets the mark itself, nor
// the entity "$timers" unless a mark shows it. An entity with a "parent" and no mark of its
// own is covered by its parent's.
//
// An event goes only to the players that its payload lists in "seenBy", less that member. For
// a timer's event, that is the payload which the timer was given.
//
// The functions are called after a step, on what the marks allow. They may read the world, and
// must not change it or call the host.
type Visibility struct {
	// Entity, if set, returns those of an entity's components that the player sees, changed as
	// need be, or undefined to hide the entity.
	Entity func(w *kernel.World, player string, id kernel.ID, components value.Value) value.Value
	// Event, if set, reports whether the player gets an event whose payload has no "seenBy".
	Event func(w *kernel.World, player string, e keyframe.Event) bool
}

// entity returns undefined if the player sees nothing of it.
func (v Visibility) entity(w *kernel.World, player string, e listedEntity) (seen value.Value, err error) {
	if e.ID == timersEntity && !e.mark.Defined() {
		return value.Value{}, nil
	}
	if err := checkSpelling(e.Components); err != nil {
		return value.Value{}, err
	}
	if seen, err = unmarked(e.Components, e.mark, player); err != nil || !seen.Defined() || v.Entity == nil {
		return seen, value.Within(err, secretComponent)
	}
	if seen = v.Entity(w, player, e.id, seen); seen.Defined() && seen.Kind() != value.KindObject {
		return value.Value{}, fmt.Errorf("Visibility.Entity returned %s; expected an object of components, or undefined", seen.Brief())
	}
	return seen, nil
}

// inheritMarks gives each entity the mark that covers it, and returns the marks by id. A child
// can outlive its parent by a tick, and then has the mark that the parent had before.
func inheritMarks(w *kernel.World, all []listedEntity, before map[string]value.Value) map[string]value.Value {
	marks, children, parents := map[string]value.Value{}, map[string][]int{}, []string(nil)
	var covered []string // whose children have yet to get the mark
	for i := range all {
		e := &all[i]
		if e.mark = e.Components.Get(secretComponent); e.mark.Defined() {
			marks[e.ID], covered = e.mark, append(covered, e.ID)
		} else if parent := e.Components.Get("parent").Get("id").Text(); parent != "" {
			children[parent], parents = append(children[parent], i), append(parents, parent)
		}
	}
	for _, parent := range parents {
		if !marks[parent].Defined() && before[parent].Defined() && !w.Exists(w.Find(parent)) {
			marks[parent], covered = before[parent], append(covered, parent)
		}
	}
	for n := 0; n < len(covered); n++ {
		mark := marks[covered[n]]
		for _, i := range children[covered[n]] {
			all[i].mark, marks[all[i].ID], covered = mark, mark, append(covered, all[i].ID)
		}
	}
	return marks
}

// checkSpelling refuses a mark under a wrong name, which would leave its entity public.
func checkSpelling(components value.Value) error {
	for name, c := range components.Members() {
		if name == secretComponent || !c.Get("seenBy").Defined() && !c.Get("shown").Defined() {
			continue
		}
		if _, _, near := spell.Closest(name, []string{secretComponent}); near {
			return fmt.Errorf("component %q hides nothing; did you mean %q?", name, secretComponent)
		}
	}
	return nil
}

// unmarked returns what an entity's mark, if it has one, leaves for a player.
func unmarked(components, mark value.Value, player string) (value.Value, error) {
	if !mark.Defined() {
		return components, nil
	}
	components = components.With(value.Member{Key: secretComponent})
	seenBy, err := texts(mark, "seenBy")
	if err != nil {
		return value.Value{}, err
	}
	shown, err := texts(mark, "shown")
	if err != nil {
		return value.Value{}, err
	}
	if includes(seenBy, player) {
		return components, nil
	}
	return pick(components, shown), nil
}

// pick returns the parts of an object that the dotted paths name, or undefined if there are none.
func pick(object value.Value, paths []string) (picked value.Value) {
	for key, member := range object.Members() {
		var inside []string
		whole := false
		for _, path := range paths {
			if rest, ok := strings.CutPrefix(path, key+"."); ok {
				inside = append(inside, rest)
			}
			whole = whole || path == key
		}
		if !whole && inside == nil {
			continue
		}
		if !whole {
			member = pick(member, inside)
		}
		if member.Defined() {
			picked = picked.With(value.M(key, member))
		}
	}
	return picked
}

func (v Visibility) events(w *kernel.World, player string, all []keyframe.Event) (seen []keyframe.Event, err error) {
	for _, e := range all {
		marked, ofTimer := e.Payload, e.Payload.Get("timerId").Defined() && !e.Payload.Get("seenBy").Defined()
		if ofTimer {
			marked = e.Payload.Get("payload")
		}
		if !marked.Get("seenBy").Defined() {
			if v.Event != nil && v.Event(w, player, e) {
				seen = append(seen, e)
			}
			continue
		}
		seenBy, err := texts(marked, "seenBy")
		if err != nil {
			return nil, fmt.Errorf("event %q: %w", e.Type, err)
		}
		if !includes(seenBy, player) {
			continue
		}
		payload := marked.With(value.Member{Key: "seenBy"})
		if ofTimer {
			payload = e.Payload.With(value.M("payload", payload))
		}
		seen = append(seen, keyframe.Event{Type: e.Type, Payload: payload})
	}
	return seen, nil
}

// texts returns a member that is a list of strings, or is absent.
func texts(object value.Value, key string) (list []string, err error) {
	member := object.Get(key)
	ok := !member.Defined() || member.Kind() == value.KindArray
	for _, element := range member.Elements() {
		ok, list = ok && element.Kind() == value.KindString, append(list, element.Text())
	}
	if !ok {
		return nil, &value.Error{Path: []string{key}, Message: "invalid type", Expected: "a list of strings", Received: member.Brief()}
	}
	return list, nil
}

func includes(players []string, player string) bool {
	for _, p := range players {
		if p == player || p == "*" {
			return true
		}
	}
	return false
}
