package assertion_test

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/value"
)

func TestAPathThatCannotBeReadIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		"#a .transform.pos[-1]": `from "[-1]" on`, "#a .transform.pos[x]": `from "[x]" on`, "#a.transform.pos.0": "write [0]",
		".transform.pos[1": `"[1"`, ".transform.pos[]": `"[]"`, ".transform..pos": `"..pos"`, "#a.": `from "." on`,
		".health.hp > 3": `"> 3"`, ".health.hp has:tag": `"has:tag"`, ".bag.*": `".*"`, "has:": "lacks a name", "# .tag": "lacks a name",
	} {
		if _, err := assertion.ParseSelector(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %s", text, err, want)
		}
	}
}

func TestNamesMayHoldDots(t *testing.T) {
	dotted := []assertion.Entity{
		{ID: "zoo.frog", Components: value.MustParse(`{"model.signals":{"open":1},"tag":{"name":"pet.wet"}}`)},
		{ID: "zoo", Components: value.MustParse(`{"model":{"größe":2}}`)},
		{ID: "wall.3", Components: value.MustParse(`{"health":{"hp":3}}`)},
	}
	for text, want := range map[string]string{
		"has:model.signals": "zoo.frog", "has:model.signals has:tag": "zoo.frog", "has:model": "zoo", "tag:pet.wet": "zoo.frog",
		"has:model.signals .model.signals.open": "zoo.frog 1", "has:model.signals.model.signals.open": "zoo.frog 1",
		"#zoo.frog": "zoo.frog", "#zoo.frog.tag.name": `zoo.frog "pet.wet"`, "#zoo.model.größe": "zoo 2",
		"#wall.3": "wall.3", "#wall.3.health.hp": "wall.3 3", "has:health.health.hp": "wall.3 3",
	} {
		selector, err := assertion.ParseSelector(text)
		if err != nil {
			t.Fatal(err)
		}
		selector = selector.Among(dotted)
		var found []string
		for _, e := range dotted {
			if selector.Matches(e) {
				found = append(found, e.ID)
			}
			if selector.Matches(e) && selector.Path() != "" {
				found = append(found, selector.Value(e).String())
			}
		}
		if got := strings.Join(found, " "); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
