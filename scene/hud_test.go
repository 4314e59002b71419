package scene_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// hudScene loads a scene that has a hud, perhaps under an overlay.
func hudScene(block, overlay string) (*scene.Scene, error) {
	files := fstest.MapFS{"overlay.json": {Data: []byte(overlay)}, "scene.json": {Data: []byte(`{
		"format": "molen/scene@3", "name": "h", "tickRate": 10, ` + block + `
		"components": {"runner": {"description": "d", "examples": [{"score": 0, "name": ""}]}},
		"entities": [
			{"id": "runner:p1", "components": {"transform": {"pos": [1.256, -0.001, 0]}, "runner": {"score": 3, "name": "<b>\u202e\u001b{tick}\nx"}}},
			{"id": "runner:p2", "components": {"runner": {"score": 0, "name": "Bo"}}}]}`)}}
	var opts scene.Options
	if overlay != "" {
		opts.Overlays = []string{"overlay.json"}
	}
	return scene.Load(files, "scene.json", opts)
}

func withPart(part string) string {
	return `"hud": {"you": "#runner:{seat}", "parts": {"a": ` + part + `}},`
}

func partsShown(s *scene.Scene, seats ...string) string {
	var shown []string
	for _, p := range hud.NewReader(s.HUD(), must.Get(s.Build(kernel.Match{}))).Read(seats...).Parts {
		text := p.Label + p.Text + p.Color
		if p.Bar {
			text += fmt.Sprint(p.Fill)
		}
		shown = append(shown, strings.TrimSpace(text+" "+p.Mark))
	}
	return strings.Join(shown, "; ")
}

func TestHUDParts(t *testing.T) {
	for _, c := range []struct{ part, seats, want string }{
		{`{"text": "{#runner:p1 .transform.pos[0]} {has:runner .transform.pos[1]} {{{1.26 | 1}}}"}`, "", "1.26 0 {1.3}"},
		{`{"text": "{10 - 2 - 2 * 3} {count has:runner} {count has:runner .runner.score}"}`, "", "2 2 1"},
		{`{"text": "{615 | clock} {615 | countdown} {615 | stopwatch} {tick - 5 | clock}"}`, "", "1:01 1:02 1:01.50 0:00"},
		{`{"label": "\u2066", "text": "{#runner:p1 .runner.name}"}`, "", "<b>{tick} x"},
		{`{"text": "{#runner:p2 .transform.pos[0]}"}`, "", ""},
		{`{"text": "{1 / 0 or 'none'}"}`, "", "none"},
		{`{"each": "has:runner", "bar": ".runner.score", "max": 4}`, "p2", "0.75; 0 You"},
		{`{"each": "has:runner", "text": "{owner}", "color": "{.runner.name}"}`, "p2 p1", "p1 p1; p2 p2"},
		{`{"each": "has:runner", "when": "not mine and .runner.score>=3", "text": "{owner}", "color": "#f80"}`, "p2", "p1#ff8800"},
		{`{"text": "{you .runner.score}"}`, "p1", "3"},
		{`{"text": "{you .runner.score}"}`, "p1 p2", "3 p1; 0 p2"},
		{`{"when": "not you", "text": "Join"}`, "p3", "Join"},
		{`{"when": "not you", "text": "Join"}`, "", ""},
	} {
		if got := partsShown(must.Get(hudScene(withPart(c.part), "")), strings.Fields(c.seats)...); got != c.want {
			t.Errorf("%s shows %q to %q, want %q", c.part, got, c.seats, c.want)
		}
	}
}

func TestHUDMistakes(t *testing.T) {
	for part, want := range map[string]string{
		`{"text": "{has:runer}"}`:                     `did you mean "runner"`,
		`{"text": "{you .runer.score}"}`:              `did you mean "runner"`,
		`{"text": "{you .runner.scor}"}`:              `did you mean "score"`,
		`{"text": "{#runer:p1 .runner.score}"}`:       `did you mean "runner:p1"`,
		`{"text": "{you .transform.poss}"}`:           `did you mean "pos"`,
		`{"text": "{you .transform.pos[3]}"}`:         `no [3]`,
		`{"text": "{tick | clok}"}`:                   `did you mean "clock"`,
		`{"text": "{tick"}`:                           `no partner`,
		`{"text": "{tick +}"}`:                        `is missing`,
		`{"text": "{.runner.score}"}`:                 `"each"`,
		`{"text": "x", "when": "tick = 1"}`:           `write ==`,
		`{"text": "x", "when": "tick && tick"}`:       `write and`,
		`{"text": "x", "when": "!tick"}`:              `write not`,
		`{"text": "x", "when": "{tick > 1}"}`:         `no braces`,
		`{"text": "{(tick + 1) * 2}"}`:                `no parentheses`,
		`{"text": "x", "when": "seat == winning"}`:    `'winning'`,
		`{"text": "x", "at": "top-lft"}`:              `did you mean "top-left"`,
		`{"text": "x", "each": "has:runner .runner"}`: `no path`,
		`{"at": "top"}`:                               `shows nothing`,
	} {
		if _, err := hudScene(withPart(part), ""); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "/hud/parts/a") {
			t.Errorf("%s: got %v, want its place and %s", part, err, want)
		}
	}
}

func TestHUDMergesAndIsNoIdentity(t *testing.T) {
	block := `"hud": {"parts": {"a": {"label": "A", "text": "1"}, "b": {"text": "b"}}},`
	for _, s := range []*scene.Scene{
		must.Get(hudScene(block, `{"hud": {"parts": {"a": {"text": "2"}, "b": null, "c": {"text": "c"}}}}`)),
		must.Get(scene.Load(fstest.MapFS{
			"base.json":  {Data: []byte(`{` + block + `"name": "h"}`)},
			"scene.json": {Data: []byte(`{"format": "molen/scene@3", "extends": "base.json", "hud": {"parts": {"a": {"text": "2"}, "b": null, "c": {"text": "c"}}}}`)},
		}, "scene.json", scene.Options{})),
	} {
		if got := partsShown(s); got != "A2; c" {
			t.Errorf("it shows %q", got)
		}
	}
	with, without := must.Get(must.Get(hudScene(block, "")).Build(kernel.Match{})), must.Get(must.Get(hudScene("", "")).Build(kernel.Match{}))
	if with.Hash() != without.Hash() || fmt.Sprint(with.Identity().Parts) != fmt.Sprint(without.Identity().Parts) {
		t.Error("the hud changes the hash or the identity")
	}
}

func TestAFeedShowsAnEndingOnlyOnceItIsConfirmed(t *testing.T) {
	w := must.Get(must.Get(hudScene(`"hud": {
		"parts": {"a": {"over": "#runner:p2", "text": "{.runner.score}"}},
		"endings": {"e": {"when": "#runner:p2 .runner.score > 0", "text": "{#runner:p2 .runner.score}"}}},`, "")).Build(kernel.Match{}))
	var score, confirmed int64
	must.Do(w.AddSystem("score", func(*kernel.Tick) error {
		return w.Patch(w.Find("runner:p2"), "runner", value.M("score", value.Int(score)))
	}))
	f := feed.New(feed.Options{})
	f.FollowMatch(w, func() int64 { return confirmed })
	f.ShowHUD("p1")
	expect := func(part, ending string, changed bool) {
		t.Helper()
		frame := f.Read(1)
		if v := frame.HUD; v.Parts[0].Text != part || v.Ending.Text != ending || frame.HUDChanged != changed || v.Parts[0].Entity != uint64(f.Find("runner:p2")) {
			t.Errorf("the hud is %+v, and changed is %v", v, frame.HUDChanged)
		}
	}
	step := func(to int64) {
		score = to
		must.Do(w.Step())
	}
	var start kernel.Snapshot
	must.Do(w.Snapshot(&start))
	step(1)
	expect("1", "", true)
	must.Do(w.Restore(&start))
	step(0)
	confirmed = 1
	expect("0", "", true)
	step(0)
	expect("0", "", false)
	step(2)
	step(3)
	expect("3", "", true)
	confirmed = 3
	expect("3", "2", true)
	if n := testing.AllocsPerRun(10, func() { f.Read(0.5) }); n > 0 {
		t.Errorf("a frame between ticks allocates %v times", n)
	}
}
