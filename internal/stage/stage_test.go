package stage

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

// worldOf spawns an entity "it", at [1, 2, 3] unless the members say otherwise.
func worldOf(members string, plugins ...kernel.Plugin) *kernel.World {
	w := must.Get(kernel.New(kernel.Config{}, append([]kernel.Plugin{physics.Plugin(), rigid.Components()}, plugins...)...))
	must.Get(w.SpawnJSON(w.ID("it"), value.Merge(value.MustParse(`{"transform": {"pos": [1, 2, 3]}}`), value.MustParse("{"+members+"}"))))
	return w
}

func describe(set *Set) string {
	var lines []string
	for _, p := range set.Props {
		line := fmt.Sprintf("%s %.3g at %.3g %x", p.Shape, p.Size, p.Pos, p.Color)
		if p.Faint {
			line += " faint"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

const ball = `"collider3d": {"shape": {"type": "ball", "radius": 2}}`

func TestProps(t *testing.T) {
	for _, c := range [][2]string{
		{``, ""},
		{`"renderable": {}`, "box [1 1 1] at [1 2 3] b8bec8"},
		{`"renderable": {"shape": "cone", "size": [1, -2, 3], "color": "#f80", "opacity": 0.5}`, "cone [1 2 3] at [1 2 3] ff8800 faint"},
		{`"renderable": {"shape": 7, "size": ["a", 1e300], "color": "#ggg", "rot": [0, 0, 0, 0], "parts": [1]}`, "box [1 1 1] at [1 2 3] b8bec8"},
		{`"renderable": {"visible": false}, ` + ball, ""},
		{`"renderable": {"color": "#010203"}, ` + ball, "sphere [4 4 4] at [1 2 3] 010203"},
		{`"renderable": {"shape": "box"}, ` + ball, "box [1 1 1] at [1 2 3] b8bec8"},
		{`"renderable": {}, "transform": {"pos": [1e300, 0, 0]}`, ""},
		{`"renderable": {"offset": [1, 0, 0]}, "transform": {"rot": [0, 2, 0, 0], "scale": [2, 3, 4]}`, "box [2 3 4] at [-1 2 3] b8bec8"},
		{
			`"renderable": {"color": "#111", "parts": [{"shape": "cone"}, {"offset": [0, 1, 0], "color": "#222"}, {"visible": false}]}`,
			"cone [1 1 1] at [1 2 3] 111111; box [1 1 1] at [1 3 3] 222222",
		},
		{`"collider": {"shape": "circle", "radius": 2, "layer": 1, "mask": 1}, "kinematicBody": {"vel": [0, 0, 0], "slide": true}`, "cylinder [4 1 4] at [1 2 3] f2a641"},
		{`"collider": {"shape": "aabb", "halfExtents": [1, 2], "layer": 1, "mask": 1}, "transform": {"scale": [9, 9, 9]}`, "box [2 1 4] at [1 2 3] 7d8694"},
		{`"platformSolid": {"halfExtents": [3, 2]}`, "box [6 4 2] at [1 2 3] 7d8694"},
		{`"collider3d": {"shape": {"type": "capsule", "radius": 1, "halfHeight": 2}, "sensor": true}`, "capsule [2 6 2] at [1 2 3] 5ce1e6 faint"},
		{`"collider3d": {"shape": {"type": "cuboid", "hx": 1, "hy": 2, "hz": 3}, "offset": [0, 1, 0]}, "rigidbody": {"body": "dynamic"}`, "box [2 4 6] at [1 3 3] f2a641"},
		{`"collider3d": {"shape": {"type": "trimesh", "vertices": [0, 0, 0, 1, 0, 0, 0, 1, 0], "indices": [0, 1, 2]}}`, "mesh [1 1 1] at [1 2 3] 7d8694"},
	} {
		w := worldOf(c[0])
		before := w.Hash()
		set := New(value.Value{}).Set(w)
		if got := describe(set); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
		if text := set.AppendJSON(nil, nil); !json.Valid(text) || w.Hash() != before {
			t.Errorf("%s changed the world, or gave %s", c[0], text)
		}
	}
}

func TestAMalformedModelFallsBack(t *testing.T) {
	mesh := func(indices ...int) drawing.Model {
		return drawing.Model{Shape: drawing.Triangles, Size: one, Mesh: drawing.Mesh{Build: func() ([]dmath.Vec3, []int, []dmath.Vec3) {
			return []dmath.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, indices, []dmath.Vec3{{1, 1, 1}}
		}}}
	}
	for i, c := range []struct {
		model drawing.Model
		want  string
	}{
		{mesh(0, 1, 3), ""},
		{mesh(0, 1, -1, 0, 1, 2, 0), "mesh [1 1 1] at [1 2 3] 000000"},
		{drawing.Model{Shape: drawing.Hull}, ""},
		{drawing.Model{Shape: "torus", Size: one}, "box [1 1 1] at [1 2 3] 000000"},
		{drawing.Model{Size: dmath.Vec3{math.NaN()}}, ""},
	} {
		w := worldOf(`"platformSolid": {"halfExtents": [3, 2]}`) // the later drawer wins
		drawing.Add(w, drawing.Drawer{Entity: func(kernel.ID) (drawing.Model, bool) { return c.model, true }})
		set := New(value.Value{}).Set(w)
		if got := describe(set); got != c.want || !json.Valid(set.AppendJSON(nil, nil)) {
			t.Errorf("model %d: got %q, want %q", i, got, c.want)
		}
	}
}

func TestCameras(t *testing.T) {
	w := worldOf(`"transform": {"rot": [0, 1, 0, 0]}`)
	const follow = `{"mode": "follow", "offset": [0, 1, 5], "lookOffset": [1, 0, 0], `
	for _, c := range [][2]string{
		{`{"mode": "fixed", "position": [0, 5, 0], "fov": 30}`, "{fixed [0 5 0] [0 0 0] [0 0 -1] 30 0}"},
		{`{"mode": "free-fly", "position": [1, 1, 1], "lookAt": [1, 1, 1]}`, "{free-fly [1 1 1] [1 1 0] [0 1 0] 60 0}"},
		{follow + `"entity": "it"}`, "{follow [1 3 8] [2 2 3] [0 1 0] 60 0}"},
		{follow + `"entity": "it", "space": "local"}`, "{follow [1 3 -2] [0 2 3] [0 1 0] 60 0}"},
		{follow + `"entity": "gone"}`, "{auto "},
		{`{"mode": "top-down-ortho", "center": [4, 5], "viewHeight": 8, "cameraHeight": 9}`, "{top-down-ortho [4 9 5] [4 0 5] [0 0 -1] 60 8}"},
	} {
		if got := fmt.Sprint(New(value.MustParse(c[0])).Set(w).Camera); !strings.HasPrefix(got, c[1]) {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestAMeshIsSentOnce(t *testing.T) {
	heights := must.Get(physics.GenerateHeightmap(physics.HeightmapOptions{Side: 200}))
	terrain := must.Get(physics.NewTerrain(physics.TerrainLayout{ChunkSize: 10, GridSize: [2]float64{1, 2}, MaxHeight: 3}, heights))
	w := worldOf(`"collider3d": {"shape": {"type": "convexHull", "points": [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]}}`, terrain.Plugin())
	s := New(value.Value{})
	set := s.Set(w)
	if s.Set(w).Props[1].Mesh != set.Props[1].Mesh {
		t.Error("the hull was built again")
	}
	ground := set.Props[0].Mesh
	if far := ground.Positions[len(ground.Positions)-1]; len(ground.Positions) != 129*129 || far != (dmath.Vec3{10, terrain.HeightAt(10, 20), 20}) {
		t.Errorf("the terrain has %d points, and ends at %v", len(ground.Positions), far)
	}
	meshes := value.MustParse(string(set.AppendJSON(nil, func(key string) bool { return key == ground.Key }))).Get("meshes")
	if meshes.Len() != 1 || meshes.Get(set.Props[1].Mesh.Key).Get("indices").Len() != 12 {
		t.Errorf("got %s, want only the tetrahedron", meshes.Brief())
	}
}

func TestAHullIsClosedAndHoldsItsPoints(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		points := []dmath.Vec3{{}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}}
		for range rng.IntN(40) { // on a coarse grid, where many share a plane or a place
			points = append(points, dmath.Vec3{float64(rng.IntN(5)), float64(rng.IntN(5)), float64(rng.IntN(5))})
		}
		rng.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
		indices, area := hull(points), dmath.Vec3{}
		for i := 0; i < len(indices); i += 3 {
			a := points[indices[i]]
			normal := points[indices[i+1]].Sub(a).Cross(points[indices[i+2]].Sub(a))
			area = area.Add(normal)
			for _, p := range points {
				if normal.Dot(p.Sub(a)) > 0 {
					t.Fatalf("%v is outside the hull of %v", p, points)
				}
			}
		}
		if len(indices) < 12 || area.Norm() != 0 {
			t.Fatalf("the hull of %v is open", points)
		}
	}
	if flat := hull([]dmath.Vec3{{}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}); flat != nil {
		t.Errorf("a flat hull has the triangles %v", flat)
	}
}
