package scene_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

const club = `
molen.spawn({ club: { seats: molen.match.seats, game: molen.match.game, frozen: Object.isFrozen(molen.match.seats) } }, 'club');
molen.onCommand('$join', (_, __, { source }) => {
  console.log(source, 'knocks');
  molen.audio.play('knock');
  molen.spawn({ member: { map: molen.match.game.map } }, source);
});
molen.on('command-rejected', ({ reason }) => molen.spawn({ refusal: { reason, sound: molen.audio.play('buzz') } }));`

var clubMatch = kernel.Match{Seats: []string{"p1", "p2"}, Game: value.MustParse(`{"map":"reef"}`), RejectFaults: true}

func loadClub(t *testing.T, checkpoint string, opts scene.Options) *scene.Scene {
	t.Helper()
	game := files{"scene.json": pond(`"scripts":[{"id":"door","path":"door.js"` + checkpoint + `}]`), "door.js": club}
	s, err := scene.Load(game.fs(), "scene.json", opts)
	noError(t, err)
	return s
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func knock(seq int64) kernel.Command {
	return kernel.Command{Source: "p1", Seq: seq, Type: kernel.Join, Payload: value.Null()}
}

func TestOfflineAMatchIsEmptyAndRejectingFaultsNeedsACheckpoint(t *testing.T) {
	s := loadClub(t, "", scene.Options{})
	w, err := s.Build(kernel.Match{})
	noError(t, err)
	wantComponents(t, w, "club", `{"club":{"seats":[],"game":null,"frozen":true}}`)
	if _, err := s.Build(clubMatch); err == nil || !strings.Contains(err.Error(), `script "door"`) {
		t.Errorf("got %v, want a refusal that names the script", err)
	}
}

func TestAMatchThatRejectsFaultsIsRecordedAndResumed(t *testing.T) {
	var console strings.Builder
	var audit kernel.Audit
	s := loadClub(t, `,"checkpoint":"state"`, scene.Options{Console: &console, Audit: &audit})
	w, err := s.Build(clubMatch)
	noError(t, err)
	wantComponents(t, w, "club", `{"club":{"seats":["p1","p2"],"game":{"map":"reef"},"frozen":true}}`)

	var file bytes.Buffer
	recorder, err := replay.NewRecorder(&file, w, replay.RecordOptions{Trace: true})
	noError(t, err)
	noError(t, w.Step(knock(0), knock(1), knock(2))) // the id is taken after the first
	noError(t, w.Submit(knock(3)))
	noError(t, w.Step())
	noError(t, w.Step())
	noError(t, recorder.Close())
	if got := console.String(); strings.Count(got, "knocks") != 1 {
		t.Errorf("want one line, got:\n%s", got)
	}
	reason := w.Components(w.ID("e2")).Get("refusal").Get("reason").Text()
	if !strings.HasPrefix(reason, `script "door": molen.spawn`) || strings.Contains(reason, "door.js") {
		t.Errorf("the reason is %q, and should name the script but no file", reason)
	}
	for _, slip := range audit.Slips() {
		t.Error(slip)
	}

	recording, err := replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	noError(t, err)
	report, err := recording.Verify(t.Context(), s.Build, replay.Options{})
	noError(t, err)
	if report.Verdict != replay.Matched {
		t.Errorf("the recording does not replay: %v", report)
	}

	saved, err := keyframe.Take(w)
	noError(t, err)
	fixture, err := replay.FixtureFromJSON((&replay.Fixture{Keyframe: saved, Ticks: 1}).JSON())
	noError(t, err)
	run, err := fixture.Start(s.Build)
	noError(t, err)
	if got := run.World.Match().JSON(); !value.Equal(got, w.Match().JSON()) || run.World.Hash() != w.Hash() {
		t.Errorf("resumed with the match %v, or another state", got)
	}
}

func TestASceneCannotDeclareADollarCommand(t *testing.T) {
	_, err := scene.Load(files{"scene.json": pond(`"commands":{"$kick":{}}`)}.fs(), "scene.json", scene.Options{})
	if err == nil || !strings.Contains(err.Error(), `cannot start with "$"`) {
		t.Errorf("got %v", err)
	}
}
