package spell_test

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/text/spell"
)

func TestClosest(t *testing.T) {
	known := []string{"tag", "light", "bag", "kinematicBody"}
	for name, want := range map[string]struct {
		closest  string
		distance int
	}{
		"Tag":          {"tag", 0},
		"fight":        {"light", 1},
		"lihgt":        {"light", 2},
		"rag":          {"bag", 1}, // a tie goes by string order
		"tag🦦":         {"tag", 2}, // distance counts UTF-16 code units
		"kinematcBd":   {"kinematicBody", 3},
		"kinematic":    {},
		"unrecognised": {},
	} {
		closest, distance, ok := spell.Closest(name, known)
		if ok != (want.closest != "") || ok && (closest != want.closest || distance != want.distance) {
			t.Errorf("%s: got %q, %d, %v; want %v", name, closest, distance, ok, want)
		}
	}
}

func TestSuffixSuggestsOrListsOrKeepsQuiet(t *testing.T) {
	for want, known := range map[string][]string{
		`; did you mean "jump"?`:          {"walk", "jump"},
		"; the known ones are walk, wait": {"walk", "wait"},
		"":                                strings.Split("abcdefghiklnoqrst", ""),
	} {
		if got := spell.Suffix("jumb", known); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
