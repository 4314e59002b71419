package value_test

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// samples is how many seeds, counting from 0, each property is tried on.
const samples = 500

// units favours the code units at which UTF-8 and UTF-16 order disagree, and
// those that JSON escapes.
var units = rapid.SliceOfN(rapid.OneOf(
	rapid.SampledFrom([]uint16{0, '\n', '\v', '"', '\\', '0', '1', 'a', 0xD7FF, 0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xE000, 0xFFFD}),
	rapid.Uint16(),
), 0, 4)

func values(depth int) *rapid.Generator[value.Value] {
	text := rapid.Map(units, wtf8.FromUTF16)
	leaf := rapid.OneOf(
		rapid.Just(value.Null()),
		rapid.Map(rapid.Bool(), value.Bool),
		rapid.Map(rapid.Float64(), value.Number),
		rapid.Map(text, value.String),
	)
	if depth == 0 {
		return leaf
	}
	child := values(depth - 1)
	member := rapid.Custom(func(t *rapid.T) value.Member { return value.M(text.Draw(t, "key"), child.Draw(t, "value")) })
	return rapid.OneOf(
		rapid.Map(rapid.SliceOfN(member, 0, 30), func(ms []value.Member) value.Value { return value.Object(ms...) }),
		rapid.Map(rapid.SliceOfN(child, 0, 4), func(vs []value.Value) value.Value { return value.Array(vs...) }),
		leaf,
	)
}

func TestTextRoundTripsExactly(t *testing.T) {
	generator := values(2)
	for seed := range samples {
		v := generator.Example(seed)
		for _, text := range [][]byte{v.AppendJSON(nil), v.AppendIndented(nil)} {
			back, err := value.Parse(string(text))
			if err != nil || !value.Identical(v, back) || !json.Valid(text) {
				t.Fatalf("seed %d: %s came back as %v, %v", seed, text, back, err)
			}
		}
	}
}

func TestMemberOrderNeverReachesTheDigest(t *testing.T) {
	generator := values(1)
	for seed := range samples {
		v := generator.Example(seed)
		var reversed []value.Member
		for key, member := range v.Members() {
			if !value.Same(v.Get(key), member) {
				t.Fatalf("seed %d: Get(%q) of %v is %v", seed, key, v, v.Get(key))
			}
			reversed = slices.Insert(reversed, 0, value.M(key, member))
		}
		if other := value.Object(reversed...); v.Kind() == value.KindObject && value.Digest(v) != value.Digest(other) {
			t.Fatalf("seed %d: %v and %v differ", seed, v, other)
		}
	}
}

func TestCompareOrdersByCodeUnits(t *testing.T) {
	var all [][]uint16
	for seed := range samples {
		all = append(all, units.Example(seed))
	}
	for _, a := range all {
		text := wtf8.FromUTF16(a)
		if back := wtf8.UTF16(text); !slices.Equal(a, back) {
			t.Fatalf("%x came back as %x", a, back)
		}
		for _, b := range all {
			if got, want := value.Compare(text, wtf8.FromUTF16(b)), slices.Compare(a, b); got != want {
				t.Fatalf("Compare(%x, %x) = %d, want %d", a, b, got, want)
			}
		}
	}
}
