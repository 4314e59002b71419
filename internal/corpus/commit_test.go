package corpus

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// A failed rename that nobody tidies up after leaves what a kill at that moment would.
func TestAKillAtAnyMomentLeavesAFixtureAndItsCompanionsOfOneRun(t *testing.T) {
	outcomes := map[string]int{}
	for renames := 0; ; renames++ {
		folder := t.TempDir()
		var drafts []Draft
		for _, name := range []string{"win.replay.json", "win.checksums", "win.trace.mrec"} {
			d := Draft{File: filepath.Join(folder, ".tmp-"+name), Target: filepath.Join(folder, name)}
			if err := errors.Join(os.WriteFile(d.File, []byte("new"), 0o600), os.WriteFile(d.Target, []byte("old"), 0o600)); err != nil {
				t.Fatal(err)
			}
			drafts = append(drafts, d)
		}
		left := renames
		killed := commit(func(from, to string) error {
			if left--; left < 0 {
				return errors.New("killed")
			}
			return os.Rename(from, to)
		}, drafts[0], drafts[1:])

		for _, next := range []func(string) error{Recover, Abandon, Recover} {
			if err := next(drafts[0].Target); err != nil {
				t.Fatal(err)
			}
			var run string
			for _, d := range drafts {
				text, _ := os.ReadFile(d.Target)
				run += string(text)
			}
			outcomes[run]++
		}
		if pending, _ := filepath.Glob(filepath.Join(folder, "*.pending")); len(pending) > 0 {
			t.Errorf("after %d renames, %v are left", renames, pending)
		}
		if killed == nil {
			break
		}
	}
	if len(outcomes) != 2 || outcomes["oldoldold"] == 0 || outcomes["newnewnew"] == 0 {
		t.Errorf("want all old or all new, and each sometimes; got %v", outcomes)
	}
}
