package render_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/format/animation"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/render"
	"github.com/molen-sim/molen/value"
)

func thing(pos, look string) string {
	return `{"transform": {"pos": [` + pos + `]}, "renderable": {` + look + `}}`
}

func populate(w *kernel.World, things ...string) *kernel.World {
	for i, components := range things {
		must.Get(w.SpawnJSON(w.ID(fmt.Sprint("thing", i)), value.MustParse(components)))
	}
	return w
}

func draw(camera string, things ...string) *image.RGBA {
	return must.Get(render.New(value.MustParse(camera), 100, 100)).Draw(populate(must.Get(kernel.New(kernel.Config{})), things...))
}

func coverage(img *image.RGBA) float64 { return render.Measure(img, img.Rect).Coverage }

func isRed(c color.RGBA) bool { return c.R > 100 && c.G < 30 && c.B < 30 }

const above = `{"mode": "top-down-ortho", "center": [0, 0], "viewHeight": 10}`

func TestShapesCoverTheirArea(t *testing.T) {
	const front = `{"mode": "fixed", "position": [0, 0, 286.47], "fov": 2}` // 10 high at the origin
	for _, c := range []struct {
		shape      string
		side, plan float64
	}{
		{"box", 32, 16}, {"sphere", 8 * math.Pi, 4 * math.Pi}, {"cylinder", 32, 4 * math.Pi},
		{"cone", 16, 4 * math.Pi}, {"capsule", 16 + 4*math.Pi, 4 * math.Pi},
	} {
		it := thing("0, 0, 0", `"size": [4, 8, 4], "shape": "`+c.shape+`"`)
		side, plan := 100*coverage(draw(front, it)), 100*coverage(draw(above, it))
		if math.Abs(side-c.side) > 1 || math.Abs(plan-c.plan) > 0.5 {
			t.Errorf("a %s covers %.1f from the side and %.1f from above; want %.1f and %.1f", c.shape, side, plan, c.side, c.plan)
		}
	}
}

func TestTheNearerPropIsSeen(t *testing.T) {
	high, low := thing("3, 2, -3", `"color": "#f00"`), thing("3, 0, -3", `"color": "#00f", "size": [3, 1, 3]`)
	for _, img := range []*image.RGBA{draw(above, high, low), draw(above, low, high)} {
		if c := img.RGBAAt(80, 20); !isRed(c) { // +x is right, and -z is up
			t.Errorf("got %v, want red", c)
		}
	}
}

func TestAFloorThatPassesTheCameraIsClipped(t *testing.T) {
	img := draw(`{"mode": "fixed", "position": [0, 1, 0], "lookAt": [0, 1, -1]}`,
		thing("0, 0, 0", `"size": [1e6, 0.1, 1e6]`), thing("0, 1, 5", `"color": "#f00"`))
	top, bottom := render.Measure(img, image.Rect(0, 0, 100, 50)), render.Measure(img, image.Rect(0, 50, 100, 100))
	if top.Coverage != 0 || bottom.Coverage != 1 {
		t.Errorf("above the horizon: %+v; below: %+v", top, bottom)
	}
}

func TestAShadowFallsAwayFromTheSun(t *testing.T) {
	floor := thing("0, -0.5, 0", `"size": [20, 1, 20], "color": "#ccc"`)
	if bare := draw(above, floor); render.Measure(bare, bare.Rect).Colors != 1 {
		t.Error("a bare floor shades itself")
	}
	img := draw(above, floor, thing("0, 4, 0", `"shape": "sphere"`))
	if shaded, lit := img.RGBAAt(70, 27).R, img.RGBAAt(30, 73).R; shaded > 140 || lit < 200 {
		t.Errorf("the floor is %d in the shadow and %d across from it", shaded, lit)
	}
}

// A gap or an overlap between triangles would show in a faint prop as a third colour.
func TestTrianglesMeetExactly(t *testing.T) {
	for _, shape := range []string{"box", "cylinder"} {
		img := draw(above, thing("0.025, 0, 0.025", `"size": [30, 1, 30], "opacity": 0.5, "color": "#f00", "shape": "`+shape+`"`))
		if m := render.Measure(img, img.Rect); m.Colors != 1 || m.Coverage != 1 || m.Mean.G < 20 {
			t.Errorf("a faint %s gives %+v", shape, m)
		}
	}
}

func TestWithNoCameraEverythingIsInView(t *testing.T) {
	w := populate(must.Get(kernel.New(kernel.Config{})), thing("500, 0, 0", `"size": [40, 5, 10]`))
	for _, size := range [][2]int{{120, 40}, {40, 120}} {
		img := must.Get(render.New(value.Value{}, size[0], size[1])).Draw(w)
		inner := img.Rect.Inset(1)
		all, within := coverage(img)*float64(size[0]*size[1]), render.Measure(img, inner).Coverage*float64(inner.Dx()*inner.Dy())
		if all < 300 || math.Abs(all-within) > 0.5 {
			t.Errorf("at %v, %.0f pixels are covered, %.0f of them off the border", size, all, within)
		}
	}
}

func TestExtremesAreDrawnWithoutHarm(t *testing.T) {
	for _, camera := range []string{above, `null`, `{"mode": "fixed", "position": [0, 0, 0], "fov": 179}`} {
		for _, size := range []string{"0, 0, 0", "1e9, 1e9, 1e9", "1e-300, 1, 1e9"} {
			for _, shape := range []string{"box", "capsule"} {
				look := `"size": [` + size + `], "shape": "` + shape + `"`
				if img := draw(camera, thing("0, 0, 0", look), thing("1e9, -1e9, 1e9", look)); !img.Opaque() {
					t.Errorf("%s through %s has holes", look, camera)
				}
			}
		}
	}
	for _, size := range [][2]int{{0, 1}, {1, render.MaxSide + 1}} {
		if _, err := render.New(value.Value{}, size[0], size[1]); err == nil {
			t.Errorf("the size %v was taken", size)
		}
	}
}

// fair has every shape, on terrain, and a red ball that crosses it in 20 ticks.
func fair() (*kernel.World, *render.Renderer) {
	heights := must.Get(physics.GenerateHeightmap(physics.HeightmapOptions{Side: 17}))
	layout := physics.TerrainLayout{Origin: [2]float64{-12, -12}, ChunkSize: 24, GridSize: [2]float64{1, 1}, MinHeight: -2.5, MaxHeight: -0.5}
	w := populate(must.Get(kernel.New(kernel.Config{}, must.Get(physics.NewTerrain(layout, heights)).Plugin(), rigid.Components())),
		thing("-4, 0.5, 3", `"shape": "sphere", "size": [2, 2, 2], "color": "#f00"`),
		thing("-5, 0, -2", `"size": [2, 3, 1], "rot": [0.1, 0.3, 0.2, 0.9], "color": "#4aa3ff"`),
		thing("-2, 0, -2", `"shape": "cylinder", "size": [1.5, 3, 1.5]`),
		thing("0.5, 0, -2", `"shape": "cone", "size": [2, 3, 2], "color": "#ffd23f"`),
		thing("3, 0.3, -2", `"shape": "capsule", "size": [1.3, 3, 1.3], "color": "#b06cff"`),
		thing("0, 0.5, 0.5", `"size": [3, 2, 0.3], "color": "#5ce1e6", "opacity": 0.5`),
		`{"transform": {"pos": [5, 0, -2]}, "collider3d": {"shape": {"type": "convexHull", "points": [0,0,0, 2,0,0, 0,0,2, 2,0,2, 1,2.7,1]}}}`)
	_ = w.AddSystem("roll", func(*kernel.Tick) error {
		ball := kernel.Transforms.Edit(w, w.ID("thing0"))
		ball.Pos = ball.Pos.Add(dmath.Vec3{0.4, 0, 0})
		return nil
	})
	return w, must.Get(render.New(value.MustParse(`{"mode": "fixed", "position": [0.3, 5, 11], "lookAt": [0, 0, 0], "fov": 45}`), 160, 100))
}

func digest(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// scripts/cross-check runs this on every target.
func TestOnePictureEverywhere(t *testing.T) {
	w, r := fair()
	film := animation.New(20, w.TickRate())
	first := r.Draw(w)
	for range 20 {
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
	}
	later := r.Draw(w)
	left, right := image.Pt(26, 62), image.Pt(130, 62)
	if !isRed(first.RGBAAt(left.X, left.Y)) || isRed(first.RGBAAt(right.X, right.Y)) ||
		isRed(later.RGBAAt(left.X, left.Y)) || !isRed(later.RGBAAt(right.X, right.Y)) {
		t.Error("the red ball should be on the left at tick 0, and on the right at tick 20")
	}
	film.Add(first)
	film.Add(later)
	var still, moving bytes.Buffer
	if png.Encode(&still, first) != nil || film.Encode(&moving) != nil {
		t.Fatal("cannot encode")
	}
	pinned := func(what string, data []byte, want string) {
		if got := digest(data); got != want {
			t.Errorf("%s: %s, want %s", what, got, want)
		}
	}
	pinned("the pixels at tick 0", first.Pix, "1b59dc276a7a5019")
	pinned("the pixels at tick 20", later.Pix, "f4bce6bc83cfa67f")
	pinned("the GIF", moving.Bytes(), "14510eeffb523077")
	if strings.HasPrefix(runtime.Version(), "go1.26") { // another release may compress the same pixels differently
		pinned("the PNG", still.Bytes(), "d7fb6b4213dccf4a")
	}
}

func TestTheFairLooksAsItDid(t *testing.T) {
	w, r := fair()
	r.Draw(populate(must.Get(kernel.New(kernel.Config{})), thing("0, 0, 0", ""))) // must leave nothing behind
	if err := render.Golden("testdata/fair.png", r.Draw(w), 0); err != nil {
		t.Error(err)
	}
}

func TestGolden(t *testing.T) {
	stem := t.TempDir() + "/new/box"
	box, moved := draw(above, thing("0, 0, 0", "")), draw(above, thing("1, 0, 0", ""))
	expect := func(update string, img image.Image, tolerance uint8, want string, files ...string) {
		t.Helper()
		t.Setenv("UPDATE_GOLDENS", update)
		if got := fmt.Sprint(render.Golden(stem+".png", img, tolerance)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
		var there []string
		for _, suffix := range []string{".png", ".got.png", ".diff.png"} {
			if _, err := os.Stat(stem + suffix); err == nil {
				there = append(there, suffix)
			}
		}
		if fmt.Sprint(there) != fmt.Sprint(files) {
			t.Errorf("the files are %v, want %v", there, files)
		}
	}
	expect("", box, 0, "is missing")
	expect("0", box, 0, "is missing")
	expect("1", box, 0, "<nil>", ".png")
	expect("", moved, 0, "200 pixels in (45,45)-(65,55) differ", ".png", ".got.png", ".diff.png")
	expect("", moved, 255, "<nil>", ".png")
	expect("", box.SubImage(image.Rect(0, 0, 9, 9)), 255, "100x100 and 9x9", ".png", ".got.png")
	expect("1", image.NewGray(image.Rect(0, 0, 8193, 1)), 0, "<nil>", ".png")
	expect("", box, 0, "the limit is 8192 a side", ".png", ".got.png")
	expect("1", moved, 0, "<nil>", ".png")
	expect("", moved, 0, "<nil>", ".png")
}

func TestToleranceIsInclusiveAndOriginsDoNotMatter(t *testing.T) {
	a, b := image.NewRGBA(image.Rect(0, 0, 2, 2)), image.NewRGBA(image.Rect(5, 5, 7, 7))
	b.SetRGBA(6, 5, color.RGBA{A: 3})
	for tolerance, want := range map[uint8]render.Difference{2: {Pixels: 1, Region: image.Rect(1, 0, 2, 1), Largest: 3}, 3: {Largest: 3}} {
		if got := must.Get(render.Compare(a, b, tolerance)); got != want {
			t.Errorf("within %d: got %+v, want %+v", tolerance, got, want)
		}
	}
	if m := render.Measure(a, b.Rect); m != (render.Measures{}) {
		t.Errorf("a region outside the picture gives %+v", m)
	}
}

func BenchmarkDraw(b *testing.B) {
	w, _ := fair()
	r := must.Get(render.New(value.Value{}, 640, 400))
	for b.Loop() {
		r.Draw(w)
	}
}
