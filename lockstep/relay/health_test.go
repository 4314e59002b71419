//go:build !wasm

package relay

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/lockstep"
)

func TestAFailedRecordingShowsInHealthAndAtShutdown(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	r := start(t, Options{Token: secret, RecordDir: folder})
	r.wantAtShutdown = `1 recording failed; that of room "unrecorded"`
	must.Do(os.Remove(folder))
	r.wantOneHash(r.pair("unrecorded", 30))
	r.await("the failure to show", func() bool { return r.shows(`recordings_total{result="failed"} 1`) && r.shows("rooms 0") })
	if status, body := r.get("/healthz"); status != http.StatusServiceUnavailable || !strings.Contains(body, "recording") || strings.Contains(body, "unrecorded") {
		t.Error(status, body)
	}

	must.Do(os.Mkdir(folder, 0o777))
	r.wantOneHash(r.pair("recorded", 30))
	r.await("the recording", func() bool { return r.shows(`recordings_total{result="written"} 1`) })
	if status, body := r.get("/healthz"); status != http.StatusOK {
		t.Error("after the disk was mended:", status, body)
	}
}

func TestEveryDocumentedCounterStartsAtZero(t *testing.T) {
	t.Parallel()
	r, guide := start(t, Options{}), string(must.Get(os.ReadFile("../../docs/guides/relay.md")))
	documented := 0
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+_total)` \\| `(\\w+)` \\|(.*)").FindAllStringSubmatch(guide, -1) {
		for _, label := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(row[3], -1) {
			documented++
			if metric := row[1] + "{" + row[2] + `="` + label[1] + `"} 0`; !r.shows(metric) {
				t.Error("missing:", metric)
			}
		}
	}
	if served := r.labelledCounters(); served != documented || served == 0 {
		t.Errorf("the relay has %d labelled counters, and the guide %d", served, documented)
	}
}

func TestCredentialsForARelayWithoutATokenAreReported(t *testing.T) {
	t.Parallel()
	r := start(t, Options{})
	r.dial("a", "")
	if strings.Contains(r.logged(), "credential-ignored") {
		t.Error("no credential was given")
	}
	r.dial("a", secret)
	r.dial("a", secret)
	if n := strings.Count(r.logged(), "credential-ignored"); n != 1 {
		t.Errorf("warned %d times", n)
	}
}

// The room reports such failures itself, and the disk would take the cut file.
func TestARecordingThatItsRoomGivesUpIsNotCountedAsWritten(t *testing.T) {
	t.Parallel()
	for want, mishap := range map[string]func(*room){
		"a tick is too large": func(r *room) { r.note(lockstep.RoomNote{Kind: "recording-failed", Reason: "a tick is too large"}) },
		"1 room failed":       func(*room) { panic("a bug") },
	} {
		r := start(t, Options{Token: secret, RecordDir: t.TempDir()})
		r.wantAtShutdown = want
		a, b := r.pair("a", 0)
		r.await("play", func() bool { return a.confirmed.Load() > 0 })
		playing, _ := r.relay.roomNamed("a")
		playing.do(func(time.Duration) { mishap(playing) })
		r.shutDown()
		<-a.done
		<-b.done
		if !r.shows(`recordings_total{result="failed"} 1`) || !r.shows(`recordings_total{result="written"} 0`) {
			t.Error(want, "left a recording that counts as written")
		}
	}
}
