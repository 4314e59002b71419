package netsim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
)

// patience is how long a match may go without any peer confirming a tick. It is longer
// than any of the room's timeouts.
const patience = 3 * time.Minute

// A Match is a game played by one peer for each seat, over paths that are alike.
type Match struct {
	Build  replay.Build
	Terms  lockstep.Terms // but for the quorum, which is everyone who is not late
	Ticks  int64
	Path   Path
	Late   []Mishap
	Drops  []Mishap
	Leaves []Mishap // for good; the tick is the first that the seat gives no input for

	// Input returns what gives the commands of one peer, whose index it is told.
	Input func(peer int) func(s *lockstep.Session, tick int64) error
}

// A Mishap befalls a seat once the room has reached a tick.
type Mishap struct {
	Seat string
	Tick int64
	For  time.Duration // how long a dropped connection stays down
}

// A Frame is the work of one turn of a host's loop, or the most of each kind in any.
type Frame struct {
	Steps int           // with those that were run again
	Wall  time.Duration // of the real clock, so it differs from run to run; without the input
}

// A Seat is how one peer fared.
type Seat struct {
	Name string
	lockstep.Stats
	Worst Frame
	Hash  string // "" unless it finished
	Left  bool
}

// A Result is a match that has ended, well or not.
type Result struct {
	Seats     []Seat
	Tick      int64         // the room's
	Elapsed   time.Duration // of the virtual clock
	Recording []byte

	Err      error            // why the match was stopped, other than a report
	Report   *lockstep.Report // the first; nil if there was none
	Reporter string           // its seat
}

// A matchRun is a [Match] being played.
type matchRun struct {
	Match
	Result
	net *Network
}

// Play plays the match of a seed, and stops at the first thing that goes wrong.
func (m Match) Play(ctx context.Context, seed uint64) Result {
	m.Late, m.Drops = slices.Clone(m.Late), slices.Clone(m.Drops)
	m.Terms.Quorum = len(m.Terms.Match.Seats) - len(m.Late)
	r := &matchRun{Match: m, net: New(seed, lockstep.RoomOptions{})}
	r.Seats = make([]Seat, len(m.Terms.Match.Seats))
	for i, name := range m.Terms.Match.Seats {
		if err := r.seat(i, name); err != nil {
			return Result{Err: err}
		}
	}
	r.run(ctx)
	for i, p := range r.net.Peers {
		r.Seats[i].Stats, r.Seats[i].Left = p.Session.Stats(), p.Left
		if p.Session.Finished() {
			r.Seats[i].Hash = p.Session.World().Hash()
		}
	}
	r.Tick, r.Elapsed = min(r.net.Room.Status().Tick, m.Ticks), r.net.now
	recording, err := r.net.Close()
	r.Recording, r.Err = recording, cmp.Or(r.Err, err)
	return r.Result
}

func (r *matchRun) seat(index int, name string) (err error) {
	var (
		p     *Peer
		steps int
		began time.Time
	)
	seat, input := &r.Seats[index], r.Input(index)
	seat.Name = name
	p, err = r.net.add(lockstep.Options{
		Terms: r.Terms, Seat: name, Ticks: r.Ticks,
		Build: func(match kernel.Match) (*kernel.World, error) {
			defer leaveOut(&began, time.Now()) //dmath:allow only the reported cost of a frame reads it
			w, err := r.Build(match)
			if err == nil {
				w.Observe(kernel.Observer{Enter: func(scope kernel.Scope) {
					if scope.Kind == kernel.ScopeStep {
						steps++
					}
				}})
			}
			return w, err
		},
		OnInput: func(tick int64) {
			defer leaveOut(&began, time.Now()) //dmath:allow only the reported cost of a frame reads it
			if slices.ContainsFunc(r.Leaves, func(m Mishap) bool { return m.Seat == name && tick >= m.Tick }) {
				p.Leave()
			} else if r.Err == nil {
				r.Err = input(p.Session, tick)
			}
		},
		OnReport: func(report lockstep.Report) {
			if r.Report == nil {
				r.Report, r.Reporter = &report, name
			}
		},
	}, r.Path)
	if err != nil {
		return err
	}
	p.Before = func() { steps, began = 0, time.Now() }                                                               //dmath:allow only the reported cost of a frame reads it
	p.Between = func() { seat.Worst = Frame{max(seat.Worst.Steps, steps), max(seat.Worst.Wall, time.Since(began))} } //dmath:allow only the reported cost of a frame reads it
	if !slices.ContainsFunc(r.Late, func(m Mishap) bool { return m.Seat == name }) {
		p.Connect()
	}
	return nil
}

// leaveOut takes the time since a moment out of a frame's.
func leaveOut(frameBegan *time.Time, since time.Time) {
	*frameBegan = frameBegan.Add(time.Since(since)) //dmath:allow only the reported cost of a frame reads it
}

func (r *matchRun) run(ctx context.Context) {
	var progress int64
	movedAt := r.net.now
	for r.Err == nil && r.Report == nil && !r.net.Finished() {
		r.strike()
		r.net.RunUntil(r.Path.frame(), func() bool { return r.Err != nil || r.Report != nil })
		var confirmed int64
		for i, p := range r.net.Peers {
			confirmed += p.Session.Confirmed()
			if p.Err != nil && !p.Left && r.Err == nil {
				r.Err = fmt.Errorf("%s did not finish: %w", r.Seats[i].Name, p.Err)
			}
		}
		if confirmed > progress {
			progress, movedAt = confirmed, r.net.now
		} else if r.Err == nil && r.net.now-movedAt > patience {
			stuck := slices.IndexFunc(r.net.Peers, func(p *Peer) bool { return !p.Left && !p.Session.Finished() })
			r.Err = fmt.Errorf("%s did not finish: it was stuck at tick %d for %v", r.Seats[stuck].Name, r.net.Peers[stuck].Session.Confirmed(), patience)
		}
		r.Err = cmp.Or(ctx.Err(), r.Err)
	}
	// A desync can be found and yet reported by nobody, if the match ends first.
	for _, note := range r.net.Notes {
		if r.Err == nil && r.Report == nil && (note.Kind == "desync" || note.Kind == "disputed") {
			r.Err = fmt.Errorf("the room found a desync at tick %d", note.Tick)
		}
	}
}

// strike brings on the mishaps that are due.
func (r *matchRun) strike() {
	tick := r.net.Room.Status().Tick
	peer := func(m Mishap) *Peer { return r.net.Peers[slices.Index(r.Terms.Match.Seats, m.Seat)] }
	r.Late = slices.DeleteFunc(r.Late, func(m Mishap) bool {
		if tick >= m.Tick {
			peer(m).Connect()
		}
		return tick >= m.Tick
	})
	r.Drops = slices.DeleteFunc(r.Drops, func(m Mishap) bool {
		p := peer(m)
		due := tick >= m.Tick && p.Connected() && p.Session.Playing()
		if due {
			p.Disconnect(r.Path.Delay)
			r.net.After(m.For, p.Connect)
		}
		return due
	})
}
