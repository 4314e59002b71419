package manual_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/value"
)

// builtInComponents lists those of every engine's scene, the refused ones too.
var builtInComponents = sync.OnceValue(func() (names []string) {
	for _, physics := range []string{`"kinematics", "character": true`, `"platformer"`, `"rigid"`} {
		w := must.Get(build(value.MustParse(`{"physics": {"engine": `+physics+`}}`), fstest.MapFS{}))
		names = append(names, "transform") // the kernel's own
		for _, plugin := range w.Plugins() {
			for _, component := range plugin.Components {
				names = append(names, component.Name())
			}
		}
	}
	return names
})

var namedEvent = regexp.MustCompile(`(?:DefineEvent\[.*\]|\.Emit|\.emitAudio)\("([^"]+)"`)

// builtInEvents reads the source, as a plugin does not list its events.
func builtInEvents() (names []string) {
	product := regexp.MustCompile(`^(kernel|gameplay|physics|scene|scripting)/`)
	for _, file := range filesOf(".go") {
		if product.MatchString(file) && !strings.HasSuffix(file, "_test.go") {
			names = append(names, captures(namedEvent, read(file))...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "survey" || name == "switch" }) // only probes emit these
}

func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// firstColumn returns the code in the first cells of a text's tables.
func firstColumn(text string) []string {
	cells := captures(regexp.MustCompile(`(?m)^\|([^|]*)\|`), text)
	return captures(regexp.MustCompile("`([^`]+)`"), strings.Join(cells, "\n"))
}

func sameNames(listed, actual []string) (all error) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed, actual)))) {
		if !slices.Contains(listed, name) {
			all = errors.Join(all, fmt.Errorf("the page lacks %s", name))
		} else if !slices.Contains(actual, name) {
			all = errors.Join(all, fmt.Errorf("there is no %s", name))
		}
	}
	return all
}

func TestTheIndexesAreComplete(t *testing.T) {
	t.Parallel()
	components, events, _ := strings.Cut(read("docs/reference/components.md"), "## Events")
	var pages []string
	for _, name := range manual() {
		if strings.Count(name, "/") == 2 {
			pages = append(pages, strings.TrimPrefix(name, "docs/"))
		}
	}
	for index, names := range map[string][2][]string{
		"components": {firstColumn(components), builtInComponents()},
		"events":     {firstColumn(events), builtInEvents()},
		"pages":      {captures(regexp.MustCompile(`(?m)^\| \[.*?\]\((\w.*?)\)`), read("docs/README.md")), pages},
	} {
		listed, actual := names[0], names[1]
		if err := sameNames(listed, actual); err != nil {
			t.Fatalf("the index of %s:\n%v", index, err)
		}
		wantError(t, "a missing row", sameNames(listed[1:], actual), "lacks "+listed[0])
		wantError(t, "a stale row", sameNames(append(listed, "gone"), actual), "no gone")
	}
}
