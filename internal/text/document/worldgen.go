package document

import (
	"fmt"
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// The limits of generated worlds that their documents show.
const (
	MaxDensity       = 20_000 // to the hectare
	MaxOutlinePoints = 512
)

// worldParts has the shapes that the documents of generated worlds share.
var worldParts = struct{ rgb, weight, fraction, metres, coordinate, point, model, patterns *Shape }{
	rgb:        matching(`a colour such as "#80a040"`, `^#[0-9a-fA-F]{6}$`),
	weight:     between(0, 1000),
	fraction:   between(0, 1),
	metres:     between(0, 1000),
	coordinate: between(-1e8, 1e8),
	point:      tuple(2, between(-1e8, 1e8)),
	model:      matching(`an asset's id, or a name such as "builtin:shrub"`, `^(builtin:[a-z][a-z0-9_.-]*|`+segment+`(\.`+segment+`)+)$`),
	patterns:   List(Str, 0),
}

func between(low, high float64) *Shape {
	return number(fmt.Sprintf("a number from %s to %s", value.Number(low), value.Number(high)), low, high)
}

func boundedList(item *Shape, least, most int) *Shape {
	s := List(item, least).called(fmt.Sprintf("an array of %d to %d elements", least, most))
	s.high = float64(most)
	return s
}

func rangeOf(bound *Shape) *Shape {
	return Object(Required("min", bound), Required("max", bound)).where(func(v value.Value) *value.Error {
		if v.Get("min").Float() > v.Get("max").Float() {
			return mismatchAt(v, "max", `a number of at least "min"`)
		}
		return nil
	})
}

// distinctBy refuses a list in which two objects have one text under a key.
func distinctBy(key string, list *Shape) *Shape {
	return list.where(func(v value.Value) *value.Error {
		seen := map[string]bool{}
		for i, item := range v.Elements() {
			text := item.Get(key).Text()
			if seen[text] {
				return &value.Error{Path: []string{strconv.Itoa(i), key}, Message: fmt.Sprintf("the %s %q is used twice", key, text)}
			}
			seen[text] = true
		}
		return nil
	})
}

func oneKeyOf(a, b string, object *Shape) *Shape {
	return object.where(func(v value.Value) *value.Error {
		if v.Get(a).Defined() == v.Get(b).Defined() {
			return &value.Error{Message: fmt.Sprintf("it needs either %q or %q, and not both", a, b)}
		}
		return nil
	})
}

var buildingOutline = boundedList(worldParts.point, 3, MaxOutlinePoints).where(func(v value.Value) *value.Error {
	n := v.Len()
	at := func(i int) dmath.Vec2 { return dmath.Vec2{v.At(i % n).At(0).Float(), v.At(i % n).At(1).Float()} }
	straddles := func(i, j int) bool {
		along := at(i + 1).Sub(at(i))
		a, b := along.Cross(at(j).Sub(at(i))), along.Cross(at(j+1).Sub(at(i)))
		return a < 0 && b > 0 || a > 0 && b < 0
	}
	// passes reports whether the outline goes across edge i just at its point j.
	passes := func(i, j int) bool {
		along, to := at(i+1).Sub(at(i)), at(j).Sub(at(i))
		if along.Cross(to) != 0 || along.Dot(to) < 0 || along.Dot(to) >= along.Dot(along) || at(j+1) == at(j) || (j+n-i)%n < 2 {
			return false
		}
		if to == (dmath.Vec2{}) { // two corners meet: the outline crosses if their edges alternate
			if (i+n-j)%n < 2 {
				return false
			}
			angle := func(k int) float64 { d := at(k).Sub(at(i)); return dmath.Atan2(d[1], d[0]) }
			low, high := min(angle(i+n-1), angle(i+1)), max(angle(i+n-1), angle(i+1))
			a, b := min(angle(j+n-1), angle(j+1)), max(angle(j+n-1), angle(j+1))
			return low < a && a < high && high < b || a < low && low < b && b < high
		}
		a, b := along.Cross(at(j+n-1).Sub(at(i))), along.Cross(at(j+1).Sub(at(i)))
		return a < 0 && b > 0 || a > 0 && b < 0
	}
	for i := range n {
		for j := range n {
			if straddles(i, j) && straddles(j, i) || passes(i, j) {
				return &value.Error{Message: fmt.Sprintf("the outline crosses itself: its edge from point %d meets the one from point %d", i, j)}
			}
		}
	}
	return nil
})

var buildingCondition = func() *Shape {
	p := worldParts
	fields := []Field{
		Optional("class", p.patterns), Optional("notClass", p.patterns), Optional("contextClass", p.patterns), Optional("notContextClass", p.patterns),
		Optional("hasHeight", Bool), Optional("holes", Bool), Optional("verticesMax", Nat),
	}
	for _, name := range []string{"area", "height", "levels", "elongation", "rectangularity", "wings"} {
		fields = append(fields, Optional(name+"Min", Num), Optional(name+"Max", Num))
	}
	return Object(fields...)
}()

var styleRules = List(Object(Optional("when", buildingCondition), Required("style", typeID),
	Optional("variants", boundedList(Object(Required("style", typeID), Required("weight", Positive)), 1, 120))), 0)

var stylePack = Object(
	Required("name", matching("a lower-case letter followed by lower-case letters, digits or -", `^[a-z][a-z0-9-]*$`)),
	Required("version", Str), Required("namespace", namespace), Optional("title", Text), Optional("doc", Text), Optional("interiors", Str),
	Required("styles", mapOf(typeID, Str)), defaulted("scatter", mapOf(typeID, Str), `{}`),
	defaulted("materials", mapOf(typeID, Str), `{}`), defaulted("assets", mapOf(typeID, Str), `{}`),
	Required("defaults", Object(Required("style", typeID), Optional("scatter", typeID), defaulted("rules", styleRules, `[]`))),
	defaulted("imports", List(Object(Required("namespace", namespace), Optional("package", Str), Optional("note", Text)), 0), `[]`),
	Required("attribution", List(Object(Required("text", Str), Required("license", Str), Optional("sourceUrl", Str), Optional("licenseUrl", Str)), 1)),
)

// buildingFields are those that a batch's buildings share with the component.
func buildingFields(more ...Field) []Field {
	p := worldParts
	return append(more,
		Required("outline", buildingOutline), Optional("holes", boundedList(buildingOutline, 0, 32)),
		Optional("height", between(0.01, 1000)), Optional("levels", between(0.01, 250)),
		Optional("appearance", Object(Optional("wall", p.rgb), Optional("trim", p.rgb))),
		Optional("storefronts", boundedList(Object(Required("identity", Str), Required("at", p.point), Required("signModel", p.model),
			Required("accent", p.rgb), Optional("signSize", Vector(2)), Optional("width", Positive)), 0, 12)),
	)
}

// Building is the worldgenBuilding component.
var Building = Open(buildingFields(Required("style", typeID), Optional("labels", worldParts.patterns), Optional("seed", Str), Optional("tier", Nat))...)

var worldBatch = func() *Shape {
	p := worldParts
	ring := List(p.point, 3)
	building := Object(buildingFields(Required("identity", Str), Required("labels", p.patterns), Optional("context", Text), Optional("minHeight", p.metres),
		Optional("style", typeID), Optional("groundOutline", ring), Optional("clipped", Bool), Optional("seamEdges", List(Nat, 0)), Optional("interiorLabels", p.patterns))...)
	bounds := tuple(4, p.coordinate).where(func(v value.Value) *value.Error {
		if v.At(0).Float() >= v.At(2).Float() || v.At(1).Float() >= v.At(3).Float() {
			return value.Mismatch("[minX, minZ, maxX, maxZ], each minimum below its maximum", v)
		}
		return nil
	})
	return Object(
		Required("name", Str),
		Required("ground", Object(Required("kind", Enum("flat", "slope")), defaulted("height", p.coordinate, `0`), defaulted("dx", between(-100, 100), `0`), defaulted("dz", between(-100, 100), `0`))),
		defaulted("buildings", distinctBy("identity", List(building, 0)), `[]`),
		Optional("scatter", Object(
			Required("polygons", List(Object(Required("label", Str), Required("ring", ring), Optional("holes", List(ring, 0)), defaulted("density", NonNegative, `1`), Optional("seed", Nat)), 0)),
			defaulted("exclusions", List(oneKeyOf("ring", "polyline", Object(Optional("ring", ring), Optional("polyline", List(p.point, 2)),
				Optional("width", p.metres), Required("radius", p.metres), Optional("kind", Enum("roads", "buildings", "water")))), 0), `[]`),
			Required("emitBounds", bounds),
			defaulted("frame", Object(defaulted("originX", p.coordinate, `0`), defaulted("originZ", p.coordinate, `0`), defaulted("unitsPerMeter", between(0.001, 1000), `1`)), `{}`),
			defaulted("keep", p.fraction, `1`),
		)),
		Optional("props", List(Object(Required("identity", Str), Required("model", p.model), Required("at", p.point), Optional("yaw", p.coordinate), defaulted("scale", tuple(3, p.metres), `[1,1,1]`)), 0)),
		Optional("rules", styleRules), Optional("fallbackStyle", typeID), Optional("scatterId", typeID), defaulted("tier", Nat, `0`), Optional("interiors", Bool),
	)
}()

func libraryFields(more ...Field) []Field {
	return append([]Field{Required("id", typeID), Required("title", Text), Optional("doc", Text), defaulted("version", Nat, `1`)}, more...)
}

var colourJitter = Object(defaulted("hue", worldParts.fraction, `0`), defaulted("saturation", worldParts.fraction, `0`), defaulted("lightness", worldParts.fraction, `0`))

var scatterSet = func() *Shape {
	p := worldParts
	keep := boundedList(p.fraction, 1, 8).where(func(v value.Value) *value.Error {
		for i := 1; i < v.Len(); i++ {
			if v.At(i).Float() > v.At(i-1).Float() {
				return value.Mismatch("fractions that never rise", v)
			}
		}
		return nil
	})
	avoid := func(field func(string, *Shape) Field) *Shape {
		return Object(field("roads", p.metres), field("buildings", p.metres), field("water", p.metres))
	}
	lod := func(field func(string, *Shape) Field) *Shape {
		return Object(field("keepByTier", keep), field("maxInstancesPerBatch", Nat))
	}
	slope, altitude := Optional("slopeMax", NonNegative), Optional("altitude", Object(Optional("min", Num), Optional("max", Num)))
	population := Object(Required("model", p.model), Required("weight", p.weight), Required("scale", rangeOf(p.metres)), Optional("widthScale", rangeOf(p.metres)),
		defaulted("yaw", Enum("random", "none"), `"random"`), defaulted("align", Enum("up", "normal"), `"up"`), Optional("tint", colourJitter), slope, altitude)
	rule := Object(Required("id", Str), Required("classes", List(Str, 1)), Optional("notClasses", p.patterns),
		Required("densityPerHectare", between(0, MaxDensity)), defaulted("minSpacing", p.metres, `2`),
		Optional("clustering", Object(Required("scale", between(0.001, 1e8)), defaulted("threshold", number("a number from 0 to below 1", 0, 1).excludingHigh(), `0.35`),
			defaulted("contrast", p.metres, `1.4`), defaulted("seedOffset", wholeNumber, `0`))),
		slope, altitude, Optional("avoid", avoid(Optional)), Optional("lod", lod(Optional)), Required("populations", List(population, 1)))
	return Object(libraryFields(
		Required("surface", Object(Required("default", p.rgb), defaulted("colors", mapOf(nil, p.rgb), `{}`))),
		Required("defaults", Object(Required("avoid", avoid(Required)), defaulted("slopeMax", NonNegative, `0.75`), Required("lod", lod(Required)))),
		defaulted("rules", distinctBy("id", List(rule, 0)), `[]`),
	)...)
}()

var landmarkCatalog = Object(Required("version", Nat), Required("models", mapOf(nil, Str)))

var landmark = func() *Shape {
	p := worldParts
	common := func(id *Shape, more ...Field) []Field {
		return append(more, Required("format", Enum("molen/landmark@1")), Optional(schemaKey, Text), Required("id", id), Required("version", Nat), Required("title", Text))
	}
	return Union("generator",
		Case("boxes", common(Str, Required("parts", boundedList(Object(Required("center", tuple(3, p.coordinate)), Required("size", tuple(3, p.metres)),
			Required("color", p.rgb), Optional("yaw", Num), Optional("tiers", List(Nat, 0))), 1, 256)))...),
		Case("sign", common(matching(`a name that begins with "sign."`, `^sign\.`),
			Required("sign", Object(Required("text", Text), Required("background", p.rgb), Required("foreground", p.rgb), Required("mark", p.rgb), Optional("letters", Text),
				Required("symbol", Enum("arches", "spark", "disc", "target", "cross", "letters", "cup", "tag", "roofline", "star", "burger", "bell", "bucket", "domino")))),
			Required("appearance", Object(Required("wall", p.rgb), Required("accent", p.rgb))),
			Required("storefront", Object(Required("width", Positive), Required("sharedWidth", Positive), Optional("style", typeID))))...),
	)
}()

var businessCatalog = Object(
	Required("version", Nat),
	Required("profiles", distinctBy("id", List(Object(Required("id", Str), Required("aliases", worldParts.patterns), Required("brandIds", worldParts.patterns),
		Required("categories", worldParts.patterns), Required("landmark", Str)), 0))),
	Required("categories", distinctBy("id", List(Object(
		Required("id", Enum("grocery", "restaurant", "cafe", "pharmacy", "shop", "mall", "department_store", "outlet_mall", "strip_mall")),
		Required("kinds", worldParts.patterns), Required("landmark", Str)), 0))),
).where(func(v value.Value) *value.Error {
	for _, keys := range [][2]string{{"profiles", "brandIds"}, {"categories", "kinds"}} {
		seen := map[string]bool{}
		for i, item := range v.Get(keys[0]).Elements() {
			for _, text := range textsOf(item.Get(keys[1])) {
				if seen[text] {
					return &value.Error{Path: []string{keys[0], strconv.Itoa(i), keys[1]}, Message: fmt.Sprintf("%q is used twice", text)}
				}
				seen[text] = true
			}
		}
	}
	return nil
})

// WithAllDefaults is [WithDefaults] at every depth, but for the insides of unions.
func WithAllDefaults(kind string, doc value.Value) value.Value {
	d, _ := find(kind)
	return d.shape.filledWithin(doc)
}

func (s *Shape) filledWithin(v value.Value) value.Value {
	if s.kind == value.KindArray && s.item.kind == value.KindObject {
		return value.ArrayOf(v.Len(), func(i int) value.Value { return s.item.filledWithin(v.At(i)) })
	} else if s.kind != value.KindObject {
		return v
	}
	var members []value.Member
	for key, member := range s.filled(v).Members() {
		inner := s.item
		for _, f := range s.fields {
			if f.key == key {
				inner = f.shape
			}
		}
		if inner != nil {
			member = inner.filledWithin(member)
		}
		members = append(members, value.M(key, member))
	}
	return value.Object(members...)
}
