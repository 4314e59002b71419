package document

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/molen-sim/molen/value"
)

// A Shape describes the values that may stand in one place of a document.
// It never changes once built, so goroutines may share it.
type Shape struct {
	kind     value.Kind // undefined for Any and for alternatives
	expected string     // what to call it in a message

	low, high         float64 // bounds of a number, or of an array's length
	openLow, openHigh bool
	integer           bool

	nonEmpty bool // of a string
	pattern  *regexp.Regexp
	choices  []string

	key, item *Shape // item is an array's element or a map's value; a nil key is any
	fields    []Field
	open      bool // an object may have other keys too

	either   []*Shape // alternatives of different kinds
	tag      string   // the key whose value selects among variants
	variants []*Shape // in the order of choices

	rule func(value.Value) *value.Error // sees only values that are otherwise valid

	stated []value.Member // what JSON Schema can say of the rule
}

// A Field is one member of an object.
type Field struct {
	key      string
	shape    *Shape
	optional bool
	fallback value.Value // what loading fills in, if anything
}

// Required returns a member that must be present.
func Required(key string, s *Shape) Field { return Field{key: key, shape: s} }

// Optional returns a member that may be absent.
func Optional(key string, s *Shape) Field { return Field{key: key, shape: s, optional: true} }

func defaulted(key string, s *Shape, json string) Field {
	return Field{key: key, shape: s, optional: true, fallback: value.MustParse(json)}
}

// The shapes that most descriptions end in.
var (
	Any         = &Shape{expected: "any value"}
	Bool        = &Shape{kind: value.KindBool, expected: "true or false"}
	Text        = &Shape{kind: value.KindString, expected: "a string"}
	Str         = &Shape{kind: value.KindString, expected: "a non-empty string", nonEmpty: true}
	Num         = number("a number", -math.MaxFloat64, math.MaxFloat64)
	NonNegative = number("a number of at least 0", 0, math.MaxFloat64)
	Positive    = number("a number above 0", 0, math.MaxFloat64).excludingLow()
	Nat         = Integer(0, value.MaxInteger)
	AnyObject   = Open()
)

func number(expected string, low, high float64) *Shape {
	return &Shape{kind: value.KindNumber, expected: expected, low: low, high: high}
}

func (s Shape) excludingLow() *Shape  { s.openLow = true; return &s }
func (s Shape) excludingHigh() *Shape { s.openHigh = true; return &s }

func (s Shape) called(expected string) *Shape { s.expected = expected; return &s }

// where adds a rule that relates the parts of a value to each other.
func (s Shape) where(rule func(value.Value) *value.Error) *Shape { s.rule = rule; return &s }

// Integer returns the whole numbers from low to high.
func Integer(low, high int64) *Shape {
	s := number(fmt.Sprintf("an integer from %d to %d", low, high), float64(low), float64(high))
	if high == value.MaxInteger {
		s.expected = fmt.Sprintf("an integer of at least %d", low)
	}
	s.integer = true
	return s
}

func matching(expected, pattern string) *Shape {
	return &Shape{kind: value.KindString, expected: expected, pattern: regexp.MustCompile(pattern)}
}

// Enum returns the given strings.
func Enum(choices ...string) *Shape {
	expected := `"` + strings.Join(choices, `", "`) + `"`
	if len(choices) > 1 {
		expected = "one of " + expected
	}
	return &Shape{kind: value.KindString, expected: expected, choices: choices}
}

// List returns arrays of at least atLeast items.
func List(item *Shape, atLeast int) *Shape {
	s := &Shape{kind: value.KindArray, expected: "an array", item: item, low: float64(atLeast), high: math.MaxFloat64}
	if atLeast == 1 {
		s.expected = "a non-empty array"
	} else if atLeast > 1 {
		s.expected = fmt.Sprintf("an array of at least %d elements", atLeast)
	}
	return s
}

// Vector returns arrays of exactly n numbers.
func Vector(n int) *Shape { return tuple(n, Num) }

func tuple(n int, item *Shape) *Shape {
	expected := fmt.Sprintf("an array of %d numbers", n)
	return &Shape{kind: value.KindArray, expected: expected, item: item, low: float64(n), high: float64(n)}
}

// Object returns objects that have no other members than these.
func Object(fields ...Field) *Shape {
	return &Shape{kind: value.KindObject, expected: "an object", fields: fields}
}

// Open returns objects that may have other members besides these.
func Open(fields ...Field) *Shape {
	s := Object(fields...)
	s.open = true
	return s
}

func mapOf(key, item *Shape) *Shape {
	return &Shape{kind: value.KindObject, expected: "an object", key: key, item: item, open: true}
}

func either(expected string, shapes ...*Shape) *Shape {
	return &Shape{expected: expected, either: shapes}
}

// A Variant is the members that an object has when its tag has one value.
type Variant struct {
	name   string
	fields []Field
}

// Case returns the variant of that name.
func Case(name string, fields ...Field) Variant { return Variant{name, fields} }

// Union returns objects whose member tag says which other members they have.
func Union(tag string, variants ...Variant) *Shape {
	s := &Shape{kind: value.KindObject, expected: "an object", tag: tag}
	for _, v := range variants {
		s.choices = append(s.choices, v.name)
		s.variants = append(s.variants, Object(append([]Field{Required(tag, Enum(v.name))}, v.fields...)...))
	}
	return s
}

// filled returns the object v with the defaults of its own members filled in.
func (s *Shape) filled(v value.Value) value.Value {
	var missing []value.Member
	for _, f := range s.fields {
		if f.fallback.Defined() && !v.Get(f.key).Defined() {
			missing = append(missing, value.M(f.key, f.fallback))
		}
	}
	if len(missing) == 0 {
		return v
	}
	return v.With(missing...)
}
