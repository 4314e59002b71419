package tilemap_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/content/tilemap"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/scene"
)

const liveWalls = `"tilemap": {"layers": ["Walls"]}`

func TestEveryFormatGivesOneHashAndOneIdentity(t *testing.T) {
	maps := map[string]string{
		"xml tiles":    strings.Replace(xmlMap, "DATA", `<data><tile gid="1"/><tile/><tile gid="2147483651"/><tile gid="4"/><tile/><tile/><tile/><tile gid="2"/></data>`, 1),
		"json":         strings.Replace(jsonMap, "DATA", `"data": [`+wallsCSV+`]`, 1),
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(plainMap, "\n", "\r\n"),
	}
	for _, compression := range []string{"", "gzip", "zlib", "zstd"} {
		maps["xml base64 "+compression] = packedMap(wallGIDs, compression)
		maps["json base64 "+compression] = strings.Replace(jsonMap, "DATA", fmt.Sprintf(`"encoding": "base64", "compression": %q, "data": %q`, compression, packed(wallGIDs, compression)), 1)
	}
	plain := build(t, plainMap, liveWalls)
	for name, text := range maps {
		w := build(t, text, liveWalls)
		if changes := plain.Identity().Changes(w.Identity()); w.Hash() != plain.Hash() || w.Checksum() != plain.Checksum() || changes != nil {
			t.Errorf("%s differs: %v", name, changes)
		}
	}
}

func TestObjectsBecomeEntities(t *testing.T) {
	w := build(t, plainMap, "")
	bat, gate := w.Find("bat-1"), w.Find("gate")
	want(t, w.EntityCount(), "4") // the decoration is left out
	want(t, w.Get(bat, "transform").Get("pos"), "[2.66666875,2,1]")
	want(t, w.Get(bat, "health"), `{"hp":4,"max":9}`)
	want(t, w.Get(bat, "mapObject").Get("properties"), `{"cry":"../sets/a.ogg","route":"object-2","tags":["gate","a"]}`)
	want(t, w.Get(w.Find("object-2"), "mapObject").Get("points"), "[[1,0.5],[1,1.5]]")
	want(t, w.Get(gate, "transform").Get("pos"), "[1.5,0,1.5]")
	want(t, w.Get(gate, "collider").Get("halfExtents"), "[0.5,1]")
	want(t, must.Get(tilemap.Of(w)).Info().Properties, `{"story":"one\ntwo"}`)

	fsys := files(plainMap, "")
	fsys["game/sets/c.tsx"].Data = []byte(strings.Replace(xmlCollection, `name="c"`, `name="c" objectalignment="topright"`, 1))
	w = must.Get(must.Get(scene.Load(fsys, "game/scene.json", scene.Options{})).Build(w.Match()))
	want(t, w.Get(bat, "transform").Get("pos"), "[0.6666687499999999,2,2]")
}

func TestRectanglesInAWallLayerAreWalls(t *testing.T) {
	w := build(t, edited(`<polyline points="0,0 16,0"/>`, "", `x="0" y="0" rotation="90"`, `width="32" height="8"`), `"tilemap": {"view": "side", "oneWay": ["G/Things"]}`)
	want(t, w.Get(w.Find("object-2"), "platformSolid"), `{"halfExtents":[1,0.25],"oneWay":true}`)
	want(t, w.Get(w.Find("object-2"), "transform").Get("pos"), "[2,-0.75,0]")
}

func TestWallsReachPhysics(t *testing.T) {
	side := physics.TilesOf(build(t, plainMap, `"physics": {"engine": "platformer"}`), physics.XY)
	want(t, []any{side.Origin, side.CellSize, side.Columns, side.Rows}, "[[0 -1] [1 0.5] 4 2]")
	want(t, []any{side.At(0, 1), side.At(1, 1), side.At(2, 1), side.At(3, 1), side.At(3, 0)}, "[{1 0 0} {0 0 0} {3 0.5 0} {2 0 0} {1 0 0}]")
	top := physics.TilesOf(build(t, plainMap, ""), physics.XZ)
	want(t, []any{top.At(2, 0), top.At(0, 1), top.At(3, 1)}, "[{1 0 0} {0 0 0} {1 0 0}]")
}

func TestBodiesStopAtWalls(t *testing.T) {
	w := build(t, plainMap, `"physics": {"engine": "platformer"}, "entities": [
		{"id": "p", "components": {"transform": {"pos": [0.5, 2, 0]}, "platformBody": {"halfExtents": [0.25, 0.25]}}}]`)
	for range 60 {
		check(t, w.Step())
	}
	want(t, w.Get(w.Find("p"), "transform").Get("pos"), "[0.5,0.25,0]")
}

func TestAnInfiniteMapWithFarChunks(t *testing.T) {
	w := build(t, `<map infinite="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="../sets/t.tsx"/>
		<layer name="walls" offsetx="8"><data encoding="csv"><chunk x="-32" y="-16" width="2" height="1">0,1</chunk>
		<chunk x="900000" y="900000" width="1" height="2">0,1</chunk></data></layer></map>`, "")
	m, tiles := must.Get(tilemap.Of(w)), physics.TilesOf(w, physics.XZ)
	want(t, []bool{m.IsWall(-30, -16), m.IsWall(-31, -16), m.IsWall(900001, 900001)}, "[true false true]")
	want(t, []any{tiles.Origin, tiles.Columns, tiles.At(0, 0).IsWall(), tiles.At(tiles.Columns-1, tiles.Rows-1).IsWall()}, "[[-30 -16] 900032 true true]")
}

func TestIdentityCoversOnlyWhatIsSimulated(t *testing.T) {
	decorated := edited(`<tileset firstgid="1" source="../sets/t.tsx"/>`, `<tileset firstgid="1" source="../sets/c.tsx"/><tileset firstgid="101" source="../sets/t.tsx"/>
		<layer name="Art" width="1" height="1" offsetx="3"><data encoding="csv">41</data></layer>`,
		"1,1,1,1,2,2,2,2", "0,0,0,0,0,0,0,101", wallsCSV, "101,0,2147483751,104,0,0,0,102", `gid="1"`, `gid="102"`)
	for _, c := range [][3]string{
		{edited("1,1,1,1,2,2,2,2", "2,2,0,1,5,5,5,5"), liveWalls, "[]"},
		{decorated, liveWalls, "[]"},
		{edited(wallsCSV, "2,0,2147483651,4,0,0,0,5"), "", "[]"},
		{edited(wallsCSV, "0,1,2147483651,4,0,0,0,2"), "", "[the map (walls) changed]"},
		{edited(wallsCSV, "2,0,2147483651,4,0,0,0,2"), liveWalls, "[the map (layers that scripts read) changed]"},
		{edited("10.6667", "11"), "", "[the map (objects) changed]"},
		{edited(">one", ">three"), "", "[the map (properties) changed]"},
	} {
		want(t, build(t, plainMap, c[1]).Identity().Changes(build(t, c[0], c[1]).Identity()), c[2])
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	cases := [][3]string{
		{edited("t.tsx", "gone.tsx"), "", `game/maps/m.tmx: tileset "../sets/gone.tsx": game/sets/gone.tsx: `},
		{edited("../sets/t.tsx", "../../t.tsx"), "", "the path leads outside"},
		{edited(`"zone"`, `"zome"`), "", `m.tmx: layer "G/Things": object 3 ("gate"): unknown prefab "zome"; did you mean "zone"?`},
		{edited(wallsCSV, "1,0,0,0,0,6,0,0"), "", `m.tmx: layer "Walls": column 1, row 1: tile id 6 is out of range`},
		{edited(wallsCSV, "1,0"), "", `layer "Walls": the data has 2 tiles; expected 8`},
		{edited("orthogonal", "isometric"), "", `the orientation "isometric" is not supported`},
		{edited(`"route"`, `"helth.hp"`), "", `object 1: property "helth.hp": the component "helth" is neither declared nor in the prefab; did you mean "health"?`},
		{edited(`"route"`, `"lifetime.tickLeft"`), "", `object 1: lifetime`},
		{edited(`name="Walls" width="4" height="2"`, `name="Walls" width="99999" height="99999"`), "", "more than the limit of 33554432"},
		{edited(`name="Floor"`, `name="Floor" offsetx="3"`), `"tilemap": {"layers": ["Floor"]}`, `layer "Walls": its offset`},
		{plainMap, `"tilemap": {"walls": ["Wals"]}`, `tilemap.walls: the map has no layer "Wals"; did you mean "Walls"?`},
		{plainMap, `"entities": [{"id": "gate", "components": {}}]`, `the id "gate" is taken`},
	}
	for _, compression := range []string{"gzip", "zlib", "zstd"} {
		cases = append(cases, [3]string{packedMap(make([]uint32, 1<<18), compression), "", `layer "Walls": the ` + compression + " data inflates past the limit of 32 bytes"})
	}
	for _, c := range cases {
		if _, err := tryBuild(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func TestTheSceneDependsOnAllButImages(t *testing.T) {
	s := must.Get(scene.Load(files(plainMap, ""), "game/scene.json", scene.Options{}))
	want(t, s.Files(), "[game/scene.json game/maps/m.tmx game/sets/t.tsx game/sets/bat.tx game/sets/c.tsx]")
}

// Tiled then counts only the tiles that have properties or the like.
func TestATilesetSavedWithoutItsImage(t *testing.T) {
	text := strings.Replace(jsonMap, "DATA", `"data": [`+wallsCSV+`]`, 1)
	for _, count := range []string{`"tilecount": 1, "imagewidth": 80, "imageheight": 8`, `"tilecount": 2`} {
		want(t, build(t, strings.Replace(text, `"tilecount": 5`, count, 1), "").Hash(), build(t, text, "").Hash())
	}
	if _, err := tryBuild(strings.Replace(text, `"tilecount": 5`, `"tilecount": 1, "imagewidth": 16, "imageheight": 8`, 1), ""); err == nil {
		t.Error("a tile past the image was taken")
	}
}

func TestAPropertyWithNoValueHasItsTypesDefault(t *testing.T) {
	w := build(t, edited(`<property name="story">`, `<property name="a" type="int"/><property name="b" type="float"/><property name="c" type="bool"/><property name="story">`), "")
	want(t, must.Get(tilemap.Of(w)).Info().Properties, `{"a":0,"b":0,"c":false,"story":"one\ntwo"}`)
}

func TestObjectsWithNoIDsAreNumberedAsTiledDoes(t *testing.T) {
	const old = `<map width="1" height="1" tilewidth="8" tileheight="8"><objectgroup><object %s/><object %s name="a"/><object %s name="a"/></objectgroup></map>`
	want(t, build(t, fmt.Sprintf(old, "", "", ""), "").Hash(), build(t, fmt.Sprintf(old, `id="1"`, `id="2"`, `id="3"`), "").Hash())
}

func TestAMapValidatesAlone(t *testing.T) {
	fsys := files(strings.Replace(jsonMap, "DATA", `"data": [`+wallsCSV+`]`, 1), "")
	fsys["game/go.mod"] = fsys["game/scene.json"]
	want(t, must.Get(scene.Validate(fsys, "game/maps/m.json", "", scene.Options{})), "Tiled map")
	if _, err := scene.Validate(fsys, "game/sets/t.tsx", "", scene.Options{}); err == nil || !strings.Contains(err.Error(), `found a "tileset"; expected a Tiled map`) {
		t.Error(err)
	}
	delete(fsys, "game/sets/c.tsj")
	if _, err := scene.Validate(fsys, "game/maps/m.json", "", scene.Options{}); err == nil || !strings.Contains(err.Error(), `template "../sets/bat.tj": tileset "c.tsj"`) {
		t.Error(err)
	}
}

func FuzzMap(f *testing.F) {
	for _, seed := range []string{plainMap, packedMap(wallGIDs, "zstd"), strings.Replace(jsonMap, "DATA", `"data": [`+wallsCSV+`]`, 1)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if w, err := tryBuild(text, liveWalls); err == nil {
			check(t, w.Step())
			check(t, w.Load(must.Get(w.Save())))
		}
	})
}
