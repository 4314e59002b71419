package replay_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

type shot struct {
	Power float64 `json:"power"`
	Born  float64 `json:"born"`
}

var (
	shots      = kernel.Define[shot]("shot")
	fireOrders = kernel.DefineCommandJSON("fire", nil)
	duckOrders = kernel.DefineCommandJSON("duck", nil)
)

// gunnery is a game whose system "score" adds up what read gives for each shot.
// If cached, it keeps the first answer for each entity id in a Go map.
func gunnery(cached bool, read func(*shot) float64) replay.Build {
	return func(match kernel.Match) (*kernel.World, error) {
		return kernel.New(kernel.Config{Match: match}, kernel.Plugin{
			Name: "gunnery", Components: []kernel.Component{shots}, Commands: []kernel.CommandType{fireOrders, duckOrders},
			Setup: func(w *kernel.World) error {
				board := must.Get(w.SpawnAs(w.ID("board"), kernel.Transforms.With(kernel.Transform{})))
				fire := func(t *kernel.Tick, d *kernel.Delivery) error {
					if d.Command.Payload.Float() < 0 && len(slices.Collect(w.Entities())) == 1 {
						return errors.New("a negative shot cannot be the first")
					}
					_, err := w.Spawn(shots.With(shot{d.Command.Payload.Float(), float64(t.Number)}))
					return err
				}
				must.Get(w.OnCommand("fire", fire))
				must.Get(w.OnCommand(kernel.Join, fire))
				must.Get(w.OnCommand("duck", func(*kernel.Tick, *kernel.Delivery) error { return nil }))
				cache := map[kernel.ID]float64{}
				return w.AddSystem("score", func(*kernel.Tick) error {
					for _, id := range slices.Collect(w.Entities())[1:] {
						if _, known := cache[id]; !known || !cached {
							s, _ := shots.Get(w, id)
							cache[id] = read(&s)
						}
						kernel.Transforms.Edit(w, board).Pos[0] += cache[id]
					}
					return nil
				})
			},
		})
	}
}

func power(s *shot) float64 { return s.Power }
func born(s *shot) float64  { return s.Born }

func fire(source string, tick int64, power float64) kernel.Command {
	return kernel.Command{Source: source, Seq: tick, Tick: tick, Type: "fire", Payload: value.Number(power)}
}

func wantText(t *testing.T, r *replay.Report, verdict replay.Verdict, phrases ...string) {
	t.Helper()
	text := strings.Join(strings.Fields(r.String()), " ")
	if r.Verdict != verdict || slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(text, p) }) {
		t.Errorf("want %s and %q, got:\n%v", verdict, phrases, r)
	}
}

func TestCheckMispredictsAGoSystemWithACacheByID(t *testing.T) {
	join := kernel.Command{Source: "p2", Tick: 3, Type: kernel.Join, Payload: value.Null()}
	for name, c := range map[string]struct {
		read func(*shot) float64
		log  []kernel.Command
		says string
	}{
		"the second player's view, seven ticks deep": {
			power, []kernel.Command{fire("p1", 3, 1), fire("p2", 10, 2)},
			`ticks 3 to 10, by player "p2", who has not heard from the others without tick 3 p1 fire 1`,
		},
		"the first player's view": {power, []kernel.Command{fire("p2", 3, 1), fire("p1", 4, 2)}, `player "p1"`},
		"a join":                  {power, []kernel.Command{join, fire("p1", 4, 2)}, "without tick 3 p2 $join"},
		"a late command":          {born, []kernel.Command{fire("p1", 3, 1)}, "a tick late without tick 3 p1 fire 1 with tick 2 p1 fire 1"},
		"a lost command":          {power, []kernel.Command{fire("p1", 3, 1), fire("p1", 18, 2)}, "lost with the connection without tick 3 p1 fire 1 with tick 3 p1 fire 2"},
		"the guess to blame is not the latest": {
			power, []kernel.Command{{Source: "p1", Tick: 0, Type: "duck", Payload: value.Null()}, fire("p1", 3, 1), fire("p2", 4, 2)},
			"ticks 0 to 7",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := &replay.Fixture{Ticks: 20, Commands: c.log}
			r := must.Get(f.Check(t.Context(), gunnery(true, c.read), replay.Options{}))
			wantText(t, r, replay.HiddenState, `cause: tick 3, system "score"`, c.says)
			if r.JSON().Get("misprediction").Get("missing").Len() == 0 {
				t.Errorf("no missing command in %v", r.JSON())
			}
			wantText(t, must.Get(f.Check(t.Context(), gunnery(false, c.read), replay.Options{})), replay.Matched)
		})
	}
}

func TestCheckRollsBackAGuessThatFaults(t *testing.T) {
	f := &replay.Fixture{Ticks: 9, Commands: []kernel.Command{fire("p1", 2, 1), fire("p2", 3, -1)}}
	r := must.Get(f.Check(t.Context(), gunnery(false, power), replay.Options{}))
	wantText(t, r, replay.Matched, "commands: 2 run", `never ran: plugin "gunnery", on command "$join" plugin "gunnery", on command "duck"`)
	if r.Coverage.Mispredictions == 0 || len(r.Coverage.IdleHandlers) != 2 {
		t.Errorf("covered %+v", r.Coverage)
	}
}

func TestCheckDoesNotPassWhatItDidNotCheck(t *testing.T) {
	build := gunnery(false, power)
	if _, err := (&replay.Fixture{}).Check(t.Context(), build, replay.Options{}); err == nil {
		t.Error("a run of no ticks passed")
	}
	rejected := &replay.Fixture{Ticks: 5, Match: kernel.Match{RejectFaults: true}, Commands: []kernel.Command{fire("p1", 1, -1)}}
	wantText(t, must.Get(rejected.Check(t.Context(), build, replay.Options{})), replay.Unverified, "0 run, 1 rejected", `on command "fire"`)
}

func TestCheckSeesEventsThatDifferWhileStateDoesNot(t *testing.T) {
	build := func(kernel.Match) (*kernel.World, error) {
		w, highest := must.Get(kernel.New(kernel.Config{})), int64(-1)
		return w, w.AddSystem("herald", func(t *kernel.Tick) error {
			isNew := t.Number > highest
			highest = max(highest, t.Number)
			return w.Emit("dawn", value.Bool(isNew))
		})
	}
	wantText(t, must.Get((&replay.Fixture{Ticks: 3}).Check(t.Context(), build, replay.Options{})), replay.HiddenState, `system "herald"`, "rolled back: dawn false")
}

func TestCheckOfARecordingThatWasRewound(t *testing.T) {
	w := must.Get(gunnery(false, power)(kernel.Match{}))
	var file bytes.Buffer
	recorder := must.Get(replay.NewRecorder(&file, w, replay.RecordOptions{}))
	err := w.Step()
	early := must.Get(w.Save())
	err = errors.Join(err, w.Step(), w.Step(), w.Load(early), w.Step(fire("p1", 1, 1)), w.Step(fire("p2", 2, 2)), w.Step(), recorder.Close())
	if err != nil {
		t.Fatal(err)
	}
	recording := must.Get(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))
	check := func(build replay.Build) *replay.Report {
		return must.Get(recording.Check(t.Context(), build, replay.Options{}))
	}
	wantText(t, check(gunnery(false, power)), replay.Matched, "6 ticks", "commands: 2 run")
	wantText(t, check(gunnery(true, power)), replay.HiddenState, `cause: tick 1, system "score"`, "mispredicted")
	wantText(t, check(gunnery(false, func(*shot) float64 { return 7 })), replay.BehaviorDrift)
}

func TestCheckOfARelaysFile(t *testing.T) {
	w := must.Get(gunnery(false, power)(kernel.Match{Seats: []string{"p1", "p2"}}))
	var file bytes.Buffer
	log := must.Get(matchfile.NewLog(&file, matchfile.HeaderOf(w)))
	invalid := kernel.Command{Source: "p1", Seq: 9, Tick: 3, Type: "cheat", Payload: value.Null()}
	var err error
	for tick, commands := range [][]kernel.Command{nil, {fire("p1", 1, 1)}, {fire("p2", 2, 2)}, {invalid}} {
		err = errors.Join(err, w.Step(commands...), log.Tick(int64(tick), commands, kernel.Some(w.Checksum())))
	}
	if err := errors.Join(err, log.Close(false)); err != nil {
		t.Fatal(err)
	}
	recording := must.Get(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))
	wantText(t, must.Get(recording.Check(t.Context(), gunnery(false, power), replay.Options{})), replay.Matched, "2 run, 1 rejected")
	wantText(t, must.Get(recording.Check(t.Context(), gunnery(true, power), replay.Options{})), replay.HiddenState, `by player "p2"`)
}

func TestAParallelCheckGivesTheSameReport(t *testing.T) {
	f := &replay.Fixture{Ticks: 20, Commands: []kernel.Command{fire("p1", 3, 1), fire("p2", 10, 2), fire("p1", 18, 2)}}
	for _, build := range []replay.Build{gunnery(false, power), gunnery(true, power), gunnery(true, born)} {
		want := must.Get(f.Check(t.Context(), build, replay.Options{})).JSON()
		if got := must.Get(f.Check(t.Context(), build, replay.Options{Parallel: true})).JSON(); !value.Identical(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAParallelCheckBlamesARunThatDiffersFromTheLast(t *testing.T) {
	var reads atomic.Int32
	build := gunnery(false, func(*shot) float64 { return float64(reads.Add(1)) })
	f := &replay.Fixture{Ticks: 9, Commands: []kernel.Command{fire("p1", 3, 1)}}
	wantText(t, must.Get(f.Check(t.Context(), build, replay.Options{Parallel: true})), replay.NonDeterministic, `cause: tick 3, system "score"`)
}
