package lockstep_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/internal/netsim/testgame"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

// These are faults that similar engines have had.

func TestRollbackGivesTheIDsOfAStraightRun(t *testing.T) {
	s := newScenario(t, 2, 12, 40)
	p1 := s.enter("p1", nearPath, orders{20: {"fire"}})
	s.enter("p2", farPath, orders{19: {"fire", "fire"}})
	s.verify()
	guessed, actual := heard(p1, "fired", lockstep.Withdrawn), heard(p1, "fired", lockstep.Confirmed)
	if len(guessed) != 1 || len(actual) != 3 || actual[0].Payload.Get("by").Text() != "p2" ||
		!value.Equal(guessed[0].Payload.Get("shot"), actual[0].Payload.Get("shot")) {
		t.Errorf("the id of p1's predicted shot should go to p2's first: withdrawn %v, confirmed %v", guessed, actual)
	}
}

func TestRollbackReturnsADestroyedEntityTwice(t *testing.T) {
	s := newScenario(t, 3, 20, 10)
	whole := testgame.Body{X: 4}
	crate := func(seen *[]testgame.Body) func(w *kernel.World) error {
		return func(w *kernel.World) (err error) {
			switch id := w.ID("crate"); w.Tick() {
			case 0:
				_, err = w.SpawnAs(id, testgame.Bodies.With(whole))
			case 2:
				body, _ := testgame.Bodies.Get(w, id)
				*seen = append(*seen, body)
				w.Destroy(id)
			}
			return err
		}
	}
	var seen []testgame.Body
	s.Build = withSystem(crate(new([]testgame.Body)))
	// The joins of tick 0 and the shot of tick 1 each force a rollback.
	s.enter("p1", nearPath, nil, building(withSystem(crate(&seen))))
	s.enter("p2", farPath, orders{1: {"fire"}})
	s.enter("p3", nearPath, nil)
	s.verify()
	if len(seen) < 3 || slices.ContainsFunc(seen, func(b testgame.Body) bool { return b != whole }) {
		t.Errorf("tick 2 found %v, want %v three times", seen, whole)
	}
}

func TestRollbackConfirmsAShotOnce(t *testing.T) {
	s, runs := newScenario(t, 2, 12, 40), 0
	s.Build = withSystem(func(*kernel.World) error { return nil })
	p1 := s.enter("p1", nearPath, orders{20: {"fire"}}, building(withSystem(func(w *kernel.World) error {
		if w.Tick() == 20 {
			runs++
		}
		return nil
	})))
	s.enter("p2", farPath, orders{18: {"dance"}, 19: {"dance"}})
	s.verify()
	predicted, confirmed := heard(p1, "fired", lockstep.Predicted), heard(p1, "fired", lockstep.Confirmed)
	if runs < 3 || len(predicted) != 1 || len(confirmed) != 1 || confirmed[0].First {
		t.Errorf("after %d runs: predicted %v, confirmed %v", runs, predicted, confirmed)
	}
}

func TestNetworkDropsALeaverAtOneTick(t *testing.T) {
	for _, early := range []bool{true, false} {
		s := newScenario(t, 3, 8, 60)
		stayers := []*netsim.Peer{s.enter("p1", nearPath, nil), s.enter("", nearPath, nil)}
		leaver := s.enter("p3", nearPath, nil)
		s.net.Run(time.Second)
		if early {
			leaver.Leave()
			s.net.Run(time.Second)
		}
		stayers = append(stayers, s.enter("p2", farPath, nil))
		s.reach(30)
		if !early {
			leaver.Leave()
		}
		s.verify()
		first := heard(stayers[0], "left", lockstep.Confirmed)
		for _, p := range stayers {
			left, w := heard(p, "left", lockstep.Confirmed), p.Session.World()
			if len(left) != 1 || left[0].Tick != first[0].Tick || (left[0].Tick == 0) != early || w.Exists(w.Find("p3")) {
				t.Errorf("early %v: %q heard %v, and p1 %v", early, p.Session.Seat(), left, first)
			}
		}
	}
}

func TestNetworkPlaysOnWhileAPeerIsSilentFor600Ticks(t *testing.T) {
	s := newScenario(t, 3, 8, 800)
	p1, _ := s.enter("p1", nearPath, orders{300: {"fire"}}), s.enter("p2", nearPath, nil)
	hidden := s.enter("p3", nearPath, orders{780: {"fire"}})
	s.reach(20)
	silence := 630 * time.Second / time.Duration(p1.Session.World().TickRate())
	hidden.Stall(silence)
	s.net.Run(silence - time.Millisecond)
	if gap := p1.Session.Confirmed() - hidden.Session.Confirmed(); gap < 600 {
		t.Errorf("the others went on by only %d ticks", gap)
	}
	s.verify()
	if fired := heard(p1, "fired", lockstep.Confirmed); len(fired) != 2 || fired[1].Tick != 780 {
		t.Errorf("once it has caught up its commands should be on time: %v", fired)
	}
}

func TestNetworkIgnoresRaysCastBetweenTicks(t *testing.T) {
	s, hits := newScenario(t, 2, 8, 60), 0
	s.Build = withSystem(func(w *kernel.World) (err error) {
		if w.Tick()%10 == 0 {
			_, err = w.SpawnJSON(kernel.ID{}, value.MustParse(`{"transform":{"pos":[5,0,0]},"collider":{"shape":"circle","radius":1,"layer":1,"mask":1}}`))
		}
		return err
	}, physics.Plugin())
	mouse := s.enter("p1", nearPath, nil)
	s.enter("p2", farPath, orders{9: {"fire"}, 29: {"fire"}})
	mouse.Between = func() {
		if w := mouse.Session.World(); w != nil {
			_, hit, err := physics.Raycast(w, dmath.Vec3{}, dmath.Vec3{1, 0, 0}, 10, physics.AllLayers)
			must.Do(err)
			if hit && len(w.Select([]string{"body"}, []string{"collider"})) > 0 {
				hits++
			}
		}
	}
	s.verify()
	if hits < 60 {
		t.Errorf("only %d rays hit", hits)
	}
}

// TestRoomRefusesASpectatorsInput has the room's side.
func TestNetworkRefusesASpectatorsCommand(t *testing.T) {
	s := newScenario(t, 2, 8, 30)
	s.enter("p1", nearPath, nil)
	s.enter("p2", nearPath, nil)
	watcher := s.enter("", nearPath, nil)
	s.reach(10)
	if err := watcher.Submit("fire", value.Null()); err == nil || !strings.Contains(err.Error(), "spectator") {
		t.Errorf("got %v", err)
	}
	if commands := slices.Concat(s.verify().Commands...); len(commands) != 2 {
		t.Errorf("want only the two joins, got %v", commands)
	}
}

func TestNetworkLetsCRLFPlayWithLF(t *testing.T) {
	s := newScenario(t, 2, 0, 20)
	s.Build = s.scripted(tallyScript)
	s.enter("p1", nearPath, nil)
	p2 := s.enter("p2", nearPath, nil, building(s.scripted(strings.ReplaceAll(tallyScript, "\n", "\r\n"))))
	s.verify()
	if w := p2.Session.World(); w.Get(w.Find("p2"), "member").Get("motto").Text() != "one\ntwo" {
		t.Errorf("p2 is %v", w.Components(w.Find("p2")))
	}
}

func TestNetworkComparesOnlyConfirmedTicks(t *testing.T) {
	s := newScenario(t, 2, 20, 60)
	p1 := s.enter("p1", farPath, orders{0: {"fire"}})
	s.enter("p2", farPath, orders{0: {"fire"}})
	s.verify()
	if stats := p1.Session.Stats(); stats.MaxRollbackDepth < 8 || stats.Checks != 60 || stats.RoundTrip < 300*time.Millisecond {
		t.Errorf("got %+v", stats)
	}
}

func TestNetworkMakesEveryCheckBetweenSnapshots(t *testing.T) {
	s := newScenario(t, 2, 12, 300)
	s.SnapshotEvery, s.Terms.CheckEvery = 7, 60
	plan := orders{58: {"fire"}, 59: {"fire"}, 119: {"fire"}, 180: {"fire"}}
	peers := []*netsim.Peer{s.enter("p1", nearPath, plan), s.enter("p2", farPath, plan)}
	s.verify()
	for _, p := range peers {
		if stats := p.Session.Stats(); stats.Checks != 5 || stats.Rollbacks == 0 {
			t.Errorf("got %+v", stats)
		}
	}
}

func TestNetworkReportsABadChecksumThatIs100TicksLate(t *testing.T) {
	s := newScenario(t, 3, 8, 400)
	s.Build = flipAt(-1)
	s.enter("p1", nearPath, nil)
	s.enter("p2", nearPath, nil)
	odd := s.enter("p3", nearPath, nil, building(flipAt(150)))
	s.reach(10)
	odd.Path.UpDelay = 110 * time.Second / time.Duration(odd.Session.World().TickRate())
	s.until(func() bool { return len(odd.Reports) > 0 })
	if late := odd.Session.Confirmed() - 150; late < 100 {
		t.Errorf("the verdict was only %d ticks late", late)
	}
	s.wantAlike()
	s.wantBlame(odd, lockstep.Healed, 150, "p1.body.x", "p3")
}
