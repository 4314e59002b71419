package physics

import (
	"bytes"
	"compress/zlib"
	"slices"
	"testing"
)

// pngOf writes a PNG of 2 by 2 pixels from its scanlines, each after its filter byte.
func pngOf(t *testing.T, depth, colourType, interlace byte, palette []byte, scanlines ...byte) []byte {
	t.Helper()
	var pixels bytes.Buffer
	z := zlib.NewWriter(&pixels)
	if _, err := z.Write(scanlines); err != nil || z.Close() != nil {
		t.Fatal(err)
	}
	file := append([]byte(pngSignature), chunk("IHDR", 0, 0, 0, 2, 0, 0, 0, 2, depth, colourType, 0, 0, interlace)...)
	if palette != nil {
		file = slices.Concat(file, chunk("PLTE", palette...), chunk("tRNS", 0, 128))
	}
	return slices.Concat(file, chunk("IDAT", pixels.Bytes()...), chunk("IEND"))
}

func TestEveryFormOfPNGGivesTheSameHeights(t *testing.T) {
	fine := []float32{0x0102 / 65535.0, 0x0304 / 65535.0, 0x0506 / 65535.0, 0x0708 / 65535.0}
	thirds := []float32{0, 1.0 / 3, 2.0 / 3, 1}
	for name, c := range map[string]struct {
		file []byte
		want []float32
	}{
		"16-bit grey":       {pngOf(t, 16, 0, 0, nil, 0, 1, 2, 3, 4, 0, 5, 6, 7, 8), fine},
		"interlaced":        {pngOf(t, 16, 0, 1, nil, 0, 1, 2, 0, 3, 4, 0, 5, 6, 7, 8), fine},
		"16-bit with alpha": {pngOf(t, 16, 4, 0, nil, 0, 1, 2, 255, 255, 3, 4, 0, 0, 0, 5, 6, 0, 9, 7, 8, 128, 0), fine},
		"16-bit RGB":        {pngOf(t, 16, 2, 0, nil, 0, 1, 2, 1, 2, 1, 2, 3, 4, 3, 4, 3, 4, 0, 5, 6, 5, 6, 5, 6, 7, 8, 7, 8, 7, 8), fine},
		"16-bit RGBA": {pngOf(t, 16, 6, 0, nil,
			0, 1, 2, 1, 2, 1, 2, 0, 0, 3, 4, 3, 4, 3, 4, 9, 9, 0, 5, 6, 5, 6, 5, 6, 255, 255, 7, 8, 7, 8, 7, 8, 0, 1), fine},
		"8-bit grey":       {pngOf(t, 8, 0, 0, nil, 0, 0, 85, 0, 170, 255), thirds},
		"8-bit with alpha": {pngOf(t, 8, 4, 0, nil, 0, 0, 255, 85, 0, 0, 170, 7, 255, 128), thirds},
		"8-bit RGB":        {pngOf(t, 8, 2, 0, nil, 0, 0, 0, 0, 85, 85, 85, 0, 170, 170, 170, 255, 255, 255), thirds},
		"2-bit grey":       {pngOf(t, 2, 0, 0, nil, 0, 0b0001_0000, 0, 0b1011_0000), thirds},
		"indexed":          {pngOf(t, 8, 3, 0, []byte{255, 255, 255, 170, 170, 170, 85, 85, 85, 0, 0, 0}, 0, 3, 2, 0, 1, 0), thirds},
	} {
		terrain, err := NewTerrain(rampLayout, c.file)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !slices.Equal(terrain.samples, c.want) {
			t.Errorf("%s: the samples are %v, want %v", name, terrain.samples, c.want)
		}
	}
}
