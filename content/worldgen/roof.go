package worldgen

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

const (
	fascia = 0.2 // the depth of a roof's edge
	// knee is the share of its half width that the steep part of a mansard or a gambrel takes.
	knee = 0.3
)

type roof struct {
	form              string
	wings             []rectangle // none if one plane covers the whole footprint
	box               rectangle
	slope, lowerSlope float64
	overhang          float64
	parapet, coping   float64 // a flat roof's wall: its height and thickness
	squash            float64
}

// roofedWings returns the wings that may have a pitched roof.
func (b *builder) roofedWings() []rectangle {
	limits, style, wings := b.style.Get("massing").Get("wings"), b.style.Get("roof"), b.footprint.wings
	if len(wings) > 1 && (limits.Get("split").Text() == "none" || style.Get("complexFootprint").Text() == "flat" || !style.Get("perWing").Bool()) {
		return nil
	}
	widest := 0.0
	for _, w := range wings {
		widest = max(widest, w.half[1])
	}
	if mul(2, widest) > limits.Get("maxWingSpan").Float()+slack {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(wings), func(w rectangle) bool {
		return w.area()+slack < limits.Get("minWingArea").Float() && w.half[1]+slack < widest
	})
}

func (b *builder) chooseRoof(shaped bool) *roof {
	f, style, s, wings := b.footprint, b.style.Get("roof"), b.seed("roof"), b.roofedWings()
	r := &roof{form: "flat", box: f.box, squash: 1}
	var choices []value.Value
	for _, c := range style.Get("choices").Elements() {
		if b.holds(c.Get("when")) && (c.Get("type").Text() == "flat" || wings != nil || !f.snapped && f.area < 400) {
			choices = append(choices, c)
		}
	}
	if !shaped || choices == nil {
		return r
	}
	c := pick(value.Array(choices...), s.draw(0))
	r.form, r.slope = c.Get("type").Text(), dmath.Tan(dmath.Radians(within(c.Get("pitchDeg"), s.draw(1))))
	switch {
	case r.form == "flat":
		r.parapet, r.coping = within(c.Get("parapet").Get("height"), s.draw(4)), min(c.Get("parapet").Get("thickness").Float(), 0.7)
		return r
	case wings == nil:
		r.form, r.slope = "shed", min(r.slope, 0.35)
		return r
	}
	if r.lowerSlope = 2.5; c.Get("lowerPitchDeg").Defined() {
		r.lowerSlope = dmath.Tan(dmath.Radians(within(c.Get("lowerPitchDeg"), s.draw(2))))
	}
	r.overhang = within(first(c.Get("overhang"), style.Get("overhang")), s.draw(3))
	for _, w := range wings {
		if first(c.Get("ridge"), style.Get("ridge")).Text() == "short-axis" && r.form != "hip" && r.form != "pyramid" && r.form != "mansard" {
			w = w.turned()
		}
		if r.form == "shed" && s.draw(5) < 0.5 {
			w = w.turned().turned()
		}
		r.wings = append(r.wings, w)
	}
	if r.form == "hip" && len(wings) == 1 && wings[0].elongation() <= 1.15 {
		r.form = "pyramid"
	}
	return r
}

// profile returns a wing's roof from a wall to the top, as distances inward and heights above the eaves.
func (r *roof) profile(w rectangle) ring {
	half, slope := w.half[1], mul(r.slope, r.squash)
	switch r.form {
	case "shed":
		return ring{{}, {mul(2, half), mul(mul(2, half), slope)}}
	case "mansard", "gambrel":
		in := mul(knee, half)
		bend := mul(in, mul(r.lowerSlope, r.squash))
		return ring{{}, {in, bend}, {half, bend + mul(half-in, slope)}}
	}
	return ring{{}, {half, mul(half, slope)}}
}

// rise returns the height of the roof's top above the eaves.
func (r *roof) rise() (rise float64) {
	if r.form == "flat" {
		return r.parapet
	} else if r.wings == nil {
		return r.profile(r.box).at(-1)[1]
	}
	for _, w := range r.wings {
		rise = max(rise, r.profile(w).at(-1)[1])
	}
	return rise
}

// eave returns where a profile ends beyond the wall. A steep one flares, to clear the windows.
func (r *roof) eave(profile ring) dmath.Vec2 {
	return dmath.Vec2{-r.overhang, -min(mul(r.overhang, div(profile[1][1], profile[1][0])), 0.1)}
}

func (b *builder) raiseRoof(r *roof) {
	rings, tiles, wall, trim := b.footprint.rings, b.paint("roof"), b.paint("wall"), b.paint("trim")
	if r.form == "shed" && r.wings == nil {
		b.raiseSlope(r, tiles, wall)
		return
	}
	if len(r.wings) < max(len(b.footprint.wings), 1) {
		b.cover(tiles, rings, up, ground{height: b.eaves})
	}
	if top := b.eaves + mul(r.parapet, r.squash); top > b.eaves {
		band := max(top-fascia, b.eaves)
		b.walls(wall, rings, b.eaves, band)
		b.walls(trim, rings, band, top)
		for _, outer := range rings {
			inner := outer.offset(-r.coping)
			b.loft(trim, outer, top, inner, top)
			slices.Reverse(inner)
			b.walls(wall, polygon{inner}, b.eaves, top)
		}
	}
	for _, w := range r.wings {
		if r.form == "gable" || r.form == "gambrel" || r.form == "shed" {
			b.raiseGabled(r, w, tiles, wall, trim)
		} else {
			b.raiseHipped(r, w, tiles, trim)
		}
	}
}

// raiseSlope covers any outline with one plane.
func (b *builder) raiseSlope(r *roof, tiles, wall paint) {
	plane := ground{slope: r.box.across().Scale(mul(r.slope, r.squash))}
	plane.height = b.eaves - plane.at(r.box.at(0, -r.box.half[1]))
	b.cover(tiles, b.footprint.rings, up, plane)
	for _, outline := range b.footprint.rings {
		for i, p := range outline {
			q := outline.at(i + 1)
			b.face(wall, lift(outward(p, q), 0), lift(p, b.eaves), lift(q, b.eaves), lift(q, plane.at(q)), lift(p, plane.at(p)))
		}
	}
}

// raiseHipped slopes up from all four walls.
func (b *builder) raiseHipped(r *roof, w rectangle, tiles, trim paint) {
	profile := r.profile(w)
	eave := r.eave(profile)
	lower, low := w.grown(r.overhang), b.eaves+eave[1]
	b.walls(trim, polygon{lower}, low-fascia, low)
	b.cover(trim, polygon{lower}, up.Scale(-1), ground{height: low - fascia})
	for i, p := range profile {
		upper, high := w.grown(-p[0]), b.eaves+p[1]
		if i == len(profile)-1 && (r.form == "pyramid" || r.form == "hip" && w.elongation() <= 1.15) {
			upper = ring{w.centre, w.centre, w.centre, w.centre}
		}
		b.loft(tiles, lower, low, upper, high)
		lower, low = upper, high
	}
}

// raiseGabled draws a section out along the ridge, and walls up its ends.
func (b *builder) raiseGabled(r *roof, w rectangle, tiles, wall, trim paint) {
	profile := r.profile(w)
	var section ring // across the wing, and up
	for _, p := range append(ring{r.eave(profile)}, profile...) {
		section = append(section, dmath.Vec2{p[0] - w.half[1], b.eaves + p[1]})
	}
	if top := section.at(-1); r.form == "shed" {
		section = append(section, dmath.Vec2{top[0] + r.overhang, top[1]})
		b.wall(wall, w.at(w.half[0], w.half[1]), w.at(-w.half[0], w.half[1]), b.eaves, top[1]-0.02)
	} else {
		for i := len(section) - 2; i >= 0; i-- {
			section = append(section, dmath.Vec2{-section[i][0], section[i][1]})
		}
	}
	at := func(u float64, p dmath.Vec2, drop float64) dmath.Vec3 { return lift(w.at(u, p[0]), p[1]-drop) }
	end := w.half[0] + max(r.overhang, 0.03)
	for i := 1; i < len(section); i++ {
		p, q := section[i-1], section[i]
		b.face(tiles, up, at(-end, p, 0), at(end, p, 0), at(end, q, 0), at(-end, q, 0))
		b.face(trim, up.Scale(-1), at(-end, p, fascia), at(end, p, fascia), at(end, q, fascia), at(-end, q, fascia))
		for _, sign := range [2]float64{-1, 1} {
			out, u := lift(w.axis.Scale(sign), 0), mul(sign, end)
			b.face(trim, out, at(u, p, 0), at(u, q, 0), at(u, q, fascia), at(u, p, fascia))
			if u = mul(sign, w.half[0]); i > 1 && i < len(section)-1 {
				b.face(wall, out, at(u, p, 0.02), at(u, q, 0.02), lift(w.at(u, q[0]), b.eaves-0.02), lift(w.at(u, p[0]), b.eaves-0.02))
			}
		}
	}
	for _, p := range [2]dmath.Vec2{section[0], section.at(-1)} {
		b.face(trim, lift(w.across().Scale(p[0]), 0), at(-end, p, 0), at(end, p, 0), at(end, p, fascia), at(-end, p, fascia))
	}
}
