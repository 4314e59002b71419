package worldgen

import (
	"strconv"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

var white = dmath.Vec3{1, 1, 1}

// A paint is how one part of a building looks.
type paint struct {
	colour   dmath.Vec3
	material string     // "" for none
	repeat   dmath.Vec2 // the metres that the image covers
	fitted   bool       // the image covers each face once instead
}

func flat(colour string) paint { return paint{colour: rgb(colour)} }

func rgb(text string) dmath.Vec3 {
	n, _ := strconv.ParseUint(strings.TrimPrefix(text, "#"), 16, 32) // its document was checked
	return dmath.Vec3{float64(n >> 16), float64(n >> 8 & 255), float64(n & 255)}.Div(255)
}

func bytesOf(colour dmath.Vec3) (b [3]uint8) {
	for k, c := range colour {
		b[k] = uint8(dmath.ClampInt(dmath.Round(mul(c, 255)), 0, 255))
	}
	return b
}

// place returns the texture coordinates of a face's corners.
func (p paint) place(normal dmath.Vec3, corners []dmath.Vec3) ring {
	uvs := make(ring, len(corners))
	if p.material == "" {
		return uvs
	}
	right := dmath.Vec3{1, 0, 0}
	if level := up.Cross(normal); level.Norm() > slack {
		right = level.Div(level.Norm())
	}
	for i, c := range corners {
		uvs[i] = dmath.Vec2{c.Dot(right), c.Dot(right.Cross(normal))}
	}
	origin, size := dmath.Vec2{}, p.repeat
	if box := boundsOf(uvs); p.fitted {
		origin, size = box.low, box.high.Sub(box.low)
	}
	for i, uv := range uvs {
		uvs[i] = dmath.Vec2{div(uv[0]-origin[0], max(size[0], slack)), div(uv[1]-origin[1], max(size[1], slack))}
	}
	return uvs
}

// paint chooses the material and the colour of a part.
func (b *builder) paint(name string) paint {
	part := b.style.Get("materials").Get(name)
	if !part.Defined() {
		return flat("#3d566b") // only windows may be left out
	}
	ref := pick(part.Get("choices"), b.seed("material:"+name).draw(0)).Get("ref").Text()
	p := paint{colour: white, material: b.library.materials.Get(ref).Text(),
		repeat: vec2(first(part.Get("uvScale"), value.Numbers(1, 1))), fitted: name == "window" && part.Get("uv").Text() == "cell"}
	if colour, ok := strings.CutPrefix(ref, "palette:"); ok {
		p.colour = rgb(colour)
	}
	if own := b.request.Get("appearance").Get(name); own.Defined() {
		p.colour = rgb(own.Text())
	} else if key := part.Get("palette"); key.Defined() && part.Get("tint").Text() == "multiply" {
		palette, s := b.style.Get("palettes").Get(key.Text()), b.seed("palette:"+key.Text())
		p.colour = p.colour.Mul(jittered(rgb(pick(palette.Get("entries"), s.draw(0)).Get("color").Text()), palette.Get("jitter"), s))
	}
	return p
}

// jittered moves a colour's hue, saturation and lightness.
func jittered(c dmath.Vec3, jitter value.Value, s seed) dmath.Vec3 {
	high, low := max(c[0], c[1], c[2]), min(c[0], c[1], c[2])
	hue, saturation, lightness := 0.0, 0.0, lerp(low, high, 0.5)
	for k := range c {
		if high > low && c[k] == high {
			hue = div(float64(2*k)+div(c[(k+1)%3]-c[(k+2)%3], high-low), 6)
			saturation = div(high-low, 1-dmath.Abs(high+low-1))
		}
	}
	move := func(key string, k seed) float64 { return mul(mul(2, s.draw(k))-1, jitter.Get(key).Float()) }
	hue, saturation, lightness = hue+move("hue", 1), sat(saturation+move("saturation", 2)), sat(lightness+move("lightness", 3))
	for k := range c {
		turn := hue - div(float64(k), 3)
		away := mul(12, dmath.Abs(turn-dmath.Round(turn))) // from the channel's own hue, 0 to 6
		c[k] = lightness + mul(mul(saturation, min(lightness, 1-lightness)), dmath.Clamp(3-away, -1, 1))
	}
	return c
}
