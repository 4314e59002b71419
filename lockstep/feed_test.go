package lockstep_test

import (
	"slices"
	"testing"
	"time"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

// Two players light torches over a slow network, and p1 freezes for a while.
func TestTheFeedOfAMatch(t *testing.T) {
	const frame, latency, budget, torches = 20 * time.Millisecond, 4, 2, 40
	var (
		now      time.Duration
		inFlight [latency + 1][]func()
		sessions []*lockstep.Session
	)
	later := func(deliver func()) { inFlight[latency] = append(inFlight[latency], deliver) }
	view, room := feed.New(feed.Options{Events: []string{"lit"}}), lockstep.NewRoom(lockstep.RoomOptions{Nonce: "n"})
	for i, seat := range lockstep.Seats(2) {
		opts := lockstep.Options{Build: buildCamp, Seat: seat, End: 240, Terms: lockstep.Terms{Match: kernel.Match{Seats: lockstep.Seats(2)}, Window: 20}}
		if i == 0 {
			opts.Feed, opts.MaxTicks = view, budget
		}
		s := must.Get(lockstep.NewSession(opts))
		member := room.Connect(now, lockstep.Grant{}, func(p []byte) { later(func() { must.Do(s.Receive(now, p)) }) }, func() {})
		s.Connect(func(p []byte) { later(func() { member.Receive(now, p) }) })
		sessions = append(sessions, s)
	}

	p1 := sessions[0]
	var appeared, gone, first, confirmed int
	var tick, longest int64
	for n := range 700 {
		now += frame
		arriving := inFlight[0]
		copy(inFlight[:], inFlight[1:])
		inFlight[latency] = nil
		for _, deliver := range arriving {
			deliver()
		}
		if n >= 50 && n < 50+torches {
			must.Get(sessions[n%2].Submit("light", value.Object()))
		}
		room.Advance(now)
		must.Do(sessions[1].Advance(now))
		if n >= 150 && n < 180 {
			continue
		}
		must.Do(p1.Advance(now))
		f := p1.ReadFeed()
		appeared, gone, longest, tick = appeared+len(f.Appeared), gone+len(f.Gone), max(longest, f.Tick-tick), f.Tick
		for _, e := range f.Events {
			if e.First {
				first++
			}
			if e.Status == feed.Confirmed {
				confirmed++
			}
		}
		if w := p1.World(); w != nil && !slices.EqualFunc(f.Entities, slices.Collect(w.Entities()), func(h feed.Handle, id kernel.ID) bool { return view.ID(h) == id }) {
			t.Fatalf("at tick %d the frame's entities are not the world's", f.Tick)
		}
	}
	if !p1.Finished() || p1.Stats().Rollbacks == 0 {
		t.Fatalf("finished: %v, with %+v", p1.Finished(), p1.Stats())
	}
	if appeared != torches || gone != 0 || first != torches || confirmed != torches {
		t.Errorf("of %d torches, %d appeared and %d went; %d were heard, and %d confirmed", torches, appeared, gone, first, confirmed)
	}
	if longest != budget {
		t.Errorf("the longest frame ran %d ticks, want %d", longest, budget)
	}
}
