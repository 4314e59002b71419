package manual_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEveryBlock(t *testing.T) {
	pages := manual()
	if len(pages) < 2 {
		t.Fatalf("the manual is only %q", pages)
	}
	for _, name := range pages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err := checkBlocks(t, parsePage(name, read(name))); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAWrongBlockFails(t *testing.T) {
	t.Parallel()
	const help = "\n```console\n$ molen --help\n…\n```"
	for text, want := range map[string]string{
		"```console\nmolen --help\n```":                         "starts with",
		"```console\n$ molen --help\nnot this\n…\n```":          "it printed",
		"```console\n$ molen no-such-command\n…\n```":           "want 0",
		"```console\n$ molen --help  # exits 1\n…\n```":         "want 1",
		"```console\n$ ls\n```":                                 "only molen",
		"```diff title=\"samples/doc.go\"\n-absent\n```" + help: "0 times",
		help + "\n```json title=\"late.json\"\n{}\n```":         "no command follows",

		"```sh\nmolen sim rnu\n```":                        `no command "sim rnu"`,
		"```sh\nmolen sim run scene.json\n```":             "lacks --ticks",
		"```sh\ngo run ./cmd/molen fuzz --rnus 2\n```":     "--rnus",
		"```sh\ngo test ./absent/...\n```":                 "absent",
		"```sh\nmake\n```":                                 "neither molen nor go",
		"```json\n{\"format\": \"molen/project@1\"}\n```":  "/name",
		"```json\n\"tickRate\": 0\n```":                    "/tickRate",
		"```json\n\"lifetime\": {\"tickLeft\": 1}\n```":    "tickLeft",
		"```json\n{,}\n```":                                "not JSON",
		"```js\nlet = ;\n```":                              "example.js",
		"```ts\nmolen.on('tick', () => molen.fly());\n```": "fly",
		"```go\nw.NoSuchMethod()\n```":                     "no Go file",
		"```go\n// only a comment\n```":                    "no Go file",

		"```\nanything\n```":                                                "nothing tests",
		"- a list\n\n  ~~~python\n  pass\n  ~~~":                            "nothing tests",
		"<!-- untested: -->\n```text\nx\n```":                               "unknown mark",
		"<!-- quoted from go.mod -->\n```text\nmodule x\n```":               "does not hold",
		"<!-- tested by tests/imports/imports_test.go -->\n```text\nx\n```": "does not hold",
		"<!-- tested by gone/gone_test.go -->\n```text\nx\n```":             "gone_test.go",
	} {
		wantError(t, text, checkBlocks(t, parsePage("docs/planted.md", text)), want)
	}
}

func checkBlocks(t *testing.T, p page) (all error) {
	r := &reader{dir: t.TempDir()}
	if slices.ContainsFunc(p.blocks, needsSamples) {
		if err := os.CopyFS(filepath.Join(r.dir, "samples"), os.DirFS("../../samples")); err != nil {
			return err
		}
	}
	for i, b := range p.blocks {
		var err error
		switch {
		case b.mark != "":
			err = checkMark(p.name, b)
		case isConsole(b):
			err = r.follow(b.body)
		case b.title == "":
			err = checkAlone(t, b)
		case slices.ContainsFunc(p.blocks[i:], isConsole):
			err = r.save(b)
		default:
			err = errors.New("no command follows this file")
		}
		if err != nil {
			all = errors.Join(all, fmt.Errorf("%s:%d: %w", p.name, b.line, err))
		}
	}
	return all
}

func isConsole(b block) bool { return b.language == "console" && b.mark == "" }

func needsSamples(b block) bool {
	return strings.HasPrefix(b.title, "samples/") || isConsole(b) && strings.Contains(b.body, "samples/")
}

// checkAlone checks a block that needs nothing from the rest of its page.
func checkAlone(t *testing.T, b block) error {
	switch b.language {
	case "sh":
		return checkShell(t.Context(), b.body)
	case "json":
		return checkJSON(b.body)
	case "js", "ts":
		return checkScript("example."+b.language, b.body)
	case "go":
		return checkGo(b.body)
	}
	return errors.New("nothing tests this block: see tests/manual/page_test.go")
}

func checkMark(pageName string, b block) error {
	if file, ok := strings.CutPrefix(b.mark, "quoted from "); ok {
		return holds(file, b.body)
	}
	if file, ok := strings.CutPrefix(b.mark, "tested by "); ok {
		return holds(file, path.Base(pageName))
	}
	if !strings.HasPrefix(b.mark, "untested: ") {
		return fmt.Errorf("unknown mark %q", b.mark)
	}
	return nil
}

func holds(file, words string) error {
	squeeze := func(text string) string { // an Example's output is in comments
		return strings.Join(strings.Fields(strings.ReplaceAll(text, "//", "")), " ")
	}
	text, err := fs.ReadFile(repository, file)
	if err == nil && !strings.Contains(squeeze(string(text)), squeeze(words)) {
		err = fmt.Errorf("%s does not hold %q", file, words)
	}
	return err
}
