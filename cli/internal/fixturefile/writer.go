package fixturefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/molen-sim/molen/cli/internal/fuzz"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A Writer keeps a run that was made up as a new fixture.
type Writer struct {
	Opener  *open.Opener
	Game    open.Game
	Program string // as the user types it

	// The flags of the same names.
	Out, Assert string
	Force       bool
}

// Check refuses, before the work begins, what would lose its result later.
func (w *Writer) Check() error {
	if w.Out != "" && !open.IsFolder(filepath.Dir(w.Out)) {
		return fmt.Errorf("cannot write %s: there is no folder %s", w.Out, filepath.Dir(w.Out))
	}
	if file := w.inTheWay(w.Out); w.Out != "" && file != "" && !w.Force {
		return fmt.Errorf("%s exists; give --out another name, or add --force to replace it", file)
	}
	_, _, err := w.Opener.Paths(w.name(), w.Game)
	return err
}

// inTheWay returns a file that writing the fixture could replace, or "".
func (w *Writer) inTheWay(fixture string) string {
	given, _ := os.Stat(w.Assert)
	checksums, trace, assertions := corpus.Companions(fixture)
	for _, file := range []string{fixture, checksums, trace, assertions} {
		if info, err := os.Lstat(file); err == nil && (file == fixture || !os.SameFile(info, given)) {
			return file
		}
	}
	return ""
}

func (w *Writer) name() string {
	wanted := cmp.Or(w.Out, filepath.Join(filepath.Dir(w.Game.SceneFile), "fuzz.replay.json"))
	file, replace := wanted, w.Force && w.Out != ""
	for n := 2; !replace && w.inTheWay(file) != ""; n++ {
		file = fmt.Sprintf("%s-%d.replay.json", strings.TrimSuffix(wanted, ".replay.json"), n)
	}
	return file
}

// WriteFinding writes what fuzz found, with its assertions, and says how to reproduce it.
func (w *Writer) WriteFinding(ctx context.Context, found *fuzz.Finding) (string, error) {
	f, verb := *found.Fixture, "check"
	if found.Check == nil {
		verb = "replay"
		if err := w.expect(ctx, &f, found); err != nil {
			return "", err
		}
	}
	file, err := w.Write(f)
	if err != nil {
		return "", err
	}
	written := file
	if found.Assertions != nil {
		beside, _ := corpus.Assertions(file)
		text, err := open.ReadText(w.Assert)
		if err == nil {
			err = atomicfile.Write(beside, []byte(text))
		}
		if err != nil {
			return "", err
		}
		written += " and " + beside
	}
	return fmt.Sprintf("\nwrote %s\n  → reproduce it with: %s\n", document.Escape(written), document.Escape(w.CommandLine(verb, file))), nil
}

// Write writes a run, with the scene, overlays and seed that it was made with, and
// returns the name of its file.
func (w *Writer) Write(f replay.Fixture) (file string, err error) {
	file = w.name()
	if f.Scene, f.Overlays, err = w.Opener.Paths(file, w.Game); err != nil {
		return "", err
	}
	f.Seed = value.Merge(w.Opener.Seed, f.Seed)
	return file, atomicfile.Stream(file, func(d *atomicfile.Draft) error {
		if err := d.Fill(append(f.JSON().AppendIndented(nil), '\n')); err != nil {
			return err
		}
		checksums, trace, _ := corpus.Companions(file)
		for _, old := range []string{checksums, trace} { // of a fixture that --force replaces
			if err := os.Remove(old); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return atomicfile.CannotWrite(old, err)
			}
		}
		return nil
	})
}

// expect records the run as far as it gets, since replay needs a result.
func (w *Writer) expect(ctx context.Context, f *replay.Fixture, found *fuzz.Finding) error {
	recorded := *f
	if found.FullTicks > f.Ticks {
		recorded.Ticks = found.FullTicks
		err := recorded.Record(ctx, w.Game.Build, nil, replay.Options{})
		if err == nil {
			*f = recorded
			return nil
		}
		recorded = *f // a fault follows the break, and would hide it
	}
	if found.Fault != nil {
		recorded.Ticks = found.Fault.Tick
	}
	err := recorded.Record(ctx, w.Game.Build, nil, replay.Options{})
	f.Expected, f.Content = recorded.Expected, recorded.Content
	return err
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./\\:-]+$`)

// CommandLine returns what a user types to run a command on a fixture.
func (w *Writer) CommandLine(verb, file string) string {
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	words := []string{w.Program, verb, file}
	if w.Opener.Project != "" {
		words = append(words, "--project", w.Opener.Project)
	}
	for i, word := range words {
		switch {
		case plainWord.MatchString(word):
		case runtime.GOOS == "windows": // cmd knows no other quotes, and no name there has these
			words[i] = `"` + word + `"`
		default:
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
