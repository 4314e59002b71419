package lockstep

import (
	"cmp"
	"math"
	"time"

	"github.com/molen-sim/molen/host/feed"
)

const (
	defaultMaxTicks = 32 // in one Advance
	spectatorBuffer = 3  // ticks that a spectator buffers against jitter
	maxOwedTicks    = 4
	maxOwedTime     = 100 * time.Millisecond

	// Speeds and leads are in thousandths.
	maxSpeedChange = 100
	speedPerLead   = 25   // for each tick too early or too late
	toleratedLead  = 1000 // arrivals that are this close count as on time
)

// A pacer says when ticks are due. It stretches time for a player whose inputs
// reach the room before the others' do, and shrinks it for one who is late.
type pacer struct {
	tick, last, owed time.Duration
	lead             int64 // smoothed
	stalled          bool
}

func newPacer(now time.Duration, tickRate int) pacer {
	tick := time.Second / time.Duration(tickRate)
	return pacer{tick: tick, last: now, owed: tick}
}

func (p *pacer) noteLead(lead int64) {
	p.lead += (1000*min(max(lead, -maxWindow), maxWindow) - p.lead) / 8
}

func (p *pacer) elapse(now time.Duration) {
	off := max(p.lead-toleratedLead, 0) + min(p.lead, 0)
	slower := min(max(off*speedPerLead/1000, -maxSpeedChange), maxSpeedChange)
	most := max(maxOwedTicks*p.tick, maxOwedTime)
	passed := min(max(now-p.last, 0), most)
	p.last, p.owed = now, min(p.owed+passed*time.Duration(1000-slower)/1000, most)
}

func (s *Session) end() int64 {
	if s.End() == 0 {
		return math.MaxInt64
	}
	return s.End()
}

// behind reports whether the room has gone on so far that the next tick should not
// wait for its time.
func (s *Session) behind() bool {
	buffered := s.line.received() - s.line.present()
	if s.opts.Spectator {
		return buffered > spectatorBuffer
	}
	return buffered > int64(s.terms.Delay)+1
}

func (s *Session) play(now time.Duration) error {
	line, pace := s.line, &s.pace
	pace.elapse(now)
	if err := line.reconcile(); err != nil {
		return err
	}
	left := cmp.Or(s.opts.MaxTicks, defaultMaxTicks)
	for ; s.behind() && line.present() < s.end() && line.canRun(); left-- {
		if left == 0 {
			return nil
		}
		if err := line.run(); err != nil {
			return err
		}
	}
	for ; pace.owed >= pace.tick && line.present() < s.end() && left > 0; pace.owed -= pace.tick {
		left--
		s.sendInput()
		if s.err != nil || !line.canRun() {
			if !pace.stalled {
				s.stats.Stalls++
			}
			pace.stalled = true
			return nil
		}
		pace.stalled = false
		if err := line.run(); err != nil {
			return err
		}
	}
	if line.present() >= s.end() {
		s.sendInput() // catching up may have passed over the last
	}
	return nil
}

// SetMaxTicks changes [Options].MaxTicks.
func (s *Session) SetMaxTicks(ticks int) { s.opts.MaxTicks = max(ticks, 0) }

// ReadFeed returns what to draw after the last [Session.Advance], from [Options].Feed, which
// must be set. It is empty until there is a world.
func (s *Session) ReadFeed() *feed.Frame {
	fraction := 1.0
	if s.started && s.err == nil {
		fraction = float64(float64(s.pace.owed) / float64(s.pace.tick))
	}
	return s.opts.Feed.Read(fraction) //dmath:allow a feed only reads the world
}
