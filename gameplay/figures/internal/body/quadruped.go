package body

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/value"
)

func (b *builder) quadruped() {
	radius, coat := b.Socket("withers")[1], "skin"
	if b.style.fleece {
		coat = "hair"
	}
	// A deep belly hangs lower, so that the back stays under the saddle.
	wide, deep := of(b.style.width, of(2, radius)), of(b.style.depth, of(2, radius))
	middle, barrel := vec{0, radius - of(0.5, deep), 0}, vec{wide, deep, deep}
	b.span("hips", coat, drawing.Capsule, middle, middle.Add(b.offset("spine")), of(0.96, wide), of(0.96, deep))
	b.span("spine", coat, drawing.Capsule, middle, middle.Add(b.offset("chest")), wide, deep)
	for _, s := range sides {
		if b.style.patches {
			b.ball("spine", "hair", middle.Add(s.mirror(vec{0.2, 0.14, 0.45}).Mul(barrel)), barrel.Mul(vec{0.66, 0.7, 0.8}))
			b.ball("hips", "hair", middle.Add(s.mirror(vec{0.2, 0.02, 0.3}).Mul(barrel)), barrel.Mul(vec{0.66, 0.66, 0.7}))
		}
		b.animalLeg(".f"+s.letter, coat, radius, 1.15)
		b.animalLeg(".h"+s.letter, coat, radius, 1.4)
	}
	if b.style.fleece {
		for _, joint := range [...]string{"hips", "spine", "chest"} {
			b.ball(joint, coat, middle, barrel.Mul(vec{1.16, 1.1, 1.15}))
		}
	}
	b.animalNeck(coat, radius)
	b.animalHead()
	b.tail(radius)
}

func (b *builder) animalLeg(end, coat string, radius, haunch float64) {
	thick, knee, toes := of(b.style.legs, radius), b.offset("lowerLeg"+end), b.offset("toes"+end)
	b.ball("upperLeg"+end, coat, knee.Scale(0.4), vec{of(0.9, radius), of(-1.7, knee[1]), of(haunch, radius)})
	b.rod("lowerLeg"+end, "skin", vec{}, b.offset("foot"+end), of(0.46, thick))
	b.rod("foot"+end, "skin", vec{}, toes.Scale(0.88), of(0.36, thick))
	sole := b.Socket("foot" + end)
	if feet := b.feature("feet"); feet == "unguligrade" {
		b.span("toes"+end, "shoes", drawing.Cylinder, sole, sole.Scale(-1), of(0.46, thick), of(0.5, thick))
	} else {
		size := vec{0.5, 0.36, 0.66}
		if feet == "plantigrade" {
			size[2] = 1
		}
		b.ball("toes"+end, "markings", sole.Add(vec{0, 0.18, 0.08}.Scale(thick)), size.Scale(thick))
	}
}

func (b *builder) animalNeck(coat string, radius float64) {
	head, thick := b.offset("head"), of(b.style.neck, radius)
	length := min(0.85, 2-b.style.neck) // a thick neck would swallow the head
	b.span("neck", coat, drawing.Capsule, vec{0, of(-0.3, radius), 0}, head.Scale(length), thick, of(1.35, thick))
	mane := b.style.mane
	if given := b.figure.Get("features").Get("mane"); given.Kind() == value.KindBool {
		mane = given.Bool()
	}
	if mane {
		crest := vec{0, head[2], -head[1]}.Scale(float64(of(0.5, thick) / head.Norm()))
		b.span("neck", "hair", drawing.Capsule, crest, head.Add(crest), of(0.36, thick), of(0.75, thick))
	}
}

func (b *builder) animalHead() {
	face := b.Socket("face")
	size := of(of(0.55, face.Norm()), b.style.head)
	// These axes follow the muzzle, and are as long as the skull is wide.
	forward := face.Scale(float64(size / face.Norm()))
	up := vec{0, forward[2], -forward[1]}
	at := func(s side, x, y, z float64) vec {
		return vec{of(s.sign, of(x, size)), 0, 0}.Add(up.Scale(y)).Add(forward.Scale(z))
	}
	round := func(share float64) vec { return vec{1, 1, 1}.Scale(of(share, size)) }

	b.span("head", "skin", drawing.Sphere, forward.Scale(-0.4), forward.Scale(0.8), of(0.95, size), size)
	snout := of(b.style.snout, b.proportion("snoutLength"))
	thick, reach := min(0.36+of(0.4, snout), 0.62), 0.58+of(0.85, snout)
	if b.style.patches {
		thick = 0.7
	}
	tip := at(sides[0], 0, -0.14, reach)
	b.rod("head", "skin", at(sides[0], 0, -0.08, 0.4), tip.Sub(forward.Scale(0.1)), of(thick, size))
	b.ball("head", "markings", tip, round(of(1.02, thick)))
	if b.style.nose {
		b.ball("head", "shoes", at(sides[0], 0, -0.06, reach+of(0.44, thick)), round(of(0.34, thick)))
	}
	for _, s := range sides {
		b.ball("head", "eyes", at(s, 0.3, 0.2, 0.54), round(0.15))
		b.ear(s, at(s, 0.3, 0.32, 0).Sub(b.offset("ear."+s.letter)), size)
		b.horn(s, at(s, 0.2, 0.4, 0.15), size)
	}
}

func (b *builder) ear(s side, base vec, skull float64) {
	joint, size := "ear."+s.letter, of(of(b.style.ears, b.proportion("earSize")), skull)
	to := func(v vec) vec { return base.Add(s.mirror(v).Scale(size)) }
	color := "skin"
	if b.style.patches {
		color = "hair"
	}
	switch b.feature("ears") {
	case "pointed":
		b.span(joint, color, drawing.Cone, base, to(vec{0.14, 0.55, 0}), of(0.36, size), of(0.24, size))
	case "round":
		b.span(joint, color, drawing.Sphere, base, to(vec{0.62, 0.06, 0}), of(0.3, size), of(0.16, size))
	case "floppy":
		b.span(joint, "hair", drawing.Sphere, to(vec{0.05, 0.14, 0}), to(vec{0.34, -0.72, 0}), of(0.2, size), of(0.46, size))
	}
}

func (b *builder) horn(s side, base vec, skull float64) {
	to := func(x, y, z float64) vec { return base.Add(s.mirror(vec{x, y, z}).Scale(skull)) }
	point := func(from, to vec, width float64) {
		b.span("head", "accent", drawing.Cone, from, to, of(width, skull), of(width, skull))
	}
	switch b.feature("horns") {
	case "short":
		point(base, to(0.3, 0.45, 0.08), 0.2)
	case "long":
		b.rod("head", "accent", base, to(0.7, 0.25, 0), of(0.2, skull))
		point(to(0.7, 0.25, 0), to(1.1, 1, 0.2), 0.2)
	case "antlers":
		fork := to(0.5, 0.95, -0.3)
		b.rod("head", "accent", base, fork, of(0.12, skull))
		point(to(0.2, 0.38, -0.12), to(0.35, 0.95, 0.5), 0.13)
		point(fork, to(0.45, 1.8, 0.15), 0.13)
		point(fork, to(1.05, 1.7, -0.55), 0.13)
	}
}

func (b *builder) tail(radius float64) {
	step := b.offset("tail.1")
	switch b.feature("tail") {
	case "short":
		b.span("tail.0", "hair", drawing.Sphere, vec{}, step.Scale(float64(of(b.style.depth, radius)/step.Norm())).Scale(1.1), of(0.55, radius), of(0.55, radius))
	case "long":
		thick := of(0.36, radius)
		if b.style.patches {
			thick = of(0.16, radius)
		}
		b.rod("tail.0", "skin", vec{}, step, thick)
		b.rod("tail.1", "skin", vec{}, step, thick)
		b.rod("tail.2", "hair", vec{}, step, max(thick, of(0.3, radius)))
	case "bushy":
		b.rod("tail.0", "hair", vec{}, step, of(0.4, radius))
		b.span("tail.1", "hair", drawing.Sphere, step.Scale(-0.3), step.Scale(1.5), of(0.6, radius), of(0.75, radius))
		b.add("tail.2", "hair", drawing.Sphere, step.Scale(0.1).Sub(vec{0, of(0.5, step.Norm()), 0}), vec{of(0.5, radius), of(1.7, step.Norm()), of(0.7, radius)}, dmath.Identity())
	}
}
