package assertion

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/molen-sim/molen/value"
)

// An Entity is what a selector sees of one entity.
type Entity struct {
	ID         string
	Components value.Value // name → data
}

// tag returns the entity's tag.name, or "".
func (e Entity) tag() string { return e.Components.Get("tag").Get("name").Text() }

// The kinds of test, each by what it begins with.
const (
	idTest        = "#"
	tagTest       = "tag:"
	componentTest = "has:"
)

// A test is one condition of a selector, such as has:health.
type test struct{ kind, name string }

func (t test) passes(e Entity) bool {
	switch t.kind {
	case idTest:
		return e.ID == t.name
	case tagTest:
		return e.tag() == t.name
	default:
		return e.Components.Get(t.name).Defined()
	}
}

// A Selector picks entities, and optionally one value in each, as in
// "tag:crate has:health .transform.pos[2]".
type Selector struct {
	tests    []test
	path     []string // keys, and indices in decimal
	pathText string   // as written
	// joined is set if no space parts the path from the last test. Names may hold
	// dots, so the first steps may belong to that test; see [Selector.Among].
	joined bool
}

var (
	pathStep = regexp.MustCompile(`^\s*(?:\.([\pL\pM\pN_$:-]+)|\[0*([0-9]+)\])`)
	numeric  = regexp.MustCompile(`^-?[0-9]+$`)
	// Digits after a dot cannot begin a path, so in "#wall.3" they are part of the name.
	shortestName = regexp.MustCompile(`^[^.]+(?:\.[0-9]+\b)*`)
)

// ParseSelector reads a selector. An error is a *value.Error.
func ParseSelector(text string) (Selector, error) {
	var s Selector
	rest := strings.TrimSpace(text)
	for rest != "" && rest[0] != '.' {
		token := rest
		if end := strings.IndexFunc(rest, unicode.IsSpace); end >= 0 {
			token = rest[:end]
		}
		rest = strings.TrimSpace(rest[len(token):])
		t, err := parseTest(token, text)
		if err != nil {
			return Selector{}, err
		}
		if short := shortestName.FindString(t.name); rest == "" && short != "" && strings.HasPrefix(t.name[len(short):], ".") {
			rest, t.name, s.joined = t.name[len(short):], short, true
		}
		s.tests = append(s.tests, t)
	}
	s.pathText = rest
	for rest != "" {
		step := pathStep.FindStringSubmatch(rest)
		if step == nil || numeric.MatchString(step[1]) {
			return Selector{}, badStep(strings.TrimSpace(rest), step, text)
		}
		s.path, rest = append(s.path, step[1]+step[2]), rest[len(step[0]):]
	}
	return s, nil
}

func parseTest(token, selector string) (test, error) {
	message := fmt.Sprintf("unknown test %q in the selector", token)
	for _, kind := range [...]string{idTest, tagTest, componentTest} {
		switch name, ok := strings.CutPrefix(token, kind); {
		case ok && name != "":
			return test{kind, name}, nil
		case ok:
			message = fmt.Sprintf("the test %q in the selector lacks a name", token)
		}
	}
	return test{}, &value.Error{
		Message:  message,
		Expected: "#ID, tag:NAME or has:COMPONENT, then perhaps a path such as .transform.pos[1]",
		Received: value.String(selector).Brief(),
	}
}

// badStep is the error for the rest of a path. Step is its match of pathStep, or nil.
func badStep(rest string, step []string, selector string) error {
	err := &value.Error{
		Message:  fmt.Sprintf("cannot read the selector's path from %s on", value.String(rest).Brief()),
		Expected: "steps such as .pos, and indices from 0 such as [1]",
		Received: value.String(selector).Brief(),
	}
	if step != nil && step[1][0] != '-' {
		err.Hint = fmt.Sprintf("write [%s]", step[1])
	}
	return err
}

// Among returns the selector as it reads among these entities: "has:model.signals"
// is one test if some entity has a component of that name, and else a test and a path.
func (s Selector) Among(entities []Entity) Selector {
	return s.resolve(func(t test) bool { return slices.ContainsFunc(entities, t.passes) })
}

// resolve gives the last test the longest name that exists.
func (s Selector) resolve(exists func(test) bool) Selector {
	if !s.joined {
		return s
	}
	last := s.tests[len(s.tests)-1]
	keys, _, _ := strings.Cut(s.pathText, "[")
	for steps := strings.Count(keys, "."); steps > 0; steps-- {
		longer := test{last.kind, last.name + keys}
		if exists(longer) && !strings.HasPrefix(s.pathText[len(keys):], "[") {
			tests := append(slices.Clone(s.tests[:len(s.tests)-1]), longer)
			return Selector{tests: tests, path: s.path[steps:], pathText: s.pathText[len(keys):]}
		}
		keys = keys[:strings.LastIndex(keys, ".")]
	}
	s.joined = false
	return s
}

// Path returns the selector's path as it was written, or "" if it has none.
func (s Selector) Path() string { return s.pathText }

// Tests returns the selector's tests as they are written.
func (s Selector) Tests() (tests []string) {
	for _, t := range s.tests {
		tests = append(tests, t.kind+t.name)
	}
	return tests
}

// id returns the name in the selector's first test of an id, if it has one.
func (s Selector) id() (name string, ok bool) {
	for _, t := range s.tests {
		if t.kind == idTest {
			return t.name, true
		}
	}
	return "", false
}

// Matches reports whether e passes every test. The path plays no part.
func (s Selector) Matches(e Entity) bool {
	for _, t := range s.tests {
		if !t.passes(e) {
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
	v := follow(e.Components, s.path)
	if v.Defined() {
		return v
	}
	for name, data := range e.Components.Members() {
		if inside, ok := s.inside(name); ok && !v.Defined() {
			v = follow(data, inside)
		}
	}
	return v
}

// inside returns the rest of the path, if it begins with a component's name,
// which may hold dots.
func (s Selector) inside(component string) (path []string, ok bool) {
	steps := strings.Count(component, ".") + 1
	if steps > len(s.path) || strings.Join(s.path[:steps], ".") != component {
		return nil, false
	}
	return s.path[steps:], true
}

func follow(v value.Value, path []string) value.Value {
	for _, key := range path {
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
