package shape

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/molen-sim/molen/value"
)

type flat struct {
	Flag  bool `json:"z"`
	X     float64
	I8    int8
	I16   int16
	I32   int32
	U8    uint8
	U16   uint16
	U32   uint32
	I64   int64
	U64   uint64
	Owner id   `json:"🦦"`
	Mood  mood `json:"\uE000"`
	Grid  [2][2]float64
	Pairs [2]struct{ A opt[bool] }
	Inner opt[struct{ Last opt[[2]id] }] `json:"a key that is longer than the lead of any one operation"`
	Empty struct{}
	None  [0]float64
}

type sparse struct {
	Text  string
	Flats []flat
	Rows  [][]float64
	Tags  opt[[]string]
	Any   value.Value
	Anys  []value.Value
	Open  struct {
		Known opt[id]
		Rest  value.Value `molen:"rest"`
	}
}

// fill draws a value through reflection, which the code under test avoids.
func fill(t *rapid.T, v reflect.Value) {
	pick := func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "pick") }
	switch p := v.Addr().Interface().(type) {
	case *id:
		p.Index = uint64(pick(len(names)))
	case *mood:
		*p = mood(pick(2))
	case *float64:
		*p = []float64{0, math.Copysign(0, -1), 0.1, -5e-324, math.MaxFloat64}[pick(5)]
	case *string:
		*p = []string{"", "é", "\xed\xa0\x80", "stray \xff"}[pick(4)]
	case *value.Value:
		if i := pick(4); i > 0 {
			*p = value.MustParse([]string{`null`, `{"b":-0,"a":[1],"7":0}`, `{}`}[i-1])
		}
	default:
		fillByKind(t, v, pick(3))
	}
}

func fillByKind(t *rapid.T, v reflect.Value, n int) {
	switch v.Kind() {
	case reflect.Struct:
		if present := v.FieldByName("Present"); !present.IsValid() {
			for i := range v.NumField() {
				fill(t, v.Field(i))
			}
		} else if n > 0 {
			present.SetBool(true)
			fill(t, v.Field(0))
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(t, v.Index(i))
		}
	case reflect.Bool:
		v.SetBool(n == 1)
	default:
		if bits := []uint64{0, math.MaxUint64, 1 << (v.Type().Bits() - 1)}[n]; v.CanInt() {
			v.SetInt(int64(bits))
		} else {
			v.SetUint(bits)
		}
	}
}

func drawn[T any](t *rapid.T) unsafe.Pointer {
	p := new(T)
	fill(t, reflect.ValueOf(p).Elem())
	return unsafe.Pointer(p)
}

func TestEncodingsAgree(t *testing.T) {
	t.Run("flat", rapid.MakeCheck(encodingsAgree[flat]))
	t.Run("sparse", rapid.MakeCheck(encodingsAgree[sparse]))
	t.Run("flat with no text", rapid.MakeCheck(encodingsAgree[struct {
		Z, A opt[[2]float64]
		N    int16
		B    [6]bool
	}]))
	t.Run("small", rapid.MakeCheck(encodingsAgree[struct{ A opt[float64] }]))
	t.Run("small sparse", rapid.MakeCheck(encodingsAgree[struct{ A opt[[]float64] }]))
}

func encodingsAgree[T any](t *rapid.T) {
	s, p, other := shapeOf[T](), drawn[T](t), drawn[T](t)
	encoded := s.Encode(p, names)
	if got, want := s.AppendCanonical(nil, p, names), encoded.AppendCanonical(nil); !bytes.Equal(got, want) {
		t.Fatalf("the canonical bytes of %v are\n%x, want\n%x", encoded, got, want)
	}
	encoder := NewEncoder(s, []byte("key"), nil)
	for _, each := range []unsafe.Pointer{p, other, p} {
		if got, want := encoder.Append(nil, each, names), s.AppendCanonical([]byte("key"), each, names); !bytes.Equal(got, want) {
			t.Fatalf("the encoder gave\n%x, want\n%x", got, want)
		}
	}
	coder := Coder(func(text string) uint64 {
		if id, err := names.Intern(text); err == nil {
			return id
		}
		return uint64(len(text))
	})
	coded := NewEncoder(s, nil, coder)
	for _, each := range []unsafe.Pointer{p, other, p} {
		if got, want := coded.Append(nil, each, names), coder.AppendCoded(nil, s.Encode(each, names)); !bytes.Equal(got, want) {
			t.Fatalf("the coded bytes are\n%x, want\n%x", got, want)
		}
	}
	compare := func() bool {
		identical := value.Identical(encoded, s.Encode(other, names))
		if bytes.Equal(s.AppendExact(nil, p, names), s.AppendExact(nil, other, names)) != identical {
			t.Fatalf("the exact bytes misjudge\n%v and\n%v", encoded, s.Encode(other, names))
		}
		again := s.Reencode(other, encoded, names)
		if !value.Identical(again, s.Encode(other, names)) || value.Same(again, encoded) != identical {
			t.Fatalf("after %v, %v was encoded as %v", encoded, s.Encode(other, names), again)
		}
		return identical
	}
	compare()
	if want := s.Encode(other, names); s.Flat {
		if got := s.Refill(other, s.Encode(p, names), names); !value.Identical(got, want) || got.Depth() != want.Depth() {
			t.Fatalf("%v was refilled as %v, and should be %v", encoded, got, want)
		}
	}
	if err := s.Decode(other, value.MustParse(encoded.String()), names); err != nil || !compare() {
		t.Fatalf("%v came back as %v, %v", encoded, s.Encode(other, names), err)
	}
	if err := s.CheckStorable(p); err != nil {
		t.Fatal(err)
	}
}

func TestUnshareAndEachIDReachNestedParts(t *testing.T) {
	original := sparse{Flats: []flat{{Owner: id{1}}}, Rows: [][]float64{{1}}, Tags: opt[[]string]{[]string{"a"}, true}}
	original.Flats[0].Inner.Value.Last.Value[1], original.Open.Known.Value = id{2}, id{3}
	s, own := shapeOf[sparse](), original
	before := s.Encode(unsafe.Pointer(&original), names)
	s.Unshare(unsafe.Pointer(&own))
	own.Flats[0].X, own.Rows[0][0], own.Tags.Value[0] = 9, 9, "b"
	if after := s.Encode(unsafe.Pointer(&original), names); !value.Identical(before, after) {
		t.Errorf("a write to the copy made the original %v", after)
	}
	var ids []uint64
	s.EachID(unsafe.Pointer(&own), func(id uint64) { ids = append(ids, id) })
	if want := []uint64{1, 0, 2, 3}; !slices.Equal(ids, want) {
		t.Errorf("got the ids %v, want %v", ids, want)
	}
}
