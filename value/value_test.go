package value_test

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/value"
)

func TestCanonicalBytes(t *testing.T) {
	for text, want := range map[string]string{
		`{"z":[true,null],"a":-0,"é":"hi"}`: "06 03000000 01000000 61 03 0000000000000000 01000000 7a 05 02000000 02 00" +
			"02000000 c3a9 04 02000000 6869",
		`[false,1]`:                "05 02000000 01 03 000000000000f03f",
		`"\udc00\ud7ff"`:           "04 06000000 efbfbd ed9fbf",
		`{"\uffff":null,"🦦":null}`: "06 02000000 04000000 f09fa6a6 00 03000000 efbfbf 00",
		`{"9":null,"10":null}`:     "06 02000000 02000000 3130 00 01000000 39 00",
	} {
		if got := hex.EncodeToString(value.MustParse(text).AppendCanonical(nil)); got != strings.ReplaceAll(want, " ", "") {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestMemberOrder(t *testing.T) {
	v := value.MustParse(`{"b":0,"4294967295":0,"4294967294":0,"01":0,"-1":0,"10":0,"a":0,"2":0}`)
	v = v.With(value.M("b", value.Int(1)), value.M("a", value.Value{}), value.M("z", value.Null()), value.M("0", value.Null()))
	if want := `{"0":null,"2":0,"10":0,"4294967294":0,"b":1,"4294967295":0,"01":0,"-1":0,"z":null}`; v.String() != want {
		t.Errorf("got %v, want %s", v, want)
	}
}

func TestKeysBuildWhatObjectWould(t *testing.T) {
	for want, keys := range map[string][]string{
		`{"b":0,"a":1}`: {"b", "a"},
		`{"7":1,"b":0}`: {"b", "7"},
		`{"a":1}`:       {"a", "a"},
		`{"c":0,"d":1}`: {"c", "d", "absent"},
	} {
		if got := value.NewKeys(keys...).Object(value.Numbers(0, 1).At); got.String() != want {
			t.Errorf("%q: got %v, want %s", keys, got, want)
		}
	}
}

func TestEqualIgnoresWhatIdenticalSees(t *testing.T) {
	for _, c := range []struct {
		a, b             string
		equal, identical bool
	}{
		{`{"a":[1,"x"]}`, `{"a":[1.0,"x"]}`, true, true},
		{`[0]`, `[-0]`, true, false},
		{`{"a":1,"b":2}`, `{"b":2,"a":1}`, true, false},
		{`{"a":null}`, `{"b":null}`, false, false},
		{`[]`, `{}`, false, false},
		{`true`, `false`, false, false},
		{`""`, `null`, false, false},
	} {
		a, b := value.MustParse(c.a), value.MustParse(c.b)
		if value.Equal(a, b) != c.equal || (value.Digest(a) == value.Digest(b)) != c.equal {
			t.Errorf("%s and %s: want equal = %v", c.a, c.b, c.equal)
		}
		if value.Identical(a, b) != c.identical || (string(a.AppendExact(nil)) == string(b.AppendExact(nil))) != c.identical {
			t.Errorf("%s and %s: want identical = %v", c.a, c.b, c.identical)
		}
	}
}

func TestCheckFiniteNamesThePlace(t *testing.T) {
	v := value.Object(value.M("a", value.Int(1)), value.M("pos", value.Numbers(0, math.Inf(-1), math.NaN())))
	if err, want := v.CheckFinite(), "pos[1]: invalid value; expected a finite number; received -Infinity"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if err := v.With(value.M("pos", value.Null())).CheckFinite(); err != nil {
		t.Errorf("after replacing the member: %v", err)
	}
}

func TestIntTakesOnlyExactIntegers(t *testing.T) {
	for text, want := range map[string]bool{
		"-9007199254740991": true, "2.0": true, "9007199254740992": false, "0.5": false, `"1"`: false,
	} {
		if _, ok := value.MustParse(text).Int(); ok != want {
			t.Errorf("%s: got %v", text, ok)
		}
	}
}

func Example() {
	crate := value.MustParse(`{"z": [true, null], "a": -0, "é": "hi"}`)
	fmt.Println(value.Digest(crate))
	fmt.Println(crate.With(value.M("a", value.Int(2))))
	fmt.Println(crate.Get("z").At(0).Bool(), crate.Get("nothing").Get("here"))
	// Output:
	// sha256:fb1e796e29a7e212f2eabf4e48c1f8f1a4bbdada1f1addb34b2875cfbb47c1da
	// {"z":[true,null],"a":2,"é":"hi"}
	// true undefined
}

func ExampleMerge() {
	base := value.MustParse(`{"a": {"x": 1, "v": [1, 2]}}`)
	over := value.MustParse(`{"a": {"v": [9], "y": null}}`)
	fmt.Println(value.Merge(base, over))
	// Output: {"a":{"x":1,"v":[9],"y":null}}
}

func ExampleValue_AppendIndented() {
	fmt.Printf("%s\n", value.MustParse(`{"pos":[1,2,3],"tags":["a"],"bag":{}}`).AppendIndented(nil))
	// Output:
	// {
	//   "pos": [1, 2, 3],
	//   "tags": [
	//     "a"
	//   ],
	//   "bag": {}
	// }
}

func TestReplacingAMemberAllocatesOnce(t *testing.T) {
	v := value.MustParse(`{"a": 1, "b": [2], "c": "three"}`)
	if n := testing.AllocsPerRun(10, func() { v = v.With(value.M("a", value.Number(4))) }); n != 1 {
		t.Errorf("%v allocations", n)
	}
}
