package planar

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSearchesFollowReplacements(t *testing.T) {
	refits := 0
	eachList(t, func(t *testing.T, r *rand.Rand, x *Index, shapes []Shape) {
		for turn := range 300 {
			s := shapes[r.IntN(len(shapes))]
			s.Centre[r.IntN(2)] = shapes[r.IntN(len(shapes))].Centre[0]
			if x.Replace(r.IntN(len(shapes)), s); x.hasTree {
				refits++
			}
			p := grazing(r, shapes)
			want := allPlainly(shapes, &p)
			if got := x.AppendAll(nil, &p); !slices.Equal(got, want) || turn%100 > 90 && x.Next(&p, None) != append(want, None)[0] {
				t.Fatalf("%+v found %v, want %v", p, got, want)
			}
		}
	})
	if refits < 1000 {
		t.Errorf("only %d replacements kept the tree", refits)
	}
}

func TestPrefetchChangesNoResult(t *testing.T) {
	for _, l := range layouts {
		var x Index
		r := rand.New(rand.NewPCG(1, 1))
		shapes := fill(&x, r, cachedList+Batch/2, l.shape)
		x.grid.build(shapes)
		x.hasGrid = true
		for from := 0; from <= len(shapes); from += Batch {
			x.Prefetch(from)
		}
		p := grazing(r, shapes)
		if got, want := x.Next(&p, None), append(allPlainly(shapes, &p), None)[0]; got != want {
			t.Errorf("%s: found %d, want %d", l.name, got, want)
		}
	}
}
