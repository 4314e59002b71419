package main

import (
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/value"
)

const help = "← →  run      Space  jump      R  hold to rewind      F5  save      F9  load      P  pause      Esc  quit"

func (g *game) drawHUD(frame *feed.Frame) (err error) {
	var rules value.Value
	if entity := g.feed.Find("game"); entity != 0 {
		rules, err = g.feed.Get(entity, "")
	}
	c, progress := g.canvas, rules.Get("progress")
	c.draw(c.square, width/2, 20, width, 40, fade(ink, 0.6))
	c.draw(c.disc, 26, 20, 18, 18, gold)
	c.write(fmt.Sprint(progress.Get("coins").Float()), 44, 20, 20, text.AlignStart)
	for life := 0.0; life < progress.Get("lives").Float(); life++ {
		c.draw(c.disc, 104+22*life, 20, 15, 20, hex("#ff8c42"))
	}
	c.write(fmt.Sprintf("tick %d", frame.Tick), width-96, 20, 15, text.AlignStart)
	if g.recording {
		c.draw(c.disc, width-112, 20, 12, 12, hex("#ff4b4b"))
	}
	if time.Since(g.noticedAt) < 3*time.Second {
		c.write(g.notice, width/2, 20, 16, text.AlignCenter)
	}
	c.draw(c.square, width/2, height-16, width, 32, fade(ink, 0.6))
	c.write(help, width/2, height-16, 14, text.AlignCenter)

	if words := g.banner(rules.Get("fsm").Get("state").Text()); words != "" {
		c.draw(c.square, width/2, 110, width, 64, fade(ink, 0.6))
		c.write(words, width/2, 110, 32, text.AlignCenter)
	}
	return err
}

func (g *game) banner(state string) string {
	switch {
	case g.rewinding:
		return "◄◄  Rewinding"
	case g.paused:
		return "Paused"
	case state == "won":
		return "You have the star!"
	case state == "lost":
		return "No lives left. Hold R to rewind"
	}
	return ""
}
