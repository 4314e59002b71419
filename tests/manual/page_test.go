// Package manual_test holds the manual to the product. Every fenced block of
// README.md and of the pages in docs must pass the check of its kind:
//
//   - console: each "$ " line is run, from a folder with a copy of samples/, and
//     must print the lines below it. In those, "…" stands for any text, and alone
//     for any lines. It must exit with 0, or with N if it ends in "# exits N".
//     Beside molen there are "cd" and "cp -r".
//   - diff title="FILE": the "-" and context lines, found once, give way to the
//     "+" and context lines. Any other kind with a title is written to that file.
//     A console block must follow.
//   - sh: not run, as it serves, builds or needs the reader's files. molen must
//     know each command and flag, and the packages given to go must exist.
//   - json: a valid document, some members of a scene, or some components.
//   - js, ts: a script that loads and runs in an empty scene.
//   - go: a quotation from the repository's code, but for spacing and comments.
//
// A block that fits none needs one of these comments on the line above it:
//
//	<!-- quoted from FILE -->   the file, named from the root, has the same words
//	<!-- tested by FILE -->     that test reads the page
//	<!-- untested: REASON -->
package manual_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

var repository = os.DirFS("../..")

// A page is a Markdown file, taken apart.
type page struct {
	name   string // from the repository's root
	prose  string // with blank lines in place of the blocks
	blocks []block
}

type block struct {
	line                  int
	language, title, mark string
	body                  string
}

var (
	openingFence = regexp.MustCompile("^( *)(```+|~~~+)(\\w*)(?: title=\"([^\"]+)\")?")
	comment      = regexp.MustCompile(`^ *<!-- (.*) -->$`)
)

func parsePage(name, text string) page {
	p := page{name: name}
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		fence := openingFence.FindStringSubmatch(lines[i])
		if fence == nil {
			continue
		}
		b := block{line: i + 1, language: fence[3], title: fence[4]}
		if mark := comment.FindStringSubmatch(lines[max(i-1, 0)]); mark != nil {
			b.mark = mark[1]
		}
		for i++; i < len(lines) && strings.TrimSpace(lines[i]) != fence[2]; i++ {
			b.body += strings.TrimPrefix(lines[i], fence[1]) + "\n"
		}
		clear(lines[b.line-1 : min(i+1, len(lines))])
		p.blocks = append(p.blocks, b)
	}
	p.prose = strings.Join(lines, "\n")
	return p
}

func read(name string) string { return string(must.Get(fs.ReadFile(repository, name))) }

// filesOf lists the repository's files that have an extension.
func filesOf(extension string) (names []string) {
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case path.Ext(name) == extension:
			names = append(names, name)
		}
		return nil
	})
	return must.Get(names, err)
}

func manual() []string {
	return slices.DeleteFunc(filesOf(".md"), func(name string) bool {
		return name != "README.md" && !strings.HasPrefix(name, "docs/")
	})
}

func wantError(t *testing.T, planted string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%q gave %v, want %q", planted, err, want)
	}
}
