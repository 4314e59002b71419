package site_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli/internal/site"
)

func TestAReadOnlyFileOfAnEarlierExportStays(t *testing.T) {
	dir := t.TempDir()
	page := filepath.Join(dir, "index.html")
	if err := (site.Site{"index.html": []byte("old")}).Write(dir); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(page, 0o444); err != nil {
		t.Fatal(err)
	}
	err := site.Site{"index.html": []byte("new")}.Write(dir)
	if kept, _ := os.ReadFile(page); err == nil || !strings.Contains(err.Error(), "read-only") || string(kept) != "old" {
		t.Errorf("got %v, and the page holds %q", err, kept)
	}
}
