package feed_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A stage is a world whose next step runs what the test says.
type stage struct {
	*kernel.World
	feed *feed.Feed
	next func() error
}

func newStage(opts feed.Options) *stage {
	s := &stage{World: must.Get(kernel.New(kernel.Config{TickRate: 25})), feed: feed.New(opts)}
	must.Do(s.AddSystem("act", func(*kernel.Tick) error { return s.next() }))
	s.feed.Follow(s.World)
	return s
}

func (s *stage) step(act func()) {
	s.next = func() error { act(); return nil }
	must.Do(s.Step())
}

func (s *stage) spawn(name, components string) kernel.ID {
	id := kernel.ID{}
	if name != "" {
		id = s.ID(name)
	}
	return must.Get(s.SpawnJSON(id, value.MustParse(components)))
}

func (s *stage) snapshot() *kernel.Snapshot {
	snapshot := &kernel.Snapshot{}
	must.Do(s.Snapshot(snapshot))
	return snapshot
}

func at(x int) string { return fmt.Sprintf(`{"transform":{"pos":[%d,0,0]}}`, x) }

func TestPoses(t *testing.T) {
	s := newStage(feed.Options{})
	ball, ghost := s.spawn("ball", at(0)), s.spawn("ghost", at(0))
	s.spawn("score", `{}`)
	s.step(func() {
		must.Do(s.Set(ball, "transform", value.MustParse(`{"pos":[4,0,8],"rot":[0,-1,0,0],"scale":[5,1,1]}`)))
		must.Do(s.Set(ghost, "transform", value.MustParse(`{"pos":[9,0,0],"teleport":true}`)))
		s.spawn("new", at(7))
	})
	none, one, half := [4]float32{3: 1}, [3]float32{1, 1, 1}, float32(math.Sqrt(0.5))
	want := []feed.Pose{
		{Position: [3]float32{2, 0, 4}, Rotation: [4]float32{0, -half, 0, half}, Scale: [3]float32{3, 1, 1}, Flags: feed.Placed},
		{Position: [3]float32{9}, Rotation: none, Scale: one, Flags: feed.Placed | feed.Teleported},
		{Rotation: none, Scale: one},
		{Position: [3]float32{7}, Rotation: none, Scale: one, Flags: feed.Placed},
	}
	if got := s.feed.Read(0.5); !slices.Equal(got.Poses, want) || got.Tick != 1 {
		t.Errorf("at tick %d the poses are\n%v, want\n%v", got.Tick, got.Poses, want)
	}
	kernel.Transforms.Edit(s.World, ball).Pos[0] = 100
	if got := s.feed.Read(0.5).Poses[0].Position[0]; got != 100 {
		t.Errorf("what was moved between steps is drawn at %v", got)
	}
}

// Entities come and go at random under a few names, and frames are read now and then.
func TestHandlesFollowLives(t *testing.T) {
	for seed := range uint64(20) {
		random, s, lives := rand.New(rand.NewPCG(seed, 0)), newStage(feed.Options{}), 0
		life := must.Get(s.feed.AddField("life.n"))
		drawn, ever := map[feed.Handle]float64{}, map[feed.Handle]bool{}
		handleOf := map[float64]feed.Handle{}
		churn := func() {
			for range random.IntN(4) {
				name := fmt.Sprint("n", random.IntN(8))
				if s.Exists(s.ID(name)) {
					s.Destroy(s.ID(name))
				}
				if lives++; !s.Taken(s.ID(name)) && random.IntN(3) > 0 {
					s.spawn(name, fmt.Sprintf(`{"life":{"n":%d}}`, lives))
				}
			}
		}
		for range 400 {
			s.step(churn)
			churn()
			if random.IntN(3) == 0 {
				continue
			}
			frame := s.feed.Read(1)
			for _, h := range frame.Gone {
				if _, ok := drawn[h]; !ok || !s.feed.ID(h).IsZero() {
					t.Fatalf("seed %d: %d has gone, and was not there or still is", seed, h)
				}
				delete(drawn, h)
			}
			for _, h := range frame.Appeared {
				n := frame.Fields[life][slices.Index(frame.Entities, h)]
				if ever[h] || handleOf[n] != 0 {
					t.Fatalf("seed %d: handle %d or life %v appears twice", seed, h, n)
				}
				drawn[h], ever[h], handleOf[n] = n, true, h
			}
			ids := slices.Collect(s.Entities())
			if len(drawn) != len(ids) || len(frame.Entities) != len(ids) {
				t.Fatalf("seed %d: %d are drawn, of %d", seed, len(drawn), len(ids))
			}
			for i, h := range frame.Entities {
				if drawn[h] != s.Get(ids[i], "life").Get("n").Float() || s.feed.ID(h) != ids[i] || s.feed.Find(s.Name(ids[i])) != h {
					t.Fatalf("seed %d, tick %d: handle %d is of life %v, and %s has %v and handle %d",
						seed, s.Tick(), h, drawn[h], s.Name(ids[i]), s.Get(ids[i], "life"), s.feed.Find(s.Name(ids[i])))
				}
			}
		}
	}
}

func TestALoadReplacesEveryEntity(t *testing.T) {
	s := newStage(feed.Options{})
	s.spawn("ball", at(0))
	saved, before := s.snapshot(), s.feed.Read(1).Entities[0]
	s.step(func() {})
	must.Do(s.Restore(saved))
	if frame := s.feed.Read(1); !slices.Equal(frame.Gone, []feed.Handle{before}) || len(frame.Appeared) != 1 || frame.Appeared[0] == before {
		t.Errorf("gone %v and appeared %v, after %v", frame.Gone, frame.Appeared, before)
	}
}

func TestARollbackKeepsHandlesAndEasesCorrections(t *testing.T) {
	s := newStage(feed.Options{})
	ball := s.spawn("ball", at(0))
	s.feed.FollowMatch(s.World, func() int64 { return 0 })
	saved := s.snapshot()
	var first kernel.ID
	s.step(func() {
		first = s.spawn("", `{"shot":{"by":"p1"}}`)
		s.spawn("", `{"shot":{"by":"nobody"}}`)
	})
	before := slices.Clone(s.feed.Read(1).Entities)

	must.Do(s.Restore(saved))
	s.step(func() {
		kernel.Transforms.Edit(s.World, ball).Pos[0] = 8
		s.spawn("", `{"shot":{"by":"p2"}}`) // takes the first shot's id
		s.spawn("", `{"shot":{"by":"p1"}}`)
	})
	frame := s.feed.Read(1)
	if frame.Entities[0] != before[0] || frame.Entities[2] != before[1] || s.feed.ID(before[1]) == first ||
		!slices.Equal(frame.Gone, before[2:]) || !slices.Equal(frame.Appeared, frame.Entities[1:2]) {
		t.Fatalf("%v became %v, with %v gone and %v new", before, frame.Entities, frame.Gone, frame.Appeared)
	}
	if frame.Poses[0].Flags&feed.Unconfirmed != 0 || frame.Poses[1].Flags&feed.Unconfirmed == 0 {
		t.Errorf("only the shots are unconfirmed, and the poses are %v", frame.Poses)
	}
	for _, want := range []float32{0, 4, 6, 7} { // a tick is 40 ms
		if got := frame.Poses[0].Position[0]; math.Abs(float64(got-want)) > 1e-5 {
			t.Errorf("at tick %d the ball is drawn at %v, want %v", frame.Tick, got, want)
		}
		s.step(func() {})
		frame = s.feed.Read(1)
	}
}

func TestFields(t *testing.T) {
	s := newStage(feed.Options{})
	for _, path := range []string{"transform.pos[1]", "health.hp", "door.open", "door.label"} {
		must.Get(s.feed.AddField(path))
	}
	s.spawn("a", `{"transform":{"pos":[0,2,0]},"health":{"hp":30}}`)
	s.spawn("b", `{"door":{"open":true,"label":"exit"}}`)
	if got := fmt.Sprint(s.feed.Read(1).Fields); got != "[[2 NaN] [30 NaN] [NaN 1] [NaN NaN]]" {
		t.Errorf("the fields are %s", got)
	}
	if got := must.Get(s.feed.Get(s.feed.Find("b"), "door.label")); got.Text() != "exit" {
		t.Errorf("the label is %v", got)
	}
	for _, path := range []string{"", "health", "transform.poss[1]", "transform.pos[3]", "transform.pos", "health..hp"} {
		if _, err := s.feed.AddField(path); err == nil {
			t.Errorf("the field %q was accepted", path)
		}
	}
}

func TestEventsOfAFaultedTickAreLeftOut(t *testing.T) {
	s := newStage(feed.Options{Events: []string{"hit"}})
	s.spawn("ball", at(0))
	hit := func() {
		must.Do(s.Emit("hit", value.MustParse(`{"entity":"ball"}`)))
		must.Do(s.Emit("missed", value.Value{}))
	}
	s.step(hit)
	s.next = func() error { hit(); return errors.New("broken") }
	if s.Step() == nil {
		t.Fatal("the step did not fault")
	}
	frame := s.feed.Read(1)
	if len(frame.Events) != 1 || frame.Events[0].Tick != 0 || frame.Events[0].Entity != frame.Entities[0] || frame.Events[0].Status != feed.Confirmed {
		t.Errorf("the events are %+v", frame.Events)
	}
	if again := s.feed.Read(1).Events; len(again) > 0 {
		t.Errorf("the next frame has %+v", again)
	}
}

func TestEventsOfSetupComeOnceWithTheFirstTick(t *testing.T) {
	for _, confirmed := range []func() int64{nil, func() int64 { return 0 }} {
		music := kernel.Plugin{Name: "music", Setup: func(w *kernel.World) error { return w.Emit("music", value.String("theme")) }}
		w, f, start := must.Get(kernel.New(kernel.Config{}, music)), feed.New(feed.Options{Events: []string{"*"}}), new(kernel.Snapshot)
		f.FollowMatch(w, confirmed)
		must.Do(w.Snapshot(start))
		must.Do(w.Step())
		if confirmed != nil { // a rollback
			must.Do(w.Restore(start))
		}
		must.Do(w.Step())
		if events := f.Read(1).Events; len(events) != 1 || events[0].Payload.Text() != "theme" || !events[0].First || events[0].Tick != 0 {
			t.Errorf("the events are %+v", events)
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	s := newStage(feed.Options{})
	for x := range 300 {
		s.spawn("", fmt.Sprintf(`{"transform":{"pos":[%d,0,0]},"health":{"hp":3}}`, x))
	}
	must.Get(s.feed.AddField("health.hp"))
	must.Get(s.feed.AddField("transform.pos[0]"))
	s.step(func() {})
	s.feed.Read(1)
	if n := testing.AllocsPerRun(20, func() { must.Do(s.Step()); s.feed.Read(0.5) }); n > 0 {
		t.Errorf("a step and a frame allocate %v times", n)
	}
}

// A renderer keeps one sprite for each handle.
func Example() {
	w := must.Get(kernel.New(kernel.Config{}))
	ball := must.Get(w.SpawnAs(w.ID("ball"), kernel.Transforms.With(kernel.Transform{})))
	must.Do(w.AddSystem("roll", func(*kernel.Tick) error {
		kernel.Transforms.Edit(w, ball).Pos[0] += 4
		return nil
	}))
	view := feed.New(feed.Options{})
	view.Follow(w)

	sprites := map[feed.Handle]string{}
	for range 2 {
		must.Do(w.Step())
		frame := view.Read(0.5)
		for _, h := range frame.Gone {
			delete(sprites, h)
		}
		for _, h := range frame.Appeared {
			sprites[h] = w.Name(view.ID(h)) + ".png"
		}
		for i, h := range frame.Entities {
			fmt.Println("draw", sprites[h], "at", frame.Poses[i].Position)
		}
	}
	// Output:
	// draw ball.png at [2 0 0]
	// draw ball.png at [6 0 0]
}
