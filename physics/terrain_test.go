package physics

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"math"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/rig"
)

func encode(t *testing.T, img image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// rampLayout and rampFile rise from 0 at x = 10 to 8 at x = 18.
var rampLayout = TerrainLayout{Origin: [2]float64{10, 0}, ChunkSize: 4, GridSize: [2]float64{2, 1}, MaxHeight: 8}

func rampFile(t *testing.T) []byte {
	return encode(t, &image.Gray16{Pix: []byte{0, 0, 255, 255, 0, 0, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 2, 2)})
}

func ramp(t *testing.T) *Terrain {
	t.Helper()
	terrain, err := NewTerrain(rampLayout, rampFile(t))
	if err != nil {
		t.Fatal(err)
	}
	return terrain
}

func chunk(name string, data ...byte) []byte {
	body := append([]byte(name), data...)
	return binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), body...), crc32.ChecksumIEEE(body))
}

const headerEnd = len(pngSignature) + 25

func withHeader(file []byte, width, height uint32) []byte {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height)
	return slices.Concat([]byte(pngSignature), chunk("IHDR", append(header, 16, 0, 0, 0, 0)...), file[headerEnd:])
}

func TestTerrainSampling(t *testing.T) {
	terrain := ramp(t)
	for x, want := range map[float64]float64{10: 0, 12: 2, 18: 8, -1e300: 0, 1e300: 8} {
		if got := terrain.HeightAt(x, 1); got != want {
			t.Errorf("height at x = %v is %v, want %v", x, got, want)
		}
	}
	// The samples one pixel away are both off the edge, so half the rise shows.
	want := dmath.Vec3{-0.5, 1, 0}.Div(math.Sqrt(1.25))
	if got := terrain.NormalAt(14, 1); got != want || terrain.SlopeAt(14, 1) != 1-want[1] {
		t.Errorf("normal is %v and slope %v, want normal %v", got, terrain.SlopeAt(14, 1), want)
	}
}

func TestTerrainRays(t *testing.T) {
	const miss = -1
	terrain, down := ramp(t), dmath.Vec3{0, -3, 0}
	for _, c := range []struct {
		name          string
		origin, dir   dmath.Vec3
		maxDist, want float64
	}{
		{"down", dmath.Vec3{13, 10, 1}, down, 100, 7},
		{"level", dmath.Vec3{0, 5, 1}, dmath.Vec3{1, 0, 0}, 100, 15},
		{"from below", dmath.Vec3{13, 1, 1}, down, 0, 0},
		{"too short", dmath.Vec3{13, 10, 1}, down, 6.9, miss},
		{"4096 advances", dmath.Vec3{13, 10, 1}, dmath.Vec3{0, 1, 0}, 8192, miss},
	} {
		hit, ok, err := terrain.Raycast(c.origin, c.dir, c.maxDist)
		if err != nil || ok != (c.want != miss) || ok && math.Abs(hit.Distance-c.want) > 1e-6 {
			t.Errorf("%s: got %v, %v, %v; want distance %v", c.name, hit, ok, err, c.want)
		}
	}
	fails := func(dir dmath.Vec3, maxDist float64, text string) {
		t.Helper()
		_, _, err := terrain.Raycast(dmath.Vec3{13, 10, 1}, dir, maxDist)
		rig.WantError(t, err, text)
	}
	fails(dmath.Vec3{0, 1, 0}, 8193, "only 8192")
	fails(dmath.Vec3{}, 1, "length 0")
	fails(dmath.Vec3{math.NaN()}, 1, "finite")
	fails(down, -1, "maxDist")
}

func TestAncillaryChunksAreIgnored(t *testing.T) {
	file := rampFile(t)
	file = slices.Concat(file[:headerEnd], chunk("tRNS", 255, 255), chunk("gAMA", 0, 0, 0, 1), file[headerEnd:])
	terrain, err := NewTerrain(rampLayout, file)
	if err != nil || !slices.Equal(terrain.samples, ramp(t).samples) {
		t.Fatalf("got %+v, %v", terrain, err)
	}
}

func TestBadHeightmaps(t *testing.T) {
	good := rampFile(t)
	flipped := slices.Clone(good)
	flipped[headerEnd+10] ^= 1
	for want, file := range map[string][]byte{
		"not a PNG":                      []byte("GIF89a"),
		"fails its checksum":             flipped,
		"column 1 of row 0 has a colour": encode(t, &image.RGBA{Pix: []byte{0, 0, 0, 255, 9, 9, 8, 255, 15: 0}, Stride: 8, Rect: image.Rect(0, 0, 2, 2)}),
		"1 by 2":                         withHeader(good, 1, 2),
		"8193 by 2":                      withHeader(good, 8193, 2),
		"8192 by 2049":                   withHeader(good, 8192, 2049),
		"4294967295 by":                  withHeader(good, math.MaxUint32, math.MaxUint32),
		"pixels are damaged":             withHeader(good, 2, 3),
		"begin with a head":              slices.Concat([]byte(pngSignature), good[headerEnd:]),
	} {
		_, err := NewTerrain(rampLayout, file)
		rig.WantError(t, err, want)
	}
	for n := len(pngSignature); n < len(good); n++ {
		_, err := NewTerrain(rampLayout, good[:n])
		rig.WantError(t, err, "cut off")
	}
}

func TestBadLayouts(t *testing.T) {
	for want, spoil := range map[string]func(*TerrainLayout){
		"origin":     func(l *TerrainLayout) { l.Origin[1] = math.NaN() },
		"chunkSize":  func(l *TerrainLayout) { l.ChunkSize = 0 },
		"gridSize":   func(l *TerrainLayout) { l.GridSize[0] = 0 },
		"not finite": func(l *TerrainLayout) { l.ChunkSize = math.MaxFloat64 },
		"height":     func(l *TerrainLayout) { l.MinHeight = l.MaxHeight },
	} {
		layout := rampLayout
		spoil(&layout)
		_, err := NewTerrain(layout, rampFile(t))
		rig.WantError(t, err, want)
	}
}
