package value

import (
	"fmt"
	"strings"
	"testing"
)

func TestCountingStopsAtTheFirstValueTooMany(t *testing.T) {
	for text, want := range map[string]string{
		`[1, 2, 3,]`: "<nil>",
		`{"a": [], "b": {}, "c": ["\",,,", 1 /* ,,, */]}`: "<nil>",
		`[1, 2, 3, 4]`:         "column 11: this array or object has more than the limit of 3 items",
		`[[1, 2], [3, 4]]`:     "column 14: the text has more than the limit of 6 values",
		`]]] "never closed, ,`: "<nil>",
	} {
		p := parser{text: text}
		if p.count(6, 3); !strings.HasSuffix(fmt.Sprint(p.err), want) {
			t.Errorf("%s: got %v, want %s", text, p.err, want)
		}
	}
}

func TestTooManyItemsAreRefusedUnbuilt(t *testing.T) {
	text := "[" + strings.Repeat("0,", maxItems) + "0]"
	if _, err := Parse(text); !strings.Contains(fmt.Sprint(err), "10000000 items") {
		t.Error(err)
	}
}

func TestArraysComeBackAcrossPages(t *testing.T) {
	row := ArrayOf(pageValues+7, Int[int])
	want := Array(Int(-1), row, Array(row, Array()), row)
	if got := MustParse(want.String()); !Identical(got, want) {
		t.Error("the arrays differ")
	}
}

func TestLongArraysAndObjectsComeBackOnceMeasured(t *testing.T) {
	members := make([]Member, 2*pageValues)
	for i := range members {
		members[i] = M(fmt.Sprint("k", i), Numbers(float64(i)))
	}
	row := ArrayOf(2*pageValues+7, Int[int])
	want := Array(Int(-1), row, Object(members...), Array(row, Array()), ArrayOf(pageValues+1, func(i int) Value { return Array(Bool(i%2 == 0)) }))
	p := parser{text: want.String()}
	p.measure()
	if got, _, err := p.document(p.text); err != nil || !Identical(got, want) || len(p.lengths) != 4 {
		t.Error(err, p.lengths)
	}
}
