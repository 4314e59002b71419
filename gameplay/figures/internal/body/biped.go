package body

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
)

func (b *builder) biped(astride float64) {
	waist, ribs, neck := b.offset("spine")[1], b.offset("chest")[1], b.offset("neck")[1]
	hip, shoulder := b.offset("upperLeg.l")[0], b.offset("shoulder.l")[0]+b.offset("upperArm.l")[0]
	girth := b.Socket("chest")[2] // which grows with height and build, and so measures the limbs too
	wide, deep := of(2, hip)+of(0.8, girth), of(1.35, girth)

	b.ball("hips", "bottom", vec{0, of(0.15, waist), 0}, vec{of(1.12, wide), of(1.9, waist), of(1.08, deep)})
	b.span("hips", "accent", drawing.Cylinder, vec{0, of(0.45, waist), 0}, vec{0, of(0.75, waist), 0}, wide, of(1.02, deep))
	b.span("spine", "top", drawing.Cylinder, vec{0, of(-0.3, waist), 0}, vec{0, ribs + of(0.4, neck), 0}, of(0.96, wide), of(0.98, deep))
	b.ball("chest", "top", vec{0, of(0.3, neck), 0}, vec{of(1.9, shoulder), of(1.5, neck), of(1.15, deep)})
	collar := vec{of(0.85, shoulder), of(0.72, neck), 0}
	b.rod("chest", "top", sides[1].mirror(collar), collar, of(0.8, girth))
	b.rod("neck", "skin", vec{}, b.offset("head"), of(0.6, girth))
	b.face()
	for _, s := range sides {
		b.arm(s, girth)
		b.leg(s, girth, astride)
	}
}

func (b *builder) face() {
	tall, wide := b.Socket("head.top")[1], of(2, b.Socket("ear.l")[0])
	head := vec{wide, tall, wide}
	blob := func(color string, at, size vec) { b.ball("head", color, at.Mul(head), size.Mul(head)) }
	blob("skin", vec{0, 0.46, 0}, vec{1, 0.98, 1.02})
	blob("skin", vec{0, 0.42, 0.5}, vec{0.15, 0.15, 0.18})
	for _, s := range sides {
		blob("eyes", s.mirror(vec{0.19, 0.54, 0.43}), vec{0.12, 0.13, 0.1})
	}
	hair := b.feature("hair")
	if hair != "none" {
		blob("hair", vec{0, 0.68, -0.07}, vec{1.1, 0.68, 1.1})
	}
	switch hair {
	case "bob":
		blob("hair", vec{0, 0.45, -0.17}, vec{1.2, 0.85, 0.95})
	case "long":
		blob("hair", vec{0, 0.2, -0.3}, vec{1.15, 1.45, 0.75})
	}
}

func skinUnless(covered bool, cloth string) string {
	if covered {
		return cloth
	}
	return "skin"
}

func (b *builder) arm(s side, girth float64) {
	sleeves, hand := b.feature("sleeves"), "hand."+s.letter
	b.rod("upperArm."+s.letter, skinUnless(sleeves != "none", "top"), vec{0, of(-0.15, girth), 0}, b.offset("foreArm."+s.letter), of(0.64, girth))
	b.rod("foreArm."+s.letter, skinUnless(sleeves == "long", "top"), vec{}, b.offset(hand).Scale(0.9), of(0.54, girth))
	palm := b.Socket(hand)
	b.ball(hand, "skin", palm.Scale(0.65), vec{of(0.42, girth), of(-1.7, palm[1]), of(0.56, girth)})
	if b.feature("hands") == "fingers" {
		for _, z := range [...]float64{-0.17, 0, 0.17} {
			across := vec{0, 0, of(z, girth)}
			b.rod(hand, "skin", palm.Add(across), palm.Scale(1.8).Add(across), of(0.15, girth))
		}
	}
}

func (b *builder) leg(s side, girth, astride float64) {
	thigh, shin, foot := "upperLeg."+s.letter, "lowerLeg."+s.letter, "foot."+s.letter
	toKnee, toAnkle, toToes := b.offset(shin), b.offset(foot), b.offset("toes."+s.letter)
	var hip, knee, ankle vec
	if astride > 0 {
		// The sitting stance would put the legs inside the animal, so these hang from the hips.
		hip = b.offset(thigh)
		out := dmath.Clamp(float64((of(1.05, astride)-dmath.Abs(hip[0]))/toKnee.Norm()), 0.1, 0.8)
		rest := dmath.Sqrt(1 - of(out, out))
		toKnee = s.mirror(vec{out, of(-0.6, rest), of(0.8, rest)}).Scale(toKnee.Norm())
		toAnkle = s.mirror(vec{0.16, -0.96, -0.23}).Scale(toAnkle.Norm())
		knee = hip.Add(toKnee)
		ankle, thigh, shin, foot = knee.Add(toAnkle), "hips", "hips", "hips"
	}
	b.rod(thigh, "bottom", hip, hip.Add(toKnee), of(0.98, girth))
	b.rod(shin, skinUnless(b.feature("legs") == "long", "bottom"), knee, knee.Add(toAnkle.Scale(0.88)), of(0.76, girth))
	tall := of(0.55, girth)
	heel := ankle.Add(vec{0, toToes[1] + of(0.5, tall), 0})
	b.span(foot, "shoes", drawing.Capsule, heel.Sub(vec{0, 0, of(0.15, girth)}), heel.Add(vec{0, 0, toToes[2]}), of(0.7, girth), tall)
}
