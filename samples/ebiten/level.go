package main

import (
	"math"
	"slices"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/value"
)

// Nothing here reaches the world, so package math is safe to use.

var white, ink, soil, gold = hex("#ffffff"), hex("#1b2238"), hex("#7a5238"), hex("#ffd23f")

// A view is the part of the plane z = 0 that the camera sees.
type view struct{ x, y, scale float64 }

func (v view) toScreen(x, y float64) (float64, float64) {
	return width/2 + (x-v.x)*v.scale, height/2 - (y-v.y)*v.scale
}

// look flattens a "follow" camera. With any other, the view stays at the origin.
func look(frame *feed.Frame, followed feed.Handle, camera value.Value) view {
	i := slices.Index(frame.Entities, followed)
	if i < 0 {
		return view{scale: 36}
	}
	x, y := place(frame.Poses[i])
	target, fov := camera.Get("lookOffset"), value.Merge(value.Number(50), camera.Get("fov")).Float()
	seen := 2 * camera.Get("offset").At(2).Float() * math.Tan(fov*math.Pi/360)
	return view{x + target.At(0).Float(), max(y, 0.5) + target.At(1).Float(), height / seen}
}

func place(pose feed.Pose) (x, y float64) {
	return float64(pose.Position[0]), float64(pose.Position[1])
}

func drawLevel(c *canvas, frame *feed.Frame, s *sprites, v view) {
	ticks := float64(frame.Tick-1) + frame.Fraction
	drawBackdrop(c, v)
	for i, entity := range frame.Entities {
		if sprite, ok := s.byEntity[entity]; ok && frame.Poses[i].Flags&feed.Placed != 0 {
			x, y := v.toScreen(place(frame.Poses[i]))
			drawSprite(c, sprite, frame.Fields[s.move][i], x, y, v.scale, ticks)
		}
	}
	_, shore := v.toScreen(0, -2.25)
	for x := 0.0; x < width; x += 4 {
		wave := 3 * math.Sin((x+v.x*v.scale)/28+ticks/9)
		c.draw(c.square, x+2, shore+wave+height/2, 4, height, hex("#2b74b8"))
		c.draw(c.square, x+2, shore+wave, 4, 4, hex("#bfe6ff"))
	}
}

func drawBackdrop(c *canvas, v view) {
	for y := 0.0; y < height; y += 6 {
		c.draw(c.square, width/2, y+3, width, 6, mix(hex("#4f9be0"), hex("#fdeccb"), y/height))
	}
	c.draw(c.disc, 790, 130, 130, 130, fade(white, 0.2))
	c.draw(c.disc, 790, 130, 84, 84, hex("#fff6d0"))
	// The further away a layer is, the slower it moves.
	layer := func(speed, spacing float64, draw func(x, y, variety float64)) {
		shift := v.x * v.scale * speed
		for i := math.Floor(shift/spacing) - 2; i*spacing-shift < width+2*spacing; i++ {
			draw(i*spacing-shift, v.y*v.scale*speed, math.Sin(i*2.4))
		}
	}
	layer(0.1, 310, func(x, y, variety float64) {
		y += 130 + 45*variety
		c.draw(c.disc, x, y, 130, 30, hex("#f2f8ff"))
		c.draw(c.disc, x-14, y-13, 66, 42, hex("#f2f8ff"))
		c.draw(c.disc, x+22, y-9, 52, 30, hex("#f2f8ff"))
	})
	layer(0.2, 210, func(x, y, variety float64) { c.draw(c.triangle, x, y+400+40*variety, 620, 380, hex("#7c9fc9")) })
	layer(0.4, 260, func(x, y, variety float64) { c.draw(c.disc, x, y+470+24*variety, 520, 400, hex("#8cbfa4")) })
}

// drawSprite draws a renderable, with a little detail for what else the entity is. Move is which
// way it wants to run, or NaN if it is no runner.
func drawSprite(c *canvas, s *sprite, move, x, y, unit, ticks float64) {
	tint, shape, w, h := s.tint, s.shape, s.width*unit, s.height*unit
	switch {
	case !math.IsNaN(move):
		c.draw(c.disc, x, y, w+4, h+4, mix(tint, ink, 0.6))
		c.draw(c.disc, x, y, w, h, tint)
		facing := move * unit / 10
		for _, eye := range []float64{-unit / 7, unit / 7} {
			c.draw(c.disc, x+facing+eye, y-h/8, unit/4, unit/3, white)
			c.draw(c.disc, x+1.4*facing+eye, y-h/8, unit/8, unit/6, ink)
		}
	case shape == "sphere":
		spin := 0.3 + 0.7*math.Abs(math.Cos(ticks/12))
		c.draw(c.disc, x, y, 1.9*w, 1.9*h, fade(tint, 0.25))
		c.draw(c.disc, x, y, w*spin+4, h+4, mix(tint, ink, 0.35))
		c.draw(c.disc, x, y, w*spin, h, tint)
	case shape == "cylinder":
		c.draw(c.square, x+0.4*unit, y-h/2+0.3*unit, 0.8*unit, 0.5*unit, tint)
		c.draw(c.square, x, y, w/2, h, mix(soil, ink, 0.4))
	case s.touchable:
		for i := -1.5; i < 2; i++ {
			c.draw(c.triangle, x+i*w/4, y, w/4, h, tint)
		}
	case tint.G > max(tint.R, tint.B): // grass, on soil
		c.draw(c.square, x, y, w, h, soil)
		c.draw(c.square, x, y-h/2+unit/2, w, unit/3, mix(soil, ink, 0.25))
		c.draw(c.square, x, y-h/2+unit/5, w+4, unit/2.5, tint)
	default:
		c.draw(c.square, x, y, w, h, mix(tint, ink, 0.35))
		c.draw(c.square, x, y, w-6, h-6, tint)
		c.draw(c.square, x, y-h/2+2, w, 4, mix(tint, white, 0.35))
	}
}
