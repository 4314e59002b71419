package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/spell"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// idleIgnores finds the names given to --ignore that stand for nothing.
type idleIgnores struct {
	idle  []string
	known map[string]bool // the paths beside those on the way to an idle name
}

func newIdleIgnores(ignored []string) *idleIgnores {
	return &idleIgnores{slices.Clone(ignored), map[string]bool{}}
}

// see strikes off the names of a value and of its parts.
func (x *idleIgnores) see(v value.Value, path ...string) {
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

func (x *idleIgnores) warn(s *session, where string) {
	known := slices.Sorted(maps.Keys(x.known))
	for _, name := range x.idle {
		var hint string
		if closest, _, ok := spell.Closest(name, known); ok {
			hint = fmt.Sprintf("; did you mean %q?", closest)
		} else if parts := strings.Split(name, "."); len(parts) > 1 && !x.known[parts[0]] && x.known[parts[1]] {
			hint = fmt.Sprintf("; it takes no entity id, so did you mean %q?", strings.Join(parts[1:], "."))
		}
		s.warn(fmt.Sprintf("--ignore %s names no component or field in %s%s", name, where, hint))
	}
}

func (s *session) warnOfIdleIgnores(ignored []string, keyframes ...*keyframe.Keyframe) {
	if len(ignored) == 0 {
		return
	}
	x := newIdleIgnores(ignored)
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
	x.warn(s, "either keyframe")
}

// warnOfIdleIgnoresIn reads traces only until it has met every name.
func (s *session) warnOfIdleIgnoresIn(ctx context.Context, ignored []string, where string, traces ...*replay.Recording) {
	if len(ignored) == 0 {
		return
	}
	x, allMet := newIdleIgnores(ignored), errors.New("all met")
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
			return // a part that cannot be read may hold the names
		}
	}
	x.warn(s, where)
}
