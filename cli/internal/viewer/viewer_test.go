package viewer

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A raft moves one along x in each tick, and is painted in tick 5.
type raft struct {
	steps   int
	faultAt int64
}

func (g *raft) build(match kernel.Match) (*kernel.World, error) {
	return kernel.New(kernel.Config{Match: match}, kernel.Plugin{Name: "raft", Setup: func(w *kernel.World) error {
		id, err := w.SpawnAs(w.ID("raft"), kernel.Transforms.With(kernel.Transform{}))
		return errors.Join(err, w.AddSystem("drift", func(t *kernel.Tick) error {
			g.steps++
			if kernel.Transforms.Edit(w, id).Pos[0]++; g.faultAt > 0 && t.Number == g.faultAt {
				return errors.New("aground")
			}
			return nil
		}), w.AddSystem("paint", func(t *kernel.Tick) error {
			if t.Number != 5 {
				return nil
			}
			return w.Set(id, "paint", value.MustParse(`{"coats": 1}`))
		}))
	}})
}

func (g *raft) open(t *testing.T, source Source) *Viewer {
	root := t.TempDir()
	source.Game.Build = g.build
	return must.Get(Open(t.Context(), Options{Root: root, Folder: root}, source))
}

func (g *raft) record(play func(w *kernel.World)) *replay.Recording {
	var file bytes.Buffer
	w := must.Get(g.build(kernel.Match{}))
	recorder := must.Get(replay.NewRecorder(&file, w, replay.RecordOptions{}))
	play(w)
	must.Do(recorder.Close())
	return must.Get(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))
}

func steps(n int) func(*kernel.World) {
	return func(w *kernel.World) {
		for range n {
			must.Do(w.Step())
		}
	}
}

// ask posts a body if there is one.
func ask(v *Viewer, route, body string, edits ...func(*http.Request)) (value.Value, *httptest.ResponseRecorder) {
	r := httptest.NewRequest(map[bool]string{true: "GET", false: "POST"}[body == ""], "http://127.0.0.1:7070/api/"+route, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	for _, edit := range edits {
		edit(r)
	}
	w := httptest.NewRecorder()
	v.Handler().ServeHTTP(w, r)
	answer, _ := value.Parse(w.Body.String())
	return answer, w
}

func expect(t *testing.T, answer value.Value, want map[string]string) {
	t.Helper()
	for path, text := range want {
		if got := fieldAt(answer, "."+path); !got.Defined() || !strings.Contains(got.String()+"$", text) {
			t.Errorf("%s is %v, want %s; error: %v", path, got, text, answer.Get("error"))
		}
	}
}

func TestAScrubCostsAtMostSixtySteps(t *testing.T) {
	g := &raft{}
	v := g.open(t, Source{Recording: g.record(steps(36000))})
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		tick := random.IntN(36001)
		g.steps = 0
		ask(v, "frame", fmt.Sprintf(`{"seek": %d}`, tick))
		if x := fieldAt(v.runs[0].Components("raft"), ".transform.pos[0]").Float(); x != float64(tick) || g.steps > 60 {
			t.Fatalf("tick %d: x is %v, after %d steps", tick, x, g.steps)
		}
	}
	f, _ := ask(v, "frame", `{"seek": 30000, "selected": "raft"}`)
	expect(t, f, map[string]string{
		"entity.changed": `["transform.pos[0]"]`, "entity.writers.paint": `paint\"","tick":5}`, "entity.writers.transform": `drift\"","tick":29999}`,
	})
	plot, _ := ask(v, "plot?entity=raft&path=transform.pos[0]", "")
	if n := plot.Get("ticks").Len(); n < 256 || n > maxSamples || !value.Equal(plot.Get("ticks"), plot.Get("values")) {
		t.Errorf("the plot is %.200v", plot)
	}
}

func TestARewoundRecordingShowsEveryStep(t *testing.T) {
	g := &raft{}
	v := g.open(t, Source{Recording: g.record(func(w *kernel.World) {
		steps(10)(w)
		saved := must.Get(w.Save())
		steps(40)(w)
		must.Do(w.Load(saved))
		steps(20)(w)
	})})
	f, _ := ask(v, "frame", `{"seek": 55, "selected": "raft"}`)
	expect(t, f, map[string]string{"entity.components.transform.pos": "[15,", "end": "70", "notices": "rewound"})
	refusal, _ := ask(v, "save", `{"name": "a", "format": "fixture"}`)
	expect(t, refusal, map[string]string{"error": "changed from outside at tick 50"})
}

func TestAFaultIsShownAndCanBeLeft(t *testing.T) {
	v := (&raft{faultAt: 40}).open(t, Source{})
	f, _ := ask(v, "frame", `{"advance": 100, "selected": "raft"}`)
	expect(t, f, map[string]string{"fault": "aground", "tick": "40", "entity.components.transform.pos": "[40,"})
	ask(v, "frame", `{"seek": 20}`)
	ask(v, "takeover", `{}`)
	f, _ = ask(v, "frame", `{"advance": 3}`)
	if expect(t, f, map[string]string{"live": "true", "end": "23"}); f.Get("fault").Defined() {
		t.Error("the fault outlived the takeover")
	}
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	v := (&raft{}).open(t, Source{})
	header := func(name, text string) func(*http.Request) { return func(r *http.Request) { r.Header.Set(name, text) } }
	for i, c := range []struct {
		status int
		body   string
		edit   func(*http.Request)
	}{
		{200, `{}`, header("Origin", "http://127.0.0.1:7070")},
		{403, `{}`, header("Origin", "http://127.0.0.1:7071")},
		{403, `{}`, header("Origin", "null")},
		{403, `{}`, header("Sec-Fetch-Site", "cross-site")},
		{403, `{}`, func(r *http.Request) { r.Host = "game.example:7070" }},
		{415, `{}`, header("Content-Type", "text/plain")},
		{413, strings.Repeat(" ", maxRequestBytes) + `{}`, header("Accept", "*/*")},
		{400, `{"advance": 1000000}`, header("Accept", "*/*")},
		{400, `{"seek": "end"}`, header("Accept", "*/*")},
	} {
		answer, w := ask(v, "frame", c.body, c.edit)
		if w.Code != c.status || answer.Get("error").Defined() == (c.status == 200) || w.Header().Get("Content-Security-Policy") != policy {
			t.Errorf("case %d: status %d, %.200s", i, w.Code, w.Body)
		}
	}
}

func TestSavingStaysInTheProjectAndReplacesNothing(t *testing.T) {
	v, elsewhere := (&raft{}).open(t, Source{}), t.TempDir()
	if err := os.Symlink(elsewhere, filepath.Join(v.options.Root, "link")); err != nil {
		t.Skip(err)
	}
	ask(v, "frame", `{"advance": 5}`)
	for _, c := range [][3]string{
		{"a", "path", "a.mrec"}, {"a.mrec", "error", "already exists"}, {"../a", "error", "outside"},
		{elsewhere + "/a", "error", "outside"}, {"link/a", "error", "cannot write"}, {"", "error", "needs a name"},
	} {
		answer, _ := ask(v, "save", fmt.Sprintf(`{"name": %q, "format": "recording"}`, c[0]))
		expect(t, answer, map[string]string{c[1]: c[2]})
	}
	if files := must.Get(os.ReadDir(elsewhere)); len(files) > 0 {
		t.Errorf("wrote %v", files)
	}
}

func TestASavedFixtureKeepsTheRejectionsOfItsRecording(t *testing.T) {
	g := &raft{}
	v := g.open(t, Source{Recording: g.record(func(w *kernel.World) {
		steps(2)(w)
		must.Do(w.Step(kernel.Command{Source: "p1", Tick: 2, Type: "sink", Payload: value.Null()}))
	})})
	f := must.Get(v.fixture(t.Context(), filepath.Join(v.options.Root, "a.replay.json")))
	if len(f.Rejections) != 1 || f.Rejections[0].Tick != 2 {
		t.Errorf("the rejections are %v, want one in tick 2", f.Rejections)
	}
}

func TestChecksumsOfAnotherVersionAreNotTakenForADrift(t *testing.T) {
	var file bytes.Buffer
	must.Do(must.Get(mrec.NewWriter(&file, value.MustParse(`{"tickRate": 30, "checksumVersion": 999}`))).Flush())
	source := Source{Game: Game{Build: (&raft{}).build}, Recording: must.Get(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))}
	if _, err := Open(t.Context(), Options{}, source); err == nil || !strings.Contains(err.Error(), "checksums of version 999") {
		t.Errorf("the error is %v", err)
	}
}

func TestARelaysRecordingIsCheckedWhereItHasChecksums(t *testing.T) {
	g := &raft{}
	w := must.Get(g.build(kernel.Match{Seats: []string{"p1", "p2"}}))
	var file bytes.Buffer
	log := must.Get(matchfile.NewLog(&file, matchfile.HeaderOf(w)))
	for tick := range int64(50) {
		must.Do(w.Step())
		agreed := map[int64]kernel.Opt[uint64]{10: kernel.Some(w.Checksum()), 30: kernel.Some(w.Checksum() + 1)}
		must.Do(log.Tick(tick, nil, agreed[tick]))
	}
	must.Do(log.Close(false))
	v := g.open(t, Source{Recording: must.Get(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))})
	f, _ := ask(v, "frame", `{"selected": "raft"}`)
	expect(t, f, map[string]string{"tick": "31", "end": "50", "entity.components.transform.pos": "[31,"})
	if v.options.Player != "p1" {
		t.Errorf("the keyboard is %q", v.options.Player)
	}
}
