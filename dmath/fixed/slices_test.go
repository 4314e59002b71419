package fixed

import (
	"slices"
	"testing"
)

func operands(n int) (a, b []Q16, boxes []Box) {
	r := seeded()
	for range n {
		a, b = append(a, draw[Q16](r)), append(b, draw[Q16](r))
		x, y, z, w := draw[Q16](r), draw[Q16](r), draw[Q16](r), draw[Q16](r)
		boxes = append(boxes, Box{Vec2[Q16]{min(x, y), min(z, w)}, Vec2[Q16]{max(x, y), max(z, w)}})
	}
	return a, b, boxes
}

// Windows of every length and alignment, in buffers that show a stray write.
func TestSlicesEqualTheirPlainTwins(t *testing.T) {
	const size = 2048
	r := seeded()
	as, bs, boxes := operands(size)
	for i := range 1000 {
		from := r.IntN(size - 100)
		to := from + i%100
		a, b := as[from:to], bs[from:to]
		for _, op := range [][2]func(dst, a, b []Q16){{AddSlices, addPlain}, {MulSlices, mulPlain}} {
			got, inPlace, want := slices.Clone(as), slices.Clone(as), slices.Clone(as)
			op[0](got[from:to], a, b)
			op[0](inPlace[from:to], inPlace[from:to], b)
			op[1](want[from:to], a, b)
			if !slices.Equal(got, want) || !slices.Equal(inPlace, want) {
				t.Fatalf("%d with %d: %d, in place %d, want %d", a, b, got[from:to], inPlace[from:to], want[from:to])
			}
		}
		if got, want := DotSlices(a, b), dotPlain(a, b); got != want {
			t.Fatalf("%d dot %d: %d, want %d", a, b, got, want)
		}
		box := boxes[i]
		if i%2 == 0 { // touches a box of the window at one corner
			box = Box{boxes[from].Max, Vec2[Q16]{Max16, Max16}}
		}
		var got, want [size]bool
		OverlapSlice(got[from:to], boxes[from:to], box)
		overlapPlain(want[from:to], boxes[from:to], box)
		if got != want {
			t.Fatalf("overlaps of %v: %v, want %v", box, got[from:to], want[from:to])
		}
	}
}

func TestSlicesRefuseWhatDoesNotFit(t *testing.T) {
	a, b, boxes := operands(64)
	for name, call := range map[string]func(){
		"short operand": func() { AddSlices(a, a, b[:32]) },
		"short dst":     func() { MulSlices(a[:32], b, b) },
		"shifted dst":   func() { MulSlices(a[1:], a[:63], b[1:]) },
		"dot":           func() { DotSlices(a, b[:32]) },
		"overlap":       func() { OverlapSlice(nil, boxes, Box{}) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if _, ours := recover().(string); !ours {
					t.Error("no refusal")
				}
			}()
			call()
		})
	}
	AddSlices(a[:32], a[32:], b[:32]) // neighbours do not overlap
}

func BenchmarkSlices(b *testing.B) {
	const n = 1024
	x, y, boxes := operands(n)
	dst, hits := make([]Q16, n), make([]bool, n)
	var sum Q32
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"Add/vector", func() { AddSlices(dst, x, y) }},
		{"Add/plain", func() { addPlain(dst, x, y) }},
		{"Mul/vector", func() { MulSlices(dst, x, y) }},
		{"Mul/plain", func() { mulPlain(dst, x, y) }},
		{"Dot/vector", func() { sum += DotSlices(x, y) }},
		{"Dot/plain", func() { sum += dotPlain(x, y) }},
		{"Overlap/vector", func() { OverlapSlice(hits, boxes, boxes[0]) }},
		{"Overlap/plain", func() { overlapPlain(hits, boxes, boxes[0]) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}
