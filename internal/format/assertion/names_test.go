package assertion_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

var duel = fstest.MapFS{
	"scene.json": {Data: []byte(`{"format":"molen/scene@3","name":"duel","prefabs":{"boss":{"components":{"tag":{"name":"dragon"}}}},
		"entities":[{"id":"hero","components":{"health":{"hp":1},"model.signals":{}}}],"scripts":[{"id":"rules","path":"rules.js"}]}`)},
	"rules.js": {Data: []byte(`molen.on('tick', () => {
		if (molen.tick === 0) molen.spawn({}, ['gh', 'ost'].join(''));
		if (molen.tick === 1) molen.destroy(['gh', 'ost'].join(''));
		if (molen.tick > 99) { molen.emit('game-over'); molen.emit(seat + '-won'); molen.spawn({poison: {}}, 'enemy' + molen.tick) }
	}) // the hero is defeated`)},
}

// judge runs a world for three ticks, and returns the verdict on one assertion.
func judge(t *testing.T, w *kernel.World, members string) assertion.Result {
	t.Helper()
	set, err := parse("{" + members + "}")
	if err != nil {
		t.Fatal(err)
	}
	results := set.Watch(w)
	for range 3 {
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
	}
	return results()[0]
}

func TestAnAssertionThatNamesNothingDoesNotPassInSilence(t *testing.T) {
	const never, none = `","op":"never"`, `","op":"count","value":0`
	for _, c := range []struct {
		members, want string
		certain       bool // it fails even with no audit
	}{
		{`"event":"command-rejcted` + never, `did you mean "command-rejected"?`, true},
		{`"event":"Collision` + none, `did you mean "collision"?`, true},
		{`"select":"has:helth` + none, `did you mean "health"?`, true},
		{`"select":"#hero #ghost` + none, "no entity can be both", true},
		{`"select":"#hero .helth.hp","op":"eq"`, `did you mean "health"?`, true},
		{`"select":"#hero","op":"eq"`, "no value to compare", true},
		{`"event":"game-ovr` + never, `did you mean "game-over"?`, false},
		{`"event":"defeated` + never, `the game has no event "defeated"`, false},
		{`"select":"#heros` + none, `did you mean "hero"?`, false},
		{`"select":"tag:dragn` + none, `did you mean "dragon"?`, false},
		{`"select":"has:poisn` + none, `the game has no component "poisn"`, false},
		{`"select":"#hero .health.HP","op":"eq"`, `did you mean "hp"?`, false},
		{`"select":"#hero .health.hp","op":"count","value":1`, "count takes no path", false},
		{`"event":"command-rejected` + never, "", false},
		{`"event":"game-over` + never, "", false},
		{`"event":"red-won` + never, "", false},
		{`"select":"#ghost` + none, "", false},
		{`"select":"#enemy100` + none, "", false},
		{`"select":"#e7` + none, "", false},
		{`"select":"tag:dragon` + none, "", false},
		{`"select":"has:poison` + none, "", false},
		{`"select":"has:lifetime` + none, "", false},
		{`"select":"has:model.signals","op":"count","value":1`, "", false},
	} {
		for _, audit := range []*kernel.Audit{nil, {}} {
			var said string
			s, err := scene.Load(duel, "scene.json", scene.Options{Audit: audit, Warn: func(text string) { said += text }})
			if err != nil {
				t.Fatal(err)
			}
			w, err := s.Build(kernel.Match{})
			if err != nil {
				t.Fatal(err)
			}
			r := judge(t, w, c.members)
			if !r.Passed {
				said = r.Message
			}
			if fails := c.certain || c.want != "" && audit != nil; r.Passed == fails || !strings.Contains(said, c.want) || c.want == "" && said != "" {
				t.Errorf("%s, audited %v: passed %v with %q, want %q", c.members, audit != nil, r.Passed, said, c.want)
			}
		}
	}
}

func TestAGoGameIsHeldOnlyToTheNamesThatItDeclares(t *testing.T) {
	for event, want := range map[string]bool{"game-lost": true, "game-lst": false, "unlisted": true} {
		w, err := kernel.New(kernel.Config{Audit: &kernel.Audit{}}, kernel.Plugin{Name: "game", Events: []string{"game-lost"}})
		if err != nil {
			t.Fatal(err)
		}
		if r := judge(t, w, `"event":"`+event+`","op":"never"`); r.Passed != want {
			t.Errorf("%s: %+v", event, r)
		}
	}
}

func TestEveryDocumentedEventIsKnown(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/components.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "## Events")
	firstCells := strings.Join(regexp.MustCompile(`(?m)^\|[^|]+`).FindAllString(table, -1), "")
	events := regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(firstCells, -1)
	if len(events) == 0 {
		t.Fatal("the page lists no event")
	}
	for _, event := range events {
		w, err := kernel.New(kernel.Config{Audit: &kernel.Audit{}})
		if err != nil {
			t.Fatal(err)
		}
		kernel.Provide(w, assertion.Sources{Complete: true})
		if r := judge(t, w, `"event":"`+event[1]+`","op":"never"`); !r.Passed {
			t.Errorf("builtInEvents lacks %s", event[1])
		}
	}
}
