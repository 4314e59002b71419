package physics

import (
	"cmp"
	"errors"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/value"
)

// Plugin declares the components, and the verbs raycast and overlapCircle. It
// goes before the plugins of the movement systems.
func Plugin() kernel.Plugin {
	return kernel.Plugin{
		Name:       "physics",
		Components: []kernel.Component{Colliders, KinematicBodies, Characters, MoveIntents, PlatformSolids, PlatformBodies, PlatformIntents},
		Verbs:      []*kernel.Verb{raycastVerb, overlapCircleVerb},
		Setup: func(w *kernel.World) error {
			fill := colliderLister(w)
			kernel.Provide(w, fill)
			kernel.Provide(w, newColliderCache(w, fill))
			drawing.Add(w, colliderDrawer(w))
			return nil
		},
		Probe: kernel.Probe{Start: probeQueries, Ticks: 1, Digest: "sha256:2b6094adf29da6d5be7b3e887a9eb35975087f118d50dd626b4e577d1541f820"},
	}
}

var raycastVerb = kernel.DefineVerb("raycast(origin, dir, maxDist, mask)",
	"Returns the nearest collider along a ray in the XZ plane, or null.",
	func(w *kernel.World, origin, dir dmath.Vec3, maxDist float64, mask kernel.Opt[float64]) (*RayHit, error) {
		return orNull(Raycast(w, origin, dir, maxDist, layers(mask)))
	})

var overlapCircleVerb = kernel.DefineVerb("overlapCircle(center, radius, mask)",
	"Returns the ids of the colliders that overlap a circle in the XZ plane, in creation order.",
	func(w *kernel.World, center dmath.Vec3, radius, mask kernel.Opt[float64]) ([]kernel.ID, error) {
		return OverlapCircle(w, center, radius.Or(defaultSize), layers(mask))
	})

func layers(mask kernel.Opt[float64]) uint32 { return dmath.Uint32(mask.Or(float64(AllLayers))) }

func orNull[T any](hit T, ok bool, err error) (*T, error) {
	if !ok {
		return nil, err
	}
	return &hit, nil
}

// samplesPerStep is how many heights along a ray a script gets for a step.
const samplesPerStep = 4

// Plugin makes t the terrain of a world, where [kernel.Lookup] of *Terrain finds
// it, and declares the terrain verbs.
func (t *Terrain) Plugin() kernel.Plugin {
	return kernel.Plugin{
		Name: "terrain",
		Verbs: []*kernel.Verb{
			kernel.DefineVerb("terrain.heightAt(x, z)", "Returns the height of the ground.",
				func(_ *kernel.World, x, z float64) (float64, error) { return t.HeightAt(x, z), nil }),
			kernel.DefineVerb("terrain.normalAt(x, z)", "Returns the upward unit normal of the ground.",
				func(_ *kernel.World, x, z float64) (dmath.Vec3, error) { return t.NormalAt(x, z), nil }),
			kernel.DefineVerb("terrain.slopeAt(x, z)", "Returns 0 for level ground, and nearly 1 for a cliff.",
				func(_ *kernel.World, x, z float64) (float64, error) { return t.SlopeAt(x, z), nil }),
			kernel.DefineVerb("terrain.raycast(origin, dir, maxDist)", "Returns where a ray meets the ground, or null.",
				func(w *kernel.World, origin, dir dmath.Vec3, maxDist float64) (*TerrainHit, error) {
					var samples int64
					hit, err := orNull(t.raycast(origin, dir, maxDist, &samples))
					return hit, cmp.Or(w.Charge(samples/samplesPerStep), err)
				}),
		},
		Setup: t.setup,
		Probe: kernel.Probe{Start: probeTerrain, Ticks: 1, Digest: "sha256:960bec28a6a7f2c49bbe24fee00329050720aecc04794b7b43553cc62f2b7b8b"},
	}
}

func (t *Terrain) setup(w *kernel.World) error {
	kernel.Provide(w, t)
	drawing.Add(w, drawing.Drawer{SceneryName: "terrain", Scenery: &drawing.Model{
		Shape: drawing.Triangles, Size: dmath.Vec3{1, 1, 1}, Color: [3]uint8{255, 255, 255}, Mesh: drawing.Mesh{Key: t, Build: t.triangles},
	}})
	return nil
}

func probeQueries(w *kernel.World) error {
	spawn := engines.Spawner(`[
		{"transform": {"pos": [3.1, 0, 0.7]}, "collider": {"shape": "circle", "radius": 0.9, "layer": 1, "mask": 0}},
		{"transform": {"pos": [6.3, 0, 1.1]}, "collider": {"shape": "aabb", "layer": 2, "mask": 0}}
	]`)
	report := func(verb *kernel.Verb, arguments ...value.Value) error {
		result, err := verb.Call(w, arguments)
		return errors.Join(err, w.Emit(verb.Name(), result))
	}
	origin, dir := value.Numbers(0.1, 2, 0.2), value.Numbers(7, 1, 1.3)
	return errors.Join(
		spawn(w),
		report(raycastVerb, origin, dir, value.Int(9)),
		report(raycastVerb, origin, dir, value.Int(9), value.Int(2)),
		report(overlapCircleVerb, origin, value.Int(3)),
	)
}

// probeTerrain samples a terrain of its own, so that the fingerprint is that of
// the code and not of the map.
func probeTerrain(w *kernel.World) error {
	file, err := GenerateHeightmap(HeightmapOptions{Side: 5, Seed: 1})
	if err != nil {
		return err
	}
	t, err := NewTerrain(TerrainLayout{Origin: [2]float64{-1.1, 0.3}, ChunkSize: 3.7, GridSize: [2]float64{2, 1}, MinHeight: -0.9, MaxHeight: 4.3}, file)
	if err != nil {
		return err
	}
	hit, _, err := t.Raycast(dmath.Vec3{0, 6, 1}, dmath.Vec3{0.7, -1, 0.3}, 20)
	return errors.Join(err, w.Emit("survey", value.Array(
		value.Numbers(hit.Point[:]...), value.Numbers(hit.Normal[:]...), value.Numbers(hit.Distance, t.SlopeAt(1.3, 2.9)),
	)))
}
