package lockstep_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/internal/netsim/testgame"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// A campaign is a match that is played over several days, each from the last one's save.
type campaign struct {
	save    *keyframe.Keyframe
	playing map[string]bool
	nextSeq map[string]int64
	seen    map[string]int
}

func TestSimulationOfSharedSeatsAndSaves(t *testing.T) {
	first, last := simulatedSeeds(*simulatedMatches / 4)
	seen := map[string]int{}
	for seed := first; seed <= last; seed++ {
		c := campaign{playing: map[string]bool{}, nextSeq: map[string]int64{}, seen: seen}
		for day := range uint64(3) {
			if err := c.play(t, seed*3+day); err != nil {
				t.Errorf("day %d: %v\nto repeat: go test ./lockstep -run TestSimulationOfShared -seed %d", day, err, seed)
				break
			}
		}
	}
	t.Log(seen)
	for _, what := range []string{
		"peers with several seats", "peers with every seat", "saves after a player left", "saves between checks",
		"days in delay mode", "lagging", string(netsim.Refereed), string(netsim.Recorded),
	} {
		if seen[what] == 0 && last-first >= 10 {
			t.Errorf("the matches had no %s", what)
		}
	}
}

func (c *campaign) count(what string, happened bool) {
	if happened {
		c.seen[what]++
	}
}

func (c *campaign) play(t *testing.T, seed uint64) error {
	n := testgame.Variant{Shared: true, Save: c.save}.Seeded(seed)
	n.RunUntil(10*time.Minute, n.Finished)
	outcome, err := n.VerifyOutcome(t.Context(), testgame.Tally)
	straight, strict := n.Verify(testgame.Tally)
	if err := errors.Join(err, strict); err != nil {
		return err
	}
	opener := n.Peers[0].Session
	terms := opener.Terms()
	if outcome == netsim.NoOutcome && opener.Confirmed()%int64(terms.CheckEvery) == 0 {
		return errors.New("a sound match that ends on a checked tick has no outcome")
	}
	c.seen[string(outcome)]++
	for _, note := range n.Notes {
		c.seen[note.Kind]++
	}
	c.count("days in delay mode", c.save != nil && terms.Window == 0)
	c.count("saves between checks", terms.Save.Tick%int64(terms.CheckEvery) != 0)
	c.count("saves after a player left", c.save != nil && c.save.JSON().Get("plugins").Get("$left").Defined())
	if c.save, err = opener.Save(); err != nil {
		return err
	}
	for i, p := range n.Peers {
		c.count("peers with several seats", len(p.Session.Seats()) > 1)
		c.count("peers with every seat", len(p.Session.Seats()) == len(terms.Match.Seats))
		if !p.Session.Finished() {
			continue
		}
		if theirs, err := p.Session.Save(); err != nil || !bytes.Equal(theirs.Bytes(), c.save.Bytes()) {
			return fmt.Errorf("peer %d saves another file than the first (error %w)", i, err)
		}
	}
	return c.follow(slices.Concat(straight.Commands[:opener.Confirmed()]...))
}

// follow checks that the days read as one match: each seat joins and leaves in turn, and
// gives commands only in between, with seqs that go up.
func (c *campaign) follow(commands []kernel.Command) error {
	for _, command := range commands {
		seat := command.Source
		if c.playing[seat] == (command.Type == kernel.Join) {
			return fmt.Errorf("%v came while its seat had a player: %v", command.JSON(), c.playing[seat])
		}
		if command.Type == "dance" || command.Payload.Get("speed").Text() != "" || command.Type == "trip" {
			continue // it is rejected, so no save counts its seq
		}
		if command.Seq < c.nextSeq[seat] {
			return fmt.Errorf("%v uses a seq again", command.JSON())
		}
		c.playing[seat], c.nextSeq[seat] = command.Type != kernel.Leave, command.Seq+1
	}
	return nil
}
