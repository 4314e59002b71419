package kernel_test

import (
	"errors"
	"math"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// provide adds a provider of one value, which refuses to load a string.
func provide(w *kernel.World, name string, unhashed bool) *value.Value {
	state := value.Int(0)
	must.Do(w.AddProvider(kernel.Provider{
		Name: name, Unhashed: unhashed,
		Save: func() value.Value { return state },
		Load: func(saved value.Value) (func(), error) {
			if saved.Kind() == value.KindString {
				return nil, value.Mismatch("a number", saved)
			}
			return func() { state = saved }, nil
		},
	}))
	return &state
}

func TestHashMatchesMolenJS(t *testing.T) {
	w := must.Get(kernel.New(kernel.Config{Seed: value.String("otter")}))
	must.Get(w.SpawnJSON(w.ID("buoy"), parse(`{"transform":{"pos":[1,2,3]}}`)))
	must.Get(w.Spawn())
	same(t, w.Hash(), "sha256:19bd2f4de10c7889bc23eae86b73810cbe3c3bd1f31d9d892535150e56592791")
	run(w, 3)
	same(t, w.Hash(), "sha256:c92e3cefbb76f87033253210b44e6cef2868027f4f6c33d47ae692bdd50076db")
	*provide(w, "figures", false) = parse(`{"prev":{}}`)
	same(t, w.Hash(), "sha256:7eb599c66e64e6ea43f7ca9661e89cfaa9059992f4d485502a59bccfca1b74eb")
}

func TestTheChecksumSeesWhatTheHashCannot(t *testing.T) {
	for name, change := range map[string]func(w *kernel.World, id kernel.ID, cache *value.Value){
		"flat zero":   func(w *kernel.World, id kernel.ID, _ *value.Value) { bodies.Edit(w, id).X = math.Copysign(0, -1) },
		"sparse zero": func(w *kernel.World, id kernel.ID, _ *value.Value) { bags.Edit(w, id).Items[0] = math.Copysign(0, -1) },
		"member order": func(w *kernel.World, id kernel.ID, _ *value.Value) {
			must.Do(w.Set(id, "note", parse(`{"b":1,"a":1}`)))
		},
		"provider": func(_ *kernel.World, _ kernel.ID, cache *value.Value) { *cache = value.Int(1) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			cache := provide(w, "cache", true)
			id := must.Get(w.Spawn(bodies.With(Body{}), bags.With(Bag{Items: []float64{0}}), notes.With(parse(`{"a":1,"b":1}`))))
			hash, checksum := w.Hash(), w.Checksum()
			change(w, id, cache)
			same(t, w.Hash(), hash)
			same(t, w.Checksum() != checksum, true)
		})
	}
}

func TestProvidersAreRestored(t *testing.T) {
	w, resets := newWorld(), 0
	score := provide(w, "score", false)
	w.OnRestore(func() { resets++ })
	var snapshot kernel.Snapshot
	must.Do(w.Snapshot(&snapshot))
	*score = value.Int(1)
	state := must.Get(w.Save())
	must.Do(w.Restore(&snapshot))
	same(t, score.Float(), 0)
	must.Do(w.Load(state))
	same(t, score.Float(), 1)
	must.Do(w.Load(&kernel.State{Providers: parse(`{"stranger":5}`)}))
	same(t, must.Get(w.Save()).Providers.String(), `{"score":1,"stranger":5}`)
	same(t, resets, 3)
	fails(t, w.AddProvider(kernel.Provider{Name: "score"}), "a name of its own")
	fails(t, newWorld().Restore(&snapshot), "not of this world")
}

func TestAFailedLoadChangesNothing(t *testing.T) {
	with := func(id, components string) func(*kernel.State) {
		return func(s *kernel.State) {
			s.Entities = append(s.Entities, kernel.Entity{ID: id, Components: parse(components)})
		}
	}
	for want, spoil := range map[string]func(*kernel.State){
		`entity "x": body.x`: with("x", `{"body":{"x":"far","target":""}}`),
		`did you mean`:       with("x", `{"bodi":{}}`),
		`no boats`:           with("x", `{"boat":{}}`),
		`entity "e0" needs`:  with("e0", `{}`),
		`entity "" needs`:    with("", `{}`),
		`entity "x" needs`:   with("x", `[]`),
		`out of range`:       func(s *kernel.State) { s.Tick = -1 },
		`late commands`:      func(s *kernel.State) { s.Late = "maybe" },
		`pending command`:    func(s *kernel.State) { s.Pending = []kernel.Command{{}} },
		`the highest seq`:    func(s *kernel.State) { s.Senders = []kernel.Sender{{Source: "a", HighestSeq: -1}} },
		`plugins.second`:     func(s *kernel.State) { s.Providers = parse(`{"first":7,"second":"bad"}`) },
	} {
		t.Run(want, func(t *testing.T) {
			w := newWorld(kernel.Plugin{Name: "land", Components: []kernel.Component{kernel.Unsupported("boat", errors.New("no boats"))}})
			provide(w, "first", false)
			provide(w, "second", false)
			id := must.Get(w.Spawn(bodies.With(Body{X: 1})))
			state := must.Get(w.Save())
			bodies.Edit(w, id).X = 2
			run(w, 1)
			hash, checksum := w.Hash(), w.Checksum()
			spoil(state)
			fails(t, w.Load(state), want)
			same(t, w.Hash(), hash)
			same(t, w.Checksum(), checksum)
		})
	}
}

func TestLoadKeepsWhatBreaksOnlyARule(t *testing.T) {
	w, fresh := newWorld(), newWorld()
	id := must.Get(w.Spawn())
	data := parse(`{"x":0,"target":"","boost":-1}`)
	fails(t, w.Set(id, "body", data), `entity "e0": body.boost`, "at least 0")
	must.Do(w.SetUnchecked(id, "body", data))
	must.Do(fresh.Load(must.Get(w.Save())))
	same(t, fresh.Get(id, "body").String(), data.String())
}

func TestLoadCleansIDsAsTheWorldDoes(t *testing.T) {
	w := newWorld()
	must.Do(w.Load(&kernel.State{Entities: []kernel.Entity{{ID: "caf\xe9", Components: value.Object()}}}))
	same(t, w.Exists(w.ID("caf\xe9")), true)
	same(t, w.Exists(w.Find("caf\xe9")), true)
}

func TestRollbackAllocatesNothingOnceWarm(t *testing.T) {
	w := moverWorld(moveInOrder)
	var snapshot kernel.Snapshot
	same(t, testing.AllocsPerRun(5, func() {
		must.Do(w.Snapshot(&snapshot))
		must.Do(w.Step())
		must.Do(w.Restore(&snapshot))
	}), 0)
}
