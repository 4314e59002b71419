package shape

import (
	"errors"
	"flag"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/value"
)

// The command line can still ask for another seed.
func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}

type id struct{ Index uint64 }

type opt[T any] struct {
	Value   T
	Present bool
}

type mood uint8

func (mood) Names() []string { return []string{"calm", "angry"} }

// roll is a fixed list of entity names.
type roll []string

var names = roll{"", "hero", "e1", "🦦"}

func (r roll) Name(id uint64) string                 { return r[id] }
func (r roll) AppendName(b []byte, id uint64) []byte { return canon.AppendText(b, r[id]) }
func (r roll) Intern(name string) (uint64, error)    { return uint64(slices.Index(r, name)), nil }

func compile[T any]() (*Shape, error) {
	isOpt := func(t reflect.Type) bool { return strings.HasPrefix(t.Name(), "opt[") }
	return Compile(reflect.TypeFor[T](), Special{reflect.TypeFor[id](), isOpt})
}

func shapeOf[T any]() *Shape {
	s, err := compile[T]()
	if err != nil {
		panic(err)
	}
	return s
}

func refusal[T any]() error {
	_, err := compile[T]()
	return err
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

type tree struct{ Children []tree }

func TestCompileRefusesWhatStateCannotHold(t *testing.T) {
	for want, err := range map[string]error{
		"field N: the size of int": refusal[struct{ N int }](),
		"use float64":              refusal[[]float32](),
		"cannot hold a map":        refusal[map[string]bool](),
		"cannot hold a *bool":      refusal[*bool](),
		"contains itself":          refusal[tree](),
		"export it":                refusal[struct{ _ bool }](),
		"only a struct's field":    refusal[[]opt[bool]](),
		"only in one way":          refusal[opt[value.Value]](),
		`has the key "A"`: refusal[struct {
			A bool
			B bool `json:"A"`
		}](),
		`"positive"`: refusal[struct {
			A float64 `molen:"positiv"`
		}](),
		"does not suit a string": refusal[struct {
			A string `molen:"min=1"`
		}](),
		"must be a finite number": refusal[struct {
			A float64 `molen:"min=NaN"`
		}](),
		"must be a value.Value": refusal[struct {
			A []value.Value `molen:"rest"`
		}](),
		"only one field": refusal[struct {
			A, B value.Value `molen:"rest"`
		}](),
	} {
		fails(t, err, want)
	}
}

type ruled struct {
	Ratio opt[float64]    `json:"ratio" molen:"min=0,max=1"`
	Count opt[float64]    `json:"count" molen:"integer,positive"`
	Small opt[int8]       `json:"small"`
	Wide  opt[uint64]     `json:"wide"`
	Axis  opt[[]string]   `json:"axis" molen:"oneof=left|right"`
	Owner opt[id]         `json:"owner" molen:"nonempty"`
	Mood  opt[mood]       `json:"mood"`
	Pos   opt[[3]float64] `json:"pos"`
	Span  opt[interval]   `json:"span"`
}

type interval struct{ From, To float64 }

func (i interval) Validate() error {
	if i.From > i.To {
		return errors.New("it ends before it begins")
	}
	return nil
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	s := shapeOf[ruled]()
	for text, want := range map[string]string{
		`[]`:                         "expected an object; received []",
		`{"ratoi":1}`:                `ratoi: unknown key`,
		`{"rati":1}`:                 `"ratio"`,
		`{"ratio":2}`:                "ratio: invalid value; expected a number from 0 to 1; received 2",
		`{"ratio":null}`:             "expected a finite number; received null",
		`{"count":1.5}`:              "an integer above 0",
		`{"count":0}`:                "an integer above 0",
		`{"small":128}`:              "an integer from -128 to 127",
		`{"wide":"-1"}`:              "the digits of uint64",
		`{"axis":["left","rigth"]}`:  `axis[1]: invalid value; expected one of "left", "right"`,
		`{"owner":""}`:               "non-empty",
		`{"mood":"clam"}`:            `did you mean "calm"?`,
		`{"pos":[1,2]}`:              "an array of 3 numbers",
		`{"pos":[1,2,"3"]}`:          "pos[2]",
		`{"span":{"From":1}}`:        "span.To: missing",
		`{"span":{"From":1,"To":0}}`: "span: it ends before it begins",
	} {
		p := unsafe.Pointer(new(ruled))
		err := s.Decode(p, value.MustParse(text), names)
		if err == nil {
			err = s.Check(p)
		}
		fails(t, err, want)
	}
}

func TestPatchReplacesAndRemovesMembers(t *testing.T) {
	type open struct {
		A    opt[float64]
		B    float64
		Rest value.Value `molen:"rest"`
	}
	s, p := shapeOf[open](), unsafe.Pointer(&open{opt[float64]{1, true}, 2, value.MustParse(`{"c":3,"d":4}`)})
	err := s.Patch(p, []value.Member{{Key: "A"}, {Key: "c"}, value.M("e", value.Null())}, names)
	if got := s.Encode(p, names).String(); err != nil || got != `{"B":2,"d":4,"e":null}` {
		t.Errorf("got %s, %v", got, err)
	}
	fails(t, s.Patch(p, []value.Member{{Key: "B"}}, names), "B: missing")
}

func TestSoundFindsWhatNoFileCanHold(t *testing.T) {
	type row struct {
		Bits uint64 // looks like a NaN to the quick scan
		Mood mood
		Pos  opt[[3]float64]
	}
	s := shapeOf[row]()
	for _, bits := range []uint64{0, math.MaxUint64} {
		rows := slices.Repeat([]row{{bits, 1, opt[[3]float64]{[3]float64{math.MaxFloat64, -5e-324}, true}}}, 7)
		first := unsafe.Pointer(&rows[0])
		for i := range 3 * len(rows) {
			r := &rows[i/3]
			good := *r
			if !s.AllStorable(first, len(rows)) {
				t.Fatal("sound rows were refused")
			}
			r.Pos.Value[i%3] = []float64{math.NaN(), math.Inf(-1)}[i%2]
			if fails(t, s.CheckStorable(unsafe.Pointer(r)), "Pos["); s.AllStorable(first, len(rows)) {
				t.Errorf("missed float %d", i)
			}
			*r = good
		}
	}
	fails(t, s.CheckStorable(unsafe.Pointer(&row{Mood: 2})), "Mood")
	deep := value.Null()
	for range MaxDepth + 1 {
		deep = value.Array(deep)
	}
	fails(t, CheckStorableJSON(deep), "nested more than")
}
