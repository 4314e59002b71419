package keyframe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

func TestFields(t *testing.T) {
	ignoring := func(names ...string) keyframe.Filter { return keyframe.Filter{Ignore: names} }
	for _, c := range []struct {
		filter              keyframe.Filter
		before, after, want string
	}{
		{ignoring(), `{"p":[1,2]}`, `{"p":[1,2]}`, ``},
		{ignoring(), `{"p":[1,0.3]}`, `{"p":[1,0.30000000000000004]}`, `a.c.p[1]: 1 ULP apart`},
		{ignoring(), `{"x":-5e-324}`, `{"x":5e-324}`, `a.c.x: 2 ULP apart`},
		{ignoring(), `{"x":1}`, `{"x":1.5}`, `a.c.x: 0.5 apart, 2.3e+15 ULP`},
		{ignoring(), `{"hp":5}`, `{"hp":3}`, `a.c.hp: 2 apart`},
		{ignoring(), `{"x":-1e308}`, `{"x":1e308}`, `a.c.x: 1.79769e+308 apart`},
		{ignoring(), `{"x":0}`, `{"x":-0}`, `a.c.x: the sign of zero`},
		{ignoring(), `{"x":0,"y":0}`, `{"y":0,"x":0}`, `a.c: the order of members`},
		{ignoring(), `{"p":[1],"x":1}`, `{"p":[1,2],"y":1}`, `a.c.p[1]: ; a.c.x: ; a.c.y: `},
		{ignoring("c"), `{"x":1}`, `{"x":2}`, ``},
		{ignoring("c.x"), `{"x":1,"xy":1}`, `{"x":2,"xy":2}`, `a.c.xy: 1 apart`},
		{ignoring("c.p[0]", "c.p.1"), `{"p":[1,1,1]}`, `{"p":[2,2,2]}`, `a.c.p[2]: 1 apart`},
		{keyframe.Filter{Tolerance: 1}, `{"x":1,"y":1,"z":"a"}`, `{"x":2,"y":3,"z":"b"}`, `a.c.y: 2 apart; a.c.z: `},
	} {
		var got []string
		for _, f := range c.filter.Fields(keyframe.Difference{Entity: "a", Component: "c", Before: value.MustParse(c.before), After: value.MustParse(c.after)}) {
			got = append(got, f.Name()+": "+f.Gap())
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s to %s with %v: got %q, want %q", c.before, c.after, c.filter, got, c.want)
		}
	}
}

func ExampleFilter_Apply() {
	differences := []keyframe.Difference{
		{Entity: "door", Component: "renderable", Before: value.MustParse(`{"color":"red"}`), After: value.MustParse(`{"color":"blue"}`)},
		{Entity: "door", Component: "health", Before: value.MustParse(`{"hp":3}`), After: value.MustParse(`{"hp":2}`)},
	}
	fmt.Println(keyframe.Filter{Ignore: []string{"renderable.color"}}.Apply(differences))
	// Output: [changed door.health: {"hp":3} -> {"hp":2}]
}
