// Package ignored finds the names given to --ignore that stand for nothing.
package ignored

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A search strikes off the names that it meets.
type search struct {
	idle  []string
	known map[string]bool // the paths beside those on the way to an idle name
}

func newSearch(names []string) *search {
	return &search{slices.Clone(names), map[string]bool{}}
}

// see strikes off the names of a value and of its parts.
func (x *search) see(v value.Value, path ...string) {
	name, dotted := value.FormatPath(path), strings.Join(path, ".")
	x.known[name] = true
	x.idle = slices.DeleteFunc(x.idle, func(idle string) bool { return idle == name || idle == dotted })
	if !slices.ContainsFunc(x.idle, func(idle string) bool { return strings.HasPrefix(idle, name) || strings.HasPrefix(idle, dotted) }) {
		return
	}
	switch v.Kind() {
	case value.KindArray:
		for i := range v.Len() {
			x.see(v.At(i), append(path, strconv.Itoa(i))...)
		}
	case value.KindObject:
		for key, member := range v.Members() {
			x.see(member, append(path, key)...)
		}
	}
}

func (x *search) warnings(where string) (warnings []string) {
	known := slices.Sorted(maps.Keys(x.known))
	for _, name := range x.idle {
		var hint string
		if closest, _, ok := spell.Closest(name, known); ok {
			hint = fmt.Sprintf("; did you mean %q?", closest)
		} else if parts := strings.Split(name, "."); len(parts) > 1 && !x.known[parts[0]] && x.known[parts[1]] {
			hint = fmt.Sprintf("; it takes no entity id, so did you mean %q?", strings.Join(parts[1:], "."))
		}
		warnings = append(warnings, fmt.Sprintf("--ignore %s names no component or field in %s%s", name, where, hint))
	}
	return warnings
}

// IdleInKeyframes returns a warning for each name that neither keyframe has.
func IdleInKeyframes(names []string, keyframes ...*keyframe.Keyframe) []string {
	if len(names) == 0 {
		return nil
	}
	x := newSearch(names)
	for _, k := range keyframes {
		for name, member := range k.JSON().Members() {
			x.see(member, name)
		}
		for _, e := range k.State().Entities {
			for name, component := range e.Components.Members() {
				x.see(component, name)
			}
		}
	}
	return x.warnings("either keyframe")
}

// IdleInTraces does the same for traces, which it reads only until it has met every name.
func IdleInTraces(ctx context.Context, names []string, where string, traces ...*replay.Recording) []string {
	if len(names) == 0 {
		return nil
	}
	x, allMet := newSearch(names), errors.New("all met")
	for _, trace := range traces {
		if err := trace.History(ctx, func(w replay.Write) error {
			if w.Component != "" {
				x.see(w.Value, w.Component)
			}
			if len(x.idle) == 0 {
				return allMet
			}
			return nil
		}); err != nil {
			return nil // a part that cannot be read may hold the names
		}
	}
	return x.warnings(where)
}
