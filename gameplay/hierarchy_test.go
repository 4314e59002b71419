package gameplay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

func TestOrphansGoOneLevelEachTick(t *testing.T) {
	g := newGame(t, `{
		"c": {"parent": {"id": "b", "onParentDestroyed": "detach"}, "localTransform": {"pos": [0, 1, 0]}},
		"b": {"parent": {"id": "a"}, "transform": {"pos": [5, 0, 0], "scale": [2, 2, 2]}}}`)
	g.steps(1)
	g.want("b", "parent", "undefined")
	g.want("c", "parent", `{"id":"b","onParentDestroyed":"detach"}`)
	g.steps(1)
	g.want("c", "parent", "undefined")
	g.want("c", "transform", `{"pos":[5,2,0],"rot":[0,0,0,1],"scale":[2,2,2]}`)
}

func TestParentVerbKeepsThePose(t *testing.T) {
	g := newGame(t, `{"a": {"transform": {"pos": [1, 0, 0], "rot": [0, 1, 0, 0]}}, "b": {"transform": {"pos": [3, 1, 2], "teleport": true}}}`)
	g.do("parent", `"b", "a"`)
	g.steps(1)
	local, pose := LocalTransforms.View(g.World, g.ID("b")), kernel.Transforms.View(g.World, g.ID("b"))
	if local.Pos != (dmath.Vec3{-2, 1, -2}) || *pose != (kernel.Transform{Pos: dmath.Vec3{3, 1, 2}, Rot: kernel.Some(dmath.Identity())}) {
		t.Errorf("got %v within its parent, and %v", local, pose)
	}
	g.do("unparent", `"b"`)
	g.want("b", "localTransform", "undefined")
	g.want("b", "parent", "undefined")
	_, err := g.call("parent", `"nobody", "a"`)
	g.wantError(err, "does not exist")
}

func TestEqualPoseKeepsItsZeros(t *testing.T) {
	g := newGame(t, `{"a": {"transform": {}}, "b": {"parent": {"id": "a"}, "transform": {"pos": [-0, 0, 0]}}}`)
	g.steps(1)
	g.want("b", "transform", `{"pos":[-0,0,0],"rot":[0,0,0,1]}`)
}

// chain makes a hierarchy whose deepest entity, n0, comes first.
func chain(t testing.TB, depth int) *game {
	g := newGame(t, `{"root": {"transform": {}}}`)
	for i := range depth {
		parent := g.ID(fmt.Sprint("n", i+1))
		if i == depth-1 {
			parent = g.ID("root")
		}
		_, err := g.SpawnAs(g.ID(fmt.Sprint("n", i)), Parents.With(Parent{ID: parent}), LocalTransforms.With(kernel.Transform{Pos: dmath.Vec3{1}}))
		must.Do(err)
	}
	return g
}

func TestDeepChainSettlesInOneTick(t *testing.T) {
	g := chain(t, 10_000)
	g.steps(1)
	g.want("n0", "transform", `{"pos":[10000,0,0],"rot":[0,0,0,1]}`)
}

// plainPose is the oracle: it recurses, and remembers nothing.
func plainPose(w *kernel.World, id kernel.ID, seen []kernel.ID) (pose kernel.Transform, ok bool, repeat kernel.ID) {
	if slices.Contains(seen, id) {
		return pose, false, id
	}
	parent, has := Parents.Get(w, id)
	if !has || !w.Exists(parent.ID) {
		pose, ok = kernel.Transforms.Get(w, id)
		return pose, ok, repeat
	}
	pose, ok, repeat = plainPose(w, parent.ID, append(seen, id))
	local, _ := LocalTransforms.Get(w, id)
	return pose.Compose(local), ok, repeat
}

func TestHierarchyMatchesPlainRecursion(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	g := newGame(t, `{}`)
	var got []kernel.ID
	HierarchyFailures.On(g.World, func(f *HierarchyFailure) error { got = append(got, f.Entity); return nil })
	cycles, poses := 0, 0
	for range 3000 {
		g.changeAtRandom(r)
		var want []kernel.ID
		wantPoses := map[kernel.ID]kernel.Transform{}
		for id := range g.Entities() {
			parent, _ := Parents.Get(g.World, id)
			if pose, ok, repeat := plainPose(g.World, id, nil); !repeat.IsZero() {
				want = append(want, repeat)
			} else if ok && g.Exists(parent.ID) {
				wantPoses[id] = pose
			}
		}
		got = nil
		if g.steps(1); !slices.Equal(got, want) {
			t.Fatalf("tick %d: cycles at %v, want %v", g.Tick(), got, want)
		}
		for id, want := range wantPoses {
			if got, _ := kernel.Transforms.Get(g.World, id); got != want {
				t.Fatalf("tick %d: %s is at %v, want %v", g.Tick(), g.Name(id), got, want)
			}
		}
		cycles, poses = cycles+len(want), poses+len(wantPoses)
	}
	if cycles < 100 || poses < 100 {
		t.Errorf("only %d cycles and %d poses were compared", cycles, poses)
	}
}

func (g *game) changeAtRandom(r *rand.Rand) {
	pick := func() kernel.ID { return g.ID(fmt.Sprint("n", r.IntN(8))) }
	id, pose := pick(), kernel.Transform{Pos: dmath.Vec3{r.Float64(), 1, 2}, Rot: kernel.Some(dmath.Yaw(r.Float64()))}
	switch choice := r.IntN(10); {
	case !g.Exists(id):
		_, err := g.SpawnAs(id)
		must.Do(err)
	case choice == 0:
		g.Destroy(id)
	case choice < 3:
		must.Do(kernel.Transforms.Set(g.World, id, pose))
	case choice < 5:
		must.Do(LocalTransforms.Set(g.World, id, pose))
	default:
		must.Do(Parents.Set(g.World, id, Parent{pick(), kernel.Some(OrphanPolicy(r.IntN(2)))}))
	}
}
