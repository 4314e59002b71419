//go:build browser

package site_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/bridge/browsertest"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/lockstep/relay"
)

// A relayPort is one address, at which relays come and go.
type relayPort struct {
	url     string
	running atomic.Pointer[relay.Server]
}

func newRelayPort(t *testing.T) *relayPort {
	p := &relayPort{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if rooms := p.running.Load(); rooms != nil {
			rooms.ServeHTTP(w, r)
		} else if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_ = conn.(*net.TCPConn).SetLinger(0) // a reset, as from a port that nobody has
			_ = conn.Close()
		}
	}))
	p.url = "ws" + strings.TrimPrefix(server.URL, "http")
	t.Cleanup(func() {
		p.stop()
		server.Close()
	})
	return p
}

func (p *relayPort) start(o relay.Options) { p.running.Store(must.Get(relay.New(o))) }

func (p *relayPort) stop() {
	if rooms := p.running.Swap(nil); rooms != nil {
		must.Do(rooms.Shutdown(context.Background()))
	}
}

// serveCached serves a folder as most hosts do, so that its pages may enter the back/forward cache.
func serveCached(t *testing.T, dir string) string {
	write(dir, "elsewhere.html", "<p>Elsewhere")
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

func (p tab) plays(seat string) {
	p.t.Helper()
	p.says("You are " + seat + " · ")
}

func TestADuelKeepsItsScoreAndSeats(t *testing.T) {
	url := serveCached(t, exported(t, "duel", "--relay", startRelay(t), "--room", "first"))
	first := tab{t, browsertest.Chromium(t)}
	first.open(url + "#spectator=false")
	first.says("Waiting for 1 more player")
	first.shoot("waiting")

	// A duplicated tab has a copy of the session's storage.
	second := first.another()
	second.open(url + "elsewhere.html")
	second.do("Object.assign(sessionStorage, " + first.text("JSON.stringify(sessionStorage)") + ")")
	second.open(url)
	first.plays("p1")
	second.plays("p2")

	const score = `world.entity("fighter:p1").fighter.points === 1 && world.entity("fighter:p2").fighter.points === 0`
	first.do(`var firing = setInterval(() => ` + score + ` ? clearInterval(firing) : world.submit({type: "fire", payload: {dir: [1, 0]}}), 700)`)
	first.await(score)
	first.do("clearInterval(firing)")
	second.await(score)

	first.reload()
	second.reload()
	for seat, p := range map[string]tab{"p1": first, "p2": second} {
		p.plays(seat)
		p.await(score)
	}

	second.do(`addEventListener("pageshow", (event) => { globalThis.fromCache = event.persisted; }); location.assign("elsewhere.html")`)
	first.says("p2 has left")
	stranger := first.another()
	stranger.open(url)
	stranger.click("Join as a new player")
	stranger.says("The room is full")
	stranger.shoot("full")
	stranger.click("Watch")
	stranger.says("Watching")
	stranger.await(score)
	stranger.says("p2 has left")
	stranger.shoot("left")
	stranger.open("about:blank")

	second.do("history.back()")
	first.await(`!document.body.innerText.includes("has left")`)
	second.await(`globalThis.fromCache && ` + score)
	second.plays("p2")
}

func TestThePageSaysWhatIsWrongWithTheRelay(t *testing.T) {
	port := newRelayPort(t)
	url := serveCached(t, exported(t, pads, "--relay", port.url, "--room", "first"))
	p := tab{t, browsertest.Chromium(t)}
	p.open(url + "#local=2")
	p.says("The server cannot be reached")
	p.shoot("absent")

	for _, c := range []struct {
		options relay.Options
		want    string
	}{
		{relay.Options{Token: "secret"}, "The server refuses this page"},
		{relay.Options{Token: "secret", Origins: []string{"127.0.0.1:*"}}, "Your ticket was not accepted"},
		{relay.Options{Limits: relay.Limits{MaxConnections: 1}}, "You are p1 and p2 · "},
	} {
		port.stop()
		port.start(c.options)
		p.click("Retry")
		p.says(c.want)
	}
	other := p.another()
	other.open(url)
	other.says("The server is full")
	other.open("about:blank")

	port.stop()
	p.says("The server was stopped")
	port.start(relay.Options{})
	p.click("Retry")
	p.says("This match is gone")
	p.click("New match")
	p.plays("p1 and p2")
}

func TestPlayersWithTicketsPlayAgainInTheirSeats(t *testing.T) {
	port := newRelayPort(t)
	port.start(relay.Options{Token: "secret", Origins: []string{"127.0.0.1:*"}})
	url := serveCached(t, exported(t, "../cli/internal/site/testdata/short", "--relay", port.url, "--room", "first"))
	ticket := must.Get(relay.Ticket{Room: "first", Expires: time.Now().Add(time.Hour)}.Sign("secret"))
	first := tab{t, browsertest.Chromium(t)}
	first.open(url + "#token=" + ticket)
	first.says("Waiting for 1 more player")
	second := first.another()
	second.open(url + "#token=" + ticket)
	second.plays("p2")
	second.do(`world.submit({type: "end"})`)

	second.click("Play again")
	second.says("Waiting for p1 to play again")
	second.shoot("again")
	first.do(`document.querySelector(".hud-button").click()`)
	for i, p := range []tab{second, first} {
		p.await(`world.entity("game").over.tick === 0`)
		p.plays("p" + strconv.Itoa(2-i))
	}
}

func TestAPlayerWhoStaysDoesNotTrapTheOthers(t *testing.T) {
	url := serveCached(t, exported(t, "../cli/internal/site/testdata/short", "--relay", startRelay(t), "--room", "first"))
	stays := tab{t, browsertest.Chromium(t)}
	stays.open(url)
	stays.says("Waiting for 1 more player")
	p := stays.another()
	p.open(url)
	p.plays("p2")
	p.do(`world.submit({type: "end"})`)
	offer := func(choice string) {
		p.click("Play again")
		p.says("Waiting for p1 to play again")
		p.do(`{ const now = performance.now.bind(performance); performance.now = () => now() + 10_000 }`)
		p.says("p1 is still in the last match")
		p.click(choice)
	}
	offer("Take my seat back")
	p.plays("p2")
	offer("Move to a new room")
	p.await(`location.hash === "#room=first-2"`)
	p.says("Waiting for 1 more player")
}
