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

const (
	fromTheSide = `"physics": {"engine": "platformer"}`
	ramp        = `<properties><property name="slope" value="0, 1"/></properties>`
	drawnRamp   = `<objectgroup><object x="0.2" y="15.9"><polygon points="0,0 16,-8 16,0"/></object></objectgroup>`
)

// oneTile is a map of one cell in a layer of walls, with more in the tile and in the layer.
func oneTile(tile string, flips uint32, layer string) string {
	return fmt.Sprintf(`<map width="1" height="1" tilewidth="16" tileheight="16">
		<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><tile id="0">%s</tile><tile id="1"/></tileset>
		<layer name="Walls" width="1" height="1">%s<data encoding="csv">%d</data></layer></map>`, tile, layer, flips<<29|1)
}

func TestSlopesFollowFlipsAndCollisionShapes(t *testing.T) {
	const x, y, d = 4, 2, 1
	for text, cell := range map[string]string{
		oneTile(ramp, x, ""):      "{3 1 0}",
		oneTile(ramp, d|x, ""):    "{3 1 0}", // turned clockwise
		oneTile(ramp, d, ""):      "{3 0 1}",
		oneTile(ramp, y, ""):      "{1 0 0}",
		oneTile("", x, ramp):      "{3 1 0}",
		oneTile(drawnRamp, 0, ""): "{3 0 0.5}",
		oneTile(drawnRamp, x, ""): "{3 0.5 0}",
		oneTile(drawnRamp, d, ""): "{1 0 0}",
		oneTile(`<objectgroup><object width="16" height="4"/></objectgroup>`, y, ""):                    "{3 0.25 0.25}",
		oneTile(`<objectgroup><object width="16" height="16"/></objectgroup>`, 0, ""):                   "{1 0 0}",
		oneTile(ramp, 0, `<properties><property name="solid" type="bool" value="false"/></properties>`): "{0 0 0}",
		`{"width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": [{"type": "tilelayer", "name": "Walls", "width": 1, "height": 1, "data": [1]}],
		"tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tiles": [{"id": 0, "objectgroup": {"objects": [{"y": 8, "width": 16, "height": 8}]}}]}]}`: "{3 0.5 0.5}",
	} {
		if got := fmt.Sprint(physics.TilesOf(build(t, text, fromTheSide), physics.XY).At(0, 0)); got != cell {
			t.Errorf("got %s, want %s from %s", got, cell, text)
		}
	}
}

func TestAShapeIsResizedWithItsTile(t *testing.T) {
	const text = `<map width="1" height="1" tilewidth="16" tileheight="16"><tileset firstgid="1" tilewidth="64" tileheight="32" %s>
		<tile id="0"><objectgroup><object y="24" width="64" height="8"/></objectgroup></tile></tileset>
		<layer name="Walls" width="1" height="1"><data encoding="csv">1</data></layer></map>`
	for settings, cell := range map[string]string{
		``: "{1 0 0}", `tilerendersize="grid"`: "{3 0.25 0.25}", `tilerendersize="grid" fillmode="preserve-aspect-fit"`: "{1 0 0}",
	} {
		want(t, physics.TilesOf(build(t, fmt.Sprintf(text, settings), fromTheSide), physics.XY).At(0, 0), cell)
	}
}

func TestAShapeThatAScriptCanPlaceIsInTheIdentity(t *testing.T) {
	text := strings.Replace(oneTile(drawnRamp, 0, ""), ">1</data>", ">2</data>", 1)
	w, steeper := build(t, text, fromTheSide+","+liveWalls), build(t, strings.Replace(text, "-8", "-16", 1), fromTheSide+","+liveWalls)
	want(t, w.Identity().Changes(steeper.Identity()), "[the map (layers that scripts read) changed]")
	check(t, must.Get(tilemap.Of(w)).Set("Walls", 0, 0, "t:0", "x"))
	want(t, physics.TilesOf(w, physics.XY).At(0, 0), "{3 0.5 0}")
}

func TestAnUnusedCollisionShapeIsWarnedOf(t *testing.T) {
	const post = `<objectgroup><object x="4" width="8" height="16"/></objectgroup>`
	for _, c := range [][3]string{
		{post, fromTheSide, "true"},
		{drawnRamp, "", "true"},
		{drawnRamp, fromTheSide, "false"},
		{post + `<properties><property name="solid" type="bool" value="true"/></properties>`, fromTheSide, "false"},
	} {
		var warnings string
		must.Get(scene.Load(files(oneTile(c[0], 0, ""), c[1]), "game/scene.json", scene.Options{Warn: func(text string) { warnings += text }}))
		want(t, strings.Contains(warnings, `"t:0" fills its cell`), c[2])
	}
}

func TestObjectsInAWallLayerSayWhatWallTheyAre(t *testing.T) {
	w := build(t, `<map width="9" height="9" tilewidth="16" tileheight="16"><objectgroup name="Collision">
		<object id="1" width="32" height="16"><properties><property name="oneWay" type="bool" value="true"/></properties></object>
		<object id="2" width="32" height="16">`+ramp+`</object>
		<object id="3" x="32" y="64"><polygon points="0,0 64,0 0,-32"/></object>
		<object id="4" width="32" height="16"><properties><property name="solid" type="bool" value="false"/></properties></object>
		</objectgroup></map>`, fromTheSide)
	want(t, w.Get(w.Find("object-1"), "platformSolid"), `{"halfExtents":[1,0.5],"oneWay":true}`)
	want(t, w.Get(w.Find("object-2"), "platformSolid"), `{"halfExtents":[1,0.5],"slope":[0,1]}`)
	want(t, w.Get(w.Find("object-3"), "platformSolid"), `{"halfExtents":[2,1],"slope":[1,0]}`)
	want(t, w.Get(w.Find("object-3"), "transform").Get("pos"), "[4,-3,0]")
	want(t, w.EntityCount(), "4")
}

func TestAQueryOverAVastMapRunsOutOfSteps(t *testing.T) {
	for _, c := range [][2]string{
		{"kinematics", "overlapBox([0, 0, 0], [1e7, 1e7])"},
		{"kinematics", "castCircle([0, 0, 0], 1e7, [1, 0, 0], 1)"},
		{"platformer", "platformer.overlapBox([0, 0, 0], [1e7, 1e7])"},
		{"platformer", "platformer.castCircle([0, 0, 0], 1e7, [1, 0, 0], 1)"},
	} {
		w := build(t, `<map width="1000000" height="1000000" tilewidth="8" tileheight="8"/>`,
			fmt.Sprintf(`"physics": {"engine": %q}, "scripts": [{"id": "s", "code": "molen.on('tick', () => molen.%s)"}]`, c[0], c[1]))
		if err := w.Step(); err == nil || !strings.Contains(err.Error(), "steps") {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}
