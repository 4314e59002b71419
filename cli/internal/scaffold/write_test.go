package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedWriteLeavesNothing(t *testing.T) {
	files := []file{{"first", nil}, {"a/b/second", nil}, {"a/" + strings.Repeat("x", 1000), nil}} // too long a name
	for _, dir := range []string{".", "not/yet/there"} {
		root := t.TempDir()
		if err := write(filepath.Join(root, dir), files); err == nil || !strings.HasPrefix(err.Error(), "cannot write") {
			t.Errorf("%s: got %v, want a failed write", dir, err)
		}
		if left, err := os.ReadDir(root); err != nil || len(left) > 0 {
			t.Errorf("%s: left %v, %v", dir, left, err)
		}
	}
}

func TestABrokenLinkIsInTheWay(t *testing.T) {
	for _, name := range []string{"link", "link/inside"} {
		root := t.TempDir()
		if err := os.Symlink("absent", filepath.Join(root, "link")); err != nil {
			t.Skip(err)
		}
		if err := write(root, []file{{name, nil}}); err == nil || !strings.Contains(err.Error(), "in the way") {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
}

func TestProjectName(t *testing.T) {
	for folder, want := range map[string]string{"My Game": "my-game", "Café": "cafe", "Cafe\u0301": "cafe", `a"<b>`: "a-b", "игра": "game"} {
		if got := projectName(folder); got != want {
			t.Errorf("%q gave %q, want %q", folder, got, want)
		}
	}
}
