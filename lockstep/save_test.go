package lockstep_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/internal/netsim/testgame"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

func bringing(save *keyframe.Keyframe) func(*lockstep.Options) {
	return func(o *lockstep.Options) { o.Save = save }
}

// savedAt returns a keyframe of a game that p1 and p2 have joined, with a command of p1's pending.
func savedAt(build replay.Build, seats int, tick int64) *keyframe.Keyframe {
	w := must.Get(build(kernel.Match{Seed: value.Int(7), Seats: lockstep.Seats(seats), Game: value.String("ridge")}))
	must.Do(w.Step(
		kernel.Command{Source: "p1", Type: kernel.Join, Payload: value.Null()}, kernel.Command{Source: "p2", Type: kernel.Join, Payload: value.Null()},
		kernel.Command{Source: "p2", Seq: 1, Type: "fire", Payload: value.Null()},
	))
	for w.Tick() < tick {
		must.Do(w.Step())
	}
	must.Do(w.Submit(kernel.Command{Source: "p1", Seq: 40, Tick: tick + 5, Type: "fire", Payload: value.Null()}))
	return must.Get(keyframe.Take(w))
}

// fromSave returns a scenario whose peers all propose the save's terms, but do not have it.
func fromSave(t *testing.T, build replay.Build, save *keyframe.Keyframe, window int, ticks int64) *scenario {
	s := newScenario(t, 0, window, save.Tick()+ticks)
	s.Build, s.Terms = build, must.Get(s.Terms.From(save))
	return s
}

func (s *scenario) recording() *replay.Recording {
	file := must.Get(s.net.Close())
	return must.Get(replay.Open(bytes.NewReader(file), int64(len(file))))
}

func TestEveryPeerStartsFromTheSaveWithItsVariables(t *testing.T) {
	build := withCheckpoint(scriptsWithVariables["a counter"], scene.Options{})
	save := savedAt(build, 3, 1003)
	for _, window := range []int{0, 8} {
		s := fromSave(t, build, save, window, 117)
		s.Terms.Quorum, s.Terms.CheckEvery = 1, 10
		s.enter("", nearPath, nil)
		s.net.Run(time.Minute) // longer than a handshake may take
		first := s.enter("p1", farPath, orders{1030: {"fire"}}, bringing(save))
		s.reach(1060)
		s.enter("p3", nearPath, orders{1100: {"fire"}})
		s.enter("", nearPath, nil)
		s.wantPresence(s.verify(), "p2$leave p3$join")
		for i, p := range s.net.Peers {
			w := p.Session.World()
			if total := w.Get(w.Find("board"), "score").Get("total").Float(); total != 4 || w.Match().Game.Text() != "ridge" {
				t.Errorf("window %d: peer %d counts %v shots in %v", window, i, total, w.Match().JSON())
			}
		}
		if seq := first.Submitted[0].Seq; seq != 41 {
			t.Errorf("p1 goes on from seq %d", seq)
		}
	}
}

func TestALateJoinerSavesWhoHadLeft(t *testing.T) {
	s := newScenario(t, 3, 8, 90)
	s.Terms.Quorum = 2
	s.enter("p1", nearPath, nil)
	quitter := s.enter("p2", nearPath, nil)
	s.reach(10)
	quitter.Leave()
	s.reach(50)
	late := s.enter("p3", nearPath, nil)
	s.verify()
	save := must.Get(late.Session.Save())

	s = fromSave(t, testgame.Build, save, 8, 20)
	couch := s.share([]string{"p1", "p2"}, nearPath, nil, bringing(save))
	s.enter("p3", nearPath, nil)
	s.wantPresence(s.verify(), "p2$join")
	if left := must.Get(couch.Session.Save()).JSON().Get("plugins").Get("$left"); left.Defined() || couch.Session.Alone() {
		t.Errorf("the next save has %v as gone; alone: %v", left, couch.Session.Alone())
	}
}

func TestSaveIsOfTheConfirmedTick(t *testing.T) {
	s := newScenario(t, 2, 20, 90)
	s.Terms.CheckEvery, s.SnapshotEvery = 30, 7
	first := s.enter("p1", farPath, orders{40: {"fire"}, 46: {"fire"}})
	s.enter("p2", farPath, orders{45: {"fire"}})
	s.until(func() bool { return first.Session.Confirmed() >= 43 })
	save, ahead := must.Get(first.Session.Save()), first.Session.World().Tick()
	w := must.Get(s.Build(s.Terms.Match))
	must.Do(save.Load(w))
	if straight := s.verify(); ahead <= save.Tick() || w.Hash() != straight.Hashes[save.Tick()] {
		t.Errorf("the save of tick %d, made at %d, is not the match's state", save.Tick(), ahead)
	}
}

func TestASavedMatchOutlastsAllItsPeers(t *testing.T) {
	save := savedAt(testgame.Build, 2, 501)
	for _, history := range []int{0, 16} { // from the history, and from the archive
		s := fromSave(t, testgame.Build, save, 8, 150)
		s.net = netsim.New(1, lockstep.RoomOptions{HistoryTicks: history})
		couch := s.share([]string{"p1", "p2"}, nearPath, orders{520: {"fire"}}, bringing(save))
		s.reach(600)
		couch.Disconnect(0)
		couch.Vanish()
		s.net.Run(time.Second)
		back := s.share([]string{"p1", "p2"}, nearPath, nil)
		s.until(s.net.Finished)
		if err := back.Verify(must.Get(netsim.RunStraight(must.Get(s.net.Close()), s.Build))); err != nil || len(heard(back, "fired", lockstep.Confirmed)) != 3 {
			t.Errorf("history %d: %v, after %+v", history, err, heard(back, "fired", lockstep.Confirmed))
		}
	}
}

func TestASaveComesFromTheNextPeerIfTheFirstIsLost(t *testing.T) {
	save := savedAt(testgame.Build, 2, 9)
	s := fromSave(t, testgame.Build, save, 8, 20)
	s.enter("", nearPath, nil)
	lost := s.enter("p1", farPath, nil, bringing(save))
	s.net.Run(550 * time.Millisecond) // it has been asked
	lost.Vanish()
	s.share([]string{"p1", "p2"}, nearPath, nil, bringing(save))
	s.wantPresence(s.verify(), "")
}

func ofVersion(version string, migrations ...kernel.Migration) replay.Build {
	return withSystem(func(*kernel.World) error { return nil }, kernel.Plugin{Name: "release", Version: version, Migrations: migrations})
}

func TestASaveIsMigratedAndItsMatchRefereed(t *testing.T) {
	banner := kernel.Entity{ID: "banner", Components: value.Object()}
	second := ofVersion("2", kernel.Migration{From: "1", To: "2", Run: func(s *kernel.State) error {
		s.Entities = append(s.Entities, banner)
		return nil
	}})
	doc := savedAt(ofVersion("1"), 2, 30).JSON()
	odd := value.Object(value.M("body", value.Object(value.M("x", value.Number(math.Copysign(0, -1))), value.M("speed", value.Int(0)), value.M("fuse", value.Int(0)))))
	save := must.Get(keyframe.FromJSON(doc.With(value.M("entities", doc.Get("entities").With(value.M("p1", odd))))))
	s := fromSave(t, second, save, 8, 30)
	s.enter("", nearPath, nil, asReferee)
	s.enter("p1", nearPath, nil, bringing(save))
	w := s.enter("p2", nearPath, orders{40: {"fire"}}).Session.World
	s.verify()
	if !w().Exists(w().Find("banner")) {
		t.Error("the save was not migrated")
	}

	recording := s.recording()
	if report, err := recording.Verify(t.Context(), second, replay.Options{}); err != nil || report.Verdict != replay.Matched {
		t.Errorf("the replay: %v, %v", report, err)
	}
	if p, err := recording.Seek(t.Context(), second, 60); err != nil || p.World.Hash() != w().Hash() {
		t.Errorf("the seek: %v", err)
	}
	if _, err := recording.Verify(t.Context(), ofVersion("1"), replay.Options{}); !errors.Is(err, kernel.ErrOtherVersion) {
		t.Errorf("the replay on the save's version: %v", err)
	}
	if ruling, err := recording.Referee(t.Context(), second, replay.RefereeOptions{Save: save, End: 60}); err != nil || ruling.World.Hash() != w().Hash() || ruling.Checked != 60 {
		t.Errorf("the referee: %+v, %v", ruling, err)
	}
	for want, opts := range map[string]replay.RefereeOptions{
		"not told to trust":    {},
		"another save":         {Save: savedAt(ofVersion("1"), 2, 30)},
		"it runs from tick 30": {Save: save, End: 30},
	} {
		if _, err := recording.Referee(t.Context(), second, opts); !errors.Is(err, replay.ErrRefused) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASaveThatDoesNotFitOpensNoRoom(t *testing.T) {
	save := savedAt(ofVersion("1"), 3, 30)
	edited := func(members ...value.Member) func(*lockstep.Options) {
		return bringing(must.Get(keyframe.FromJSON(save.JSON().With(members...))))
	}
	for want, change := range map[string]func(*lockstep.Options){
		`there is no migration from version "1"`: building(ofVersion("2")),
		"saved from a different world": building(withSystem(func(*kernel.World) error { return nil },
			kernel.Plugin{Name: "release", Version: "1"}, kernel.Plugin{Name: "chess"})),
		"tickRate is 60":            edited(value.M("tickRate", value.Int(60))),
		"at most 16777216":          edited(value.M("engine", value.String(strings.Repeat("a", 16<<20)))),
		"at most 2^52":              edited(value.M("tick", value.Int(int64(1)<<52+1))),
		`lacks "p3"`:                func(o *lockstep.Options) { o.Terms.Match.Seats = lockstep.Seats(2) },
		"the save has the seed 7":   func(o *lockstep.Options) { o.Terms.Match.Seed = value.Int(8) },
		"the save has the game":     func(o *lockstep.Options) { o.Terms.Match.Game = value.String("marsh") },
		"the terms name the save o": func(o *lockstep.Options) { o.Terms.Save = lockstep.SaveID{Tick: 30, SHA256: strings.Repeat("0", 64)} },
	} {
		opts := lockstep.Options{Build: ofVersion("1"), Terms: lockstep.Terms{Delay: 2}, Save: save}
		change(&opts)
		if _, err := lockstep.NewSession(opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPeerRefusesARoomThatStartsElsewhere(t *testing.T) {
	save := savedAt(ofVersion("1"), 2, 30)
	for want, change := range map[string]func(*lockstep.Options){
		"and not from the save of tick 31":  bringing(savedAt(ofVersion("1"), 2, 31)),
		"not told to trust":                 asReferee,
		"is to stop at tick 30":             func(o *lockstep.Options) { o.End = 30 },
		"another version of the game made ": building(ofVersion("2")),
	} {
		s := fromSave(t, ofVersion("1"), save, 8, 30)
		s.enter("p1", nearPath, nil, bringing(save))
		s.net.Run(time.Second)
		s.Terms = lockstep.Terms{}
		s.wantError(s.enter("", nearPath, nil, change), want)
		if slices.ContainsFunc(s.net.Notes, func(n lockstep.RoomNote) bool { return n.Kind == "joined" && n.Peer != "p1" }) {
			t.Errorf("%s: it was admitted", want)
		}
	}
	s := newScenario(t, 2, 8, 60)
	s.Build = ofVersion("1")
	s.enter("p1", nearPath, nil)
	s.net.Run(time.Second)
	s.wantError(s.enter("p2", nearPath, nil, bringing(save)), "the room starts from a new game")
}

func TestAGameWithoutCheckpointsCannotBeSaved(t *testing.T) {
	s := newScenario(t, 2, 0, 5)
	s.Build = s.scripted(tallyScript)
	couch := s.share([]string{"", ""}, nearPath, nil)
	s.verify()
	if _, err := couch.Session.Save(); err == nil || !strings.Contains(err.Error(), "tally") {
		t.Errorf("got %v", err)
	}
}
