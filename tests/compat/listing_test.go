package compat

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/version"
)

var update = flag.Bool("update", false, "append what is new to this release's listings")

const checkout = "../.."

// checkListing holds today's facts to the listings of that name in all releases.
func checkListing(t *testing.T, name string, facts []string) {
	t.Helper()
	if err := reconcile("testdata", version.Number, name, facts, *update); err != nil {
		t.Error(err)
	}
}

func reconcile(root, release, name string, facts []string, appendNew bool) error {
	var promised []string
	for _, file := range must.Get(filepath.Glob(filepath.Join(root, "*", name))) {
		for line := range strings.Lines(string(must.Get(os.ReadFile(file)))) {
			promised = append(promised, strings.TrimSpace(line))
		}
	}
	broken, added := without(promised, facts), without(facts, promised)
	var err error
	if len(broken) > 0 {
		err = fmt.Errorf("this breaks a promise in %s; restore:\n%s", name, strings.Join(broken, "\n"))
	}
	switch {
	case len(added) == 0:
		return err
	case appendNew && err == nil:
		return appendLines(filepath.Join(root, release, name), added)
	}
	return errors.Join(err, fmt.Errorf("%s lacks these; to promise them for good, run `go test ./tests/compat -update`:\n%s",
		name, strings.Join(added, "\n")))
}

// without returns, sorted and once each, the lines that others lacks.
func without(lines, others []string) []string {
	known := map[string]bool{"": true}
	for _, line := range others {
		known[line] = true
	}
	return slices.Compact(slices.Sorted(func(yield func(string) bool) {
		for _, line := range lines {
			if !known[line] && !yield(line) {
				return
			}
		}
	}))
}

func appendLines(file string, lines []string) error {
	old, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return write(file, append(old, strings.Join(lines, "\n")+"\n"...))
}

func write(file string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, data, 0o666))
}

// An edit is planted in a source of facts, to see whether a check notices.
type edit struct {
	old, new string
	breaks   bool // or else it only adds, or changes nothing
}

func checkEdits(t *testing.T, source string, list func(source string) []string, edits []edit) {
	t.Helper()
	before := list(source)
	for _, e := range edits {
		if !strings.Contains(source, e.old) {
			t.Fatalf("there is no %q to edit", e.old)
		}
		if lost := without(before, list(strings.ReplaceAll(source, e.old, e.new))); e.breaks != (len(lost) > 0) {
			t.Errorf("%q to %q: it breaks: %v, and these facts went: %q", e.old, e.new, e.breaks, lost)
		}
	}
}

func TestUpdateOnlyAppends(t *testing.T) {
	root := t.TempDir()
	first, second := filepath.Join(root, "1", "x.txt"), filepath.Join(root, "2", "x.txt")
	must.Do(write(first, []byte("a\r\nb\r\n")))
	for _, step := range []struct {
		facts  string
		update bool
		says   string
	}{
		{"b a", false, "<nil>"},
		{"a b d", false, "-update`:\nd"},
		{"a b d", true, "<nil>"},
		{"a b c d", true, "<nil>"},
		{"a c d", false, "restore:\nb"},
		{"a b c e", true, "restore:\nd"},
	} {
		if err := reconcile(root, "2", "x.txt", strings.Fields(step.facts), step.update); !strings.Contains(fmt.Sprint(err), step.says) {
			t.Errorf("%+v: %v", step, err)
		}
	}
	if got := string(must.Get(os.ReadFile(first))) + string(must.Get(os.ReadFile(second))); got != "a\r\nb\r\nd\nc\n" {
		t.Errorf("the listings hold %q", got)
	}
}
