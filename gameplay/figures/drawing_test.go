package figures_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestEachPresetIsDrawnOnTheGroundInItsPalette(t *testing.T) {
	for preset := range strings.FieldsSeq("human.adult human.child human.elder dog cat horse deer cow sheep") {
		w := build(t, fmt.Sprintf(`{"id":"a","components":{"transform":{"pos":[0,3,0]},
			"figure":{"preset":%q,"height":1,"palette":{"skin":"#0102FF"}}}}`, preset))
		set := stage.New(value.Value{}).Set(w)
		if low, high := set.Bounds.Min[1], set.Bounds.Max[1]; dmath.Abs(low-3) > 0.03 || high < 3.98 || high > 4.9 {
			t.Errorf("a %s that is 1 high is drawn from %v to %v", preset, low, high)
		}
		if !slices.ContainsFunc(set.Props, func(p stage.Prop) bool { return p.Color == [3]uint8{1, 2, 255} }) {
			t.Errorf("a %s has no skin", preset)
		}
	}
}

func TestDrawingChangesNothingAndAgreesWithWhatIsHeld(t *testing.T) {
	drawn, plain := build(t, chase), build(t, chase)
	f, pictures := feed.New(feed.Options{Events: []string{"*"}}), stage.New(value.Value{})
	f.ShowJoints()
	f.Follow(drawn)
	for range 20 {
		pictures.Set(drawn)
		run(t, drawn, 1)
		run(t, plain, 1)
		if frame := f.Read(1); len(frame.Joints) != 22+27 || len(frame.Events) > 0 || drawn.Hash() != plain.Hash() {
			t.Fatalf("tick %d has %d joints, the events %v and the hash %s", frame.Tick, len(frame.Joints), frame.Events, drawn.Hash())
		}
		// The socket foot.r is at the joint toes.r.
		a := f.Find("a")
		toes := f.Joints(a)[slices.Index(f.JointNames(a), "toes.r")].Position
		want := kernel.Transforms.View(drawn, drawn.Find("a")).ToWorld(dmath.Vec3{float64(toes[0]), float64(toes[1]), float64(toes[2])})
		if held := kernel.Transforms.View(drawn, drawn.Find("d")).Pos; held.Sub(want).Norm() > 0.01 {
			t.Fatalf("at tick %d the toes are at %v, and what they hold at %v", drawn.Tick(), want, held)
		}
	}
	if n := testing.AllocsPerRun(10, func() { must.Do(drawn.Step()); f.Read(0.5) }); n > 0 {
		t.Errorf("%v allocations in a step and a frame", n)
	}
}

func TestAnInvalidFigureIsNotDrawnOrReported(t *testing.T) {
	w := build(t, `{"id":"a","components":{"transform":{"pos":[0,0,0]}}}`)
	must.Do(w.SetUnchecked(w.Find("a"), "figure", value.MustParse(`{"preset":"yeti"}`)))
	w.Observe(kernel.Observer{Event: func(e *kernel.Event) { t.Errorf("drawing emitted %s", e.Type) }})
	if s := drawing.SkeletonsOf(w); s.Body(w.Find("a")) != nil || s.AppendJoints(nil, w.Find("a")) != nil {
		t.Error("it is drawn")
	}
}
