package cli

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// meaning returns what must be the same wherever a flag's name is. A command may
// add a note to the help, after a semicolon or in brackets.
func meaning(f *pflag.Flag) string {
	placeholder, help := pflag.UnquoteUsage(f)
	help, _, _ = strings.Cut(help, ";")
	help, _, _ = strings.Cut(help, " (")
	return fmt.Sprintf("%s: %s", placeholder, help)
}

func TestAFlagHasOneMeaning(t *testing.T) {
	// In each, the thing is the same and its form follows the command. No more may join them.
	excused := map[string]int{
		"out":    2, // a file, or a folder
		"record": 3, // replay's switch, sim run's file, relay's folder
		"seed":   2, // of what the command makes up: the world, or in bot and fuzz the players' input
	}
	meanings, names := map[string][]string{}, map[string]string{}
	for _, c := range everyCommand(Program{}) {
		c.Flags().VisitAll(func(f *pflag.Flag) {
			m := meaning(f)
			if !slices.Contains(meanings[f.Name], m) {
				meanings[f.Name] = append(meanings[f.Name], m)
			}
			name := strings.TrimPrefix(f.Name, "world-")
			if other, taken := names[m]; taken && other != name {
				t.Errorf("--%s and --%s both mean %q", f.Name, other, m)
			}
			names[m] = name
			placeholder, _ := pflag.UnquoteUsage(f)
			switch kind := f.Value.Type(); {
			case f.Shorthand != "":
				t.Errorf("%s --%s has a shorthand", c.Name(), f.Name)
			case strings.Contains(kind, "int"):
				t.Errorf("%s --%s would read 010 as 8; use numberFlag", c.Name(), f.Name)
			case placeholder != "" && placeholder == strings.ToLower(placeholder), placeholder == "FOLDER", (kind == "duration") != (placeholder == "DURATION"):
				t.Errorf("%s --%s has the placeholder %q", c.Name(), f.Name, placeholder)
			}
		})
	}
	for name, all := range meanings {
		if len(all) != cmp.Or(excused[name], 1) {
			t.Errorf("--%s means %q", name, all)
		}
	}
}

func TestNumberFlag(t *testing.T) {
	const refused = -1
	for text, want := range map[string]int{"010": 10, "10.0": 10, "1e1": 10, "2": 2, "16": 16, "1": refused, "17": refused, "2.5": refused, "0x4": refused, "": refused} {
		got := refused
		if err := (number[int]{&got, 2, 16}).Set(text); got != want || (err != nil) != (want == refused) {
			t.Errorf("%q gave %d and %v, want %d", text, got, err, want)
		}
	}
}

var flagName = regexp.MustCompile(`--[a-z][a-z-]*`)

// The reference has a section for each command. A flag is in its command's, or in
// the opening, with those that many take.
func TestTheReferenceHasEveryCommandAndFlag(t *testing.T) {
	page, err := os.ReadFile("../docs/reference/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	text := regexp.MustCompile(`\]\(.*?\)`).ReplaceAllString(string(page), "") // without the links' targets
	sections := strings.Split(text, "\n## `molen ")
	shared, all := flagName.FindAllString(sections[0], -1), everyCommand(Program{})
	exists := map[string]bool{"--help": true, "--version": true}
	described := 0
	for _, c := range all {
		if c.HasSubCommands() {
			continue
		}
		heading := strings.TrimPrefix(c.Parent().CommandPath()+" "+c.Use, "molen ") + "`"
		i := slices.IndexFunc(sections, func(s string) bool { return strings.HasPrefix(s, heading) })
		if i < 0 {
			t.Errorf("there is no section `molen %s", heading)
			continue
		}
		described++
		named := flagName.FindAllString(sections[i], -1)
		c.Flags().VisitAll(func(f *pflag.Flag) {
			exists["--"+f.Name] = true
			if !f.Hidden && !slices.Contains(named, "--"+f.Name) && !slices.Contains(shared, "--"+f.Name) {
				t.Errorf("%s --%s is missing", c.CommandPath(), f.Name)
			}
		})
		for line := range strings.Lines(sections[i]) {
			if name := flagName.FindString(line); strings.HasPrefix(line, "| `--") && c.Flags().Lookup(name[2:]) == nil {
				t.Errorf("%s has no %s", c.CommandPath(), name)
			}
		}
	}
	if described != len(sections)-1 {
		t.Errorf("%d sections describe %d commands", len(sections)-1, described)
	}
	for _, name := range flagName.FindAllString(text, -1) {
		if !exists[name] {
			t.Errorf("no command has %s", name)
		}
	}
}
