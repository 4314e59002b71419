package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// everywhere is what each target runs besides the fixtures. A package with
// pinned answers of its own adds a line here.
var everywhere = []check{
	{name: "selftest", program: molen, args: []string{"selftest"}, want: []string{"agrees on all"}},
	tests("./samples/particles", "TestPlainDigests", "TestWindyDigest", "TestFixedDigest"),
	tests("./physics/rigid", "TestHeapHasOneHashEverywhere"),
	tests("./content/tilemap", "TestEveryFormatGivesOneHashAndOneIdentity", "TestObjectsBecomeEntities"),
	tests("./content/worldgen", "TestScatterIsTheSpecifications", "TestAVillageHasOneHashEverywhere"),
	tests("./content/material", "TestAMaterialHasOneHashEverywhere"),
	tests("./render", "TestOnePictureEverywhere"),
	tests("./scripting", "TestGeneratedProgramsRunAlikeOnBothEngines").with("-programs=600"),
}

// townContent needs a file system, which the JavaScript shells lack.
var townContent = check{
	name: "the town's content", program: molen, args: []string{"worldgen", "samples/town/batch.json"},
	want: []string{"hash: sha256:a8e17d4a34e53735a02d149cdccbeda98cf4a39a4a45ba3b28e67fedaa8ee2f1"},
}

// sampled holds the parts of a path that choose a fixture for the slow targets:
// all that lean on arithmetic or the sandbox, and a few of the others.
var sampled = []string{
	"testdata/sandbox/", "testdata/setup/", "/math-", "/script-builtins/", "/script-typescript/", "/core-zero-and-undefined/",
	"/core-seed-astral-override/", "/hierarchy-deep/", "/kinematics-raycast-and-overlap/", "/kinematics-slide/",
	"/platformer-sweeps/", "testdata/platformer/", "/terrain-", "/tween-easings-and-loops/",
	"testdata/rigid/", "testdata/characters/", "testdata/vehicles/", "samples/circuit/", "samples/glide/", "samples/ride/", "samples/skirmish/",
	"samples/town/",
}

// A check is one run of a program, and what it must print. A clean exit is not
// enough, since a runner that started nothing may exit cleanly too.
type check struct {
	name string
	program
	args []string
	want []string // a text that is listed twice must appear twice
	red  bool     // the program must fail
}

// tests returns a check that runs some of a package's tests. They may read no file.
func tests(pkg string, names ...string) check {
	c := check{name: strings.TrimPrefix(pkg, "./"), program: program{pkg: pkg, test: true}}
	c.args = []string{"-test.v", "-test.run=^(" + strings.Join(names, "|") + ")$"}
	for _, name := range names {
		c.want = append(c.want, "--- PASS: "+name+" ")
	}
	return c
}

// matches returns a check that every tick of the fixtures has its recorded hash.
func matches(prog program, fixtures ...string) check {
	c := check{name: fixtures[0], program: prog, args: append([]string{"replay"}, fixtures...)}
	if len(fixtures) > 1 {
		c.name = "fixtures"
	}
	for range fixtures {
		c.want = append(c.want, "replay matches")
	}
	return c
}

func (c check) with(flag string) check {
	c.name, c.args = c.name+" "+flag, append(slices.Clone(c.args), flag)
	return c
}

// diverges returns a check that a fixture fails for its hashes, and for no other reason.
func diverges(prog program, fixture, where string) check {
	return check{name: fixture + " must diverge", program: prog, args: []string{"replay", fixture}, want: []string{where}, red: true}
}

func (c check) judge(out string, exit error) error {
	switch {
	case exit != nil && !c.red:
		return fmt.Errorf("%w\n%s", exit, excerpt(out))
	case exit == nil && c.red:
		return errors.New("it passed")
	}
	seen := map[string]int{}
	for _, text := range c.want {
		seen[text]++
		if strings.Count(out, text) < seen[text] {
			return fmt.Errorf("%q is missing from the output\n%s", text, excerpt(out))
		}
	}
	return nil
}

// excerpt returns the first lines of an output that do not report a success.
func excerpt(out string) string {
	const shown = 30
	var lines []string
	for line := range strings.Lines(out) {
		if len(lines) < shown && !strings.HasPrefix(strings.TrimSpace(line), "✓") {
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(lines, ""))
}
