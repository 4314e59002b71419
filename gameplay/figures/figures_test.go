package figures_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// call calls a verb with the elements of a JSON array.
func call(w *kernel.World, name, arguments string) value.Value {
	var list []value.Value
	for _, v := range value.MustParse("[" + arguments + "]").Elements() {
		list = append(list, v)
	}
	verbs := w.Verbs()
	at := slices.IndexFunc(verbs, func(v *kernel.Verb) bool { return v.Name() == "figures."+name })
	return must.Get(verbs[at].Call(w, list))
}

// Posing only the chain of one socket must give what posing every joint does.
func TestChainsAgreeWithWholePoses(t *testing.T) {
	for _, preset := range []string{"human.adult", "horse"} {
		for i, mode := range figures.Idle.Names() {
			w := build(t, fmt.Sprintf(`{"id":"p"},{"id":"a","components":{"transform":{"pos":[0,0,0]},"figure":{"preset":%q},
				"parent":{"id":"p"},"figureAttachment":{"socket":"x","anchor":%q},"velocity":{"linear":[2,0,1],"angular":[0,0,0]},
				"figureIntent":{"lookAt":{"pos":[1,2,3]},"ik":{"hand.r":[0,1,0.3],"foot.l":[0.2,0.3,0.2]},"overrides":{"spine":[0.1,0,0.2,1]}}}}`,
				preset, figures.AtOrigin.Names()[i%3]))
			run(t, w, 3)
			call(w, "setMode", fmt.Sprintf(`"a",%q`, mode))
			run(t, w, 5)
			skeleton, joints := figures.PoseOf(w, w.ID("a"), nil)
			own, _ := kernel.Transforms.Get(w, w.ID("a"))
			for _, s := range skeleton.Sockets {
				joint := kernel.Transform{Pos: joints[s.Joint].Pos, Rot: kernel.Some(joints[s.Joint].Rot)}
				want := own.Compose(joint.Compose(kernel.Transform{Pos: s.Pos, Rot: kernel.Some(s.Rot)}))
				got := call(w, "socket", fmt.Sprintf(`"a",%q`, s.Name))
				if !value.Equal(got.Get("pos"), value.Numbers(want.Pos[:]...)) {
					t.Errorf("%s, %s: %s is at %v, want %v", preset, mode, s.Name, got, want.Pos)
				}
			}
		}
	}
}

func TestMemorySurvivesSavesAndRollbacks(t *testing.T) {
	const entities = chase + `,
		{"id":"g","components":{"parent":{"id":"a"},"figureAttachment":{"socket":"wing"}}},
		{"id":"h","components":{"transform":{"pos":[0,0,0]},"figure":{"preset":"dog"},
			"tween":{"tweens":[{"component":"transform","path":"pos","to":[9,0,3],"ticks":90}]}}}`
	reports := 0
	start := func() *kernel.World {
		w := build(t, entities)
		w.On("figures-error", func(*kernel.Event) error { reports++; return nil })
		return w
	}
	w, loaded := start(), start()
	run(t, w, 4)
	call(w, "socket", `"a","face"`) // fixes the pose, so the next step must not see the override
	call(w, "pose", `"a",{"chest":[1,0,0,1]}`)
	var snapshot kernel.Snapshot
	must.Do(w.Snapshot(&snapshot))
	must.Do(loaded.Load(must.Get(w.Save())))
	face := func() float64 { return gameplay.LocalTransforms.View(w, w.ID("e")).Pos[1] }
	run(t, w, 1)
	hash, checksum, upright := w.Hash(), w.Checksum(), face()
	run(t, w, 1)
	if face() > upright-0.2 {
		t.Errorf("the face went from %v to %v, and should have bowed only now", upright, face())
	}
	must.Do(w.Restore(&snapshot))
	for _, again := range []*kernel.World{w, loaded} {
		run(t, again, 1)
		if again.Hash() != hash || again.Checksum() != checksum {
			t.Error("the same tick gave another state")
		}
	}
	if state, _ := figures.States.Get(loaded, loaded.ID("h")); reports != 1 || state.Mode != figures.Run {
		t.Errorf("%d reports, and the dog's state is %+v", reports, state)
	}
}

func TestVerbs(t *testing.T) {
	w := build(t, `{"id":"horse","components":{"transform":{"pos":[0,0,0]},"figure":{"preset":"horse"}}},
		{"id":"ann","components":{"transform":{"pos":[1,0,0]},"figure":{"preset":"human.adult"}}},
		{"id":"bob","components":{"transform":{"pos":[-1,0,0]}}},{"id":"far","components":{"transform":{"pos":[9,0,0]}}}`)
	for _, line := range strings.Split(`mount "far","horse" false
		mount "bob","ann" false
		mount "ann","horse","stirrup" false
		mount "ann","horse" true
		mount "bob","horse" false
		dismount "bob" false
		dismount "ann" true
		mount "bob","horse" true
		attach "far","ann","saddle" false
		attach "ann","ann","face" false
		attach "far","ann","hand.r",{"pos":[0,1,0]} true
		detach "far" true
		detach "far" false
		setMode "ann","fly" false
		setMode "bob","sit" false
		setMode "ann","sit" true
		setMode "ann",null true
		setDescriptor "ann",{"preset":"dragon"} true
		joints "ann" []`, "\n") {
		words := strings.Fields(line)
		if got := call(w, words[0], words[1]).String(); got != words[2] {
			t.Errorf("%s(%s) is %s", words[0], words[1], got)
		}
		run(t, w, 1)
	}
	if w.Has(w.ID("ann"), "figureIntent") || w.Has(w.ID("far"), "parent") || !w.Has(w.ID("horse"), "vehicleInput") {
		t.Error("the verbs left the wrong components")
	}
	if ann, bob := kernel.Transforms.View(w, w.ID("ann")), kernel.Transforms.View(w, w.ID("bob")); ann.Pos[1] != 0.02 || bob.Pos[1] < 1.5 {
		t.Errorf("ann is at %v, and bob at %v", ann.Pos, bob.Pos)
	}
}

func TestSteadyStepsDoNotAllocate(t *testing.T) {
	w := build(t, chase)
	run(t, w, 30)
	if n := testing.AllocsPerRun(10, func() { must.Do(w.Step()) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
