// Package replaytest makes a folder of fixtures one line in go test.
//
//	replaytest.Run(t, "testdata", replaytest.Plugins(kernel.Config{}, Game))
//	replaytest.Run(t, "fixtures", replaytest.Scenes(scene.Load, scene.Options{}))
//
// The caller hands in the scene loader, so the tests of a game written only in Go
// link no script engine. To record fixtures, use molen replay --record.
package replaytest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// A Game says what fixtures run on. It is given the path of a fixture's scene,
// or "" if that names none, and those of its overlays.
type Game func(scene string, overlays ...string) (replay.Build, error)

// Plugins returns a game written only in Go. A fixture's seed replaces config's.
func Plugins(config kernel.Config, plugins ...kernel.Plugin) Game {
	return func(scene string, _ ...string) (replay.Build, error) {
		if scene != "" {
			return nil, fmt.Errorf("the fixture runs on the scene %s; use replaytest.Scenes", scene)
		}
		return func(match kernel.Match) (*kernel.World, error) {
			matched := config
			matched.Match = match
			return kernel.New(matched, plugins...)
		}, nil
	}
}

// A Scene builds worlds. Package scene's does.
type Scene interface {
	Build(match kernel.Match) (*kernel.World, error)
}

// Options say how to load a scene, and take further overlays. Package scene's do.
type Options[O any] interface {
	With(overlays ...string) O
}

// Scenes returns the game of fixtures that name their scenes. Pass scene.Load and
// its options. The file system that load gets is the whole disk.
func Scenes[S Scene, O Options[O]](load func(fs.FS, string, O) (S, error), opts O) Game {
	return func(scene string, overlays ...string) (replay.Build, error) {
		if scene == "" {
			return nil, nil // its keyframe may be enough
		}
		var root string
		files := append([]string{scene}, overlays...)
		for i, file := range files {
			var err error
			if root, files[i], err = disk.Locate(file); err != nil {
				return nil, err
			}
		}
		loaded, err := load(os.DirFS(root), files[0], opts.With(files[1:]...))
		if err != nil {
			return nil, err
		}
		return loaded.Build, nil
	}
}

// Run replays each *.replay.json in a folder and below it as a parallel subtest,
// with the checksums, trace and assertions beside it. One that does not pass fails with the
// report of molen replay. So does a folder without fixtures.
func Run(t *testing.T, folder string, game Game) {
	t.Helper()
	files, err := corpus.Find(folder)
	if err != nil {
		t.Fatal(err)
	}
	unused, _ := corpus.Unused(folder) // Find has read every folder
	for _, message := range unused {
		t.Log(message)
	}
	var builds corpus.Cache[replay.Build]
	shared := func(scene string, overlays ...string) (replay.Build, error) {
		return builds.Get(fmt.Sprintf("%q%q", scene, overlays), func() (replay.Build, error) { return game(scene, overlays...) })
	}
	for _, file := range files {
		name, _ := filepath.Rel(folder, file)
		t.Run(strings.TrimSuffix(filepath.ToSlash(name), ".replay.json"), func(t *testing.T) {
			t.Parallel()
			if err := Verify(t.Context(), file, shared); err != nil {
				t.Errorf("%s:\n%v", file, err)
			}
		})
	}
}

// Verify does for one fixture what [Run] does for each. If the fixture ran and
// did not pass, the error's text is the report.
func Verify(ctx context.Context, file string, game Game) error {
	fixture, err := read(file)
	if err != nil {
		return err
	}
	files := append([]string{fixture.Scene}, fixture.Overlays...)
	for i, relative := range files {
		if files[i], err = named(file, relative); err != nil {
			return err
		}
	}
	build, err := game(files[0], files[1:]...)
	if err != nil {
		return err
	}
	if err := corpus.ReadChecksums(file, fixture); err != nil {
		return err
	}
	var opts replay.Options
	if trace, there := corpus.Trace(file); there {
		data, err := os.ReadFile(trace)
		if err != nil {
			return err
		}
		if opts.Trace, err = replay.Open(bytes.NewReader(data), int64(len(data))); err != nil {
			return fmt.Errorf("%s: %w", trace, err)
		}
	}
	report, err := fixture.Verify(ctx, build, opts)
	if err == nil && !report.Passed() {
		return errors.New(strings.TrimSuffix(report.String(), "\n"))
	}
	return err
}

// named returns the file that a fixture means by a path, or "" for none. It refuses the
// wrong letter case, as Linux would.
func named(fixture, relative string) (string, error) {
	if relative == "" {
		return "", nil
	}
	file := filepath.Join(disk.Spelled(filepath.Dir(fixture)), filepath.FromSlash(relative))
	if spelled := disk.Spelled(file); spelled != file {
		return "", fmt.Errorf("%s: %w; %s", file, fs.ErrNotExist, textfile.Likeness(file, spelled))
	}
	return file, nil
}

// read returns a fixture with its assertions.
func read(file string) (*replay.Fixture, error) {
	folder := os.DirFS(filepath.Dir(file))
	doc, _, err := textfile.JSON(folder, filepath.Base(file))
	if err != nil {
		return nil, err
	}
	fixture, err := replay.FixtureFromJSON(doc)
	assertions, there := corpus.Assertions(file)
	if err != nil || !there {
		return fixture, err
	}
	if doc, _, err = textfile.JSON(folder, filepath.Base(assertions)); err == nil {
		err = fixture.Assert(doc)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", assertions, err)
	}
	return fixture, nil
}
