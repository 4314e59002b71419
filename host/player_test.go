package host_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// A client has only the bytes that were sent to it.
type client struct {
	bytes.Buffer
	*keyframe.Mirror
	latest string
	events []keyframe.Event
}

func (c *client) receive(u host.Update) {
	var sent []byte
	if u.Keyframe != nil {
		sent = u.Keyframe.Bytes()
		c.Mirror = keyframe.NewMirror(must.Get(keyframe.Parse(sent)))
	} else {
		sent = u.Delta.Bytes()
		must.Do(c.Apply(must.Get(keyframe.DeltaFromJSON(must.Get(value.Parse(string(sent)))))))
	}
	c.latest, c.events = string(sent)+fmt.Sprint(u.Events), append(c.events, u.Events...)
	c.WriteString(c.latest)
}

func join(h *host.Host, player string) *client {
	c := &client{}
	must.Get(h.AddMirror(player, c.receive))
	return c
}

// cards passes cards between the hands of p1 and p2, the table and a hidden pile, and changes
// their faces all the time. Whatever p2 may not see has the secret in it.
func cards(moves uint64, secret string) *kernel.World {
	random := rand.New(rand.NewPCG(moves, 0))
	bid := kernel.DefineCommandJSON("bid", nil)
	w := must.Get(kernel.New(kernel.Config{Seed: value.String(secret), Match: kernel.Match{Game: value.String(secret)}},
		kernel.Plugin{Name: "cards", Commands: []kernel.CommandType{bid}}))
	must.Do(w.Submit(kernel.Command{Tick: 1000, Source: secret, Type: "bid", Payload: value.String(secret)}))
	marks := []string{`{"seenBy":["p1"],"shown":["card.back","place"]}`, `{}`, `{"seenBy":["p2"]}`, `{"seenBy":["*"]}`, ""}
	must.Do(w.AddSystem("deal", func(*kernel.Tick) error {
		w.Rand().Next()
		for range len(secret) { // how much is hidden is a secret too
			must.Get(w.SpawnJSON(kernel.ID{}, value.MustParse(`{"secret":{},"trap":{}}`)))
		}
		for range 3 {
			id, place := w.ID(fmt.Sprint("card", random.IntN(6))), random.IntN(len(marks))
			face := fmt.Sprint("face", random.Int32())
			if place < 2 {
				face = secret + face
			}
			if !w.Taken(id) {
				must.Get(w.SpawnJSON(id, value.Object()))
			}
			must.Do(w.Set(id, "card", value.Object(value.M("face", value.String(face)), value.M("back", value.String("blue")))))
			must.Do(w.Set(id, "place", value.Object(value.M("n", value.Int(place)))))
			w.Remove(id, "secret")
			mark := value.Value{}
			if marks[place] != "" {
				mark = value.MustParse(marks[place])
				must.Do(w.Set(id, "secret", mark))
			}
			must.Do(w.Emit("dealt", value.Object(value.M("face", value.String(face)), value.M("seenBy", mark.Get("seenBy")))))
		}
		return nil
	}))
	return w
}

func TestAPlayersBytesDoNotDependOnSecrets(t *testing.T) {
	for seed := range uint64(10) {
		var sent [2][2]string
		for i, secret := range []string{"ACE", "QUEEN"} {
			w := cards(seed, secret)
			h := must.Get(host.New(w, host.Options{KeyframeInterval: 7}))
			p1, p2 := join(h, "p1"), join(h, "p2")
			for range 40 {
				must.Do(h.StepOnce())
				checkCards(t, w, p2)
			}
			sent[i] = [2]string{p1.String(), p2.String()}
			if !strings.Contains(p1.String(), secret) || strings.Contains(p2.String(), secret) || len(p2.events) == 0 {
				t.Fatalf("seed %d: p1 must see %s, and p2 only its own:\n%s", seed, secret, p2)
			}
		}
		if sent[0][1] != sent[1][1] {
			t.Errorf("seed %d: p2 can tell two games apart that differ only in what it does not see", seed)
		}
	}
}

// checkCards compares the mirror of p2 with what it should see.
func checkCards(t *testing.T, w *kernel.World, p2 *client) {
	t.Helper()
	for i := range 6 {
		name := fmt.Sprint("card", i)
		want := w.Components(w.ID(name))
		switch place, _ := want.Get("place").Get("n").Int(); {
		case !w.Exists(w.ID(name)) || place == 1:
			want = value.Value{}
		case place == 0:
			want = value.MustParse(`{"card":{"back":"blue"},"place":{"n":0}}`)
		default:
			want = want.With(value.Member{Key: "secret"})
		}
		if got := p2.Components(name); !value.Identical(got, want) {
			t.Fatalf("tick %d: p2 has %s as %v, want %v", w.Tick(), name, got, want)
		}
	}
}

func TestWhatGoesOutOfSightIsNotSentAgain(t *testing.T) {
	w := must.Get(kernel.New(kernel.Config{}))
	card := must.Get(w.SpawnJSON(w.ID("card"), value.MustParse(`{"card":{"face":"ACE","back":"blue"}}`)))
	h := must.Get(host.New(w, host.Options{KeyframeInterval: 3}))
	must.Do(w.AddSystem("turn", func(*kernel.Tick) error {
		return w.Set(card, "secret", value.MustParse(`{"shown":["card.back"]}`))
	}))
	c := join(h, "p1")
	must.Do(h.Advance())
	if !strings.Contains(c.latest, "ACE") {
		t.Fatalf("the card was face up, and p1 got %s", c.latest)
	}
	for range 7 {
		must.Do(h.StepOnce())
		if strings.Contains(c.latest, "face") || c.Components("card").String() != `{"card":{"back":"blue"}}` {
			t.Fatalf("at tick %d p1 got %s, and has %v", h.Tick(), c.latest, c.Components("card"))
		}
	}
}

// A script's timers lie on an entity that it did not spawn, and their events wrap its payload.
func TestAMarkCoversAnEntitysChildren(t *testing.T) {
	w := must.Get(kernel.New(kernel.Config{}))
	for _, e := range [][2]string{
		{"scope", `{"parent": {"id": "rifle"}}`},
		{"rifle", `{"parent": {"id": "sniper"}}`},
		{"sniper", `{"secret": {"seenBy": ["p1"]}}`},
		{"flash", `{"parent": {"id": "rifle"}, "secret": {"seenBy": ["*"]}}`},
		{"loop", `{"parent": {"id": "loop"}}`},
		{"stray", `{"parent": {"id": "nobody"}}`},
	} {
		must.Get(w.SpawnJSON(w.ID(e[0]), value.MustParse(e[1])))
	}
	h := must.Get(host.New(w, host.Options{}))
	p1, p2 := join(h, "p1"), join(h, "p2")
	must.Do(h.StepOnce())
	w.Destroy(w.ID("sniper")) // its children are left for a while
	must.Do(h.StepOnce())
	must.Do(h.StepOnce())
	if sent := p2.String(); strings.Contains(sent, "scope") || strings.Contains(sent, "sniper") {
		t.Errorf("p2 got %s", sent)
	}
	for name, c := range map[string]*client{"scope": p1, "sniper": p1, "flash": p2, "loop": p2, "stray": p2} {
		if !strings.Contains(c.String(), name) {
			t.Errorf("%s is missing from %s", name, c)
		}
	}
}

func TestTimersKeepTheirPayloadsSecret(t *testing.T) {
	files := fstest.MapFS{"scene.json": {Data: []byte(`{
		"format": "molen/scene@3", "name": "draw",
		"scripts": [{"id": "draw", "code": "molen.after(3, 'drawn', {face: 'ACE', seenBy: ['p1']}); molen.every(99, 'reveal', 'KING')"}]
	}`)}}
	for _, visibility := range []host.Visibility{{}, {Event: func(*kernel.World, string, keyframe.Event) bool { return true }}} {
		w := must.Get(must.Get(scene.Load(files, "scene.json", scene.Options{})).Build(kernel.Match{}))
		var whole client
		h := must.Get(host.New(w, host.Options{OnUpdate: whole.receive, Visibility: visibility}))
		p1, p2 := join(h, "p1"), join(h, "p2")
		for range 5 {
			must.Do(h.StepOnce())
		}
		if sent := p2.String(); strings.Contains(sent, "ACE") || strings.Contains(sent, "KING") {
			t.Errorf("p2 got %s", sent)
		}
		if len(p1.events) != 1 || p1.events[0].Payload.Get("payload").String() != `{"face":"ACE"}` {
			t.Errorf("p1 heard %v", p1.events)
		}
		if !strings.Contains(whole.latest, "KING") {
			t.Errorf("the mirror of the whole world got %s", whole.latest)
		}
	}
}

func TestFogOfWar(t *testing.T) {
	w := must.Get(cart(kernel.Match{}))
	for x := range 50 {
		must.Get(w.SpawnAs(w.ID(fmt.Sprint("tree", 49-x)), kernel.Transforms.With(kernel.Transform{Pos: [3]float64{float64(49 - x)}})))
	}
	x := func(id kernel.ID) float64 { return w.Get(id, "transform").Get("pos").At(0).Float() }
	var whole client
	h := must.Get(host.New(w, host.Options{OnUpdate: whole.receive, Visibility: host.Visibility{
		Entity: func(w *kernel.World, _ string, id kernel.ID, components value.Value) value.Value {
			if d := x(id) - x(w.ID("cart")); d*d > 25 {
				return value.Value{}
			}
			return components
		},
		Event: func(_ *kernel.World, _ string, e keyframe.Event) bool { return e.Type == "creaked" },
	}}))
	must.Do(h.StepOnce())
	c := &client{}
	stop := must.Get(h.AddMirror("p1", c.receive))
	must.Do(h.Submit(command("p1", 0, "push")))
	for range 19 {
		must.Do(h.StepOnce())
	}
	if len(c.Entities()) != 12 || len(whole.Entities()) != 51 || fmt.Sprint(c.events) != fmt.Sprint([]keyframe.Event{{Type: "creaked"}}) || len(whole.events) != 2 {
		t.Errorf("p1 has %v and heard %v; the whole mirror has %d entities and heard %v", c.Entities(), c.events, len(whole.Entities()), whole.events)
	}
	if n := strings.Count(c.latest, "tree"); n != 2 {
		t.Errorf("one tree came into sight and one left, but the delta is %s", c.latest)
	}
	stop()
	stop()
	must.Do(h.StepOnce())
	if c.Tick() != 20 || whole.Tick() != 21 {
		t.Errorf("after stopping at tick 20, p1 is at %d and the whole mirror at %d", c.Tick(), whole.Tick())
	}
}

func TestMistakesInVisibilitySendNothing(t *testing.T) {
	rule := func(f func(w *kernel.World, id kernel.ID) value.Value) host.Visibility {
		return host.Visibility{Entity: func(w *kernel.World, _ string, id kernel.ID, _ value.Value) value.Value { return f(w, id) }}
	}
	for _, c := range []struct {
		components string
		visibility host.Visibility
		want       string
	}{
		{`{"secret":{"seenBy":"p1"}}`, host.Visibility{}, "secret.seenBy"},
		{`{"secrets":{"seenBy":["p2"]}}`, host.Visibility{}, `did you mean "secret"`},
		{`{"Secert":{"shown":[]}}`, host.Visibility{}, `did you mean "secret"`},
		{`{"secret":{"shown":[1]}}`, host.Visibility{}, "a list of strings"},
		{`{}`, rule(func(*kernel.World, kernel.ID) value.Value { return value.Bool(true) }), "returned true"},
		{`{}`, rule(func(*kernel.World, kernel.ID) value.Value { panic("slip") }), "slip"},
		{`{}`, rule(func(w *kernel.World, id kernel.ID) value.Value {
			_ = w.Set(id, "a", value.Object())
			return value.Object()
		}), "changed the world"},
	} {
		w := must.Get(kernel.New(kernel.Config{}))
		must.Get(w.SpawnJSON(w.ID("card"), value.MustParse(c.components)))
		h := must.Get(host.New(w, host.Options{Visibility: c.visibility}))
		p1 := join(h, "p1")
		if err := h.Advance(); err == nil || !strings.Contains(err.Error(), c.want) || p1.Len() > 0 || !h.Paused() {
			t.Errorf("%s: the error is %v, want %q; p1 got %q", c.components, err, c.want, p1)
		}
	}
}

func TestAPlayersKeyframeIsNoSave(t *testing.T) {
	h := must.Get(host.New(rolling(), host.Options{}))
	var got *keyframe.Keyframe
	must.Get(h.AddMirror("p1", func(u host.Update) { got = must.Get(keyframe.Parse(u.Keyframe.Bytes())) }))
	must.Do(h.Advance())
	if err := h.Do(got.Load); err == nil || !strings.Contains(err.Error(), "only what one player sees") {
		t.Errorf("loading it gave %v", err)
	}
}

// Each player of a card game gets its own hand, and only the backs of the other's.
func ExampleHost_AddMirror() {
	w := must.Get(kernel.New(kernel.Config{}))
	must.Get(w.SpawnJSON(w.ID("top"), value.MustParse(`{
		"card": {"face": "ace", "back": "blue"},
		"secret": {"seenBy": ["p1"], "shown": ["card.back"]}
	}`)))
	h := must.Get(host.New(w, host.Options{}))
	defer h.Close()
	for _, player := range []string{"p1", "p2"} {
		must.Get(h.AddMirror(player, func(u host.Update) {
			fmt.Println(player, keyframe.NewMirror(u.Keyframe).Components("top"))
		}))
	}
	must.Do(h.Advance())
	// Output:
	// p1 {"card":{"face":"ace","back":"blue"}}
	// p2 {"card":{"back":"blue"}}
}
