package lockstep_test

import (
	"cmp"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/internal/netsim"
)

var (
	simulatedMatches = flag.Int("matches", 50, "how many matches TestSimulation plays; TestSimulationHeals plays a quarter as many")
	simulatedSeed    = flag.Uint64("seed", 0, "the one match that they play")
)

func simulatedSeeds(matches int) (first, last uint64) {
	if *simulatedSeed != 0 {
		return *simulatedSeed, *simulatedSeed
	}
	return 1, uint64(matches)
}

func playSeeded(seed uint64) *netsim.Network {
	n := netsim.Seeded(seed)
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
	for _, what := range []string{"rollbacks", "stalls", "withdrawn", "command-rejected", "burst", "left", "lagging", "spectators", "over datagrams"} {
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
	}
	for i, p := range n.Peers {
		stats := p.Session.Stats()
		seen["peers"]++
		seen["rollbacks"] += int(stats.Rollbacks)
		seen["stalls"] += int(stats.Stalls)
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
			t.Logf("peer %d: %+v %+v", i, p.Path, stats)
		}
	}
	if *simulatedSeed != 0 {
		t.Logf("%v, after %v: %+v", n.Peers[0].Session.Terms().JSON(), n.Now(), n.Notes)
	}
	_, err = n.Verify(netsim.Build)
	return err
}

func TestSimulationHeals(t *testing.T) {
	first, last := simulatedSeeds(*simulatedMatches / 4)
	var heals int64
	for seed := first; seed <= last; seed++ {
		n := netsim.SeededWithDesyncs(seed)
		n.RunUntil(10*time.Minute, n.Finished)
		recording, err := n.Close()
		straight, runErr := netsim.RunStraight(recording, netsim.Build)
		if err != nil || runErr != nil {
			t.Fatalf("seed %d: %v, %v", seed, err, runErr)
		}
		for i, p := range n.Peers {
			s := p.Session
			heals += s.Stats().Heals
			for _, r := range p.Reports {
				if report, err := replayReport(t.Context(), r, netsim.Build); err != nil || !slices.Equal(report.Wrong, []string{cmp.Or(s.Seat(), "spectator")}) {
					t.Errorf("seed %d: a report of peer %d does not blame it alone (error %v):\n%s", seed, i, err, report)
				}
			}
			if !p.Left && (p.Err != nil || !s.Finished() || s.Disputed() || s.World().Hash() != straight.Hashes[s.Confirmed()]) {
				t.Errorf("peer %d ended wrong at tick %d, with the error %v, after %+v\nto repeat: go test ./lockstep -run TestSimulationHeals -seed %d",
					i, s.Confirmed(), p.Err, n.Notes, seed)
			}
		}
	}
	if t.Logf("%d heals", heals); heals == 0 && last-first >= 10 {
		t.Error("nobody was healed")
	}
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
		"next command": func(p *netsim.Peer) { p.Submitted = slices.Insert(p.Submitted, 0, kernel.Command{}) },
	} {
		n := playSeeded(1)
		spoil(n.Peers[0])
		if _, err := n.Verify(netsim.Build); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
