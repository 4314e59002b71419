// Package shape describes a Go type once, and derives from that description
// everything the kernel does with a value of it.
//
//   - shape.go, rules.go: compiling a description from a type and its tags
//   - encode.go, decode.go: to and from JSON values
//   - canonical.go, template.go; exact.go, packing.go: the bytes of the state hash, and of the checksum
//   - check.go: finiteness, and the limits that tags set
//   - memory.go: copying, and finding the entity ids inside
//
// Reflection runs once, in [Compile]. After that every method takes the address of a
// value of the described type, and works by offsets. A root is a shape that Compile
// returned, or a slice's element. It has a short program that writes its canonical
// bytes and, if it is flat, a list of its scalars, by which whole columns are checked
// and digested.
package shape

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/molen-sim/molen/value"
)

// Kind says how a Go type appears in JSON.
type Kind uint8

// The kinds.
const (
	Float   Kind = iota
	Bool         //
	Integer      // of at most 32 bits: a number
	Wide         // of 64 bits: a decimal string, since a number would round
	String       //
	ID           // an entity's name
	Enum         // a uint8 with a Names method: one of those names
	JSON         // a value.Value; undefined is absent
	Opt          // Elem, or absent
	Array        //
	Slice        //
	Struct       //
)

// A Shape describes one Go type. It never changes once compiled.
type Shape struct {
	Kind   Kind
	Type   reflect.Type
	Size   uintptr
	Flat   bool     // holds no Go pointer
	Elem   *Shape   // of Opt, Array and Slice
	Len    int      // of Array
	Fields []Field  // of Struct, in declared order
	Names  []string // of Enum
	Rest   *Field   // of Struct: holds the members that no field names
	Rules  Rules

	signed    bool
	present   uintptr // of Opt: the offset of its flag; its value is at 0
	added     bool    // of a field's Opt: it has no exact bytes while it is absent
	keys      value.Keys
	validates bool // has a Validate method
	checked   bool // Check has something to do, here or inside
	hasID     bool
	hasSlice  bool

	// Derived for a root, and for the elements of a slice.
	program []op
	floats  []span // if Flat
	inWords bool   // adjacent values have all their floats at multiples of 8 bytes
	enums   []leaf
	leaves  []leaf
	packing packing
}

// A Field is one member of a struct.
type Field struct {
	Key    string
	Offset uintptr
	*Shape
}

// Optional reports whether a member of this shape may be absent.
func (s *Shape) Optional() bool { return s.Kind == Opt || s.Kind == JSON }

// Special names the two kernel types that are not taken at face value.
type Special struct {
	ID    reflect.Type // laid out as a uint64
	IsOpt func(reflect.Type) bool
}

// Names translates between entity ids and their text.
type Names interface {
	Name(id uint64) string
	AppendName(b []byte, id uint64) []byte // as canonical text, with no tag
	Intern(name string) (uint64, error)
}

type compiler struct {
	Special
	open []reflect.Type
}

// Compile describes t, or says why state cannot hold it.
func Compile(t reflect.Type, special Special) (*Shape, error) {
	s, err := (&compiler{Special: special}).compile(t, Rules{})
	if err != nil {
		return nil, err
	}
	s.derive()
	return s, nil
}

func (s *Shape) derive() {
	s.program = compileProgram(s)
	if s.Flat {
		s.collectLeaves(s, 0)
		s.packing = s.pack()
		s.inWords = s.Size%8 == 0 && !slices.ContainsFunc(s.floats, func(run span) bool { return run.offset%8 != 0 })
	}
}

func (c *compiler) compile(t reflect.Type, rules Rules) (s *Shape, err error) {
	if slices.Contains(c.open, t) {
		return nil, fmt.Errorf("%v contains itself; use a value.Value for a tree", t)
	}
	c.open = append(c.open, t)
	defer func() { c.open = c.open[:len(c.open)-1] }()

	s = &Shape{Type: t, Size: t.Size(), Flat: true}
	switch {
	case t == c.ID:
		s.Kind, s.hasID = ID, true
	case t == reflect.TypeFor[value.Value]():
		s.Kind, s.Flat = JSON, false
	case c.IsOpt(t):
		s.Kind, s.present = Opt, t.Field(1).Offset
		return s, c.element(s, t.Field(0).Type, rules)
	case t.Kind() == reflect.Array:
		s.Kind, s.Len = Array, t.Len()
		return s, c.element(s, t.Elem(), rules)
	case t.Kind() == reflect.Slice:
		s.Kind, s.Flat, s.hasSlice = Slice, false, true
		return s, c.element(s, t.Elem(), rules)
	case t.Kind() == reflect.Struct:
		s.Kind = Struct
		err = c.structure(s)
	default:
		err = s.scalar()
	}
	if err != nil {
		return nil, err
	}
	s.Rules = rules
	s.checked = s.checked || rules.any
	return s, rules.suit(s)
}

func (s *Shape) scalar() error {
	switch s.Type.Kind() {
	case reflect.Float64:
		s.Kind = Float
	case reflect.Bool:
		s.Kind = Bool
	case reflect.String:
		s.Kind, s.Flat = String, false
	case reflect.Int8, reflect.Int16, reflect.Int32:
		s.Kind, s.signed = Integer, true
	case reflect.Uint8, reflect.Uint16, reflect.Uint32:
		s.Kind = Integer
		if enum, ok := reflect.Zero(s.Type).Interface().(enumeration); ok && s.Size == 1 {
			s.Kind, s.Names = Enum, slices.Clone(enum.Names())
		}
	case reflect.Int64, reflect.Uint64:
		s.Kind, s.signed = Wide, s.Type.Kind() == reflect.Int64
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		return fmt.Errorf("the size of %v depends on the platform; use int32 or int64", s.Type)
	case reflect.Float32:
		return fmt.Errorf("%v is not a JSON number; use float64", s.Type)
	default:
		return fmt.Errorf("state cannot hold a %v; use a struct, a slice, an Opt, an ID or a value.Value", s.Type)
	}
	return nil
}

func (c *compiler) element(s *Shape, t reflect.Type, rules Rules) (err error) {
	if s.Elem, err = c.compile(t, rules); err != nil {
		return err
	}
	if s.Elem.Kind == Opt || (s.Kind == Opt && s.Elem.Kind == JSON) {
		return fmt.Errorf("%v: only a struct's field can be absent, and only in one way", s.Type)
	}
	if s.Kind == Slice {
		s.Elem.derive()
	}
	s.absorb(s.Elem)
	return nil
}

func (s *Shape) absorb(part *Shape) {
	s.Flat = s.Flat && part.Flat
	s.checked = s.checked || part.checked
	s.hasID = s.hasID || part.hasID
	s.hasSlice = s.hasSlice || part.hasSlice
}

func (c *compiler) structure(s *Shape) error {
	for f := range s.Type.Fields() {
		if err := c.field(s, f); err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	s.keys = value.NewKeys(s.fieldKeys()...)
	s.validates = reflect.PointerTo(s.Type).Implements(reflect.TypeFor[validator]())
	s.checked = s.checked || s.validates
	return nil
}

func (c *compiler) field(s *Shape, f reflect.StructField) error {
	key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	if !f.IsExported() || key == "-" {
		return fmt.Errorf("it would be left out of hashes and saves; export it, or keep it outside %v", s.Type)
	}
	if key == "" && f.Anonymous {
		return errors.New("give it a json tag: an embedded struct is a member like any other, and is not flattened")
	}
	if key == "" {
		key = f.Name
	}
	rules, err := parseRules(f.Tag.Get("molen"))
	if err != nil {
		return err
	}
	part, err := c.compile(f.Type, rules)
	if err != nil {
		return err
	}
	s.absorb(part)
	part.added = rules.added
	switch field := (Field{key, f.Offset, part}); {
	case rules.added && part.Kind != Opt:
		return errors.New("only an Opt can be added")
	case rules.rest && (part.Kind != JSON || s.Rest != nil):
		return fmt.Errorf("only one field of %v can take the rest, and it must be a value.Value", s.Type)
	case rules.rest:
		s.Rest = &field
	case s.Field(key) != nil:
		return fmt.Errorf("another field has the key %q", key)
	default:
		s.Fields = append(s.Fields, field)
	}
	return nil
}

// Field returns the field with that key, or nil.
func (s *Shape) Field(key string) *Field {
	for i := range s.Fields {
		if s.Fields[i].Key == key {
			return &s.Fields[i]
		}
	}
	return nil
}

func (s *Shape) fieldKeys() []string {
	keys := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		keys[i] = f.Key
	}
	return keys
}

// An enumeration is a one-byte type whose values JSON spells as names, as kernel.Define describes.
type enumeration interface{ Names() []string }
