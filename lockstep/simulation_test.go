package lockstep_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/internal/netsim/testgame"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
)

var (
	simulatedMatches = flag.Int("matches", 50, "how many matches TestSimulation plays; the other simulations play a quarter as many rounds")
	simulatedSeed    = flag.Uint64("seed", 0, "the one match that they play")
)

func simulatedSeeds(matches int) (first, last uint64) {
	if *simulatedSeed != 0 {
		return *simulatedSeed, *simulatedSeed
	}
	return 1, uint64(matches)
}

func playSeeded(seed uint64) *netsim.Network {
	n := testgame.Seeded(seed)
	n.RunUntil(10*time.Minute, n.Finished)
	return n
}

func TestSimulation(t *testing.T) {
	first, last := simulatedSeeds(*simulatedMatches)
	seen := map[string]int{}
	for seed := first; seed <= last; seed++ {
		if err := simulateMatch(t, seed, seen); err != nil {
			t.Errorf("%v\nto repeat: go test ./lockstep -run 'TestSimulation$' -seed %d", err, seed)
		}
	}
	t.Log(seen)
	for _, what := range []string{
		"rollbacks", "stalls", "withdrawn", "command-rejected", "burst", "left", "lagging", "spectators", "over datagrams",
		"late spectators", "silent players", "referees", "hidden state", "healed", string(netsim.Refereed), string(netsim.Recorded), string(netsim.NoOutcome),
	} {
		if seen[what] == 0 && last-first >= 49 {
			t.Errorf("the matches had no %s", what)
		}
	}
}

// simulateMatch plays and verifies one match, and counts what happened in it.
func simulateMatch(t *testing.T, seed uint64, seen map[string]int) (err error) {
	defer func() {
		if r := recover(); r != nil && *simulatedSeed == 0 {
			err = fmt.Errorf("panic: %v", r)
		} else if r != nil {
			panic(r)
		}
	}()
	n := playSeeded(seed)
	for _, note := range n.Notes {
		seen[note.Kind]++
		if note.Kind == "joined" && note.Tick > 0 && strings.HasPrefix(note.Peer, "spectator") {
			seen["late spectators"]++
		}
	}
	for i, p := range n.Peers {
		stats := p.Session.Stats()
		seen["peers"]++
		seen["rollbacks"] += int(stats.Rollbacks)
		seen["stalls"] += int(stats.Stalls)
		if p.FellSilent {
			seen["silent players"]++
		}
		if p == n.Referee {
			seen["referees"]++
		}
		if p.Path.Datagrams {
			seen["over datagrams"]++
		}
		if p.Session.Seat() == "" && p.Session.Finished() {
			seen["spectators"]++
		}
		for _, e := range p.Events {
			seen[string(e.Status)]++
			if e.Type == "burst" || e.Type == "command-rejected" {
				seen[e.Type]++
			}
		}
		if *simulatedSeed != 0 {
			t.Logf("peer %d: %+v %+v, error %v", i, p.Path, stats, p.Err)
		}
	}
	if *simulatedSeed != 0 {
		t.Logf("%v, after %v: %+v", n.Peers[0].Session.Terms().JSON(), n.Now(), n.Notes)
	}
	outcome, err := n.VerifyOutcome(t.Context(), testgame.Tally)
	seen[string(outcome)]++
	if n.HiddenState {
		seen["hidden state"]++
		return err
	}
	_, strict := n.Verify(testgame.Tally)
	if err == nil && outcome == netsim.NoOutcome {
		seen["no outcome, as the last tick is not checked"]++
		if first := n.Peers[0].Session; first.Confirmed()%int64(first.Terms().CheckEvery) == 0 {
			err = errors.New("a sound match that ends on a checked tick has no outcome")
		}
	}
	return errors.Join(err, strict)
}

func TestSimulationHeals(t *testing.T) {
	first, last := simulatedSeeds(*simulatedMatches / 4)
	var heals, sharedHeals int64
	for seed := first; seed <= last; seed++ {
		n := testgame.SeededWithDesyncs(seed)
		heals += verifyHeals(t, seed, n)
		saved := must.Get(n.Peers[0].Session.Save())
		sharedHeals += verifyHeals(t, seed, testgame.Variant{Desyncs: true, Shared: true, Save: saved}.Seeded(seed))
	}
	t.Logf("%d heals, and %d with shared seats from a save", heals, sharedHeals)
	if min(heals, sharedHeals) == 0 && last-first >= 10 {
		t.Error("nobody was healed")
	}
}

func verifyHeals(t *testing.T, seed uint64, n *netsim.Network) (heals int64) {
	n.RunUntil(10*time.Minute, n.Finished)
	recording, err := n.Close()
	straight, runErr := netsim.RunStraight(recording, testgame.Tally)
	if err != nil || runErr != nil {
		t.Fatalf("seed %d: %v, %v", seed, err, runErr)
	}
	for i, p := range n.Peers {
		s := p.Session
		heals += s.Stats().Heals
		for _, r := range p.Reports {
			if report, err := replayReport(t.Context(), r, testgame.Tally); err != nil || !slices.Equal(report.Wrong, []string{cmp.Or(strings.Join(s.Seats(), "+"), "spectator")}) {
				t.Errorf("seed %d: a report of peer %d does not blame it alone (error %v):\n%s", seed, i, err, report)
			}
		}
		if !p.Left && (p.Err != nil || !s.Finished() || s.Disputed() || s.World().Hash() != straight.Hashes[s.Confirmed()]) {
			t.Errorf("peer %d ended wrong at tick %d, with the error %v, after %+v\nto repeat: go test ./lockstep -run TestSimulationHeals -seed %d",
				i, s.Confirmed(), p.Err, n.Notes, seed)
		}
	}
	return heals
}

func TestSimulationRepeatsFromItsSeed(t *testing.T) {
	for seed := range uint64(4) {
		a, b := playSeeded(seed), playSeeded(seed)
		if a.Now() != b.Now() || !reflect.DeepEqual(a.Notes, b.Notes) ||
			!slices.EqualFunc(a.Peers, b.Peers, func(p, q *netsim.Peer) bool { return p.Session.Stats() == q.Session.Stats() }) {
			t.Errorf("seed %d went two ways", seed)
		}
	}
}

func TestSimulationSeesWhatIsWrong(t *testing.T) {
	sound := uint64(1)
	for testgame.Seeded(sound).HiddenState {
		sound++
	}
	lastConfirmed := func(p *netsim.Peer) int {
		at := len(p.Events) - 1
		for p.Events[at].Status != lockstep.Confirmed {
			at--
		}
		return at
	}
	for want, spoil := range map[string]func(p *netsim.Peer){
		"its hash": func(p *netsim.Peer) { p.Session.World().Rand().Next() },
		"after":    func(p *netsim.Peer) { p.Events = append(p.Events, p.Events[lastConfirmed(p)]) },
		"offline there is": func(p *netsim.Peer) {
			id := p.Events[lastConfirmed(p)].ID
			p.Events = slices.DeleteFunc(p.Events, func(e lockstep.Event) bool { return e.ID == id })
		},
		"no more of": func(p *netsim.Peer) {
			p.Events = append(p.Events, lockstep.Event{Status: lockstep.Predicted, First: true})
		},
		"next command": func(p *netsim.Peer) { p.Submitted = slices.Insert(p.Submitted, 0, kernel.Command{Source: "p1"}) },
	} {
		n := playSeeded(sound)
		spoil(n.Peers[0])
		if _, err := n.Verify(testgame.Tally); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSimulationSeesAWrongOutcome(t *testing.T) {
	for want, wrong := range map[string]int{"the referee's state": 0, "and the recording passes": 1} {
		s := newScenario(t, 2, 8, 30)
		s.net.Referee = s.enter("", nearPath, nil, asReferee)
		s.enter("p1", nearPath, nil)
		s.enter("p2", nearPath, nil)
		s.reach(10)
		if wrong == 0 {
			s.net.Referee.Leave()
		}
		s.until(s.net.Finished)
		s.net.Peers[wrong].Session.World().Rand().Next()
		if _, err := s.net.VerifyOutcome(t.Context(), s.Build); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
