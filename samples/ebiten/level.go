package main

import (
	"math"

	"github.com/molen-sim/molen/host"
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
func look(frame host.Frame, camera value.Value) view {
	for entity, pos := range frame.Positions() {
		if entity.ID != camera.Get("entity").Text() {
			continue
		}
		target, fov := camera.Get("lookOffset"), value.Merge(value.Number(50), camera.Get("fov")).Float()
		seen := 2 * camera.Get("offset").At(2).Float() * math.Tan(fov*math.Pi/360)
		return view{pos[0] + target.At(0).Float(), max(pos[1], 0.5) + target.At(1).Float(), height / seen}
	}
	return view{scale: 36}
}

func drawLevel(c *canvas, frame host.Frame, camera value.Value) {
	v, ticks := look(frame, camera), float64(frame.Previous.Tick)+frame.Fraction
	drawBackdrop(c, v)
	for entity, pos := range frame.Positions() {
		if entity.Components.Get("renderable").Defined() {
			x, y := v.toScreen(pos[0], pos[1])
			drawEntity(c, entity.Components, x, y, v.scale, ticks)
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

// drawEntity draws a renderable, with a little detail for what else the entity is.
func drawEntity(c *canvas, entity value.Value, x, y, unit, ticks float64) {
	renderable := entity.Get("renderable")
	tint, shape := hex(renderable.Get("color").Text()), renderable.Get("shape").Text()
	w, h := renderable.Get("size").At(0).Float()*unit, renderable.Get("size").At(1).Float()*unit
	switch {
	case entity.Get("platformIntent").Defined():
		c.draw(c.disc, x, y, w+4, h+4, mix(tint, ink, 0.6))
		c.draw(c.disc, x, y, w, h, tint)
		facing := entity.Get("platformIntent").Get("move").Float() * unit / 10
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
	case entity.Get("touchable").Defined():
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
