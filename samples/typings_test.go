package samples_test

import (
	"path/filepath"
	"testing"
)

// To renew a sample's typings, run `molen types` in its folder.
func TestTypingsAreCurrent(t *testing.T) {
	configs, err := filepath.Glob("*/tsconfig.json")
	if err != nil || len(configs) < len(games) {
		t.Fatalf("found only %q: %v", configs, err)
	}
	for _, config := range configs {
		molen(t, "types", filepath.Dir(config), "--check")
	}
}
