package main

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestJudge(t *testing.T) {
	const match = "✓ replay matches\n"
	exit1 := errors.New("exit status 1")
	two, red := matches(molen, "a", "b"), diverges(molen, "a", "tick 3")
	for name, c := range map[string]struct {
		check
		out  string
		exit error
		good bool
	}{
		"all match":              {two, match + match, nil, true},
		"one was left out":       {two, match, nil, false},
		"nothing ran":            {two, "", nil, false},
		"a crash at the end":     {two, match + match, exit1, false},
		"red as it must be":      {red, "first differs at tick 3", exit1, true},
		"red for another reason": {red, "no such file", exit1, false},
		"not red":                {red, "tick 3", nil, false},
		"a test was renamed":     {tests("./p", "TestA"), "--- PASS: TestAB (0s)\nPASS", nil, false},
	} {
		if err := c.judge(c.out, c.exit); (err == nil) != c.good {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestATargetThatCannotRunDoesNotPass(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	o := new(builder).checkTarget(t.Context(), target{name: "jsc", engine: []string{"jsc"}}, suite{})
	if o.status != notRun || o.summary != "jsc is not installed" || verdict([]outcome{{status: passed}, o}) == nil {
		t.Errorf("got %v", o)
	}
}

func TestUnknownTarget(t *testing.T) {
	if _, err := chooseTargets("amd64, s390", false); err == nil || !strings.Contains(err.Error(), `"s390x"`) {
		t.Errorf("got %v", err)
	}
}

func TestEverySampleChoosesAFixture(t *testing.T) {
	fixtures, err := findFixtures(os.DirFS("../.."), "testdata", "samples")
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range sampled {
		if !slices.ContainsFunc(fixtures, func(name string) bool { return strings.Contains(name, part) }) {
			t.Errorf("no fixture's path has %q", part)
		}
	}
}

func TestFusedIn(t *testing.T) {
	const listing = "\t0x0010 00016 (/my game/a.go:7)\tFMADDD\tF0, F1, F2, F3\n" +
		"\t0x0014 00020 (/my game/a.go:8)\tFMULD\tF0, F1, F2\n" +
		"\t0x0018 00024 (/my game/b.go:9)\tFNMSUBS\tF0, F1, F2, F3\n"
	if got, want := fusedIn(listing), []string{"/my game/a.go:7: FMADDD", "/my game/b.go:9: FNMSUBS"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
