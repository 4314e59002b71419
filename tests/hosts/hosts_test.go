// Package hosts_test runs the C library in the programs that host it. All of it needs -hosts, and
// the tools that the stage "hosts" of .ci/run installs.
package hosts_test

import (
	"bytes"
	"context"
	"flag"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/bridge/clibrary"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/lockstep/relay"
)

var (
	hosts    = flag.Bool("hosts", false, "build the C library, and run it in other programs; needs Linux")
	prebuilt = flag.String("libraries", "", "keep the built libraries under this `folder`, and use any that are there, however old")
)

var (
	checkout  = must.Get(filepath.Abs("../.."))
	libraries string // the folder of the libraries' folders
)

func TestMain(m *testing.M) {
	flag.Parse()
	if libraries = *prebuilt; *hosts && libraries == "" {
		libraries = must.Get(os.MkdirTemp("", "molen-hosts"))
		defer os.RemoveAll(libraries)
	}
	m.Run()
}

func needsHosts(t *testing.T) {
	if !*hosts {
		t.Skip("needs -hosts")
	}
	t.Parallel()
}

// Each of these returns the folder of a library, which it builds the first time.
var (
	stockLibrary   = library("stock", clibrary.Build{})
	noShimLibrary  = library("noshim", clibrary.Build{Tags: "molen_noshim"})
	windowsLibrary = library("windows", clibrary.Build{OS: "windows", Arch: "amd64"})
)

func library(name string, build clibrary.Build) func(*testing.T) string {
	once := sync.OnceValues(func() (string, error) {
		folder := filepath.Join(libraries, name)
		if there, _ := os.ReadDir(folder); len(there) > 0 {
			return folder, nil
		}
		_, err := build.Into(context.Background(), folder)
		return folder, err
	})
	return func(t *testing.T) string {
		t.Helper()
		folder, err := once()
		if err != nil {
			t.Fatal(err)
		}
		return folder
	}
}

// output runs a command that must succeed, and returns all that it printed.
func output(t *testing.T, c *exec.Cmd) string {
	t.Helper()
	out, err := c.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", c, err, out)
	}
	return string(out)
}

// molen runs a command line that must succeed.
func molen(t *testing.T, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if code := (cli.Program{}).Run(t.Context(), args, &out, &out); code != 0 {
		t.Fatalf("molen %q exits %d:\n%s", args, code, &out)
	}
	return out.String()
}

var stateHash = regexp.MustCompile(`sha256:[0-9a-f]{64}`)

// hashIn returns the first state hash in some output.
func hashIn(t *testing.T, text string) string {
	t.Helper()
	hash := stateHash.FindString(text)
	if hash == "" {
		t.Fatalf("there is no hash in:\n%s", text)
	}
	return hash
}

func sample(path ...string) string {
	return filepath.Join(checkout, "samples", filepath.Join(path...))
}

// recordedSample returns a fixture, its ticks, and the hash at which the command line ends it.
func recordedSample(t *testing.T) (fixture, ticks, hash string) {
	fixture, ticks = sample("platformer", "win.replay.json"), "660"
	return fixture, ticks, hashIn(t, molen(t, "sim", "run", sample("platformer"), "--commands", fixture, "--ticks", ticks, "--hash"))
}

// serveRelay returns the address of a relay that lasts as long as the test.
func serveRelay(t *testing.T, token string) string {
	rooms := must.Get(relay.New(relay.Options{Token: token}))
	server := httptest.NewServer(rooms)
	t.Cleanup(func() {
		_ = rooms.Shutdown(context.Background())
		server.Close()
	})
	return strings.Replace(server.URL, "http", "ws", 1)
}
