package lockstep_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/internal/netsim/testgame"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

func (s *scenario) recorded() *replay.Recording {
	s.Helper()
	file := s.net.Recorded()
	recording, err := replay.Open(bytes.NewReader(file), int64(len(file)))
	must.Do(err)
	return recording
}

func TestASilentPlayerDoesNotHoldBackTheRecording(t *testing.T) {
	for _, checkEvery := range []int{1, 50} {
		s := newScenario(t, 2, 8, 1000)
		s.Terms.CheckEvery = checkEvery
		s.enter("p1", nearPath, firing(1000))
		paused := s.enter("p2", nearPath, nil)
		s.reach(60)
		paused.Stall(30 * time.Second)
		for tick := int64(61); tick < 940; tick += 7 {
			s.reach(tick)
			if confirmed, inFile := s.net.Room.Status().Tick, s.recorded().Summary().EndTick; inFile < confirmed-30 {
				t.Fatalf("of %d confirmed ticks, the file has %d", confirmed, inFile)
			}
		}
		s.verify()
		ruling, err := s.recorded().Referee(t.Context(), s.Build, replay.RefereeOptions{})
		if err != nil || ruling.Checked != s.End {
			t.Errorf("once the player is back the file should be checked to its end, not tick %d (error %v)", ruling.Checked, err)
		}
	}
}

func TestTheRecordingNamesADisputeThatCameToLightLate(t *testing.T) {
	s := newScenario(t, 2, 8, 300)
	s.Build = flipAt(-1)
	s.enter("p1", nearPath, nil)
	paused := s.enter("p2", nearPath, nil, building(flipAt(100)))
	s.reach(20)
	paused.Stall(8 * time.Second)
	s.until(s.net.Finished)
	data, err := s.net.Close()
	must.Do(err)
	file, err := replay.Open(bytes.NewReader(data), int64(len(data)))
	must.Do(err)
	report, err := file.Verify(t.Context(), s.Build, replay.Options{})
	must.Do(err)
	if report.Verdict != replay.Disputed || report.Tick.Or(0) != 100 {
		t.Errorf("want a dispute at tick 100, got %v", report)
	}
}

func TestARelayKilledJustAfterADisputeLeavesNoFileThatMatches(t *testing.T) {
	for _, checkEvery := range []int{1, 15} {
		s := newScenario(t, 2, 8, 300)
		s.Build, s.Terms.CheckEvery = flipAt(-1), checkEvery
		s.enter("p1", nearPath, nil)
		s.enter("p2", nearPath, nil, building(flipAt(100)))
		verdict := func() replay.Verdict {
			return must.Get(s.recorded().Verify(t.Context(), s.Build, replay.Options{})).Verdict
		}
		s.reach(95)
		before := verdict()
		s.until(func() bool { return s.net.Room.Status().Disputed })
		if after := verdict(); before != replay.Matched || after != replay.Unverified {
			t.Errorf("one check in %d ticks: %s before the dispute, and %s at it", checkEvery, before, after)
		}
	}
}

// crowd is a game of 5,000 entities that all move in every tick.
func crowd(match kernel.Match) (*kernel.World, error) {
	return kernel.New(kernel.Config{Match: match}, kernel.Plugin{Name: "crowd", Setup: func(w *kernel.World) error {
		ids := make([]kernel.ID, 5000)
		for i := range ids {
			var err error
			if ids[i], err = w.Spawn(kernel.Transforms.With(kernel.Transform{})); err != nil {
				return err
			}
		}
		return w.AddSystem("walk", func(*kernel.Tick) error {
			for _, id := range ids {
				kernel.Transforms.Edit(w, id).Pos[0]++
			}
			return nil
		})
	}})
}

func liveHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// The budget rests on Size, which must see flat rows, JSON and the engine's own copies.
func TestASnapshotKnowsAboutItsSize(t *testing.T) {
	for name, components := range map[string]string{
		"flat":  `{"transform": {"pos": [%d, 0, 0]}}`,
		"json":  `{"notes": {"n": %d, "route": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12], "target": {"x": 1, "y": 2}}}`,
		"rigid": `{"transform": {"pos": [%d, 0, 0]}, "rigidbody": {"body": "dynamic"}, "collider3d": {"shape": {"type": "ball", "radius": 0.4}}}`,
	} {
		w, err := kernel.New(kernel.Config{}, gameplay.Plugin(), physics.Plugin(), rigid.Plugin(rigid.Options{}))
		var ids []kernel.ID
		for i := 0; i < 1000 && err == nil; i++ {
			var id kernel.ID
			id, err = w.SpawnJSON(kernel.ID{}, value.MustParse(fmt.Sprintf(components, i)))
			ids = append(ids, id)
		}
		snapshots := make([]kernel.Snapshot, 8)
		err = errors.Join(err, w.Step())
		before := liveHeap()
		for i := range snapshots {
			for _, id := range ids {
				if name == "json" {
					err = errors.Join(err, w.Set(id, "notes", value.MustParse(fmt.Sprintf(components, i)).Get("notes")))
				}
			}
			err = errors.Join(err, w.Step(), w.Snapshot(&snapshots[i]))
		}
		measured := (liveHeap() - before) / int64(len(snapshots))
		if size := snapshots[7].Size(); err != nil || size < measured*2/3 || size > measured*2 {
			t.Errorf("%s: a snapshot takes %d bytes, and says %d (error %v)", name, measured, size, err)
		}
	}
}

func TestASilentPlayerCostsTheOtherBoundedMemory(t *testing.T) {
	const budget = 64 << 20
	s := newScenario(t, 2, 8, 0)
	s.Build = crowd
	healthy, silent := s.enter("p1", nearPath, nil), s.enter("p2", nearPath, nil)
	s.reach(30)
	before := liveHeap()
	silent.Stall(time.Hour)
	for tick := int64(300); tick <= 3000; tick += 450 {
		s.reach(tick)
		grown := liveHeap() - before
		t.Logf("at tick %d the heap has grown by %d MiB, from %d", tick, grown>>20, before>>20)
		if grown > budget {
			t.Fatalf("that is over %d MiB", budget>>20)
		}
	}
	if healthy.Err != nil || s.net.Room.Status().Players != 2 {
		t.Errorf("both should still be in the match: %v, after %+v", healthy.Err, s.net.Notes)
	}
}

// crashAll has both players crash at a tick.
func crashAll(t *testing.T, room lockstep.RoomOptions, tick, end int64) *scenario {
	s := newScenario(t, 2, 8, end)
	s.net = netsim.New(1, room)
	players := []*netsim.Peer{s.enter("p1", nearPath, firing(end)), s.enter("p2", nearPath, nil)}
	if !s.net.RunUntil(time.Hour, func() bool { return s.net.Room.Status().Tick >= tick }) {
		t.Fatalf("stuck after %+v", s.net.Notes)
	}
	for _, p := range players {
		p.Disconnect(0)
		p.Leave() // which the room does not hear
	}
	s.net.Run(time.Second)
	return s
}

func TestPlayersWhoAllCrashedRejoin(t *testing.T) {
	s := crashAll(t, lockstep.RoomOptions{}, 4200, 4400)
	s.enter("p1", nearPath, firing(s.End))
	s.net.Run(time.Second)
	s.enter("p2", farPath, nil) // while the first is still catching up
	s.verify()
}

func TestAPlayerLosesItsConnectionWhileReplayingTheMatch(t *testing.T) {
	s := crashAll(t, lockstep.RoomOptions{HistoryTicks: 100}, 900, 1000)
	p1 := s.enter("p1", nearPath, nil)
	s.until(func() bool { return p1.Session.Confirmed() > 500 })
	p1.Disconnect(0)
	p1.Connect()
	s.verify()
}

func TestPlayersAreToldAtOnceIfTheMatchCannotBeReplayed(t *testing.T) {
	s := crashAll(t, lockstep.RoomOptions{HistoryTicks: 40, HistoryBytes: 4 << 10}, 500, 600)
	p1, asked := s.enter("p1", nearPath, nil), s.net.Now()
	s.wantError(p1, "the match is over")
	if waited := s.net.Now() - asked; waited > 100*time.Millisecond {
		t.Errorf("it was told after %v", waited)
	}
}

// replayed closes the room, and replays its file.
func (s *scenario) replayed() *replay.Report {
	s.Helper()
	_, err := s.net.Close()
	must.Do(err)
	report, err := s.recorded().Verify(s.Context(), s.Build, replay.Options{})
	must.Do(err)
	return report
}

// A peer runs a tick only Delay ticks after the room has confirmed it.
func TestAHealthyMatchKeepsItsChecksumsAtAnyDelayAndTickRate(t *testing.T) {
	for _, c := range []struct{ tickRate, delay int }{{30, 2}, {30, 30}, {30, 60}, {2, 2}, {1, 4}} {
		s := newScenario(t, 2, 8, 0)
		s.Terms.Delay = c.delay
		s.Build = func(match kernel.Match) (*kernel.World, error) {
			return kernel.New(kernel.Config{Match: match, TickRate: c.tickRate}, testgame.Game)
		}
		s.enter("p1", farPath, nil)
		s.enter("p2", farPath, nil)
		s.net.Run(20 * time.Second)
		report := s.replayed()
		var unchecked int
		_, err := fmt.Sscanf(strings.Join(report.Notes, " "), "%d of the", &unchecked)
		if inFlight := c.delay + 2 + c.tickRate/3; err != nil || !report.Passed() || unchecked > inFlight {
			t.Errorf("%+v: want a match in which only the last %d ticks may lack checksums, got %v", c, inFlight, report)
		}
	}
}

func TestTheFileOfAMatchThatEndsWhileAPlayerIsSilent(t *testing.T) {
	right, wrong := flipAt(-1), flipAt(150)
	for name, c := range map[string]struct {
		awake   []replay.Build
		quit    bool
		verdict replay.Verdict
	}{
		"the relay stops":      {[]replay.Build{right}, false, replay.Matched},
		"the other quits":      {[]replay.Build{right}, true, replay.Matched},
		"the other went wrong": {[]replay.Build{wrong}, false, replay.Unverified},
		"the others differ":    {[]replay.Build{right, wrong}, false, replay.Unverified},
	} {
		for _, checkEvery := range []int{1, 50} {
			s := newScenario(t, 1+len(c.awake), 8, 0)
			s.Build, s.Terms.CheckEvery = right, checkEvery
			silent := s.enter("p1", nearPath, nil)
			for i, build := range c.awake {
				s.enter(s.Terms.Match.Seats[i+1], nearPath, nil, building(build))
			}
			s.reach(60)
			silent.Stall(time.Hour)
			s.reach(345)
			if c.quit {
				s.net.Peers[1].Leave()
				s.net.Run(time.Second)
				silent.Disconnect(0)
				s.net.Run(time.Second)
			}
			if report := s.replayed(); report.Verdict != c.verdict {
				t.Errorf("%s, checking every %d: want %s, got %v", name, checkEvery, c.verdict, report)
			}
			ruling, err := s.recorded().Referee(t.Context(), right, replay.RefereeOptions{})
			if err != nil || (ruling.Checked >= 300) != (c.verdict == replay.Matched) {
				t.Errorf("%s, checking every %d: the referee checked %d ticks (error %v)", name, checkEvery, ruling.Checked, err)
			}
		}
	}
}

func TestARefereeJudgesATickInWhichAPlayerWasSilent(t *testing.T) {
	s := newScenario(t, 2, 8, 300)
	s.Build = flipAt(-1)
	s.enter("p1", nearPath, nil)
	paused := s.enter("p2", nearPath, nil)
	s.reach(60)
	paused.Stall(5 * time.Second)
	straight := s.verify()
	ruling, err := s.recorded().Referee(t.Context(), s.Build, replay.RefereeOptions{End: 120})
	must.Do(err)
	if ruling.Checked != 120 || ruling.World.Hash() != straight.Hashes[120] {
		t.Errorf("want the checked state of tick 120, got that of %d, checked to %d", ruling.World.Tick(), ruling.Checked)
	}
	if _, err = s.recorded().Referee(t.Context(), flipAt(110), replay.RefereeOptions{End: 120}); !errors.Is(err, replay.ErrRefused) {
		t.Errorf("a run that misses the next checksum should be refused, got %v", err)
	}
}

func TestASpectatorFarBehindThePlayersFinishes(t *testing.T) {
	s := newScenario(t, 2, 8, 100)
	players := []*netsim.Peer{s.enter("p1", nearPath, nil), s.enter("p2", nearPath, nil)}
	s.reach(20)
	watcher := s.enter("", farPath, nil)
	s.until(func() bool { return players[0].Session.Finished() && players[1].Session.Finished() })
	for _, p := range players {
		p.Session.Leave()
	}
	s.until(func() bool { return s.net.Room.Status().Over })
	s.net.Run(time.Second)
	if !watcher.Session.Finished() {
		t.Errorf("its last checksum was not compared: it confirmed %d ticks, and got %v", watcher.Session.Confirmed(), watcher.Err)
	}
}
