package gameplay

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestEasings(t *testing.T) {
	for easing, want := range map[string][2]float64{ // in 64ths, at a quarter and at three
		"linear": {16, 48}, "quadIn": {4, 36}, "quadOut": {28, 60}, "quadInOut": {8, 56},
		"cubicIn": {1, 27}, "cubicOut": {37, 63}, "cubicInOut": {4, 60},
	} {
		early, _ := ease(easing, 0.25)
		late, err := ease(easing, 0.75)
		if got := [2]float64{early * 64, late * 64}; err != nil || got != want {
			t.Errorf("%s: got %v, %v; want %v", easing, got, err, want)
		}
	}
}

func TestTweenPaths(t *testing.T) {
	const data = `{"n":2,"v":[2,4],"o":{"7":2},"s":"x"}`
	for _, c := range []struct{ entry, data, code, fault string }{
		{entry: `"path": "n", "to": 4`, data: `{"n":3,"v":[2,4],"o":{"7":2},"s":"x"}`},
		{entry: `"path": "v", "to": [0]`, data: `{"n":2,"v":[1,4],"o":{"7":2},"s":"x"}`},
		{entry: `"path": "v", "to": 9`, data: data},
		{entry: `"path": "v.[1]", "to": 0`, data: `{"n":2,"v":[2,2],"o":{"7":2},"s":"x"}`},
		{entry: `"path": "v[2]", "from": 2, "to": 0`, data: `{"n":2,"v":[2,4,1],"o":{"7":2},"s":"x"}`},
		{entry: `"path": "o[07]", "to": 0`, data: `{"n":2,"v":[2,4],"o":{"7":1},"s":"x"}`},
		{entry: `"path": "o.$_1", "from": 2, "to": 0`, data: `{"n":2,"v":[2,4],"o":{"7":2,"$_1":1},"s":"x"}`},
		{entry: `"path": "gone.x", "to": 0`, code: "bad-path"},
		{entry: `"path": "v[99999999999999999999]", "to": 0`, code: "bad-path"},
		{entry: `"path": "o.7", "from": 1, "to": 0`, code: "bad-path"},
		{entry: `"path": "v[]", "from": 1, "to": 0`, code: "bad-path"},
		{entry: `"path": "v[0", "from": 1, "to": 0`, code: "bad-path"},
		{entry: `"path": "v[0]x", "from": 1, "to": 0`, code: "bad-path"},
		{entry: `"path": "gone.x", "from": 1, "to": 0`, fault: "an object or an array"},
		{entry: `"path": "v[3]", "from": 1, "to": 0`, fault: "gap"},
		{entry: `"path": "n", "to": [0]`, fault: "a number"},
		{entry: `"path": "s", "to": 0`, fault: "a number or an array"},
		{entry: `"path": "n", "to": 0, "easing": "quadin"`, fault: `did you mean "quadIn"`},
	} {
		t.Run(c.entry, func(t *testing.T) {
			g := loggedGame(t, `{"a": {"data": `+data+`}}`)
			g.do("tween", `"a", {"component": "data", "ticks": 2, `+c.entry+`}`)
			switch err := g.Step(); {
			case c.fault != "":
				g.wantError(err, c.fault)
			case c.code != "":
				g.wantLog(`0 tween-error {"entity":"a","component":"data","code":"` + c.code + `"}`)
				g.want("a", "tween", "undefined")
			default:
				must.Do(err)
				g.want("a", "data", c.data)
			}
		})
	}
}

func TestTweenEventsWaitForTheWholeList(t *testing.T) {
	g := loggedGame(t, `{"a": {"data": {"x": 0.7, "y": 0}, "tween": {"tweens": [
		{"id": "x", "component": "data", "path": "x", "to": 0.1, "ticks": 1, "emitOnComplete": "done"},
		{"component": "gone", "path": "x", "to": 1, "ticks": 1},
		{"component": "data", "path": "y", "to": 8, "ticks": 1, "loop": "pingpong"}]}}}`)
	g.when("done", func() { g.want("a", "data", `{"x":0.09999999999999998,"y":8}`) })
	g.steps(1)
	g.wantLog(`0 tween-complete {"entity":"a","id":"x"}`, `0 done {"entity":"a"}`,
		`0 tween-error {"entity":"a","component":"gone","code":"missing"}`, `0 tween-complete {"entity":"a"}`)
	g.do("cancelTween", `"a", "x"`)
	g.want("a", "tween", `{"tweens":[{"component":"data","path":"y","from":8,"to":0,"ticks":1,"elapsed":0,"loop":"pingpong"}]}`)
	g.do("cancelTween", `"a"`)
	g.want("a", "tween", "undefined")
}

func TestListenerChainsTween(t *testing.T) {
	g := newGame(t, `{"a": {"transform": {}}}`)
	const entry = `"a", {"component": "transform", "path": "pos[1]", "ticks": 0.5, "to": %d}`
	g.do("tween", fmt.Sprintf(entry, 1))
	g.when(TweenCompletions.Name(), func() { g.do("tween", fmt.Sprintf(entry, g.Tick()+2)) })
	g.steps(3)
	g.want("a", "transform", `{"pos":[0,3,0],"rot":[0,0,0,1]}`)
}

func TestTweenVerbRefusesWrongTypes(t *testing.T) {
	g := newGame(t, `{"a": {}}`)
	for arguments, want := range map[string]string{
		`"b", {"component": "c", "path": "x", "ticks": 1, "to": 1}`:              "does not exist",
		`"a", {"component": "c", "path": "x", "ticks": 1, "to": [1, "2"]}`:       "to[1]",
		`"a", {"component": "c", "path": "x", "ticks": 1, "to": 1, "easng": ""}`: `did you mean "easing"`,
	} {
		_, err := g.call("tween", arguments)
		g.wantError(err, want)
	}
}

func TestPoseWritesMatchJSONWrites(t *testing.T) {
	for _, pose := range []string{`{"pos":[1,2,3]}`, `{"pos":[1,2,3],"rot":[4,5,6,7],"scale":[8,9,1],"teleport":true}`} {
		for _, text := range []string{"", "pos", "rot", "scale", "pos[0]", "pos[3]", "rot[3]", "scale[2]", "pos.x", "pos[0][0]", "teleport"} {
			for n := range 5 { // 0 stands for a lone number
				numbers, array := []float64{10, 20, 30, 40}[:max(n, 1)], n > 0
				write := func(through func(*target, []float64, bool) error) string {
					g := newGame(t, `{"a": {"localTransform": `+pose+`}}`)
					place := target{world: g.World}
					place.open(g.ID("a"), "localTransform")
					place.path.parse(text)
					return fmt.Sprint(through(&place, numbers, array), g.Get(g.ID("a"), "localTransform"))
				}
				if got, want := write((*target).write), write((*target).writeJSON); got != want {
					t.Errorf("%v at %q: got %s, want %s", numbers, text, got, want)
				}
			}
		}
	}
}

func TestTweenCancelsRemovalOfItsTarget(t *testing.T) {
	g := newGame(t, `{"a": {"transform": {}}, "b": {"transform": {}}}`)
	for i, name := range []string{"a", "b"} {
		must.Do(StartTween(g.World, g.ID(name), Tween{Component: "transform", Path: "pos[0]", To: value.Number(2), Ticks: float64(i + 1)}))
	}
	g.when(TweenCompletions.Name(), func() {
		kernel.Transforms.Remove(g.World, g.ID("b"))
		Tweens.Remove(g.World, g.ID("b"))
	})
	g.steps(1)
	g.want("b", "transform", `{"pos":[1,0,0],"rot":[0,0,0,1]}`)
	if !Tweens.Has(g.World, g.ID("b")) {
		t.Error("b lost its tween")
	}
}
