package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/molen-sim/molen/cli/internal/bundle"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// onVolume returns the name that a file has on the volume of its scene.
func onVolume(v volume, what, file string) (string, error) {
	other, name, err := locate(file)
	if err == nil && other.root != v.root {
		err = fmt.Errorf("the %s %s is on another drive than its scene", what, file)
	}
	return name, err
}

// recordedGame returns the game that a recording plays on: one of --bundles, the
// named scene, or for "" the program's own.
func (s *session) recordedGame(argument string, recording *replay.Recording) (game, error) {
	summary := recording.Summary()
	if err := s.seed.against(summary.Seed, "the recording"); err != nil {
		return game{}, err
	}
	argument, err := s.sceneFor(argument, summary.Identity)
	if err != nil {
		return game{}, err
	}
	if argument == "" {
		return s.ownGame()
	}
	v, file, opts, err := s.findScene(argument)
	if err != nil {
		return game{}, err
	}
	if opts, err = s.withRecorded(v, file, opts, summary); err != nil {
		return game{}, err
	}
	return s.loadScene(v, file, opts)
}

// withRecorded adds the overlays that a recording names, unless --with names
// others, or the scene is a bundle that holds them.
func (s *session) withRecorded(v volume, file string, opts scene.Options, summary replay.Summary) (scene.Options, error) {
	noted, held, folder := summary.Notes.Get("overlays"), 0, "."
	if len(s.overlays) > 0 || noted.Len() == 0 {
		return opts, nil
	}
	if isBundle(file) {
		m, err := bundle.ReadManifest(v, file)
		if err != nil || m.Identity == bundle.Digest(summary.Identity) {
			return opts, inFile(v.display(file), err)
		}
		held, folder = len(m.Overlays), path.Join(path.Base(file), path.Dir(m.Scene))
	}
	for i := held; i < noted.Len(); i++ {
		overlay, err := resolveOverlay(v, file, path.Join(folder, noted.At(i).Text()), opts)
		if _, missing := fs.Stat(v, overlay); err == nil && missing != nil {
			err = fmt.Errorf("there is no %s", noted.At(i).Text())
		}
		if err != nil {
			return opts, fmt.Errorf("the recording's overlay: %w\n  → name its overlays with --with", err)
		}
		opts = opts.With(overlay)
	}
	return opts, nil
}

// overlaysFrom returns the game's overlays as the fixture in a file names them,
// or why it may not.
func (s *session) overlaysFrom(fixture string, g game) (overlays []string, err error) {
	v, name, err := locate(fixture)
	if err != nil {
		return nil, err
	}
	opts, err := s.sceneOptions(v)
	if err != nil {
		return nil, err
	}
	for _, file := range g.overlays {
		relative, err := pathFrom(fixture, file)
		if err == nil {
			_, err = resolveOverlay(v, name, relative, opts)
		}
		if err != nil {
			return nil, fmt.Errorf("a fixture at %s could not name the overlay %s: %w", fixture, file, err)
		}
		overlays = append(overlays, relative)
	}
	return overlays, nil
}

// pathFrom returns the path by which a document names a file.
func pathFrom(document, file string) (string, error) {
	folder, _ := filepath.Abs(filepath.Dir(document))
	file, _ = filepath.Abs(file)
	relative, err := filepath.Rel(folder, file)
	return filepath.ToSlash(relative), err
}

// lastOfEach drops an overlay that comes again, so that recording a fixture
// twice with one --with does not list it twice.
func lastOfEach(overlays []string, given int) []string {
	own, added := overlays[:len(overlays)-given], overlays[len(overlays)-given:]
	own = slices.DeleteFunc(slices.Clone(own), func(file string) bool { return slices.Contains(added, file) })
	return append(own, added...)
}

// resolveOverlay returns the overlay that a fixture at from would mean by a relative path.
func resolveOverlay(v volume, from, relative string, opts scene.Options) (string, error) {
	_, opts, err := scene.ResolveFixture(v, from, &replay.Fixture{Scene: path.Base(from), Overlays: []string{relative}}, opts)
	if wrong, ok := errors.AsType[*value.Error](err); ok && slices.Equal(wrong.Path, []string{"overlays", "0"}) {
		wrong.Path = nil // there is no such fixture
	}
	if err != nil {
		return "", err
	}
	return opts.Overlays[0], nil
}
