package worldgen

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// A Building is what queries tell of one.
type Building struct {
	Identity      string     `json:"identity"`
	StyleID       string     `json:"styleId"`
	FootprintKind string     `json:"footprintKind"` // box, wings, courtyard or irregular
	Roof          string     `json:"roof"`
	Base          float64    `json:"base"`
	Height        float64    `json:"height"` // above the base, roof included
	Area          float64    `json:"area"`
	Centroid      dmath.Vec2 `json:"centroid"`
	Bounds        [4]float64 `json:"bounds"` // least x and z, then greatest
	Tier          int32      `json:"tier"`
}

// A solid is a building with the space that its walls enclose.
type solid struct {
	Building
	*footprint
	bottom, eaves float64
}

// A builder makes one building.
type builder struct {
	*surfaces
	library        *Library
	request, style value.Value
	labels         []string
	footprint      *footprint

	floor, eaves         float64 // where the walls begin and end
	groundStorey, storey float64
	plinth               float64
}

func (b *builder) seed(aspect string) seed {
	return seedOf("b", b.library.name(), versioned(b.style), b.request.Get("identity").Text(), aspect)
}

func (b *builder) chooseStyle(batch value.Value) value.Value {
	styles, defaults := b.library.styles, b.library.root.Get("defaults")
	fallback := styles.Get(first(batch.Get("fallbackStyle"), defaults.Get("style")).Text())
	if own := b.request.Get("style"); own.Defined() {
		return first(styles.Get(own.Text()), fallback)
	}
	for _, rules := range []value.Value{batch.Get("rules"), defaults.Get("rules")} {
		for _, rule := range rules.Elements() {
			if !b.holds(rule.Get("when")) {
				continue
			}
			if variants := rule.Get("variants"); variants.Defined() {
				return styles.Get(pick(variants, seedOf("style", rule.Get("style").Text(), b.request.Get("identity").Text()).draw(0)).Get("style").Text())
			}
			return styles.Get(rule.Get("style").Text())
		}
	}
	return fallback
}

// kept returns the details of a tier, and false beyond the last.
func (b *builder) kept(tier int) (details []string, ok bool) {
	for _, t := range b.style.Get("lod").Get("tiers").Elements() {
		least := t.Get("minTier").Float()
		if ok = least >= float64(tier); least <= float64(tier) {
			details = textsOf(t.Get("keep"))
		}
	}
	if !ok {
		return nil, false
	}
	return details, true
}

// base returns the height of the platform, and that of the lowest ground under it.
func (b *builder) base(g ground) (base, lowest float64) {
	outline := b.footprint.rings[0]
	if own := b.request.Get("groundOutline"); own.Defined() {
		outline = ringOf(own)
	}
	lowest, highest, sum := g.at(outline[0]), g.at(outline[0]), 0.0
	for _, p := range outline { // on a plane, the extremes are at corners
		lowest, highest, sum = min(lowest, g.at(p)), max(highest, g.at(p)), sum+g.at(p)
	}
	switch b.style.Get("massing").Get("groundFit").Text() {
	case "platform-max":
		return highest, lowest
	case "platform-min":
		return lowest, lowest
	}
	return min(highest, div(sum, float64(len(outline)))+4), lowest
}

// mass sets the heights of the walls, squashes the roof to fit, and returns the whole height.
func (b *builder) mass(base float64, r *roof) float64 {
	massing, s := b.style.Get("massing"), b.seed("massing")
	b.storey, b.plinth = within(massing.Get("floorHeight"), s.draw(0)), within(massing.Get("foundation").Get("height"), s.draw(3))
	b.groundStorey = b.storey
	if own := massing.Get("groundFloorHeight"); own.Defined() {
		b.groundStorey = within(own, s.draw(1))
	}
	height, levels, raised := b.request.Get("height").Float(), b.request.Get("levels").Float(), 0.0
	for _, fallback := range massing.Get("heightFallback").Elements() {
		if height == 0 && levels == 0 && b.holds(fallback.Get("when")) {
			height, levels = within(fallback.Get("height"), s.draw(2)), within(fallback.Get("levels"), s.draw(2))
			break
		}
	}
	if massing.Get("respectMinHeight").Bool() {
		raised = b.request.Get("minHeight").Float()
	}
	rise := r.rise()
	if height == 0 {
		height = raised + b.groundStorey + mul(max(dmath.Round(levels), 1)-1, b.storey) + rise
	} else if most := mul(0.4, height); rise > most {
		r.squash, rise = div(most, rise), most
	}
	b.eaves = base + height - rise
	b.floor = base + min(raised, mul(0.9, height-rise))
	return height
}

// build adds a building, unless its footprint is too small.
func (o *Output) build(request value.Value) {
	f := newFootprint(polygonOf(request.Get("outline"), request.Get("holes")))
	if f == nil {
		return
	}
	b := &builder{surfaces: &o.surfaces, library: o.library, request: request, labels: textsOf(request.Get("labels")), footprint: f}
	b.style = b.chooseStyle(o.batch)
	details, detailed := b.kept(o.tier)
	r := b.chooseRoof(slices.Contains(details, "roof-shape") && !request.Get("clipped").Bool())
	base, lowest := b.base(o.ground)
	height := b.mass(base, r)

	bottom := b.floor
	if b.floor == base {
		bottom = min(lowest, base)
	}
	if detailed {
		b.raiseWalls(base, bottom, details)
		b.raiseRoof(r)
	} else {
		b.prism(b.paint("wall"), polygon{f.box.grown(0)}, bottom, b.eaves)
	}
	box := boundsOf(f.rings[0])
	o.buildings = append(o.buildings, solid{Building{
		Identity: request.Get("identity").Text(), StyleID: b.style.Get("id").Text(), FootprintKind: f.kind(), Roof: r.form, Base: base, Height: height,
		Area: f.area, Centroid: f.centroid, Bounds: [4]float64{box.low[0], box.low[1], box.high[0], box.high[1]}, Tier: int32(o.tier),
	}, f, bottom, b.eaves})
}
