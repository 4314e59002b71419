package broad

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/physics/internal/geom"
)

func cube(at geom.Vec, half float64) geom.Box { return (&geom.Box{Min: at, Max: at}).Grown(half) }

// Whole numbers make boxes that only just touch, and rays along their faces.
func point(r *rand.Rand, n int) geom.Vec {
	return geom.V(float64(r.IntN(2*n+1)-n), float64(r.IntN(2*n+1)-n), float64(r.IntN(2*n+1)-n))
}

func TestQueriesMatchBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var tree, twin Tree
	var leaves [200]int32
	var boxes [200]geom.Box
	met := 0
	for range 3000 {
		i, box := r.IntN(len(leaves)), cube(point(r, 12), float64(r.IntN(4)))
		switch boxes[i] = box; {
		case leaves[i] == 0:
			leaves[i] = tree.Insert(&box, int32(i))
		case r.IntN(3) == 0:
			tree.Remove(leaves[i])
			leaves[i] = 0
		default:
			tree.Move(leaves[i], &box)
		}
		twin.CopyFrom(&tree)
		tree, twin = twin, tree

		from, way, half := point(r, 12), point(r, 1), float64(r.IntN(3))
		query, steps := cube(from, half), r.IntN(20)
		var near, along []int32
		for i := range boxes {
			if leaves[i] != 0 && boxes[i].Overlaps(&query) {
				near = append(near, int32(i))
			}
			for s := 0; s <= steps && leaves[i] != 0; s++ {
				if moved := cube(from.AddScaled(way, float64(s)), half); boxes[i].Overlaps(&moved) {
					along = append(along, int32(i))
					break
				}
			}
		}
		if got := tree.AppendOverlaps(nil, &query); !slices.Equal(slices.Sorted(slices.Values(got)), near) {
			t.Fatalf("%v overlaps %v, want %v", query, got, near)
		}
		got := tree.AppendAlong(nil, from, way.Unit(geom.V(1, 0, 0)), way.Len()*float64(steps), geom.V(half, half, half))
		if !slices.Equal(slices.Sorted(slices.Values(got)), along) {
			t.Fatalf("%v along %v meets %v, want %v", query, way, got, along)
		}
		met += min(len(near), len(along))
	}
	if met < 1000 {
		t.Errorf("only %d boxes were found", met)
	}
}

func TestStaysShallow(t *testing.T) {
	for name, boxOf := range map[string]func(float64) geom.Box{
		"in a row":  func(i float64) geom.Box { return cube(geom.V(i, 0, 0), 0.5) },
		"in a grid": func(i float64) geom.Box { return cube(geom.V(math.Mod(i, 64), math.Floor(i/64), 0), 0.6) },
		"the same":  func(float64) geom.Box { return cube(geom.Vec{}, 1) },
		"points":    func(i float64) geom.Box { return cube(geom.V(i, 0, 0), 0) },
		"nested":    func(i float64) geom.Box { return cube(geom.Vec{}, i) },
		"spreading": func(i float64) geom.Box { return cube(geom.V(math.Pow(1.01, i), 0, 0), 1) },
	} {
		var tree Tree
		for i := range int32(4096) {
			box := boxOf(float64(i))
			tree.Insert(&box, i)
		}
		if height := tree.nodes[tree.root].height; height > tall+16 {
			t.Errorf("%s: height %d", name, height)
		}
	}
}

func TestGrownTreeDoesNotAllocate(t *testing.T) {
	var tree Tree
	box, items := cube(geom.Vec{}, 1), make([]int32, 0, 128)
	for i := range int32(100) {
		tree.Insert(&box, i)
	}
	if n := testing.AllocsPerRun(10, func() {
		leaf := tree.Insert(&box, 100)
		tree.Move(leaf, &box)
		tree.AppendOverlaps(items, &box)
		tree.AppendAlong(items, geom.Vec{}, geom.V(1, 0, 0), 1, geom.Vec{})
		tree.Remove(leaf)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
