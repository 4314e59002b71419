package document

import (
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// Issues returns what is wrong with v, in the order of its members, up to [MaxIssues].
func (s *Shape) Issues(v value.Value) []*value.Error {
	var c checker
	c.check(s, v)
	return c.issues
}

// Check returns the first thing wrong with v, as a *value.Error, or nil.
func (s *Shape) Check(v value.Value) error {
	if issues := s.Issues(v); len(issues) > 0 {
		return issues[0]
	}
	return nil
}

// A checker spells out a path only for an issue, so that a valid document of
// any size costs no allocation per member.
type checker struct {
	path   []step
	issues []*value.Error
}

type step struct {
	key   string
	index int // −1 for a key
}

func (c *checker) report(issue *value.Error, below ...string) {
	if c.full() {
		return
	}
	path := make([]string, len(c.path))
	for i, s := range c.path {
		if path[i] = s.key; s.index >= 0 {
			path[i] = strconv.Itoa(s.index)
		}
	}
	issue.Path = slices.Concat(path, below, issue.Path)
	c.issues = append(c.issues, issue)
}

func (c *checker) full() bool { return len(c.issues) >= MaxIssues }

func (c *checker) descend(at step, s *Shape, v value.Value) {
	if c.full() {
		return
	}
	c.path = append(c.path, at)
	c.check(s, v)
	c.path = c.path[:len(c.path)-1]
}

func (c *checker) check(s *Shape, v value.Value) {
	for _, alternative := range s.either {
		if alternative.kind == v.Kind() {
			c.check(alternative, v)
			return
		}
	}
	if !s.admits(v) {
		c.report(s.mismatch(v))
		return
	}
	before := len(c.issues)
	switch {
	case s.tag != "":
		c.union(s, v)
	case s.kind == value.KindArray:
		for i := range v.Len() {
			c.descend(step{index: i}, s.item, v.At(i))
		}
	case s.item != nil:
		c.entries(s, v)
	case s.kind == value.KindObject:
		c.members(s, v)
	}
	if s.rule != nil && len(c.issues) == before && !c.full() {
		if issue := s.rule(v); issue != nil {
			c.report(issue)
		}
	}
}

// admits judges v without looking at what it contains.
func (s *Shape) admits(v value.Value) bool {
	if s.kind == value.KindUndefined {
		return s.either == nil && v.Defined()
	}
	if s.kind != v.Kind() {
		return false
	}
	switch s.kind {
	case value.KindNumber:
		_, whole := v.Int()
		return s.bounds(v.Float()) && (whole || !s.integer)
	case value.KindString:
		text := v.Text()
		return (text != "" || !s.nonEmpty) &&
			(s.pattern == nil || s.pattern.MatchString(text)) &&
			(s.choices == nil || slices.Contains(s.choices, text))
	case value.KindArray:
		return s.bounds(float64(v.Len()))
	default:
		return true
	}
}

func (s *Shape) bounds(x float64) bool {
	return (x > s.low || x == s.low && !s.openLow) && (x < s.high || x == s.high && !s.openHigh)
}

func (s *Shape) mismatch(v value.Value) *value.Error {
	issue := value.Mismatch(s.expected, v)
	if s.kind == value.KindString && v.Kind() == value.KindString {
		if closest, _, ok := spell.Closest(v.Text(), s.choices); ok {
			issue.Hint = "did you mean " + strconv.Quote(closest) + "?"
		}
	}
	return issue
}

func (c *checker) union(s *Shape, v value.Value) {
	tag := v.Get(s.tag)
	if i := slices.Index(s.choices, tag.Text()); i >= 0 {
		c.check(s.variants[i], v)
		return
	}
	c.report(Enum(s.choices...).mismatch(tag), s.tag)
}

func (c *checker) entries(s *Shape, v value.Value) {
	for i := range v.Len() {
		key := v.Key(i)
		if s.key != nil && !s.key.admits(value.String(key)) {
			issue := s.key.mismatch(value.String(key))
			issue.Message = "invalid name"
			c.report(issue, key)
		}
		c.descend(step{key, -1}, s.item, v.At(i))
	}
}

func (c *checker) members(s *Shape, v value.Value) {
	if s.open && s.fields == nil {
		return
	}
	var meant []string // a mistyped key is one issue, not also a missing one
	for i := range v.Len() {
		key := v.Key(i)
		if at := slices.IndexFunc(s.fields, func(f Field) bool { return f.key == key }); at >= 0 {
			c.descend(step{key, -1}, s.fields[at].shape, v.At(i))
		} else if !s.open && !c.full() {
			known := s.keys()
			if closest, _, ok := spell.Closest(key, known); ok {
				meant = append(meant, closest)
			}
			c.report(&value.Error{Message: "unknown key", Hint: spell.Hint(key, known)}, key)
		}
	}
	for _, f := range s.fields {
		if !f.optional && !v.Get(f.key).Defined() && !slices.Contains(meant, f.key) {
			c.report(value.Mismatch(f.shape.expected, value.Value{}), f.key)
		}
	}
}

func (s *Shape) keys() []string {
	keys := make([]string, 0, len(s.fields))
	for _, f := range s.fields {
		if f.key != schemaKey {
			keys = append(keys, f.key)
		}
	}
	return keys
}
