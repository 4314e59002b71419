package render_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/content/tilemap"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/render"
	"github.com/molen-sim/molen/scene"
)

// tiledMap has every flip, margins, a transparent colour, a tall tile of a collection, offsets, opacity, an animation and objects.
const tiledMap = `<map version="1.8" orientation="orthogonal" renderorder="right-down" width="4" height="3" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="a" tilewidth="8" tileheight="8" margin="1" spacing="2" tilecount="4" columns="2"><image source="a.png" trans="0b0b00" width="20" height="20"/>
 <tile id="3"><animation><frame tileid="3" duration="100"/><frame tileid="0" duration="100"/></animation></tile></tileset>
<tileset firstgid="5" name="b" tilewidth="12" tileheight="16" tilecount="1" columns="0"><tileoffset x="1" y="-2"/><tile id="0"><image source="b.png" width="12" height="16"/></tile></tileset>
<layer name="Floor" width="4" height="3"><data encoding="csv">2,536870914,1073741826,1610612738,2147483650,2684354562,3221225474,3758096386,3,3,3,4</data></layer>
<layer name="Over" width="4" height="3" offsetx="3" offsety="1" opacity="0.5"><data encoding="csv">1,0,0,0,0,0,0,0,5,536870917,0,0</data></layer>
<layer name="Hidden" width="4" height="3" visible="0"><data encoding="csv">1,1,1,1,1,1,1,1,1,1,1,1</data></layer>
<objectgroup name="Things"><object id="1" gid="2" x="16" y="2" width="8" height="8" rotation="90"/><object id="2" name="key" gid="2147483651" x="22" y="19" width="8" height="8"/></objectgroup>
</map>`

func gradient(width, height int) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetNRGBA(i%width, i/width, color.NRGBA{uint8(i % width * 11), uint8(i / width * 11), uint8(20 - width), 255})
	}
	var data bytes.Buffer
	must.Do(png.Encode(&data, img))
	return data.Bytes()
}

func tiledFiles(view, more string) fstest.MapFS {
	camera := `{"mode": "top-down-ortho", "center": [2, 1.5], "viewHeight": 3}`
	if view == "side" {
		camera = `{"mode": "fixed", "position": [2, -1.5, 1.5], "lookAt": [2, -1.5, 0], "fov": 90}`
	}
	return fstest.MapFS{
		"a.png": {Data: gradient(20, 20)}, "b.png": {Data: gradient(12, 16)}, "map.tmx": {Data: []byte(tiledMap)},
		"scene.json": {Data: fmt.Appendf(nil, `{"format": "molen/scene@3", "name": "t", "seed": "s", "tickRate": 10, "camera": %s,
			"tilemap": {"map": "map.tmx", "view": %q, "walls": [], "layers": ["Floor"]} %s}`, camera, view, more)},
	}
}

func tiledWorld(files fstest.MapFS) (*kernel.World, *render.Renderer) {
	s := must.Get(scene.Load(files, "scene.json", scene.Options{}))
	return must.Get(s.Build(kernel.Match{})), must.Get(render.New(s.Camera(), 32, 24))
}

func TestTilesLookAsInTiled(t *testing.T) {
	const golden = "testdata/tiles.png" // which tmxrasterizer drew
	if os.Getenv("UPDATE_GOLDENS") == "1" {
		dir := t.TempDir()
		must.Do(os.CopyFS(dir, tiledFiles("top", "")))
		c := exec.CommandContext(t.Context(), "tmxrasterizer", "--no-smoothing", filepath.Join(dir, "map.tmx"), golden)
		c.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen")
		must.Do(c.Run())
	}
	want := must.Get(png.Decode(bytes.NewReader(must.Get(os.ReadFile(golden))))).(interface {
		SubImage(image.Rectangle) image.Image
	}).SubImage(image.Rect(0, 0, 32, 24))
	for _, view := range []string{"top", "side"} {
		w, r := tiledWorld(tiledFiles(view, ""))
		if d := must.Get(render.Compare(want, r.Draw(w), 2)); d.Pixels > 0 {
			t.Errorf("from the %s: %+v", view, d)
		}
	}
}

// Tiled 1.9 added both settings. The areas are worked out from its description of them.
func TestTilesAreResizedAsTheirTilesetSays(t *testing.T) {
	const cell, turned = `<layer name="Floor" width="4" height="3"><data encoding="csv">0,0,0,0,0,0,0,0,0,%d,0,0</data></layer>`, 1<<29 | 1
	const grid, fit = `tilerendersize="grid"`, `tilerendersize="grid" fillmode="preserve-aspect-fit"`
	object := func(name string) string {
		return fmt.Sprintf(cell+`<objectgroup><object id="1" name=%q gid="1" x="8" y="24" width="8" height="8"/></objectgroup>`, 0, name)
	}
	draw := func(settings, layers string) image.Image {
		files := tiledFiles("top", "")
		files["b.png"].Data = gradient(8, 16)
		files["map.tmx"].Data = []byte(`<map width="4" height="3" tilewidth="8" tileheight="8"><tileset firstgid="1" name="b" ` + settings +
			`><tile id="0"><image source="b.png" width="8" height="16"/></tile></tileset>` + layers + `</map>`)
		w, r := tiledWorld(files)
		return r.Draw(w)
	}
	empty := draw("", fmt.Sprintf(cell, 0))
	for _, c := range []struct {
		settings, layers string
		want             image.Rectangle
	}{
		{"", fmt.Sprintf(cell, 1), image.Rect(8, 8, 16, 24)},
		{grid, fmt.Sprintf(cell, 1), image.Rect(8, 16, 16, 24)},
		{fit, fmt.Sprintf(cell, 1), image.Rect(10, 16, 14, 24)},
		{fit, fmt.Sprintf(cell, turned), image.Rect(8, 18, 16, 22)},
		{fit, object(""), image.Rect(10, 16, 14, 24)},
		{fit, object("entity"), image.Rect(10, 16, 14, 24)},
	} {
		if got := must.Get(render.Compare(empty, draw(c.settings, c.layers), 0)).Region; got != c.want {
			t.Errorf("%s %s: the tile covers %v, want %v", c.settings, c.layers, got, c.want)
		}
	}
}

func TestTilesFollowChangesAndTime(t *testing.T) {
	w, r := tiledWorld(tiledFiles("top", ""))
	first, saved := r.Draw(w), must.Get(keyframe.Take(w))
	changed := func() image.Rectangle { return must.Get(render.Compare(first, r.Draw(w), 0)).Region }
	must.Do(must.Get(tilemap.Of(w)).Set("Floor", 3, 0, "a:2", ""))
	if got := changed(); got != image.Rect(24, 0, 32, 8) {
		t.Errorf("a new tile changed %v", got)
	}
	must.Do(saved.Load(w))
	if got := changed(); !got.Empty() {
		t.Errorf("going back left %v changed", got)
	}
	must.Do(w.Step())
	if got := changed(); got != image.Rect(24, 16, 32, 24) {
		t.Errorf("the animation changed %v", got)
	}
}

func TestArtIsNoPartOfTheGame(t *testing.T) {
	const entity = `, "entities": [{"id": "hero", "components": {"transform": {"pos": [0.5, 0, 0.5]}, "renderable": {"sprite": "hero", "flipX": true}}}]`
	files := tiledFiles("top", entity+`, "sprites": [{"name": "hero", "image": "a.png", "grid": [8, 8], "frames": [1]}]`)
	w, r := tiledWorld(files)
	if got, want := r.Draw(w).RGBAAt(0, 2), (color.RGBA{15 * 11, 2 * 11, 0, 255}); got != want {
		t.Errorf("the sprite's left edge is %v, want %v", got, want)
	}
	files = tiledFiles("top", entity)
	files["a.png"].Data = files["a.png"].Data[:60]
	bare, _ := tiledWorld(files)
	if bare.Hash() != w.Hash() || bare.Identity().JSON().String() != w.Identity().JSON().String() {
		t.Error("art changed the hash or the identity")
	}
	problems := art.OfScene(must.Get(scene.Load(files, "scene.json", scene.Options{}))).Problems
	if len(problems) != 1 || !strings.Contains(problems[0], "a.png: the PNG image is cut short") {
		t.Errorf("the problems are %q", problems)
	}
}
