package playback

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// scripted builds a game of two boxes and one script. Its verb put writes a box's field from
// Go, and its verb tally a provider.
func scripted(source string, interpret bool) Build {
	program := must.Get(scripting.Compile([]scripting.Script{{ID: "a", File: "a.js", Source: source, Checkpoint: true}}, scripting.Options{Interpret: interpret}))
	return func(match kernel.Match) (*kernel.World, error) {
		tally := value.Int(0)
		own := kernel.Plugin{Name: "own", Verbs: []*kernel.Verb{
			kernel.DefineVerb("put(id, key, n)", "", func(w *kernel.World, id kernel.ID, key string, n float64) error {
				return w.Patch(id, "box", value.M(key, value.Number(n)))
			}),
			kernel.DefineVerb("tally(n)", "", func(_ *kernel.World, n float64) error { tally = value.Number(n); return nil }),
		}, Setup: func(w *kernel.World) error {
			for _, name := range []string{"left", "right"} {
				must.Get(w.SpawnJSON(w.ID(name), value.MustParse(`{"box": {"x": 0, "y": 0, "z": 0}}`)))
			}
			return w.AddProvider(kernel.Provider{Name: "tally", Save: func() value.Value { return tally },
				Load: func(saved value.Value) (func(), error) { return func() { tally = saved }, nil }})
		}}
		return kernel.New(kernel.Config{Match: match}, own, program.Plugin(nil))
	}
}

func TestAFieldsLineIsTheLastThatChangedIt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 200 {
		lines := []string{"molen.on('ping', () => {}); molen.on('tick', () => {"}
		values, changedAt := map[string]int{}, map[string]string{}
		traced, want := map[string]int{}, map[string]string{}
		trace := func() { // what is undone before another handler begins, or this one ends, is no change
			for field, n := range values {
				if traced[field] != n {
					traced[field], want[field] = n, changedAt[field]
				}
			}
		}
		for range 12 {
			id, key, n := []string{"left", "right"}[random.IntN(2)], "xyz"[random.IntN(3):][:1], random.IntN(3)
			forms := []string{
				"molen.patch('%s', 'box', { %s: %d });",
				"molen.set('%[1]s', 'box', { ...molen.get('%[1]s', 'box'), %[2]s: %[3]d });",
				"molen.put('%s', '%s', %d);",
				"molen.put('%s', '%s', %d); molen.emit('ping');",
			}
			lines = append(lines, fmt.Sprintf(forms[random.IntN(len(forms))], id, key, n))
			if field := id + " box." + key; values[field] != n {
				values[field], changedAt[field] = n, fmt.Sprintf("a.js:%d", len(lines))
			}
			if strings.Contains(lines[len(lines)-1], "emit") {
				trace()
			}
		}
		trace()
		source := strings.Join(lines, "\n") + "\n});"
		s := NewSimulation(must.Get((&Fixture{Ticks: 1}).Inputs(t.Context(), scripted(source, round%2 == 0))))
		must.Do(s.Index(t.Context(), nil))
		for _, id := range []string{"left", "right"} {
			s.Pick(id)
			must.Do(s.Show(t.Context(), 1))
			_, _, writes := s.Picked()
			for _, path := range []string{"box.x", "box.y", "box.z"} {
				if field := id + " " + path; writes[path].At != want[field] {
					t.Fatalf("%s was written at %q, want %s in\n%s", field, writes[path].At, want[field], source)
				}
			}
		}
	}
}

func TestEveryKindOfActHasItsLine(t *testing.T) {
	const source = `molen.on('tick', (_, { rng }) => {
		molen.tally(1);
		molen.tally(1);
		rng.int(6);
		molen.remove('left', 'box');
		molen.destroy('right');
		molen.spawn({ box: {} }, 'new');
		[1].forEach(molen.rng);
		molen.emit('done');
	});`
	const want = "drew [{a.js:4 []} {a.js:8 []}]; done [{a.js:9 []}]; new [{a.js:7 []}]; newbox [{a.js:7 []}]; tally [{a.js:2 []}]; " +
		"right [{a.js:6 []}]; leftbox [{a.js:5 []}]"
	for _, interpret := range []bool{false, true} {
		w := must.Get(scripted(source, interpret)(kernel.Match{}))
		var acts []string
		NewTracer(w, true, func(tick *mrec.Tick) {
			for _, act := range tick.Acts {
				if act.Kind == mrec.Drew {
					act.Entity = "drew"
				}
				acts = append(acts, fmt.Sprint(act.Entity+act.Component, " ", act.Lines))
			}
		})
		must.Do(w.Step())
		if got := strings.Join(acts, "; "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
