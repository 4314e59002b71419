package lockstep_test

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/internal/netsim/testgame"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// flipAt is a game that flips the last bit of p1's position in one tick.
func flipAt(tick int64) replay.Build {
	return withSystem(func(w *kernel.World) error {
		if w.Tick() == tick {
			body := testgame.Bodies.Edit(w, w.ID("p1"))
			body.X = math.Float64frombits(math.Float64bits(body.X) ^ 1)
		}
		return nil
	})
}

func TestAFlippedBitIsHealedByTheMajority(t *testing.T) {
	s := newScenario(t, 3, 8, 80)
	s.Build = flipAt(-1)
	s.enter("p1", nearPath, orders{41: {"fire"}})
	odd := s.enter("p2", nearPath, orders{45: {"fire"}}, building(flipAt(40)))
	s.enter("p3", farPath, nil)
	s.wantAlike()
	s.wantBlame(odd, lockstep.Healed, 40, "p1.body.x", "p2")
}

func TestAnAuthorityOutweighsTheMajority(t *testing.T) {
	s := newScenario(t, 2, 8, 80)
	s.Build = flipAt(-1)
	s.enter("", farPath, nil, func(o *lockstep.Options) { o.Authority = true })
	s.net.Run(time.Second)
	p1, p2 := s.enter("p1", nearPath, nil, building(flipAt(40))), s.enter("p2", nearPath, nil, building(flipAt(40)))
	s.wantAlike()
	s.wantBlame(p1, lockstep.Healed, 40, "p1.body.x", "p1")
	s.wantBlame(p2, lockstep.Healed, 40, "p1.body.x", "p2")
}

func TestTwoPeersThatDifferAreInDispute(t *testing.T) {
	s := newScenario(t, 2, 8, 80)
	s.Build = flipAt(-1)
	peers := []*netsim.Peer{s.enter("p1", nearPath, nil), s.enter("p2", farPath, nil, building(flipAt(40)))}
	s.until(s.net.Finished)
	for _, p := range peers {
		s.wantBlame(p, lockstep.Disputed, 40, "p1.body.x", "p2")
		if !p.Session.Disputed() || !p.Session.Finished() || p.Session.Stats().Heals > 0 {
			t.Errorf("%s should finish disputed and unhealed: %v, %+v", p.Session.Seat(), p.Err, p.Session.Stats())
		}
	}
}

func TestAPredictedFaultOnlyStalls(t *testing.T) {
	s, faults := newScenario(t, 2, 12, 40), 0
	s.Build = withSystem(func(w *kernel.World) error {
		if w.Tick() == 20 && len(w.Select([]string{"body"}, nil)) < 3 {
			faults++
			return errors.New("nobody has fired")
		}
		return nil
	})
	p1 := s.enter("p1", nearPath, nil)
	s.enter("p2", farPath, orders{20: {"fire", "fire", "fire"}})
	s.verify()
	if faults == 0 || p1.Session.Stats().Stalls == 0 {
		t.Errorf("%d faults, and %+v", faults, p1.Session.Stats())
	}
}

func TestAConfirmedFaultGivesEachPeerARecording(t *testing.T) {
	s := newScenario(t, 2, 12, 40)
	s.enter("p1", nearPath, orders{20: {"trip"}})
	s.enter("p2", farPath, nil)
	s.enter("", farPath, nil)
	for _, p := range s.net.Peers {
		s.wantError(p, "tripped")
		if _, err := s.judge(p, lockstep.Faulted, 20); err == nil || !strings.Contains(err.Error(), "tripped") {
			t.Errorf("replaying gave %v", err)
		}
	}
}

func TestRejectFaultsPlaysOn(t *testing.T) {
	s := newScenario(t, 2, 12, 40)
	s.Terms.Match.RejectFaults = true
	s.enter("p1", nearPath, orders{20: {"trip", "fire"}})
	p2 := s.enter("p2", farPath, nil)
	s.verify()
	rejected := heard(p2, "command-rejected", lockstep.Confirmed)
	if len(rejected) != 1 || !strings.Contains(rejected[0].Payload.String(), "tripped") || len(heard(p2, "fired", lockstep.Confirmed)) != 1 {
		t.Errorf("p2 heard %v", p2.Events)
	}
}

func TestRollbackIsRefusedForAScriptWithNoCheckpoint(t *testing.T) {
	s := newScenario(t, 2, 8, 20)
	s.Build = s.scripted(tallyScript)
	s.wantError(s.enter("p1", nearPath, nil), `script "tally" declares no checkpoint`)
}

// The script counts joins in a variable, which only a run from tick 0 gets right.
func TestAScriptWithNoCheckpointIsJoinedLateAndHealed(t *testing.T) {
	s := newScenario(t, 4, 0, 150)
	s.Build, s.Terms.Quorum = s.scripted(tallyScript), 2
	s.enter("p1", nearPath, nil)
	odd := s.enter("p2", nearPath, nil)
	s.reach(30)
	s.enter("p3", nearPath, nil)
	s.reach(70)
	w := odd.Session.World()
	tick := w.Tick()
	must.Do(w.Patch(w.Find("p1"), "member", value.M("number", value.Int(9))))
	s.reach(100)
	s.enter("p4", nearPath, nil)
	s.wantAlike()
	s.wantBlame(odd, lockstep.Healed, tick, "p1.member.number", "p2")
	w = odd.Session.World()
	if w.Get(w.Find("p4"), "member").Get("number").Float() != 4 {
		t.Errorf("p4 is %v", w.Components(w.Find("p4")))
	}
}

func TestARefusalNamesTheScriptThatDiffers(t *testing.T) {
	s := newScenario(t, 2, 0, 20)
	s.enter("p1", nearPath, nil, building(s.scripted(tallyScript)))
	s.wantError(s.enter("p2", farPath, nil, building(s.scripted(tallyScript+"joins++;"))), `script "tally" changed`)
}

func TestAnEntityIsPredictedUntilItsTickIsConfirmed(t *testing.T) {
	s := newScenario(t, 2, 12, 40)
	s.Build = withSystem(func(w *kernel.World) (err error) {
		if w.Tick() == 20 {
			_, err = w.SpawnAs(w.ID("crate"), testgame.Bodies.With(testgame.Body{}))
		}
		return err
	})
	p1 := s.enter("p1", nearPath, nil).Session
	s.enter("p2", farPath, orders{19: {"fire"}})
	predicted := func(name string) bool { return p1.Predicted(p1.World().Find(name)) }
	s.until(func() bool { return p1.Playing() && p1.World().Tick() > 20 })
	if !predicted("crate") || predicted("p1") {
		t.Errorf("with %d ticks confirmed: crate %v, p1 %v", p1.Confirmed(), predicted("crate"), predicted("p1"))
	}
	if s.until(func() bool { return p1.Confirmed() > 20 }); predicted("crate") {
		t.Error("the crate is still predicted")
	}
}

func TestAPeerThatRunsAheadSlowsSmoothly(t *testing.T) {
	s := newScenario(t, 2, 8, 900)
	fast := nearPath
	fast.Skew = 40 // left alone, it would be 36 ticks ahead by the end
	p1, p2 := s.enter("p1", fast, nil), s.enter("p2", nearPath, nil)
	var ahead int64
	p1.Between = func() {
		if p1.Session.Playing() && p2.Session.Playing() {
			ahead = max(ahead, p1.Session.World().Tick()-p2.Session.World().Tick())
		}
	}
	s.verify()
	if p1.Session.Stats().Stalls > 0 || ahead > 5 {
		t.Errorf("it got %d ticks ahead: %+v", ahead, p1.Session.Stats())
	}
}
