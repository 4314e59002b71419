package lockstep_test

import (
	"slices"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/lockstep"
)

// goWrongUnheard has the third of three players go wrong at tick 60, run on to
// tick 70, and lose its connection with those checksums still on their way.
func goWrongUnheard(t *testing.T, end int64) (*scenario, *netsim.Peer) {
	s := newScenario(t, 3, 8, end)
	s.Build = flipAt(-1)
	s.enter("p1", nearPath, nil)
	s.enter("p2", nearPath, nil)
	odd := s.enter("p3", nearPath, nil, building(flipAt(60)))
	s.reach(55)
	odd.Path.UpDelay = time.Hour
	s.until(func() bool { return odd.Session.Confirmed() >= 70 })
	odd.Path = nearPath
	return s, odd
}

func TestChecksumsLostWithAConnectionAreSentAgain(t *testing.T) {
	for _, end := range []int64{70, 200} {
		s, odd := goWrongUnheard(t, end)
		odd.Disconnect(time.Hour)
		odd.Connect()
		s.wantAlike()
		s.wantBlame(odd, lockstep.Healed, 60, "p1.body.x", "p3")
	}
}

// The others have dropped the state of tick 60, so the report is of a later one.
func TestAPeerThatReturnsWrongAfterTheOthersSettledIsBlamed(t *testing.T) {
	s, odd := goWrongUnheard(t, 600)
	odd.Disconnect(0)
	s.reach(450)
	odd.Connect()
	s.wantAlike()
	if len(odd.Reports) == 0 || odd.Reports[0].Tick < 400 {
		t.Fatalf("want a late heal, after %+v", s.net.Notes)
	}
	tick := odd.Reports[0].Tick
	s.wantBlame(odd, lockstep.Healed, tick, "p1.body.x", "p3")
	report, _ := s.judge(odd, lockstep.Healed, tick)
	if !slices.Contains(report.Notes, "the difference may have begun as early as tick 60, where the file starts") {
		t.Errorf("got\n%s", report)
	}
}

func TestAScriptWithNoCheckpointComesBack(t *testing.T) {
	for _, checkEvery := range []int{1, 25, 100} {
		s := newScenario(t, 2, 0, 100)
		s.Build, s.Terms.CheckEvery = s.scripted(`let joins = 0;
molen.onCommand('$join', () => { molen.spawn({ member: { number: ++joins } }); });`), checkEvery
		s.enter("p1", nearPath, nil)
		p2 := s.enter("p2", farPath, nil)
		s.reach(40)
		p2.Disconnect(0)
		s.reach(60)
		p2.Connect()
		s.wantAlike()
		if len(p2.Reports) > 0 || len(p2.Session.World().Select([]string{"member"}, nil)) != 3 {
			t.Errorf("checking every %d: %+v", checkEvery, s.net.Notes)
		}
	}
}

// A client takes a relay that says nothing for lost.
func TestAJoinerHearsFromTheRoomWhileItWaitsForAState(t *testing.T) {
	s := newScenario(t, 2, 8, 100)
	players := []*netsim.Peer{s.enter("p1", nearPath, nil), s.enter("p2", nearPath, nil)}
	s.reach(30)
	for _, p := range players {
		p.Stall(9 * time.Second)
	}
	joiner := s.enter("", nearPath, nil).Session
	for range 4 {
		before := joiner.Stats().BytesReceived
		s.net.Run(2 * time.Second)
		if joiner.Playing() || joiner.Stats().BytesReceived == before {
			t.Fatalf("playing: %v, with %+v", joiner.Playing(), joiner.Stats())
		}
	}
	s.verify()
}
