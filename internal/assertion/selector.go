package assertion

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/value"
)

// An Entity is what a selector sees of one entity.
type Entity struct {
	ID         string
	Components value.Value // name → data
}

// A Selector picks entities, and optionally one value in each, as in
// "tag:crate has:health .transform.pos[2]".
type Selector struct {
	ids, tags, components []string
	path                  []string // keys, and indices in decimal
}

var pathStep = regexp.MustCompile(`\.([A-Za-z_][A-Za-z0-9_-]*)|\[0*([0-9]+)\]`)

// ParseSelector reads a selector. An error is a *value.Error.
func ParseSelector(text string) (Selector, error) {
	var s Selector
	tests, path, _ := strings.Cut(text, ".")
	for _, token := range strings.Fields(tests) {
		if id, ok := strings.CutPrefix(token, "#"); ok {
			s.ids = append(s.ids, id)
		} else if tag, ok := strings.CutPrefix(token, "tag:"); ok {
			s.tags = append(s.tags, tag)
		} else if name, ok := strings.CutPrefix(token, "has:"); ok {
			s.components = append(s.components, name)
		} else {
			return Selector{}, &value.Error{
				Message:  fmt.Sprintf("unknown test %q in the selector", token),
				Expected: "#ID, tag:NAME or has:COMPONENT, then perhaps a path such as .transform.pos[1]",
				Received: value.String(text).Brief(),
			}
		}
	}
	for _, match := range pathStep.FindAllStringSubmatch("."+path, -1) {
		s.path = append(s.path, match[1]+match[2])
	}
	return s, nil
}

// Matches reports whether e passes every test. The path plays no part.
func (s Selector) Matches(e Entity) bool {
	for _, id := range s.ids {
		if e.ID != id {
			return false
		}
	}
	for _, tag := range s.tags {
		if name := e.Components.Get("tag").Get("name"); name.Kind() != value.KindString || name.Text() != tag {
			return false
		}
	}
	for _, name := range s.components {
		if !e.Components.Get(name).Defined() {
			return false
		}
	}
	return true
}

// Value returns what the path leads to in e. It is undefined if there is no
// path or it leads nowhere.
func (s Selector) Value(e Entity) value.Value {
	if len(s.path) == 0 {
		return value.Value{}
	}
	v := e.Components
	for _, key := range s.path {
		if v.Kind() != value.KindArray {
			v = v.Get(key)
		} else if key == "length" {
			v = value.Int(v.Len())
		} else if index, err := strconv.Atoi(key); err == nil {
			v = v.At(index)
		} else {
			return value.Value{}
		}
	}
	return v
}
