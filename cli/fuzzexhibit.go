package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/molen-sim/molen/cli/internal/fuzz"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// An exhibit is the files in which molen fuzz, or check, keeps a run that it made up.
type exhibit struct {
	*session
	game
	flags fuzzFlags
}

// newExhibit refuses now what would otherwise lose a finding later.
func (s *session) newExhibit(g game, flags fuzzFlags) (*exhibit, error) {
	e := &exhibit{session: s, game: g, flags: flags}
	if _, err := s.overlaysFrom(e.name(), g); err != nil {
		return nil, err
	}
	if flags.out == "" {
		return e, nil
	}
	if info, err := os.Stat(filepath.Dir(flags.out)); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("cannot write %s: there is no folder %s", flags.out, filepath.Dir(flags.out))
	}
	if file := e.inTheWay(flags.out); file != "" && !flags.force {
		return nil, fmt.Errorf("%s exists; give --out another name, or add --force to replace it", file)
	}
	return e, e.reachesScene(flags.out)
}

// reachesScene says whether a fixture in that file would be allowed its scene.
func (e *exhibit) reachesScene(file string) error {
	relative, err := e.sceneFrom(file)
	v, name, other := locate(file)
	opts, third := e.sceneOptions(v)
	if err := cmp.Or(err, other, third); err != nil || relative == "" {
		return err
	}
	if _, err := scene.Resolve(v, name, relative, opts); err != nil {
		return fmt.Errorf("a fixture at %s could not name its scene: %w", file, err)
	}
	return nil
}

// inTheWay returns a file that writing the fixture could replace, or "".
func (e *exhibit) inTheWay(fixture string) string {
	given, _ := os.Stat(e.flags.assert)
	checksums, trace, assertions := corpus.Companions(fixture)
	for _, file := range []string{fixture, checksums, trace, assertions} {
		if info, err := os.Lstat(file); err == nil && (file == fixture || !os.SameFile(info, given)) {
			return file
		}
	}
	return ""
}

func (e *exhibit) name() string {
	wanted := cmp.Or(e.flags.out, filepath.Join(filepath.Dir(e.sceneFile), "fuzz.replay.json"))
	file, replace := wanted, e.flags.force && e.flags.out != ""
	for n := 2; !replace && e.inTheWay(file) != ""; n++ {
		file = fmt.Sprintf("%s-%d.replay.json", strings.TrimSuffix(wanted, ".replay.json"), n)
	}
	return file
}

func (e *exhibit) write(ctx context.Context, found *fuzz.Finding) (err error) {
	file, f := e.name(), *found.Fixture
	verb := "check"
	if found.Check == nil {
		verb = "replay"
		if err := e.expect(ctx, &f, found); err != nil {
			return err
		}
	}
	if err := e.writeFixture(file, f); err != nil {
		return err
	}
	written := file
	if found.Assertions != nil {
		beside, _ := corpus.Assertions(file)
		text, err := readText(e.flags.assert)
		if err == nil {
			err = atomicfile.Write(beside, []byte(text))
		}
		if err != nil {
			return err
		}
		written += " and " + beside
	}
	_, err = fmt.Fprintf(e.stdout, "\nwrote %s\n  → reproduce it with: %s\n", document.Escape(written), document.Escape(e.commandLine(verb, file)))
	return err
}

// writeFixture writes a run, with the scene, overlays and seed that it was made with.
func (e *exhibit) writeFixture(file string, f replay.Fixture) (err error) {
	if f.Scene, err = e.sceneFrom(file); err != nil {
		return err
	}
	if f.Overlays, err = e.overlaysFrom(file, e.game); err != nil {
		return err
	}
	f.Seed = value.Merge(e.seed.seed, f.Seed)
	return atomicfile.Stream(file, func(d *atomicfile.Draft) error {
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
func (e *exhibit) expect(ctx context.Context, f *replay.Fixture, found *fuzz.Finding) error {
	sound := *f
	if found.Fault != nil {
		sound.Ticks = found.Fault.Tick
	}
	err := sound.Record(ctx, e.build, nil, replay.Options{})
	f.Expected, f.Content = sound.Expected, sound.Content
	return err
}

// sceneFrom returns the scene's path as the fixture in a file gives it.
func (e *exhibit) sceneFrom(file string) (string, error) {
	if e.sceneFile == "" {
		return "", nil
	}
	return pathFrom(file, e.sceneFile)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./\\:-]+$`)

func (e *exhibit) commandLine(verb, file string) string {
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	words := []string{e.programName(), verb, file}
	if e.project != "" {
		words = append(words, "--project", e.project)
	}
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
