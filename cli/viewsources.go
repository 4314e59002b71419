package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molen-sim/molen/cli/internal/viewer"
	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// sources opens what molen view's arguments name.
func (v *viewing) sources(args []string) (sources []viewer.Source, err error) {
	if len(args) == 0 {
		args = []string{v.sceneFlag}
	} else if v.sceneFlag != "" && !slices.ContainsFunc(args, isRecording) {
		return nil, misuse{errors.New("--scene is for recordings")}
	}
	if v.bundles != "" && !slices.ContainsFunc(args, isRecording) {
		return nil, misuse{errors.New("--bundles is for recordings")}
	}
	v.options.Root, _ = os.Getwd() // unless a scene says otherwise
	v.options.Folder = v.options.Root
	for i, argument := range args {
		source := viewer.Source{Name: argument, Speak: v.speaking.Store}
		var g game
		switch first := i == 0; {
		case isRecording(argument):
			g, err = v.recordingSource(&source, first)
		case holdsFixture(argument):
			g, err = v.fixtureSource(&source, first)
		case len(args) > 1:
			err = misuse{fmt.Errorf("%s is neither a fixture nor a recording, so there is no run to compare; a recording's scene goes after --scene", argument)}
		default:
			g, err = v.gameNamed(argument, replay.Summary{}, first)
			source.Name, source.Match = cmp.Or(g.sceneFile, "the game"), v.seed.under(kernel.Match{})
		}
		if err != nil {
			return nil, err
		}
		source.Game = viewed(g)
		sources = append(sources, source)
	}
	if v.trace != "" && (len(sources) > 1 || sources[0].Fixture == nil) {
		return nil, misuse{errors.New("--trace-file goes with one fixture")}
	}
	return sources, nil
}

func viewed(g game) viewer.Game {
	shown := viewer.Game{Build: g.build}
	if g.scene == nil {
		return shown
	}
	shown.Camera, shown.Input, shown.Reload, shown.Notes = g.scene.Camera(), g.scene.Input(), g.scene.Reload, g.scene.Notes()
	shown.Scene, _ = filepath.Abs(g.sceneFile)
	for _, overlay := range g.overlays {
		overlay, _ = filepath.Abs(overlay)
		shown.Overlays = append(shown.Overlays, overlay)
	}
	return shown
}

// gameNamed loads a scene, or for "" the program's own game or the project's scene.
func (v *viewing) gameNamed(argument string, recorded replay.Summary, first bool) (game, error) {
	if argument == "" && len(v.Plugins) > 0 {
		return v.ownGame()
	}
	volume, file, opts, err := v.findScene(cmp.Or(argument, "."))
	if argument == "" && (err != nil || !strings.HasSuffix(file, ".json")) {
		return game{}, misuse{errors.New("a SCENE is needed; for a recording, name it with --scene")}
	} else if err != nil {
		return game{}, err
	}
	if opts, err = v.withRecorded(volume, file, opts, recorded); err != nil {
		return game{}, err
	}
	return v.confinedScene(volume, file, opts, first)
}

func (v *viewing) recordingSource(source *viewer.Source, first bool) (_ game, err error) {
	if source.Recording, err = v.openViewed(source.Name); err != nil {
		return game{}, err
	}
	summary := source.Recording.Summary()
	if err := v.seed.against(summary.Seed, "the recording"); err != nil {
		return game{}, err
	}
	argument, err := v.sceneFor(v.sceneFlag, summary.Identity)
	if err != nil {
		return game{}, err
	}
	return v.gameNamed(argument, summary, first)
}

func (v *viewing) openViewed(file string) (*replay.Recording, error) {
	recording, closer, err := v.openRecording(file)
	if err == nil {
		v.open = append(v.open, closer)
	}
	return recording, err
}

func (v *viewing) fixtureSource(source *viewer.Source, first bool) (g game, err error) {
	f, err := readDocument(v.session, source.Name, replay.FixtureFromJSON)
	if err == nil && f.Keyframe != nil {
		err = inFile(source.Name, v.seed.against(f.Keyframe.Config().Seed, "its keyframe"))
	}
	if err != nil {
		return game{}, err
	}
	source.Fixture, f.Seed = f, value.Merge(f.Seed, v.seed.seed)
	load := func(whole volume, file string, opts scene.Options) (game, error) {
		return v.confinedScene(whole, file, opts, first)
	}
	if g, err = v.gameOfFixture(source.Name, f, load); err != nil || !first {
		return g, err
	}
	if file, there := corpus.Checksums(source.Name); there {
		if err := linksOut(file, v.options.Root, filepath.Dir(file)); err != nil {
			return g, inFile(file, err)
		}
	}
	if err := corpus.ReadChecksums(source.Name, f); err != nil {
		return g, err
	}
	file, there := corpus.Trace(source.Name)
	if there && v.trace == "" {
		if err := linksOut(file, v.options.Root, filepath.Dir(file)); err != nil {
			return g, inFile(file, err)
		}
	}
	if there || v.trace != "" {
		source.Trace, err = v.openViewed(cmp.Or(v.trace, file))
	}
	return g, err
}
