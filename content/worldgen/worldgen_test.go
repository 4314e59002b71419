package worldgen

import (
	"embed"
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	publicpack "github.com/molen-sim/molen/content/pack"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/value"
)

// The cross-check runs these tests where there are no files.
//
//go:embed testdata/village
var villageFiles embed.FS

// village returns the test's project, with each text of some pairs replaced by the next.
func village(edits ...string) fstest.MapFS {
	files, disk := fstest.MapFS{}, must.Get(fs.Sub(villageFiles, "testdata/village"))
	for _, name := range append(must.Get(fs.Glob(disk, "*.json")), must.Get(fs.Glob(disk, "styles/*"))...) {
		files[name] = &fstest.MapFile{Data: []byte(strings.NewReplacer(edits...).Replace(string(must.Get(fs.ReadFile(disk, name)))))}
	}
	return files
}

func generate(files fstest.MapFS, batch string) (*Output, error) {
	l, err := Load((*publicpack.Set)(pack.NewSet(must.Get(pack.ReadFolder(files, "styles", nil)))))
	if err != nil {
		return nil, err
	}
	return l.Generate(value.Merge(value.MustParse(string(files["batch.json"].Data)), value.MustParse(batch)))
}

// wood scatters the specification's example.
func wood(bounds string, tier int, edits ...string) *Output {
	files := village()
	files["styles/stylepack.json"].Data = []byte(`{"format":"molen/stylepack@1","name":"p","version":"1","namespace":"a","styles":{"a.house":"house.json"},
		"scatter":{"a.s":"plants.json"},"defaults":{"style":"a.house","scatter":"a.s"},"attribution":[{"text":"t","license":"l"}]}`)
	files["styles/house.json"] = village("village.", "a.")["styles/house.json"]
	files["styles/plants.json"].Data = []byte(strings.NewReplacer(edits...).Replace(`{"format":"molen/scatter@1","id":"a.s","title":"t","surface":{"default":"#000000"},
		"defaults":{"avoid":{"roads":0,"buildings":0,"water":0},"lod":{"keepByTier":[1,0.5],"maxInstancesPerBatch":4000}},
		"rules":[{"id":"r","classes":["wood"],"densityPerHectare":100,"clustering":{"scale":40},"populations":[{"model":"builtin:shrub",
		"weight":1,"scale":{"min":1,"max":2},"tint":{"hue":0.1,"saturation":0.2,"lightness":0.3}}]}]}`))
	return must.Get(generate(files, fmt.Sprintf(`{"buildings":[],"props":[],"tier":%d,"scatter":{"emitBounds":%s,
		"polygons":[{"label":"wood","ring":[[-200,-200],[200,-200],[200,200],[-200,200]]}]}}`, tier, bounds)))
}

const square = "[-200,-200,200,200]"

func TestScatterIsTheSpecifications(t *testing.T) {
	if d, c := seed(1).draw(0), cell(-1, 2, 3, 4); d != 2980047484.0/(1<<32) || c != 1670460224 {
		t.Errorf("draw %v, cell %v", d, c)
	}
	if o := wood(square, 0); o.PropCount() != 483 || o.Hash() != "sha256:b52efe823743495e77be3b0ea753c32ac2c6b07521066ea6e739c0437a43f124" {
		t.Errorf("%d props, %s", o.PropCount(), o.Hash())
	}
}

func TestPartsOfAScatterAreSubsets(t *testing.T) {
	whole := wood(square, 0).sets[0].instances
	count := func(o *Output) int {
		for _, in := range o.sets[0].instances {
			if !slices.Contains(whole, in) {
				t.Fatalf("the whole lacks %v", in)
			}
		}
		return o.PropCount()
	}
	quarters := 0
	for _, b := range []string{"[-200,-200,0,0]", "[0,-200,200,0]", "[-200,0,0,200]", "[0,0,200,200]"} {
		quarters += count(wood(b, 0))
	}
	if far, limited := count(wood(square, 1)), count(wood(square, 0, "4000", "50")); quarters != len(whole) || far >= len(whole) || limited != 50 {
		t.Errorf("of %d: %d in quarters, %d in tier 1, %d under a limit", len(whole), quarters, far, limited)
	}
	for i, in := range wood(square, 0, `"weight":1,`, `"weight":1,"widthScale":{"min":2,"max":2},`).sets[0].instances {
		if in[4], in[6] = in[4]/2, in[6]/2; in != whole[i] {
			t.Fatalf("widthScale makes %v of %v", in, whole[i])
		}
	}
}

func TestExclusionsKeepPropsAway(t *testing.T) {
	o := must.Get(generate(village(), `{"props":[],"scatter":{"exclusions":[{"polyline":[[30,-50],[30,0]],"width":20,"radius":0,"kind":"roads"},
		{"ring":[[90,-40],[110,-40],[110,0],[90,0]],"radius":8}]}}`))
	near := o.PropsNear(0, 0, 1000)
	if len(near) < 20 || slices.ContainsFunc(near, func(p NearProp) bool { return math.Abs(p.X-30) < 14 || math.Abs(p.X-100) < 18 }) {
		t.Errorf("props: %v", near)
	}
}

func TestAVillageHasOneHashEverywhere(t *testing.T) {
	if got := must.Get(generate(village(), `{}`)).Hash(); got != "sha256:b4d408358acf45da3eb823d3fd0e70f165fa4db7475e7845f50c0538f225c4b9" {
		t.Error(got)
	}
}

func TestAStylePackMayBeUTF16(t *testing.T) {
	files := village("\n", "\r\n")
	for name, f := range files {
		if strings.HasPrefix(name, "styles/") {
			f.Data = must.Get(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+string(f.Data)))))
		}
	}
	if got, want := must.Get(generate(files, `{}`)).Hash(), must.Get(generate(village(), `{}`)).Hash(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestChoicesAreIndependent(t *testing.T) {
	colours := func(edits ...string) map[dmath.Vec3]bool {
		seen := map[dmath.Vec3]bool{}
		for _, c := range must.Get(generate(village(edits...), `{}`)).surfaces.merged().colours {
			seen[c] = true
		}
		return seen
	}
	before := fmt.Sprint(colours())
	if fmt.Sprint(colours(`"type": "hip"`, `"type": "gable"`)) != before || fmt.Sprint(colours(`"version": "1"`, `"version": "2"`)) == before {
		t.Error("colours must follow the pack's version, and not the roofs")
	}
}

func TestHeightAndWingsHoldWhereverABuildingStands(t *testing.T) {
	for _, form := range []string{"flat", "gable", "hip", "pyramid", "shed", "mansard", "gambrel"} {
		for _, angle := range []float64{0, 0.3, math.Pi / 4, 2, 4} {
			frame := rectangle{centre: dmath.Vec2{100 * angle, -7}, axis: dmath.Vec2{dmath.Cos(angle), dmath.Sin(angle)}}
			corners := ring{{0, 0}, {15, 0}, {15, 7}, {7, 7}, {7, 15}, {0, 15}}
			outline := value.ArrayOf(6, func(i int) value.Value { p := frame.at(corners[i][0], corners[i][1]); return value.Numbers(p[:]...) })
			o := must.Get(generate(village(), fmt.Sprintf(`{"buildings":[{"identity":"b","labels":[%q],"height":5.5,"outline":%s}]}`, form, outline)))
			top := 0.0
			for _, p := range o.surfaces.merged().points {
				top = max(top, p[1])
			}
			in, out := frame.at(3, 12), frame.at(9, 9)
			if b := o.buildings[0]; math.Abs(top-5.5) > 1e-9 || len(b.wings) != 2 || b.Roof != form || o.BuildingAt(in[0], in[1]) == nil || o.BuildingAt(out[0], out[1]) != nil {
				t.Errorf("%s at %v: %v tall, %d wings, roof %s", form, angle, top, len(b.wings), b.Roof)
			}
		}
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	outline := func(points string) string {
		return `{"buildings":[{"identity":"b","labels":[],"outline":` + points + `}]}`
	}
	for _, c := range []struct {
		batch, want string
		edits       []string
	}{
		{outline(`[[0,0],[9,9],[9,0],[0,9]]`), "/buildings/0/outline", nil},
		{outline(`[[0,0],[4,4],[8,8],[8,0],[4,4],[0,8]]`), "crosses itself", nil},
		{`{}`, "/rules/0/densityPerHectare", []string{`"densityPerHectare": 200`, `"densityPerHectare": 20001`}},
		{`{"fallbackStyle":"village.hous"}`, "village.house", nil},
		{`{}`, "styles.village.house.materials.roof", []string{"palette:#a8503a", "matgraph:village.tile"}},
		{`{"scatter":{"emitBounds":[0,0,1e6,1e6],"polygons":[{"label":"wood","ring":[[0,0],[1e6,0],[0,1e6]]}]}}`, "scatter.emitBounds", nil},
	} {
		if _, err := generate(village(c.edits...), c.batch); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v; want %s", err, c.want)
		}
	}
}
