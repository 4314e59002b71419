//go:build !wasm

package play_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/lockstep/relay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// A couchRig plays the duel through a relay of its own.
type couchRig struct {
	*testing.T
	duel  *scene.Scene
	relay string
}

func newCouchRig(t *testing.T) *couchRig {
	server := must.Get(relay.New(relay.Options{MaxWait: time.Minute})) // so that no command runs late
	listening := httptest.NewServer(server)
	t.Cleanup(func() {
		must.Do(server.Shutdown(context.Background()))
		listening.Close()
	})
	duel := must.Get(scene.Load(os.DirFS("../../../samples/duel"), "scene.json", scene.Options{TypeScript: typescript.Transpile}))
	return &couchRig{t, duel, "ws" + strings.TrimPrefix(listening.URL, "http")}
}

func (r *couchRig) open(opts play.Options) *play.Game {
	opts.Relay = r.relay
	g := must.Get(play.Open(r.duel, opts))
	r.Cleanup(func() { must.Do(g.Close()) })
	return g
}

func (r *couchRig) until(done func(play.Progress) bool, games ...*play.Game) {
	r.Helper()
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		all := true
		for _, g := range games {
			all = done(must.Get(g.Advance(0, 8))) && all
		}
		if all {
			return
		}
	}
	r.Fatalf("stuck at %+v", games[0].Progress())
}

// headings returns the sign of each fighter's speed along x.
func (r *couchRig) headings(g *play.Game) (signs []int) {
	w := must.Get(g.World())
	for _, seat := range w.Match().Seats {
		speed := w.Components(w.Find("fighter:" + seat)).Get("motion").Get("x").Float()
		signs = append(signs, int(max(min(speed, 1), -1)))
	}
	return signs
}

func TestPlayersShareASessionAndGoOnFromItsSave(t *testing.T) {
	r := newCouchRig(t)
	finished := func(p play.Progress) bool { return p.Finished }
	couch := r.open(play.Options{Room: "monday", Size: 3, Seats: []string{"p3", "p1"}, End: 12})
	other := r.open(play.Options{Room: "monday", Size: 3, Seats: []string{"p2"}, End: 12})
	must.Get(couch.Controls(0)).Key("KeyA", true)
	must.Get(couch.Controls(1)).Key("KeyD", true)
	r.until(finished, couch, other)
	if got := r.headings(other); !slices.Equal(got, []int{1, 0, -1}) {
		t.Fatalf("the fighters head %v", got)
	}

	save := must.Get(couch.Keyframe()).Bytes()
	host := r.open(play.Options{Room: "friday", Save: save, End: 24})
	r.until(func(p play.Progress) bool { return p.Ready && must.Get(host.Seat(0)) != "" }, host)
	guests := r.open(play.Options{Room: "friday", Players: 2, End: 24})
	r.until(func(p play.Progress) bool { return p.Playing }, guests)
	c := must.Get(guests.Command(0, "move", value.MustParse(`{"dir": [-1, 0]}`)))
	r.until(finished, host, guests)
	if got := r.headings(host); c.Source != "p2" || must.Get(guests.Seat(1)) != "p3" || !slices.Equal(got, []int{1, -1, -1}) {
		t.Errorf("after a command of %s, the fighters head %v", c.Source, got)
	}
	if a, b := must.Get(host.World()), must.Get(guests.World()); a.Tick() != 24 || a.Hash() != b.Hash() {
		t.Errorf("they end on %s at tick %d, and on %s", a.Hash(), a.Tick(), b.Hash())
	}

	for want, opts := range map[string]play.Options{
		"the save:":      {Relay: r.relay, Room: "a", Save: []byte("{")},
		`lacks "p3"`:     {Relay: r.relay, Room: "a", Save: save, Size: 2},
		"has no seat":    {Relay: r.relay, Room: "a", Players: 2, Spectator: true},
		"is for a match": {Save: save},
	} {
		if _, err := play.Open(r.duel, opts); !errors.Is(err, play.ErrArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPlayerWhoDisconnectsLetsGoOfItsKeys(t *testing.T) {
	r := newCouchRig(t)
	tab := r.open(play.Options{Room: "a", Seats: []string{"p1"}, KeepSeats: true})
	other := r.open(play.Options{Room: "a", Seats: []string{"p2"}})
	must.Get(tab.Controls(0)).Key("KeyD", true)
	r.until(func(p play.Progress) bool { return p.Confirmed > 8 }, tab, other)
	if got := r.headings(other)[0]; got != 1 {
		t.Fatalf("with the key down, the fighter heads %d", got)
	}
	then := tab.Progress().Tick
	tab.Disconnect()
	r.until(func(p play.Progress) bool { return p.Confirmed > then+15 }, other)
	if got := r.headings(other)[0]; got != 0 {
		t.Errorf("with its player gone, the fighter heads %d", got)
	}
}
