//go:build !wasm

package relay

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/lockstep"
)

func TestEachMatchOfARoomIsRecorded(t *testing.T) {
	t.Parallel()
	const room = "../up/CON:\n\x1b[2Jé"
	folder := filepath.Join(t.TempDir(), "not", "yet")
	r := start(t, Options{Token: secret, RecordDir: folder})
	for range 2 {
		r.wantOneHash(r.pair(room, 30))
		r.await("the room to end", func() bool { return r.shows("rooms 0") })
	}
	files := must.Get(os.ReadDir(folder))
	if len(files) != 2 || !r.shows(`recordings_total{result="written"} 2`) {
		t.Fatalf("recorded %v", files)
	}
	for _, file := range files {
		if !strings.Contains(file.Name(), "Z-%2E%2E%2Fup%2FCON%3A%0A%1B%5B2J%C3%A9.") {
			t.Error(file.Name())
		}
		r.verified(filepath.Join(folder, file.Name()), 30)
	}
	if _, page := r.get("/metrics"); strings.Contains(page, "CON:") || !strings.Contains(r.logged(), `room="../up/CON:\n\x1b[2Jé"`) {
		t.Error("the room's name is in the metrics, or not quoted in the log")
	}
}

func TestTLS(t *testing.T) {
	t.Parallel()
	r := startBy(t, Options{Token: secret}, httptest.NewTLSServer)
	r.wantOneHash(r.pair("private", 30))
}

func TestShutdownTellsClientsAndFinishesRecordings(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	r := start(t, Options{Token: secret, RecordDir: folder})
	a, b := r.pair("endless", 0)
	r.await("play", func() bool { return a.confirmed.Load() >= 20 })
	if status, body := r.get("/healthz"); status != http.StatusOK || body != "ok\n" {
		t.Error(status, body)
	}
	r.shutDown()
	r.wantDismissed(a, shuttingDown)
	r.wantDismissed(b, shuttingDown)
	r.verified(must.Get(filepath.Glob(filepath.Join(folder, "*-endless.mrec")))[0], a.confirmed.Load())
	r.wantClosed(r.dial("late", secret), websocket.StatusGoingAway, shuttingDown)
	if status, _ := r.get("/healthz"); status != http.StatusServiceUnavailable {
		t.Error(status)
	}
}

func TestAFullRelayRefusesUntilSomeoneLeaves(t *testing.T) {
	t.Parallel()
	r := start(t, Options{Limits: Limits{MaxRooms: 1, MaxConnections: 2}})
	first := r.dial("a", "")
	r.await("a room", func() bool { return r.shows("rooms 1") })
	r.wantClosed(r.dial("b", ""), websocket.StatusTryAgainLater, "limit on rooms is 1")
	r.await("the refused to go", func() bool { return r.shows("connections 1") })
	second := r.dial("a", "")
	r.wantClosed(r.dial("a", ""), websocket.StatusTryAgainLater, "limit on connections is 2")
	_ = first.CloseNow()
	_ = second.CloseNow()
	r.await("all to go", func() bool { return r.shows("rooms 0") && r.shows("connections 0") })
	o := lockstep.Options{End: 10}
	r.wantOneHash(r.join(r.dial("b", ""), o), r.join(r.dial("b", ""), o))
}

func TestBadOptions(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must.Do(os.WriteFile(file, nil, 0o666))
	for want, o := range map[string]Options{
		"cannot record in":        {RecordDir: file},
		"only white space":        {Token: " \n"},
		"limit on rooms is -1":    {Limits: Limits{MaxRooms: -1}},
		"must be from 1 to 65536": {Limits: Limits{MaxMessageBytes: 1 << 20}},
		"one packet can take":     {Limits: Limits{MaxQueuedBytes: 100}},
		`"[" is not a pattern`:    {Origins: []string{"["}},
		`/" is not a pattern`:     {Origins: []string{"https://game.test/"}},
	} {
		if _, err := New(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
