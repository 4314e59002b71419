package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

const sampleRate = 11025

// A note slides between two pitches, in hertz, as it dies away. Noise is a share, from 0 to 1.
type note struct{ from, to, seconds, noise float64 }

var sounds = map[string][]note{
	"shot":   {{900, 220, 0.09, 0.25}},
	"pop":    {{320, 90, 0.08, 0.4}},
	"crash":  {{140, 40, 0.3, 0.8}},
	"hurt":   {{260, 180, 0.07, 0.2}, {190, 70, 0.16, 0.2}},
	"pickup": {{784, 784, 0.06, 0}, {1175, 1175, 0.16, 0}},
	"alarm":  {{330, 440, 0.16, 0}, {440, 587, 0.24, 0}},
	"win":    {{523, 523, 0.11, 0}, {659, 659, 0.11, 0}, {784, 784, 0.11, 0}, {1047, 1047, 0.35, 0}},
	"lose":   {{392, 392, 0.16, 0}, {311, 311, 0.16, 0}, {262, 196, 0.4, 0}},
}

// wav returns notes as 8-bit mono.
func wav(notes []note) []byte {
	var samples []byte
	var phase, hiss float64
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range notes {
		count := int(n.seconds*sampleRate) &^ 1 // a chunk's length is even
		for i := range count {
			t := float64(i) / float64(count)
			phase += 2 * math.Pi * (n.from + (n.to-n.from)*t) / sampleRate
			hiss += (2*random.Float64() - 1 - hiss) / 2
			tone, loudness := math.Tanh(2*math.Sin(phase)), min(float64(i)/30, 1)*(1-t)
			samples = append(samples, byte(128.5+90*loudness*(tone*(1-n.noise)+hiss*n.noise)))
		}
	}
	const pcmMono, oneByteOfEightBits = 1<<16 | 1, 8<<16 | 1
	put := binary.LittleEndian.AppendUint32
	b := append(put([]byte("RIFF"), uint32(36+len(samples))), "WAVEfmt "...)
	for _, word := range []uint32{16, pcmMono, sampleRate, sampleRate, oneByteOfEightBits} {
		b = put(b, word)
	}
	return append(put(append(b, "data"...), uint32(len(samples))), samples...)
}
