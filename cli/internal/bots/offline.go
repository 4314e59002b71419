package bots

import (
	"context"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// An Offline is a run with no room. The file's commands are queued as ever, a script's
// run in the tick that it has just seen, and nobody plays at random.
type Offline struct {
	*replay.Run
	team       Team
	joining    []kernel.Command           // for the first step
	seqs       map[string]int64           // of each source's next command
	rejections map[int64][]kernel.Message // the file's, by tick
}

// Start starts a scene's run. Seats, if there are any, replace those of its match.
func (p *Plan) Start(scene open.Run, seats []string) (*Offline, error) {
	f := *scene.Fixture
	scene.Fixture = &f
	if seats != nil {
		f.Match.Seats = seats
	}
	f.Commands = slices.DeleteFunc(slices.Clone(f.Commands), func(c kernel.Command) bool { return p.named(c.Source) >= 0 && !isPresence(c) })
	run, err := scene.Start()
	if err != nil {
		return nil, err
	}
	o, w := &Offline{Run: run, seqs: firstSeqs(&f), rejections: map[int64][]kernel.Message{}}, run.World
	for _, r := range f.Rejections {
		o.rejections[r.Tick] = append(o.rejections[r.Tick], kernel.Message{Data: r.Event})
	}
	players := w.Match().Seats
	if len(players) == 0 {
		players = p.sources()
	}
	dealt, err := p.deal(players)
	if err != nil {
		return nil, err
	}
	seed := xxh3.HashString(w.Seed().String())
	for _, seat := range players {
		script, scripted := dealt[seat]
		joins := slices.ContainsFunc(f.Commands, func(c kernel.Command) bool { return c.Source == seat && c.Type == kernel.Join })
		if len(w.Match().Seats) > 0 && f.Keyframe == nil && !joins && (scripted || seats != nil) {
			o.joining = append(o.joining, kernel.Command{Source: seat, Type: kernel.Join, Payload: value.Null()})
		}
		if scripted {
			bot, err := p.start(script, w, seat, seed)
			if err != nil {
				return nil, err
			}
			o.team.scripts = append(o.team.scripts, bot)
		}
	}
	return o, nil
}

// firstSeqs returns for each source a seq above those of the file and the keyframe.
func firstSeqs(f *replay.Fixture) map[string]int64 {
	seqs := map[string]int64{}
	if f.Keyframe != nil {
		for source, seq := range f.Keyframe.Header().Get("commands").Get("highestSeq").Members() {
			highest, _ := seq.Int()
			seqs[source] = highest + 1
		}
	}
	for _, c := range f.Commands {
		seqs[c.Source] = max(seqs[c.Source], c.Seq+1)
	}
	return seqs
}

// sources gives each script a source, in a game that has no seats: its own, or the first
// of p1, p2 and so on that is free.
func (p *Plan) sources() (sources []string) {
	n := 0
	for _, s := range p.Scripts {
		for s.Seat == "" {
			n++
			if name := "p" + strconv.Itoa(n); p.named(name) < 0 && len(p.logged(name)) == 0 {
				s.Seat = name
			}
		}
		sources = append(sources, s.Seat)
	}
	return sources
}

// Step gives each script its turn, and runs one tick, unless ctx is done.
func (o *Offline) Step(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w := o.World
	given, err := o.team.Commands(w, w.Tick())
	if err != nil {
		return err
	}
	given, o.joining = append(o.joining, given...), nil
	for i, c := range given {
		given[i].Seq, given[i].Tick = o.seqs[c.Source], w.Tick()
		o.seqs[c.Source]++
	}
	return playback.Input{Messages: o.rejections[w.Tick()], Commands: given}.Step(w)
}
