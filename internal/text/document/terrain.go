package document

import "github.com/molen-sim/molen/value"

var terrain = Object(
	Required("name", Str),
	defaulted("origin", Vector(2), `[0,0]`),
	defaulted("chunkSize", Positive, `128`),
	defaulted("gridSize", tuple(2, counting), `[1,1]`),
	Required("height", heightRange),

	// The rest is for renderers.
	Required("tiles", Object(Required("heightUrl", Str), Optional("splatUrl", Str))),
	defaulted("tileResolution", Integer(2, 1025), `129`),
	Optional("metersPerUnit", Positive),
	Optional("collision", Object(defaulted("enabled", Bool, `false`))),
	defaulted("layers", List(terrainLayer, 0), `[]`),
	Optional("lod", detailLevels),
	Optional("streaming", streaming),
)

var heightRange = Object(Required("min", Num), Required("max", Num)).where(func(v value.Value) *value.Error {
	if v.Get("min").Float() >= v.Get("max").Float() {
		return mismatchAt(v, "max", `a number above "min"`)
	}
	return nil
})

var terrainLayer = Object(
	Required("name", Str),
	Optional("materialRef", Str),
	Optional("color", matching(`a colour such as "#80a040"`, `^#[0-9a-fA-F]{6}$`)),
	defaulted("tiling", Num, `8`),
	Optional("auto", Object(
		Optional("heightMin", Num), Optional("heightMax", Num),
		Optional("slopeMin", Num), Optional("slopeMax", Num),
	)),
)

var increasing = List(Num, 0).where(func(v value.Value) *value.Error {
	for i := 1; i < v.Len(); i++ {
		if v.At(i).Float() <= v.At(i-1).Float() {
			return value.Mismatch("increasing numbers", v)
		}
	}
	return nil
})

var detailLevels = Object(
	defaulted("levels", Integer(1, 6), `4`),
	defaulted("distanceBands", increasing, `[256,512,1024,2048]`),
	defaulted("skirts", Bool, `true`),
)

var streaming = Object(
	defaulted("loadRadius", Num, `3`),
	defaulted("unloadRadius", Num, `4`),
	defaulted("maxConcurrentLoads", Integer(1, 32), `4`),
	defaulted("maxResidentTiles", Integer(1, 4096), `96`),
).where(func(v value.Value) *value.Error {
	if numberOr(v, "unloadRadius", 4) < numberOr(v, "loadRadius", 3) {
		return mismatchAt(v, "unloadRadius", `a number no smaller than "loadRadius"`)
	}
	return nil
})
