package document

import (
	"strconv"

	"github.com/molen-sim/molen/value"
)

var archStyle = func() *Shape {
	p := worldParts
	length, storey, pitch := rangeOf(p.metres), rangeOf(between(0.5, 1000)), rangeOf(between(5, 75))
	when, ridge := Optional("when", buildingCondition), Enum("long-axis", "short-axis")
	form := Enum("flat", "gable", "hip", "pyramid", "shed", "mansard", "gambrel")

	fallbacks := List(oneKeyOf("levels", "height", Object(when, Optional("levels", rangeOf(between(0, 250))), Optional("height", storey))), 1).where(func(v value.Value) *value.Error {
		if last := v.Len() - 1; v.At(last).Get("when").Defined() {
			return &value.Error{Path: []string{strconv.Itoa(last), "when"}, Message: `the last fallback must have no "when"`}
		}
		return nil
	})
	massing := Object(Required("floorHeight", storey), Optional("groundFloorHeight", storey), Required("heightFallback", fallbacks),
		defaulted("groundFit", Enum("platform-average", "platform-max", "platform-min"), `"platform-average"`),
		Required("foundation", Object(Required("height", length), defaulted("exposeOnSlope", Bool, `true`))),
		Required("wings", Object(defaulted("split", Enum("rectangles", "none"), `"rectangles"`), defaulted("maxWingSpan", Positive, `14`),
			defaulted("minWingArea", NonNegative, `12`), Required("secondaryHeightScale", length))),
		defaulted("setbacks", List(Object(Required("aboveHeight", p.metres), Required("inset", p.metres)), 0), `[]`), defaulted("respectMinHeight", Bool, `true`))

	choice := Object(Required("type", form), Required("weight", p.weight), when, Optional("pitchDeg", pitch), Optional("lowerPitchDeg", rangeOf(between(5, 89))),
		Optional("overhang", length), Optional("ridge", ridge), Optional("shedDirection", Str),
		Optional("parapet", Object(Required("height", length), defaulted("thickness", p.metres, `0.3`))),
	).where(func(v value.Value) *value.Error {
		if v.Get("type").Text() != "flat" && !v.Get("pitchDeg").Defined() {
			return mismatchAt(v, "pitchDeg", "a range of degrees, since the roof is not flat")
		}
		return nil
	})
	roof := Object(defaulted("perWing", Bool, `true`), defaulted("ridge", ridge, `"long-axis"`), Required("overhang", length),
		defaulted("complexFootprint", Enum("wings", "flat"), `"wings"`), defaulted("fallback", form, `"flat"`), Optional("features", AnyObject), Required("choices", List(choice, 1)))

	facade := Object(
		Required("bays", Object(Required("width", storey), defaulted("cornerMargin", p.metres, `0.5`))),
		Required("windows", Object(defaulted("style", Enum("punched", "ribbon", "grid", "none"), `"punched"`), Required("width", length), Required("height", length),
			Required("sill", length), defaulted("probabilityPerBay", p.fraction, `0.8`), defaulted("groundFloor", Enum("same", "storefront", "none"), `"same"`))),
		Required("bands", Object(Required("base", Object(Required("height", length))), defaulted("floorLines", Bool, `false`), Optional("cornice", Object(Required("height", p.metres))))),
		Optional("details", AnyObject))

	ref := matching(`"palette:#rrggbb", "matgraph:ID" or "pixelgrid:ID"`, `^(palette:#[0-9a-fA-F]{6}|(matgraph|pixelgrid):.+)$`)
	part := Object(Required("choices", List(Object(Required("ref", ref), Required("weight", p.weight)), 1)), Optional("palette", Str),
		defaulted("tint", Enum("multiply", "none"), `"multiply"`), defaulted("uv", Enum("meters", "cell"), `"meters"`), Optional("uvScale", tuple(2, between(0.001, 1000))),
		defaulted("uvOffset", Enum("meters", "cell", "none"), `"meters"`), defaulted("uvMirror", Bool, `false`))
	palette := Object(Required("entries", List(Object(Required("color", p.rgb), Required("weight", p.weight), Optional("name", Text)), 1)), defaulted("jitter", colourJitter, `{}`))

	prop := Object(Required("id", Str), Required("model", p.model), Required("anchor", Enum("roof-ridge", "roof-flat", "roof-edge", "wall-any", "ground-any")),
		Required("count", length), Required("scale", length), defaulted("probability", p.fraction, `1`), Optional("perAreaM2", Positive), when, Optional("roof", List(form, 0)),
		defaulted("spacing", p.metres, `2`), defaulted("margin", p.metres, `0.5`), defaulted("yaw", Enum("align-wall", "random", "fixed"), `"align-wall"`),
		Optional("tintPalette", Str), defaulted("lodTier", Nat, `0`))
	tiers := List(Object(Required("minTier", Nat), Required("keep", List(Enum("roof-shape", "roof-features", "facade-texture", "facade-bands", "props"), 0))), 1).where(func(v value.Value) *value.Error {
		for i, tier := range v.Elements() {
			if least := tier.Get("minTier").Float(); i == 0 && least != 0 || i > 0 && least <= v.At(i-1).Get("minTier").Float() {
				return &value.Error{Path: []string{strconv.Itoa(i), "minTier"}, Message: "the tiers must rise from 0"}
			}
		}
		return nil
	})

	return Object(libraryFields(
		Required("applicability", Object(Required("classes", p.patterns), Optional("contextClasses", p.patterns), Optional("areaMin", Num), Optional("areaMax", Num), Optional("notes", Text))),
		Required("massing", massing), Required("roof", roof), Required("facade", facade),
		Required("materials", Object(Required("wall", part), Required("roof", part), Required("trim", part), Required("foundation", part), Optional("window", part))),
		defaulted("palettes", mapOf(nil, palette), `{}`), defaulted("props", List(prop, 0), `[]`), Required("lod", Object(Required("tiers", tiers))),
	)...).where(func(v value.Value) *value.Error {
		for name, part := range v.Get("materials").Members() {
			if palette := part.Get("palette"); palette.Defined() && !v.Get("palettes").Get(palette.Text()).Defined() {
				return &value.Error{Path: []string{"materials", name, "palette"}, Message: "the style has no such palette", Received: palette.Brief()}
			}
		}
		return nil
	})
}()
