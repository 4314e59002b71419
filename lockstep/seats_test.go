package lockstep_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

// share adds a peer with several seats, each of which gives the plan's commands.
func (s *scenario) share(seats []string, path netsim.Path, plan orders, changes ...func(*lockstep.Options)) (p *netsim.Peer) {
	opts := s.Options
	opts.Seats = seats
	opts.OnInput = func(tick int64) {
		for _, seat := range p.Session.Seats() {
			for _, commandType := range plan[tick] {
				must.Do(p.SubmitAs(seat, commandType, value.Null()))
			}
		}
	}
	for _, change := range changes {
		change(&opts)
	}
	p = s.net.Join(opts, path)
	return p
}

// presence lists the joins and leaves of a run, as "p1$join".
func presence(s *netsim.Straight) (all []string) {
	for _, c := range slices.Concat(s.Commands...) {
		if strings.HasPrefix(c.Type, "$") {
			all = append(all, c.Source+c.Type)
		}
	}
	return all
}

func (s *scenario) wantPresence(straight *netsim.Straight, want string) {
	s.Helper()
	if got := strings.Join(presence(straight), " "); got != want {
		s.Errorf("got %s\nwant %s", got, want)
	}
}

func TestEveryOwnSeatIsPredicted(t *testing.T) {
	s := newScenario(t, 3, 20, 90)
	s.enter("p2", farPath, nil)
	couch := s.share([]string{"p3", "p1"}, farPath, orders{50: {"fire", "fire"}})
	s.reach(30)
	before := couch.Session.Stats().Rollbacks
	s.verify()
	if fired := heard(couch, "fired", lockstep.Predicted); len(fired) != 4 || couch.Session.Stats().Rollbacks != before {
		t.Errorf("it predicted %+v, with %d rollbacks", fired, couch.Session.Stats().Rollbacks-before)
	}
	if _, err := couch.Session.SubmitAs("p2", "fire", value.Null()); err == nil {
		t.Error("it spoke for another's seat")
	}
}

func TestSeatsComeAndGoTogether(t *testing.T) {
	s := newScenario(t, 3, 8, 120)
	s.enter("p2", nearPath, nil)
	s.net.Run(time.Second)
	couch := s.share([]string{"", ""}, nearPath, orders{20: {"fire"}, 100: {"fire"}})
	s.reach(30)
	if status := s.net.Room.Status(); status.Players != 3 {
		t.Errorf("the room has %+v", status)
	}
	couch.Disconnect(0)
	s.reach(60)
	couch.Connect()
	s.wantPresence(s.verify(), "p1$join p2$join p3$join p1$leave p3$leave p1$join p3$join")
	if seats := couch.Session.Seats(); !slices.Equal(seats, []string{"p1", "p3"}) || len(heard(couch, "fired", lockstep.Confirmed)) != 4 {
		t.Errorf("it is back in %q, and heard %+v", seats, couch.Events)
	}
}

func TestAMachineLagsOnceAndHoldsUpNoLongerThanOnePlayer(t *testing.T) {
	var waited [2]time.Duration
	for i, seats := range [][]string{{"p2"}, {"p2", "p3", "p4"}} {
		s := newScenario(t, 1+len(seats), 0, 200)
		s.enter("p1", nearPath, nil)
		couch := s.share(seats, nearPath, nil)
		s.reach(20)
		couch.Stall(3 * time.Second)
		began := s.net.Now()
		s.reach(30)
		waited[i] = s.net.Now() - began
		s.verify()
		notes := slices.DeleteFunc(s.net.Notes, func(n lockstep.RoomNote) bool { return n.Kind != "lagging" })
		if len(notes) != 1 || notes[0].Peer != strings.Join(seats, "+") {
			t.Errorf("the room noted %+v", notes)
		}
	}
	if waited[1] > waited[0]+50*time.Millisecond {
		t.Errorf("one seat held the match up for %v, and three for %v", waited[0], waited[1])
	}
}

func TestAMachineHasOneVote(t *testing.T) {
	drawingAt := func(tick int64) func(*lockstep.Options) {
		return building(withSystem(func(w *kernel.World) error {
			if w.Tick() == tick {
				w.Rand().Next()
			}
			return nil
		}))
	}
	start := func(seats int) *scenario {
		s := newScenario(t, seats, 0, 40)
		drawingAt(-1)(&s.Options)
		return s
	}
	three := []string{"p1", "p2", "p3"}

	s := start(5)
	couch := s.share(three, nearPath, nil, drawingAt(10))
	s.enter("p4", nearPath, nil)
	s.enter("p5", nearPath, nil)
	s.wantAlike()
	if couch.Session.Stats().Heals != 1 {
		t.Errorf("three seats against two machines: %+v", s.net.Notes)
	}

	s = start(4)
	s.share(three, nearPath, nil, drawingAt(10))
	single := s.enter("p4", nearPath, nil)
	s.until(s.net.Finished)
	if !single.Session.Disputed() || single.Session.Stats().Heals != 0 {
		t.Errorf("three seats against one: %+v", s.net.Notes)
	}

	s = start(3)
	s.enter("", nearPath, nil, asReferee)
	couch = s.share(three, nearPath, nil, drawingAt(10))
	s.wantAlike()
	if couch.Session.Stats().Heals != 1 || !couch.Session.Alone() {
		t.Errorf("every seat against a referee: %+v", s.net.Notes)
	}
}

func TestSixteenSeatsSendTheirLargestInputs(t *testing.T) {
	s := newScenario(t, 16, 4, 40)
	couch := s.share(make([]string, 16), nearPath, nil)
	s.reach(5)
	digits := value.String(strings.Repeat("1a", 2000)) // the worst case of the encoding
	for range 4 {
		for _, seat := range couch.Session.Seats() {
			must.Do(couch.SubmitAs(seat, "fire", digits))
		}
	}
	if ran := len(slices.Concat(s.verify().Commands...)); ran != 16+4*16 {
		t.Errorf("%d commands ran", ran)
	}
}

func TestSeatsAreRefusedAllOrNone(t *testing.T) {
	several, pair := lockstep.Grant{Several: true}, lockstep.Grant{}.WithSeats("p2", "p3")
	for want, c := range map[string]struct {
		grant lockstep.Grant
		seats []string
	}{
		"only allowed one seat":             {lockstep.Grant{}, []string{"", ""}},
		`only allowed seat "p2"`:            {lockstep.Grant{Seat: "p2", Several: true}, []string{"p2", "p3"}},
		`["p2" "p3"], and asks for "p4"`:    {pair, []string{"", "p4"}},
		`["p2" "p3"], and asks for 3 seats`: {pair, make([]string, 3)},
		`seat "p1" is taken`:                {several, []string{"p2", "p1"}},
		`seat "p2" twice`:                   {several, []string{"p2", "p2"}},
		"fewer are free":                    {several, make([]string, 4)},
		"the match has 4":                   {several, make([]string, 5)},
	} {
		s := newScenario(t, 4, 0, 10)
		s.enter("p1", nearPath, nil)
		s.net.Run(time.Second)
		s.Seats = c.seats
		p := s.net.Add(s.Options, nearPath)
		p.Grant = c.grant
		p.Connect()
		s.wantError(p, want)
		if players := s.net.Room.Status().Players; players != 1 {
			t.Errorf("%s: %d seats are held", want, players)
		}
	}
}

func TestAGrantOfSeveralSeatsIsOneConnection(t *testing.T) {
	s := newScenario(t, 3, 0, 10)
	var p *netsim.Peer
	for _, s.Seat = range []string{"p1", "p2"} {
		p = s.net.Add(s.Options, nearPath)
		p.Grant = lockstep.Grant{}.WithSeats("p1", "p2")
		p.Connect()
		s.net.Run(time.Second)
	}
	s.wantError(p, "granted to one connection")
}
