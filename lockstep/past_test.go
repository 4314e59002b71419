package lockstep_test

import (
	"slices"
	"testing"
	"time"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/internal/netsim/testgame"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// firing gives a shot every ten ticks.
func firing(end int64) orders {
	plan := orders{}
	for tick := int64(5); tick < end; tick += 10 {
		plan[tick] = []string{"fire"}
	}
	return plan
}

// A witness counts what is done to the first world that a peer builds.
type witness struct {
	watching        bool
	steps, restores int64
}

func (x *witness) watch(build replay.Build) func(*lockstep.Options) {
	return building(func(match kernel.Match) (*kernel.World, error) {
		w, err := build(match)
		if err == nil && !x.watching {
			x.watching = true
			w.OnRestore(func() { x.restores++ })
			w.Observe(kernel.Observer{Enter: func(scope kernel.Scope) {
				if scope.Kind == kernel.ScopeSystem && scope.Name == "fly" {
					x.steps++
				}
			}})
		}
		return w, err
	})
}

func (s *scenario) wantUntouched(x *witness) {
	s.Helper()
	if x.steps != s.End || x.restores > 0 {
		s.Errorf("in %d ticks the live world took %d steps, and was restored %d times", s.End, x.steps, x.restores)
	}
}

// wantRight checks that some peers finished on the state of the commands, unhealed.
func (s *scenario) wantRight(peers ...*netsim.Peer) {
	s.Helper()
	s.until(s.net.Finished)
	recording, err := s.net.Close()
	must.Do(err)
	straight, err := netsim.RunStraight(recording, s.Build)
	must.Do(err)
	for i, p := range peers {
		if p.Err != nil || p.Session.Stats().Heals > 0 || p.Session.World().Hash() != straight.Hashes[s.End] {
			s.Errorf("peer %d did not keep the state of the commands: error %v, %+v", i, p.Err, p.Session.Stats())
		}
	}
}

func (s *scenario) noted(kind string) bool {
	return slices.ContainsFunc(s.net.Notes, func(note lockstep.RoomNote) bool { return note.Kind == kind })
}

func TestHealingASpectatorLeavesTheRefereesHiddenStateAlone(t *testing.T) {
	s, x := newScenario(t, 2, 0, 200), new(witness)
	s.Build = testgame.HiddenTally
	referee := s.enter("", nearPath, nil, asReferee, x.watch(s.Build))
	p1, p2 := s.enter("p1", nearPath, firing(200)), s.enter("p2", nearPath, nil)
	s.reach(90)
	spectator := s.enter("", farPath, nil)
	s.wantRight(referee, p1, p2)
	s.wantUntouched(x)
	if spectator.Session.Stats().Heals == 0 || len(referee.Reports) > 0 {
		t.Errorf("the spectator has %+v, and the referee reported %v", spectator.Session.Stats(), referee.Reports)
	}
}

// healLate has a spectator go wrong at tick 150 while it is 300 ticks behind, so
// that the referee no longer has that snapshot.
func healLate(t *testing.T, build replay.Build) (s *scenario, referee, spectator *netsim.Peer) {
	s, x := newScenario(t, 2, 0, 400), new(witness)
	s.Build = build
	referee = s.enter("", nearPath, nil, asReferee, x.watch(build))
	p1, p2 := s.enter("p1", nearPath, firing(400)), s.enter("p2", nearPath, nil)
	spectator = s.enter("", nearPath, nil, building(func(match kernel.Match) (*kernel.World, error) {
		w, err := build(match)
		if err == nil {
			w.Observe(kernel.Observer{Enter: func(scope kernel.Scope) {
				if scope.Kind == kernel.ScopeSystem && scope.Name == "fly" && w.Tick() == 150 {
					w.Rand().Next()
				}
			}})
		}
		return w, err
	}))
	s.reach(10)
	spectator.Stall(10 * time.Second)
	s.wantRight(referee, p1, p2)
	s.wantUntouched(x)
	return s, referee, spectator
}

func TestAStateWithNoSnapshotIsRerunInAnotherWorld(t *testing.T) {
	s, referee, spectator := healLate(t, testgame.Tally)
	if spectator.Err != nil || spectator.Session.Stats().Heals != 1 || len(referee.Reports) > 0 {
		t.Errorf("the spectator ended with %v, and the referee reported %v, after %+v", spectator.Err, referee.Reports, s.net.Notes)
	}
}

func TestARerunThatMissesItsChecksumIsReportedAndNotServed(t *testing.T) {
	s, referee, spectator := healLate(t, testgame.HiddenTally)
	s.wantError(spectator, "no other could give the right state")
	if r := referee.Reports; len(r) != 1 || r[0].Kind != lockstep.Unrepeatable || r[0].Tick != 150 || s.noted("healed") {
		t.Errorf("the referee reported %v, after %+v", r, s.net.Notes)
	}
}

func TestADisputeAndItsReportsLeaveTheWorldsAlone(t *testing.T) {
	s, witnesses := newScenario(t, 2, 0, 80), []*witness{{}, {}}
	s.Build = flipAt(-1)
	p1 := s.enter("p1", nearPath, nil, witnesses[0].watch(s.Build))
	s.enter("p2", farPath, nil, witnesses[1].watch(flipAt(40)))
	s.until(s.net.Finished)
	s.wantBlame(p1, lockstep.Disputed, 40, "p1.body.x", "p2")
	for _, x := range witnesses {
		s.wantUntouched(x)
	}
}

// The engine's contacts are in a provider that makes its own copies.
func TestALateJoinerGetsRigidBodiesFromASnapshot(t *testing.T) {
	const (
		ground = `{"transform": {"pos": [0, -1, 0]}, "collider3d": {"shape": {"type": "cuboid", "hx": 9, "hy": 1, "hz": 9}}}`
		ball   = `{"transform": {"pos": [0, 1, 0]}, "rigidbody": {"body": "dynamic"}, "collider3d": {"shape": {"type": "ball", "radius": 0.5}}}`
	)
	s, x := newScenario(t, 2, 0, 90), new(witness)
	s.Build = withSystem(func(w *kernel.World) error {
		if w.Tick()%20 != 0 {
			return nil
		}
		next := ball
		if w.Tick() == 0 {
			next = ground
		}
		_, err := w.SpawnJSON(kernel.ID{}, value.MustParse(next))
		return err
	}, gameplay.Plugin(), physics.Plugin(), rigid.Plugin(rigid.Options{}))
	s.enter("p1", nearPath, nil, x.watch(s.Build))
	s.enter("p2", farPath, nil)
	s.reach(45)
	joiner := s.enter("", nearPath, nil)
	s.verify()
	s.wantUntouched(x)
	if checks := joiner.Session.Stats().Checks; checks > 60 {
		t.Errorf("the joiner ran %d ticks, so it took no state", checks)
	}
}

func TestHealingFromTickZeroMustReachTheAgreedState(t *testing.T) {
	s := newScenario(t, 3, 0, 40)
	unsaved := kernel.Plugin{Name: "unsaved", Setup: func(w *kernel.World) error {
		return w.AddProvider(kernel.Provider{
			Name: "notes", Unsaved: []string{"the notes"}, Save: value.Null,
			Load: func(value.Value) (func(), error) { return func() {}, nil },
		})
	}}
	drawsAt := func(tick int64) replay.Build {
		return withSystem(func(w *kernel.World) error {
			if w.Tick() == tick {
				w.Rand().Next()
			}
			return nil
		}, unsaved)
	}
	s.Build = drawsAt(-1)
	s.enter("p1", nearPath, nil)
	s.enter("p2", nearPath, nil)
	s.wantError(s.enter("p3", nearPath, nil, building(drawsAt(39))), "does not give the checksum that the peers agreed on")
}

func TestARefereeThatMissedTheEndHasNoOutcome(t *testing.T) {
	s := newScenario(t, 2, 0, 0)
	referee := s.enter("", nearPath, nil, asReferee)
	p1, p2 := s.enter("p1", nearPath, nil), s.enter("p2", nearPath, nil)
	s.reach(30)
	referee.Disconnect(0)
	s.reach(60)
	p1.Leave()
	p2.Leave()
	s.net.Run(time.Second)
	referee.Connect()
	s.wantError(referee, "the match ended while this peer was reconnecting")
}
