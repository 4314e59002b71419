// Ebiten plays the platformer sample in an Ebitengine window.
//
//   - main.go: flags, the scene, the host and the recording
//   - game.go: what happens each frame
//   - controls.go: Ebitengine's keys and gamepads, told to the mapper
//   - timeline.go: save, load and rewind
//   - sprites.go: what is kept of each entity of the view feed
//   - level.go, hud.go, canvas.go: drawing
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

func main() {
	sceneFile := flag.String("scene", "../platformer/scene.json", "the scene to play")
	saveFile := flag.String("save", "save.json", "the file that F5 writes and F9 reads")
	recording := flag.String("record", "", "record the session to this .mrec file")
	flag.Parse()
	log.SetFlags(0)
	if err := play(*sceneFile, *saveFile, *recording); err != nil {
		log.Fatal(err)
	}
}

func play(sceneFile, saveFile, recording string) (err error) {
	level, err := scene.Load(os.DirFS(filepath.Dir(sceneFile)), filepath.Base(sceneFile), scene.Options{
		Console: os.Stderr,
		Warn:    func(message string) { log.Print(message) },
		Display: func(path string) string { return filepath.Join(filepath.Dir(sceneFile), path) },
	})
	if err != nil {
		return err
	}
	world, err := level.Build(kernel.Match{})
	if err != nil {
		return err
	}
	g := &game{camera: level.Camera(), saveFile: saveFile}
	if g.controls, err = input.New(level.Input(), "player"); err != nil {
		return err
	}
	if g.canvas, err = newCanvas(); err != nil {
		return err
	}

	g.feed = feed.New(feed.Options{})
	if g.sprites, err = newSprites(g.feed); err != nil {
		return err
	}

	options := host.Options{Feed: g.feed}
	if recording != "" {
		file, createErr := os.Create(recording)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		options.Record, g.recording = file, true
	}
	if g.host, err = host.New(world, options); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, g.host.Close()) }() // This completes the recording.

	ebiten.SetWindowTitle("molen: " + level.Name())
	ebiten.SetWindowSize(width, height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	return ebiten.RunGame(g)
}
