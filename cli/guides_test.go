package cli_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A page under docs/ that holds guideMark is followed as a reader would, from a
// folder with a copy of samples/. These fenced blocks count:
//
//   - console: each "$ " line is run, and must print the lines below it, in which
//     "…" stands for any text, and alone for any lines. It must exit with 0, or
//     with N if it ends in "# exits N". Beside molen there are "cd" and "cp -r".
//   - diff title="FILE": the "-" and context lines, found once, give way to the
//     "+" and context lines.
//   - any other with title="FILE": it is written there.
const guideMark = "<!-- go test ./cli runs this page -->"

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)(?: title=\"([^\"]+)\")?\n(.*?)^```$")
	promptLine  = regexp.MustCompile(`(?m)^\$ `)
	shellWord   = regexp.MustCompile(`'[^']*'|\S+`)
)

func TestGuides(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*/*.md")
	guides := 0
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(text), guideMark) {
			continue
		}
		guides++
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			if err := followGuide(t.TempDir(), string(text)); err != nil {
				t.Error(err)
			}
		})
	}
	if guides == 0 {
		t.Error("no page is marked as a guide")
	}
}

func TestAWrongGuideFails(t *testing.T) {
	for page, want := range map[string]string{
		"no commands": "runs no command",
		"```console\n$ molen --help\nnot this\n…\n```":   "it printed",
		"```console\n$ molen no-such-command\n…\n```":    "want 0",
		"```console\n$ molen --help  # exits 1\n…\n```":  "want 1",
		"```diff title=\"samples/doc.go\"\n-absent\n```": "0 times",
	} {
		if err := followGuide(t.TempDir(), page); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", page, err, want)
		}
	}
}

// A reader is someone at a terminal, part of the way through a guide.
type reader struct {
	dir      string
	commands int
}

func followGuide(dir, page string) error {
	if err := os.CopyFS(filepath.Join(dir, "samples"), os.DirFS("../samples")); err != nil {
		return err
	}
	r := &reader{dir: dir}
	for _, block := range fencedBlock.FindAllStringSubmatch(strings.ReplaceAll(page, "\r\n", "\n"), -1) {
		var err error
		switch language, file, body := block[1], block[2], block[3]; {
		case language == "console":
			for _, exchange := range promptLine.Split(body, -1)[1:] {
				err = errors.Join(err, r.enter(exchange))
			}
		case language == "diff":
			err = editFile(filepath.Join(r.dir, file), body)
		case file != "":
			file = filepath.Join(r.dir, file)
			err = errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(body), 0o666))
		}
		if err != nil {
			return err
		}
	}
	if r.commands == 0 {
		return errors.New("the page runs no command")
	}
	return nil
}

// enter runs the first line of an exchange, and expects the rest.
func (r *reader) enter(exchange string) error {
	line, want, _ := strings.Cut(exchange, "\n")
	command, wantCode, fails := strings.Cut(line, "# exits ")
	if !fails {
		wantCode = "0"
	}
	words := shellWord.FindAllString(command, -1)
	for i := range words {
		words[i] = strings.Trim(words[i], "'")
	}
	switch {
	case len(words) == 2 && words[0] == "cd":
		r.dir = filepath.Join(r.dir, words[1])
		return nil
	case len(words) == 4 && words[0] == "cp" && words[1] == "-r":
		return os.CopyFS(filepath.Join(r.dir, words[3]), os.DirFS(filepath.Join(r.dir, words[2])))
	case words[0] != "molen":
		return fmt.Errorf("$ %s\na guide can run only molen, cd and cp -r", line)
	}
	r.commands++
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
