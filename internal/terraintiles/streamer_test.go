package terraintiles

import (
	"bytes"
	"image"
	"image/png"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/physics"
)

func hills() []byte {
	return must.Get(physics.GenerateHeightmap(physics.HeightmapOptions{Side: 4, Seed: 7}))
}

func sourceOf(descriptor string, tiles map[string][]byte) (Source, fstest.MapFS) {
	files := fstest.MapFS{"t.json": {Data: []byte("\ufeff" + descriptor)}}
	for name, data := range tiles {
		files[name] = &fstest.MapFile{Data: data}
	}
	return Source{Descriptor: "t.json", Read: files.ReadFile}, files
}

func TestATileHasItsHeightmapsSamples(t *testing.T) {
	source, _ := sourceOf(terrainWith(`"origin": [10, 20], "chunkSize": 3, "gridSize": [2, 3], "tileResolution": 4`), map[string][]byte{"1_2.png": hills()})
	models := must.Get(Open(source)).Settle(dmath.Vec3{12, 0, 24})
	if len(models) != 1 || models[0].Offset != (dmath.Vec3{13, 0, 26}) {
		t.Fatalf("got %+v", models)
	}
	points, _, _ := models[0].Mesh.Build()
	pixels := must.Get(png.Decode(bytes.NewReader(hills()))).(*image.Gray16)
	for column, want := range []uint16{0, 23373, 39461, 37640} {
		got := points[4+column]
		if pixels.Gray16At(column, 1).Y != want || got.Sub(dmath.Vec3{float64(column), float64(want) / 655.35, 1}).Norm() > 1e-4 {
			t.Errorf("column %d of the second row is at %v, from the pixel %d; want %d", column, got, pixels.Gray16At(column, 1).Y, want)
		}
	}
	if drop := points[16][1] - points[17][1]; drop != 5 {
		t.Errorf("the skirt hangs %v, want 5", drop)
	}
}

func TestDetailFallsWithDistance(t *testing.T) {
	for _, c := range []struct {
		resolution string
		distance   float64
		side       int
	}{{"129", 256, 129}, {"129", 257, 65}, {"129", 513, 33}, {"129", 5000, 17}, {"12", 600, 4}, {"2", 5000, 2}, {"1025", 0, 257}, {"1025", 5000, 129}} {
		source, _ := sourceOf(terrainWith(`"lod": {"skirts": false}, "streaming": {"loadRadius": 99, "unloadRadius": 99}, "tileResolution": `+c.resolution),
			map[string][]byte{"0_0.png": hills()})
		points, indices, _ := must.Get(Open(source)).Settle(dmath.Vec3{64 + c.distance, 900, 64})[0].Mesh.Build()
		if last := points[len(points)-1]; len(points) != c.side*c.side || slices.Max(indices) != len(points)-1 || last[0] != 128 || last[2] != 128 {
			t.Errorf("%v: %d points, the last at %v", c, len(points), last)
		}
	}
}

func TestADamagedTileIsNamedOnceAndRetried(t *testing.T) {
	source, files := sourceOf(terrainWith(`"gridSize": [3, 1], "tileResolution": 4`), map[string][]byte{"0_0.png": hills(), "1_0.png": hills()[:40]})
	s := must.Get(Open(source))
	play := func() (tiles int) {
		for range 4 * maxRetryWait {
			tiles = len(s.Update(dmath.Vec3{}))
			for len(s.results) < len(s.policy.loading) {
				runtime.Gosched()
			}
		}
		return tiles
	}
	if tiles, problems := play(), s.Problems(); tiles != 1 || len(problems) != 1 || !strings.Contains(problems[0], "1_0.png") {
		t.Errorf("%d tiles, and the problems %q", tiles, problems)
	}
	files["1_0.png"], files["2_0.png"] = files["0_0.png"], files["0_0.png"]
	if tiles := play(); tiles != 2 {
		t.Errorf("%d tiles; want the mended one too, and the hole left alone", tiles)
	}
}
