package lockstep_test

import (
	"testing"

	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/lockstep"
)

func asReferee(o *lockstep.Options) { o.Authority, o.CommandsOnly = true, true }

func TestALateRefereeStartsFromTickZero(t *testing.T) {
	s := newScenario(t, 2, 8, 120)
	s.enter("p1", nearPath, orders{10: {"fire"}})
	s.enter("p2", farPath, nil)
	s.reach(60)
	referee := s.enter("", nearPath, nil, asReferee)
	s.wantAlike()
	if checks := referee.Session.Stats().Checks; checks != 120 {
		t.Errorf("the referee checked %d ticks, want all 120", checks)
	}
}

func TestARefereeTakesNoStateFromPlayersWhoAgree(t *testing.T) {
	s := newScenario(t, 2, 8, 200)
	s.Build = flipAt(-1)
	s.enter("p1", nearPath, nil, building(flipAt(20)))
	s.enter("p2", nearPath, nil, building(flipAt(20)))
	s.reach(60)
	s.wantError(s.enter("", nearPath, nil, asReferee), "a state that the match's commands do not give")
}

func TestARefereeCannotJoinOnceTheFirstTicksAreGone(t *testing.T) {
	s := newScenario(t, 2, 8, 200)
	s.net = netsim.New(1, lockstep.RoomOptions{HistoryTicks: 40})
	s.enter("p1", nearPath, nil)
	s.enter("p2", nearPath, nil)
	s.reach(100)
	s.wantError(s.enter("", nearPath, nil, asReferee), "too late to follow the match on its commands alone")
}
