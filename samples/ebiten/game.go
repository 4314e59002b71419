package main

import (
	"fmt"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const width, height = 960, 540

// A game joins the window to the host. All the rules are in the scene.
type game struct {
	host     *host.Host
	feed     *feed.Feed
	sprites  *sprites
	controls *input.Mapper
	gamepads []ebiten.GamepadID
	camera   value.Value
	canvas   *canvas

	saveFile string
	history  history

	paused, rewinding, recording bool

	notice    string
	noticedAt time.Time
}

func (g *game) Layout(int, int) (int, int) { return width, height }

// Update runs 60 times a second. The host decides when a tick is due.
func (g *game) Update() error {
	g.readControls()
	switch {
	case inpututil.IsKeyJustPressed(ebiten.KeyEscape):
		return ebiten.Termination
	case inpututil.IsKeyJustPressed(ebiten.KeyF5):
		g.report("Saved", g.host.Do(g.save))
	case inpututil.IsKeyJustPressed(ebiten.KeyF9):
		g.report("Loaded", g.host.Do(g.load))
	case inpututil.IsKeyJustPressed(ebiten.KeyP):
		g.paused = !g.paused
	}

	if ebiten.IsKeyPressed(ebiten.KeyR) {
		g.rewinding = true
		g.host.Pause()
		return g.host.Do(g.history.back)
	}
	if g.rewinding {
		g.rewinding = false
		g.report("Rewound", g.host.Do(g.controls.Resync))
	}
	if g.paused {
		g.host.Pause()
		return nil
	}
	g.host.Resume()
	return g.advance()
}

func (g *game) advance() error {
	if err := g.host.Do(g.history.remember); err != nil {
		return err
	}
	for _, command := range g.controls.Commands(g.host.Tick() + 1) {
		if err := g.host.Submit(command); err != nil {
			return err
		}
	}
	return g.host.Advance()
}

// report tells the player how something went. The game goes on either way.
func (g *game) report(done string, err error) {
	g.notice, g.noticedAt = fmt.Sprintf("%s at tick %d", done, g.host.Tick()), time.Now()
	if err != nil {
		g.notice = err.Error()
	}
	log.Print(g.notice)
}

func (g *game) Draw(screen *ebiten.Image) {
	frame := g.host.ReadFeed()
	g.canvas.screen = screen
	// The feed's other calls read the world, so they go inside Do.
	err := g.host.Do(func(*kernel.World) error {
		if err := g.sprites.update(g.feed, frame); err != nil {
			return err
		}
		drawLevel(g.canvas, frame, g.sprites, look(frame, g.feed.Find(g.camera.Get("entity").Text()), g.camera))
		return g.drawHUD(frame)
	})
	if err != nil {
		g.report("", err)
	}
}
