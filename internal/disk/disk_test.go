package disk_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/wine"
)

// inFolder makes the working folder one that holds Game/Main.js, and reports whether its
// disk ignores letter case.
func inFolder(t *testing.T) (folds bool) {
	folder := must.Get(os.MkdirTemp("", "disk"))
	t.Cleanup(func() { must.Do(wine.RemoveAll(folder)) })
	t.Chdir(folder)
	must.Do(os.Mkdir("Game", 0o755))
	must.Do(os.WriteFile("Game/Main.js", []byte("old"), 0o644))
	_, err := os.Stat("game")
	return err == nil
}

func TestSpelled(t *testing.T) {
	folds := inFolder(t)
	up := "../" + filepath.Base(must.Get(os.Getwd()))
	here := filepath.ToSlash(disk.Spelled(must.Get(os.Getwd())))
	for typed, want := range map[string]string{
		"./Game/Main.js": "./Game/Main.js", "game/MAIN.JS": "Game/Main.js", "GAME/New.js": "Game/New.js", "..": "..", "": "", "/": "/",
		up + "/game": up + "/Game", here + "/game": here + "/Game",
	} {
		if !folds {
			want = typed
		}
		if got := filepath.ToSlash(disk.Spelled(typed)); got != want {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
}

func TestSame(t *testing.T) {
	folds := inFolder(t)
	for pair, want := range map[[2]string]bool{
		{"new", must.Get(filepath.Abs("new"))}: true,
		{"new", "New"}:                         folds,
		{"Game/new", "game/new"}:               folds,
		{"Game/Main.js", "Game/main.js"}:       folds,
		{"new", "Game/new"}:                    false,
		{"new", "other"}:                       false,
		{"", ""}:                               false,
	} {
		if got := disk.Same(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
	if left := must.Get(os.ReadDir(".")); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestAReaderKeepsAFileThatIsReplaced(t *testing.T) {
	for _, folder := range []string{"short", filepath.FromSlash(strings.Repeat("a-long-name/", 25))} {
		inFolder(t)
		file, draft := filepath.Join(folder, "file"), filepath.Join(folder, "draft")
		must.Do(os.MkdirAll(folder, 0o755))
		must.Do(os.WriteFile(file, []byte("old"), 0o644))
		must.Do(os.WriteFile(draft, []byte("new"), 0o644))
		reader := must.Get(disk.Open(file))
		must.Do(disk.CheckFree(file))
		must.Do(disk.Rename(draft, file))
		read, now := string(must.Get(io.ReadAll(reader))), string(must.Get(os.ReadFile(file)))
		must.Do(reader.Close())
		if left := must.Get(os.ReadDir(folder)); read != "old" || now != "new" || len(left) != 1 {
			t.Errorf("the reader has %q, the file %q, and the folder %v", read, now, left)
		}
	}
}
