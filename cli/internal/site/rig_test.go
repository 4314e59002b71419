//go:build browser

package site_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
)

// firstSite is the export that builds the wasm file, which the others then take.
var firstSite string

func TestMain(m *testing.M) {
	firstSite = must.Get(os.MkdirTemp("", "molen-site"))
	defer os.RemoveAll(firstSite)
	m.Run()
}

var buildFirstSite = sync.OnceValues(func() (int, string) {
	return run(context.Background(), cli.Program{}, "export", arena, "--out", firstSite)
})

// exported returns the folder of a sample's site, with the real wasm file.
func exported(t *testing.T, sample string, flags ...string) string {
	t.Helper()
	if code, out := buildFirstSite(); code != 0 {
		t.Fatal(out)
	}
	dir := t.TempDir()
	args := []string{"export", checkout + "samples/" + sample, "--out", dir, "--wasm", firstSite + "/molen.wasm"}
	if code, out := run(t.Context(), cli.Program{}, append(args, flags...)...); code != 0 {
		t.Fatal(out)
	}
	return dir
}

// serve gives a folder's URL, and what pages post to "result" there.
func serve(t *testing.T, dir string) (string, <-chan []byte) {
	results := make(chan []byte, 2)
	routes := http.NewServeMux()
	routes.Handle("/game/", http.StripPrefix("/game", http.FileServer(http.Dir(dir))))
	routes.HandleFunc("POST /game/result", func(_ http.ResponseWriter, r *http.Request) { results <- must.Get(io.ReadAll(r.Body)) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A page and its worker fetch one file at once, and should not share a half-written entry of a cache.
		w.Header().Set("Cache-Control", "no-store")
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/game/", results
}

func node(t *testing.T, dir, script string) []byte {
	t.Helper()
	write(dir, "package.json", `{"type": "module"}`)
	c := exec.CommandContext(t.Context(), "node", "--experimental-websocket", write(dir, "main.js", script))
	c.Dir, c.Stderr = dir, t.Output()
	out, err := c.Output()
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// firefox opens a page in a new profile, which has its background traffic switched off.
func firefox(t *testing.T, url string) { startFirefox(t, nil, "--headless", url) }

// firefoxWithWebGL does so on a virtual display, since a headless Firefox has no WebGL.
func firefoxWithWebGL(t *testing.T, url string) {
	t.Helper()
	c := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24")
	c.Cancel = func() error { return c.Process.Signal(os.Interrupt) } // so that it removes its socket
	out := must.Get(c.StdoutPipe())
	must.Do(c.Start())
	t.Cleanup(func() { _ = c.Wait() })
	var display string
	must.Get(fmt.Fscanln(out, &display))
	startFirefox(t, []string{"DISPLAY=:" + display, "MOZ_ENABLE_WAYLAND=0"}, url)
}

func startFirefox(t *testing.T, env []string, args ...string) {
	t.Helper()
	profile := t.TempDir()
	write(profile, "user.js", string(must.Get(os.ReadFile("testdata/firefox.user.js"))))
	c := exec.CommandContext(t.Context(), "firefox-esr", append([]string{"--no-remote", "--profile", profile}, args...)...)
	c.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1", "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	c.Env = append(c.Env, env...)
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Wait() }) // the test's context has killed it
}
