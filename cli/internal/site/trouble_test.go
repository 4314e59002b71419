//go:build browser

package site_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"testing"

	"github.com/molen-sim/molen/internal/bridge/browsertest"
	"github.com/molen-sim/molen/internal/must"
)

func TestAFaultIsShownAndTheGameStartsAgain(t *testing.T) {
	p := tab{t, browsertest.Chromium(t)}
	p.open(serveCached(t, exported(t, "../cli/internal/site/testdata/short")))
	p.click("Start")
	p.await("world.tick > 0")
	p.do(`world.submit({type: "break"})`)
	p.says("The game has stopped")
	p.says("broken on purpose")
	p.click("Start again")
	p.click("Start")
	p.await("world.tick > 0")
}

func TestTheDownloadShowsItsProgressAndNamesAFileThatFails(t *testing.T) {
	dir := exported(t, pads)
	wasm := must.Get(os.ReadFile(dir + "/molen.wasm"))
	cut := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-cut:
		default:
			if r.URL.Path == "/molen.wasm" {
				w.Header().Set("Content-Length", strconv.Itoa(len(wasm)))
				_, _ = w.Write(wasm[:len(wasm)/2])
				_ = http.NewResponseController(w).Flush()
				select {
				case <-cut:
				case <-r.Context().Done():
				}
				return
			}
		}
		http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p := tab{t, browsertest.Chromium(t)}
	p.open(server.URL)
	p.await(`Math.abs(document.getElementById("progress").value - 0.5) < 0.01`)
	close(cut)
	p.says("The file molen.wasm did not arrive")
	p.click("Retry")
	p.click("Start")
}
