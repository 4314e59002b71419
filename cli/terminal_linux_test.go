package cli_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestColourOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for file, text := range map[string]string{
		"scene.json":  `{"format": "molen/scene@3", "name": "a", "name": "b"}`,
		"broken.json": `{"format": "molen/scene@3", "name": "a", "scripts": [{"id": "a", "path": "a.ts"}]}`,
		"a.ts":        "let x: = 1",
	} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for file, marks := range map[string][]string{
		"scene.json":  {"\x1b[33mwarning:\x1b[0m ", "\x1b[32m✓\x1b[0m scene.json"},
		"broken.json": {"\x1b[31m✖\x1b[0m ", "a.ts:1"},
	} {
		validate := func(setting string) *exec.Cmd {
			c := exec.Command("molen", "validate", file)
			c.Dir, c.Env = dir, append(os.Environ(), "TERM=xterm", "NO_COLOR=", setting)
			return c
		}
		coloured := onTerminal(t, validate("NO_COLOR="))
		for _, mark := range marks {
			if !strings.Contains(coloured, mark) {
				t.Errorf("a terminal got %q, want %q in it", coloured, mark)
			}
		}
		plain := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, "")
		piped, _ := validate("NO_COLOR=").CombinedOutput()
		for where, got := range map[string]string{
			"a pipe": string(piped), "NO_COLOR": onTerminal(t, validate("NO_COLOR=1")), "a dumb terminal": onTerminal(t, validate("TERM=dumb")),
		} {
			if got != plain {
				t.Errorf("%s got %q, want %q", where, got, plain)
			}
		}
	}
}

func onTerminal(t *testing.T, c *exec.Cmd) string {
	terminal, err := pty.Start(c)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	text, _ := io.ReadAll(terminal) // ends with EIO
	_ = c.Wait()
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
