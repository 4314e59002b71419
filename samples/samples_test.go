package samples_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // as the command does
	m.Run()
}

type game struct {
	name     string
	winTicks int
	savesAt  []int // moments of the win when much is in motion

	// At tick 150 of the win, the state has this hash and the selector this value.
	hash, selector string
	value          int
}

var games = []game{
	{
		name: "platformer", winTicks: 660,
		savesAt:  []int{184, 400}, // bouncing off a beetle; riding the ferry
		hash:     "sha256:16c8848a6f0c9061aa547a5fda5b0a1b36bd1a55fa2544427291e151c3ab789e",
		selector: "#game .progress.coins", value: 5,
	},
	{
		name: "arena", winTicks: 760,
		savesAt:  []int{210, 540}, // portals opening; chargers in mid-charge
		hash:     "sha256:abc56f420687794fab1b626b42128febb6f8299c01c46602867c2cbc0a42fb8a",
		selector: "#game .progress.score", value: 40,
	},
}

func (g game) file(name string) string { return filepath.Join(g.name, name) }

// run simulates the game's scene, and returns the final hash.
func (g game) run(t *testing.T, ticks int, flags ...string) string {
	t.Helper()
	out := molen(t, append([]string{"sim", "run", g.file("scene.json"), "--hash", "--ticks", strconv.Itoa(ticks)}, flags...)...)
	for line := range strings.Lines(out) {
		if hash, ok := strings.CutPrefix(line, "hash: "); ok {
			return strings.TrimSpace(hash)
		}
	}
	t.Fatalf("no hash in:\n%s", out)
	return ""
}

// molen runs a command line that must succeed without a warning.
func molen(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := (cli.Program{}).Run(t.Context(), args, &stdout, &stderr); code != 0 || stderr.Len() > 0 {
		t.Fatalf("molen %s: exit %d\n%s%s", strings.Join(args, " "), code, &stdout, &stderr)
	}
	return stdout.String()
}

func eachGame(t *testing.T, test func(*testing.T, game)) {
	for _, g := range games {
		t.Run(g.name, func(t *testing.T) {
			t.Parallel()
			test(t, g)
		})
	}
}

func TestRecordedWinMatchesAndWins(t *testing.T) {
	eachGame(t, func(t *testing.T, g game) {
		hash := g.run(t, g.winTicks, "--commands", g.file("win.replay.json"), "--assert", g.file("win.assert.json"))
		want := fmt.Sprintf("replay matches (%d ticks, hash %s,", g.winTicks, hash)
		if got := molen(t, "replay", g.file("win.replay.json")); !strings.Contains(got, want) {
			t.Errorf("got %q, want it to contain %q", got, want)
		}
	})
}

func TestPinnedHash(t *testing.T) {
	eachGame(t, func(t *testing.T, g game) {
		fact := filepath.Join(t.TempDir(), "fact.assert.json")
		text := fmt.Appendf(nil, `{"format": "molen/assert@1", "assertions": [{"select": %q, "op": "eq", "value": %d}]}`, g.selector, g.value)
		if err := os.WriteFile(fact, text, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := g.run(t, 150, "--commands", g.file("win.replay.json"), "--assert", fact); got != g.hash {
			t.Errorf("hash %s, want %s", got, g.hash)
		}
	})
}

func TestRunsWithoutCommands(t *testing.T) {
	eachGame(t, func(t *testing.T, g game) {
		if g.run(t, 150) == g.hash {
			t.Error("doing nothing gives the hash of the recorded win")
		}
	})
}

// The platformer's player runs into the first spikes again and again; the arena's stands still.
func TestCarelessPlayLoses(t *testing.T) {
	eachGame(t, func(t *testing.T, g game) {
		lose := filepath.Join("testdata", g.name+"-lose")
		g.run(t, 450, "--commands", lose+".commands.json", "--assert", lose+".assert.json")
	})
}

// This holds the scripts to their promise of "checkpoint": "state".
func TestResumingGivesTheSameHash(t *testing.T) {
	eachGame(t, func(t *testing.T, g game) {
		want := g.run(t, g.winTicks, "--commands", g.file("win.replay.json"))
		for _, tick := range g.savesAt {
			saved := filepath.Join(t.TempDir(), "keyframe.json")
			g.run(t, tick, "--commands", g.file("win.replay.json"), "--save", saved)
			// The keyframe holds the commands still to come.
			if got := g.run(t, g.winTicks-tick, "--from", saved); got != want {
				t.Errorf("resumed at tick %d: hash %s, want %s", tick, got, want)
			}
		}
	})
}

func TestBuildingNothingLosesEachLevelOfTowers(t *testing.T) {
	for _, level := range []string{"meadow", "canyon"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			molen(t, "sim", "run", level, "--project", filepath.Join("towers", "project.json"), "--ticks", "600",
				"--assert", filepath.Join("testdata", "towers-lose.assert.json"))
		})
	}
}
