package samples_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

func TestEveryFixturePassesItsAssertionsWithNoSlip(t *testing.T) {
	t.Parallel()
	fixtures := len(must.Get(filepath.Glob("*/*.replay.json")))
	if got := molen(t, "replay", ".", "--strict"); strings.Count(got, "assertions passed") != fixtures {
		t.Errorf("not all of the %d fixtures were checked against assertions:\n%s", fixtures, got)
	}
}
