package hosts_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/bridge/clibrary"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/wine"
)

var (
	headerFolder = filepath.Join(checkout, "bindings", "c")
	example      = filepath.Join(headerFolder, "example", "main.c")
	strictC      = []string{"-Wall", "-Wextra", "-Werror", "-pedantic", "-I", headerFolder}
)

// A program makes the command that runs it.
type program func(args ...string) *exec.Cmd

// A compiler builds a C file into a program that finds the library. Without link, it has to load that itself.
type compiler func(t *testing.T, source string, link bool) program

func forLinux(library func(*testing.T) string) compiler {
	return func(t *testing.T, source string, link bool) program {
		folder, built := library(t), filepath.Join(t.TempDir(), "program")
		args := slices.Concat(strictC, []string{"-std=c11", "-D_GNU_SOURCE", "-pthread", "-o", built, source, "-L", folder, "-Wl,-rpath," + folder})
		if link {
			args = append(args, "-lmolen")
		}
		output(t, exec.Command("gcc", args...))
		return func(args ...string) *exec.Cmd { return exec.CommandContext(t.Context(), built, args...) }
	}
}

func forWine(t *testing.T, source string, link bool) program {
	folder, built := windowsLibrary(t), filepath.Join(t.TempDir(), "program.exe")
	args := slices.Concat(strictC, []string{"-std=c11", "-pthread", "-static", "-o", built, source})
	if link {
		args = append(args, filepath.Join(folder, clibrary.ImportLibrary))
	}
	output(t, exec.Command(wine.Compiler, args...))
	must.Do(os.Symlink(filepath.Join(folder, "molen.dll"), filepath.Join(filepath.Dir(built), "molen.dll")))
	prefix, err := wine.Prepare(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return func(args ...string) *exec.Cmd { return prefix.Command(t.Context(), built, args...) }
}

func onLinuxAndWine(t *testing.T, test func(*testing.T, compiler)) {
	needsHosts(t)
	for name, compile := range map[string]compiler{"linux": forLinux(stockLibrary), "wine": forWine} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, compile)
		})
	}
}

// failure runs a command that must exit with a code, and returns all that it printed.
func failure(t *testing.T, c *exec.Cmd, code int) string {
	t.Helper()
	out, err := c.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != code {
		t.Fatalf("%s: %v; want the exit code %d\n%s", c, err, code, out)
	}
	return string(out)
}

func TestCExampleGivesTheCommandsHash(t *testing.T) {
	onLinuxAndWine(t, func(t *testing.T, compile compiler) {
		run := compile(t, example, true)
		fixture, ticks, want := recordedSample(t)
		if got := strings.TrimSpace(output(t, run(fixture, ticks))); got != "hash: "+want {
			t.Errorf("the fixture: %q, want %s", got, want)
		}
		folder := t.TempDir()
		molen(t, "bundle", sample("wrecking"), "--out", folder)
		want = hashIn(t, molen(t, "sim", "run", sample("wrecking"), "--ticks", "40", "--hash"))
		for _, scene := range []string{sample("wrecking"), filepath.Join(folder, must.Get(os.ReadDir(folder))[0].Name())} {
			if got := hashIn(t, output(t, run(scene, "40"))); got != want {
				t.Errorf("%s: %s, want %s", scene, got, want)
			}
		}
		if out := failure(t, run("absent.json", "1"), 1); !strings.Contains(out, "absent.json") {
			t.Errorf("of a missing scene it says %q", out)
		}
		failure(t, run(fixture, "many"), 2)
	})
}

func TestCFramesLieBetweenTicks(t *testing.T) {
	needsHosts(t)
	run := forLinux(stockLibrary)(t, filepath.Join(headerFolder, "example", "frames.c"), true)
	frames := strings.Split(strings.TrimSpace(output(t, run(sample("duel")))), "\n")
	if len(frames) < 20 || len(slices.Compact(slices.Clone(frames[2:20]))) != 18 { // the duel has a tick for every other frame
		t.Errorf("the fighter does not move in every frame: %q", frames)
	}
}

func TestCCalls(t *testing.T) {
	onLinuxAndWine(t, func(t *testing.T, compile compiler) {
		folder := t.TempDir()
		must.Do(os.WriteFile(filepath.Join(folder, "scène.json"), must.Get(os.ReadFile("testdata/scene.json")), 0o600))
		c := compile(t, "testdata/calls.c", true)(serveRelay(t, "secret"))
		c.Dir = folder
		recorded := hashIn(t, output(t, c))
		replayed := molen(t, "replay", filepath.Join(folder, "run.mrec"), "--scene", filepath.Join(folder, "scène.json"))
		if !strings.Contains(replayed, recorded) {
			t.Errorf("the recording does not end at %s:\n%s", recorded, replayed)
		}
	})
}

func TestCHostKeepsItsFloatMode(t *testing.T) {
	onLinuxAndWine(t, func(t *testing.T, compile compiler) {
		fixture, ticks, want := recordedSample(t)
		if got := hashIn(t, output(t, compile(t, "testdata/host.c", false)("floats", fixture, ticks))); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	})
}

func TestCHostKeepsItsSignals(t *testing.T) {
	needsHosts(t)
	fixture, ticks, _ := recordedSample(t)
	output(t, forLinux(stockLibrary)(t, "testdata/host.c", false)("signals", fixture, ticks))
}

func TestCHostFailsWithoutTheShim(t *testing.T) {
	needsHosts(t)
	run := forLinux(noShimLibrary)(t, "testdata/host.c", false)
	fixture, ticks, _ := recordedSample(t)
	for mode, wants := range map[string][]string{"floats": {"molen_open failed"}, "signals": {"flags changed", "not on the thread's own stack"}} {
		out := failure(t, run(mode, fixture, ticks), 1)
		for _, want := range wants {
			if !strings.Contains(out, want) {
				t.Errorf("%s: want %q in:\n%s", mode, want, out)
			}
		}
	}
}

var gameLibrary = library("game", clibrary.Build{Package: "./testdata/game"})

func TestCLibraryOfAGameInGo(t *testing.T) {
	needsHosts(t)
	run := forLinux(gameLibrary)(t, example, true)
	scene := filepath.Join(t.TempDir(), "scene.json")
	must.Do(os.WriteFile(scene, []byte(`{"format": "molen/scene@3", "name": "uses", "uses": ["fuse"]}`), 0o600))
	for _, path := range []string{scene, ""} {
		hashIn(t, output(t, run(path, "3")))
		if out := failure(t, run(path, "4"), 1); !strings.Contains(out, "the fuse has burnt down") {
			t.Errorf("of a system's panic it says %q", out)
		}
	}
}

func TestCHeaderAndShimCompileCleanly(t *testing.T) {
	needsHosts(t)
	check := func(compiler string, args ...string) {
		output(t, exec.Command(compiler, slices.Concat(strictC, []string{"-fsyntax-only"}, args)...))
	}
	check("gcc", "-std=c99", example)
	check("g++", "-std=c++11", "-x", "c++", example)
	for _, compiler := range []string{"gcc", wine.Compiler} {
		check(compiler, filepath.Join(headerFolder, "shim.c"), filepath.Join(headerFolder, "lasterror.c"))
	}
}

// This one needs only Go.
func TestCCallsTriesEveryFunction(t *testing.T) {
	calls := string(must.Get(os.ReadFile("testdata/calls.c")))
	declared := regexp.MustCompile(`(?m)^\w[\w ]*[ *](molen_\w+\()`).FindAllSubmatch(must.Get(os.ReadFile("../../bindings/c/molen.h")), -1)
	if len(declared) < 30 {
		t.Fatalf("the header has only %d functions", len(declared))
	}
	for _, function := range declared {
		if !strings.Contains(calls, string(function[1])) {
			t.Errorf("calls.c has no %s)", function[1])
		}
	}
}
