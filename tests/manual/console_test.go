package manual_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/molen-sim/molen/cli"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // short runs on a small heap
	testscript.Main(m, map[string]func(){"molen": func() { cli.Main() }})
}

var promptLine = regexp.MustCompile(`(?m)^\$ `)

// A reader is someone at a terminal, part of the way through a page.
type reader struct{ dir string }

func (r *reader) follow(console string) error {
	exchanges := promptLine.Split(console, -1)
	if len(exchanges) < 2 || exchanges[0] != "" {
		return errors.New(`a console block starts with "$ "`)
	}
	for _, exchange := range exchanges[1:] {
		if err := r.enter(exchange); err != nil {
			return err
		}
	}
	return nil
}

// enter runs the first line of an exchange, and expects the rest.
func (r *reader) enter(exchange string) error {
	line, want, _ := strings.Cut(exchange, "\n")
	_, wantCode, fails := strings.Cut(line, "# exits ")
	if !fails {
		wantCode = "0"
	}
	words := shellWords(line)
	switch {
	case len(words) == 2 && words[0] == "cd":
		r.dir = filepath.Join(r.dir, words[1])
		return nil
	case len(words) == 4 && words[0] == "cp" && words[1] == "-r":
		return os.CopyFS(filepath.Join(r.dir, words[3]), os.DirFS(filepath.Join(r.dir, words[2])))
	case len(words) == 0 || words[0] != "molen":
		return fmt.Errorf("$ %s\na page can run only molen, cd and cp -r", line)
	}
	molen := exec.Command("molen", words[1:]...) // TestMain has put this build first on the path
	molen.Dir = r.dir
	got, err := molen.CombinedOutput()
	if code := fmt.Sprint(molen.ProcessState.ExitCode()); code != wantCode {
		return fmt.Errorf("$ %s\n%s%w", line, got, errors.Join(err, fmt.Errorf("exit %s, want %s", code, wantCode)))
	}
	if !outputPattern(want).Match(got) {
		return fmt.Errorf("$ %s\nit printed:\n%s\nthe page has:\n%s", line, got, want)
	}
	return nil
}

// save writes a block that has a title, or applies it if it is a diff.
func (r *reader) save(b block) error {
	file := filepath.Join(r.dir, b.title)
	if b.language == "diff" {
		return editFile(file, b.body)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(b.body), 0o666))
}

func outputPattern(want string) *regexp.Regexp {
	pattern := "^"
	for line := range strings.Lines(want) {
		if strings.TrimSpace(line) == "…" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*")
		}
	}
	return regexp.MustCompile(pattern + "$")
}

func editFile(file, diff string) error {
	var old, now string
	for line := range strings.Lines(diff) {
		if line == "\n" {
			line = " \n"
		}
		if line[0] != '+' {
			old += line[1:]
		}
		if line[0] != '-' {
			now += line[1:]
		}
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	source := strings.ReplaceAll(string(text), "\r\n", "\n")
	if n := strings.Count(source, old); n != 1 {
		return fmt.Errorf("%s holds these lines %d times, want once:\n%s", file, n, old)
	}
	return os.WriteFile(file, []byte(strings.Replace(source, old, now, 1)), 0o666)
}
