package scene_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

type Buoy struct {
	Radius float64 `json:"radius" molen:"positive"`
}

var Buoys = kernel.Define[Buoy]("buoy")

var Water = kernel.Plugin{
	Name:       "water",
	Components: []kernel.Component{Buoys},
	Settings:   `{"water": {"type": "object", "properties": {"level": {"type": "number", "minimum": 0}}}}`,
	Configure: func(s kernel.Scene, p *kernel.Plugin) error {
		level := s.Get("water").Get("level").Float()
		if level > 100 {
			s.Warn("the water is above the camera")
		}
		s.WarnIdle(kernel.IdleRule{Component: "buoy", Lacks: "transform"})
		p.Setup = func(w *kernel.World) error { return setupWater(w, level) }
		return nil
	},
}

func setupWater(w *kernel.World, level float64) error {
	drawing.Add(w, drawing.Drawer{Entity: func(id kernel.ID) (drawing.Model, bool) {
		buoy, ok := Buoys.Get(w, id)
		size := dmath.Vec3{2, 2, 2}.Scale(buoy.Radius)
		return drawing.Model{Shape: drawing.Sphere, Size: size, Color: [3]uint8{255, 80, 0}}, ok
	}})
	floating := kernel.Query2(w, kernel.Transforms.Write(), Buoys.Read())
	return w.AddSystem("float", func(*kernel.Tick) error {
		for row := range floating.All() {
			row.A.Pos[1] = level
		}
		return nil
	})
}

// loadHarbour loads a scene with some members changed, and returns its warnings too.
func loadHarbour(members string, files fstest.MapFS, opts scene.Options) (*scene.Scene, []string, error) {
	doc := value.Merge(value.MustParse(`{"format": "molen/scene@3", "name": "harbour", "uses": ["water"],
		"entities": [{"id": "mark", "components": {"transform": {"pos": [1, 0, 0]}, "buoy": {"radius": 2}}}]}`), value.MustParse(members))
	files["harbour.json"] = &fstest.MapFile{Data: []byte(doc.String())}
	var warnings []string
	opts.Warn = func(text string) { warnings = append(warnings, text) }
	s, err := scene.Load(files, "harbour.json", opts)
	return s, warnings, err
}

func TestAGamesPluginTakesSettingsAndDraws(t *testing.T) {
	s, warnings, err := loadHarbour(`{"water": {"level": 3}}`, fstest.MapFS{}, scene.Options{Plugins: []kernel.Plugin{Water}})
	if err != nil || warnings != nil {
		t.Fatal(err, warnings)
	}
	w := must.Get(s.Build(kernel.Match{}))
	must.Do(w.Step())
	p := stage.New(s.Camera()).Set(w).Props[0]
	if got := fmt.Sprint(p.ID, p.Shape, p.Size, p.Pos, p.Color); got != "marksphere[4 4 4] [1 3 0] [255 80 0]" {
		t.Errorf("drew %s", got)
	}
}

func TestAGamesPluginChecksAScene(t *testing.T) {
	with := func(change func(p *kernel.Plugin)) kernel.Plugin {
		p := Water
		change(&p)
		return p
	}
	declaring := func(settings string) kernel.Plugin { return with(func(p *kernel.Plugin) { p.Settings = settings }) }
	calling := func(call func(s kernel.Scene) error) kernel.Plugin {
		return with(func(p *kernel.Plugin) { p.Configure = func(s kernel.Scene, _ *kernel.Plugin) error { return call(s) } })
	}
	errDry := errors.New("too dry")
	for _, c := range []struct {
		plugin        kernel.Plugin
		members, want string
	}{
		{Water, `{"water": {"levl": 1}}`, `did you mean "level"?`},
		{Water, `{"water": {"level": -1}}`, "expected: a number, at least 0"},
		{Water, `{"water": {"level": 101}}`, "harbour.json: the water is above the camera"},
		{Water, `{"entities": [{"components": {"buoy": {"radius": 1}}}]}`, `entity "e0": its buoy does nothing, since it has no transform`},
		{Water, `{"uses": [], "water": {}}`, `water has no effect: "uses" lacks the plugin "water"`},
		{declaring(`{"physics": {"type": "boolean"}}`), `{}`, `the settings of plugin "water": a scene already has the key "physics"`},
		{declaring(`{"water": {"type": "number", "minimun": 0}}`), `{}`, `did you mean "minimum"?`},
		{declaring(`{"water": {"type": "object", "properties": {}, "required": ["level"]}}`), `{}`, `"required" names it`},
		{declaring(`{"water"`), `{}`, `the settings of plugin "water": `},
		{calling(func(kernel.Scene) error { return errDry }), `{}`, `harbour.json: plugin "water": too dry`},
		{calling(func(s kernel.Scene) error { s.Reject(errDry, "water"); return nil }), `{}`, "1. /water\n   too dry"},
		{calling(func(s kernel.Scene) error { s.Check(func(*kernel.World) error { return errDry }); return nil }), `{}`, "1. /entities\n   too dry"},
		{calling(func(s kernel.Scene) error { return s.ReadFile(nil, "water", "map") }), `{}`, "1. /water/map\n   missing"},
	} {
		_, warnings, err := loadHarbour(c.members, fstest.MapFS{}, scene.Options{Plugins: []kernel.Plugin{c.plugin}})
		if got := fmt.Sprint(warnings, err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.members, got, c.want)
		}
	}
}

func TestAGamesPluginReadsTheFileThatAnOverlayNames(t *testing.T) {
	var depth int
	p := Water
	p.Settings = `{"charts": {"type": "array", "items": {"type": "string", "format": "path"}}}`
	p.Configure = func(s kernel.Scene, _ *kernel.Plugin) error {
		return s.ReadFile(func(content []byte) (err error) {
			depth, err = strconv.Atoi(string(content))
			return err
		}, "charts", "0")
	}
	files := fstest.MapFS{"mods/deep.json": {Data: []byte(`{"charts": ["depth.txt"]}`)}, "mods/depth.txt": {Data: []byte("40")}}
	opts := scene.Options{Plugins: []kernel.Plugin{p}, Overlays: []string{"mods/deep.json"}}
	s, _, err := loadHarbour(`{}`, files, opts)
	if err != nil || depth != 40 || !slices.Contains(s.Files(), "mods/depth.txt") {
		t.Fatalf("read %d: %v", depth, err)
	}
	files["mods/depth.txt"].Data = []byte("deep")
	if _, _, err = loadHarbour(`{}`, files, opts); !errors.Is(err, strconv.ErrSyntax) || !strings.HasPrefix(err.Error(), "mods/depth.txt: ") {
		t.Errorf("got %v", err)
	}
}

func TestRootsAndOverlays(t *testing.T) {
	files := fstest.MapFS{"game/project.json": {Data: []byte(`{"format": "molen/project@1", "name": "game"}`)}, "repo/.git": {}}
	for file, want := range map[string]string{"game/scenes/a.json": "game", "repo/a/b/c.json": "repo", "loose/a.json": "loose"} {
		if got := must.Get(scene.Root(files, file, scene.Options{})); got != want {
			t.Errorf("the root of %s is %s, want %s", file, got, want)
		}
	}
	for relative, want := range map[string]string{"../hard.json": "game/hard.json", "../../m/mod.json": "m/mod.json", "../../m/hard.json": ""} {
		if got, err := scene.ResolveOverlay(files, "game/tests/a.json", relative, scene.Options{}); got != want || (err != nil) != (want == "") {
			t.Errorf("%s is %q (%v), want %q", relative, got, err, want)
		}
	}
}
