package lockstep_test

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/internal/netsim/testgame"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

var (
	nearPath = netsim.Path{Delay: 5 * time.Millisecond}
	farPath  = netsim.Path{Delay: 150 * time.Millisecond}
)

// A scenario is a scripted match. Each peer starts from a copy of its Options.
type scenario struct {
	*testing.T
	net *netsim.Network
	lockstep.Options
}

func newScenario(t *testing.T, seats, window int, end int64) *scenario {
	terms := lockstep.Terms{Match: kernel.Match{Seats: lockstep.Seats(seats)}, Window: window}
	if window == 0 {
		terms.Delay = 2
	}
	return &scenario{t, netsim.New(1, lockstep.RoomOptions{}), lockstep.Options{Build: testgame.Build, Terms: terms, End: end}}
}

// orders are the commands, with no payload, that a player gives at each tick.
type orders map[int64][]string

// enter adds a player, or for the seat "" a spectator.
func (s *scenario) enter(seat string, path netsim.Path, plan orders, changes ...func(*lockstep.Options)) (p *netsim.Peer) {
	opts := s.Options
	opts.Seat, opts.Spectator = seat, seat == ""
	opts.OnInput = func(tick int64) {
		for _, commandType := range plan[tick] {
			must.Do(p.Submit(commandType, value.Null()))
		}
	}
	for _, change := range changes {
		change(&opts)
	}
	p = s.net.Join(opts, path)
	return p
}

func building(build replay.Build) func(*lockstep.Options) {
	return func(o *lockstep.Options) { o.Build = build }
}

func (s *scenario) until(done func() bool) {
	s.Helper()
	if !s.net.RunUntil(time.Minute, done) {
		s.Fatalf("stuck at %+v, after %+v", s.net.Room.Status(), s.net.Notes)
	}
}

func (s *scenario) reach(tick int64) {
	s.Helper()
	s.until(func() bool { return s.net.Room.Status().Tick >= tick })
}

// verify plays to the end, and holds every peer to a straight run.
func (s *scenario) verify() *netsim.Straight {
	s.Helper()
	s.until(s.net.Finished)
	straight, err := s.net.Verify(s.Build)
	must.Do(err)
	return straight
}

// wantAlike plays to the end, where every peer must have the straight run's hash.
func (s *scenario) wantAlike() {
	s.Helper()
	s.until(s.net.Finished)
	recording, err := s.net.Close()
	must.Do(err)
	straight, err := netsim.RunStraight(recording, s.Build)
	must.Do(err)
	for i, p := range s.net.Peers {
		must.Do(p.Err)
		if p.Session.World().Hash() != straight.Hashes[s.End] {
			s.Errorf("peer %d does not end on the straight run's hash", i)
		}
	}
}

// judge replays a peer's only report.
func (s *scenario) judge(p *netsim.Peer, kind lockstep.ReportKind, tick int64) (*replay.Report, error) {
	s.Helper()
	if len(p.Reports) != 1 || p.Reports[0].Kind != kind || p.Reports[0].Tick != tick {
		s.Fatalf("got %d reports (error %v), want one: %s at tick %d\n%+v", len(p.Reports), p.Err, kind, tick, s.net.Notes)
	}
	return replayReport(s.Context(), p.Reports[0], s.Build)
}

func replayReport(ctx context.Context, r lockstep.Report, build replay.Build) (*replay.Report, error) {
	recording, err := replay.Open(bytes.NewReader(r.File), int64(len(r.File)))
	if err != nil {
		return nil, err
	}
	return recording.Verify(ctx, build, replay.Options{})
}

// wantBlame checks that a peer's report names the tick, the field and who was wrong.
func (s *scenario) wantBlame(p *netsim.Peer, kind lockstep.ReportKind, tick int64, field, wrong string) {
	s.Helper()
	report, err := s.judge(p, kind, tick)
	must.Do(err)
	if report.Tick.Or(-1) != tick || !slices.Equal(report.Wrong, []string{wrong}) || report.Cause == nil || len(report.Cause.Fields) != 1 {
		s.Fatalf("want tick %d, one field, and %s blamed; got\n%s", tick, wrong, report)
	}
	if f := report.Cause.Fields[0]; f.Entity+"."+strings.Join(f.Path, ".") != field {
		s.Errorf("want %s named; got\n%s", field, report)
	}
}

func (s *scenario) wantError(p *netsim.Peer, text string) {
	s.Helper()
	if s.until(func() bool { return p.Err != nil }); !strings.Contains(p.Err.Error(), text) {
		s.Errorf("got %q, want %q in it", p.Err, text)
	}
}

// heard returns the events of one type that a peer's host was told of.
func heard(p *netsim.Peer, eventType string, status lockstep.EventStatus) []lockstep.Event {
	return slices.DeleteFunc(slices.Clone(p.Events), func(e lockstep.Event) bool { return e.Type != eventType || e.Status != status })
}

// withSystem is netsim's game and one system more.
func withSystem(run func(w *kernel.World) error, plugins ...kernel.Plugin) replay.Build {
	extra := kernel.Plugin{Name: "extra", Setup: func(w *kernel.World) error {
		return w.AddSystem("extra", func(t *kernel.Tick) error { return run(t.World) })
	}}
	return func(match kernel.Match) (*kernel.World, error) {
		return kernel.New(kernel.Config{Match: match}, append([]kernel.Plugin{testgame.Game, extra}, plugins...)...)
	}
}

const tallyScript = `let joins = 0;
molen.onCommand('$join', (_, __, { source }) => {
  molen.spawn({ member: { number: ++joins, motto: ` + "`one\ntwo`" + ` } }, source);
});
`

// scripted builds a scene with one script, "tally", which declares no checkpoint.
func (s *scenario) scripted(script string) replay.Build {
	loaded, err := scene.Load(fstest.MapFS{
		"scene.json": {Data: []byte(`{"format":"molen/scene@3","name":"club","scripts":[{"id":"tally","path":"tally.js"}]}`)},
		"tally.js":   {Data: []byte(script)},
	}, "scene.json", scene.Options{})
	must.Do(err)
	return loaded.Build
}
