package disk_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/must"
)

func TestRealIsAbsoluteAndSpelled(t *testing.T) {
	inFolder(t)
	if got := must.Get(disk.Real("game/main.js")); !strings.HasSuffix(got, `\Game\Main.js`) || len(filepath.VolumeName(got)) != len("C:") {
		t.Errorf("got %s", got)
	}
}

func TestRealFollowsAJunction(t *testing.T) {
	inFolder(t)
	_ = exec.Command("cmd", "/c", "mklink", "/J", "junction", "Game").Run()
	if !disk.Same("junction", "Game") {
		t.Skip("there are no junctions here, as in Wine 8")
	}
	if got, want := must.Get(disk.Real("junction/Main.js")), must.Get(disk.Real("Game/Main.js")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
