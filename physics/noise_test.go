package physics

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/molen-sim/molen/physics/internal/rig"
)

// The pixels come from a separate transcription of the algorithm, run in Node.
func TestGeneratedPixels(t *testing.T) {
	for _, c := range []struct {
		options HeightmapOptions
		want    []uint16
	}{
		{HeightmapOptions{Side: 4, Seed: 7}, []uint16{0, 0, 0, 0, 0, 23373, 39461, 37640, 0, 42290, 65535, 43424, 0, 31064, 39603, 25308}},
		{HeightmapOptions{Side: 3, Seed: 2000000011, Octaves: 2, Frequency: 1.7, Mainland: true}, []uint16{14656, 28055, 57107, 0, 54036, 61571, 25009, 49340, 65535}},
	} {
		file, err := GenerateHeightmap(c.options)
		if err != nil {
			t.Fatal(err)
		}
		img, err := readHeightmap(file)
		if err != nil {
			t.Fatal(err)
		}
		var got []uint16
		for pixel := range slices.Chunk(img.Pix, 2) {
			got = append(got, binary.BigEndian.Uint16(pixel))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, want %v", c.options, got, c.want)
		}
	}
}

func TestBadHeightmapOptions(t *testing.T) {
	for want, options := range map[string]HeightmapOptions{
		"0 by 0":       {},
		"4097 by 4097": {Side: 4097},
		"octaves":      {Side: 2, Octaves: -1},
		"seed is NaN":  {Side: 2, Seed: math.NaN()},
	} {
		_, err := GenerateHeightmap(options)
		rig.WantError(t, err, want)
	}
}
