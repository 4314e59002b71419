package compat

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

const (
	sumsFile        = "SHA256SUMS"
	casesFile       = "cases.json"
	correctionsFile = "../corrections.json"
)

func frozenFolder(release string) string { return filepath.Join("testdata", release, "files") }

// eachRelease runs a check inside the frozen folder of every release.
func eachRelease(t *testing.T, check func(t *testing.T)) {
	if _, err := os.Stat(frozenFolder(version.Number)); err != nil {
		t.Errorf("%v; run `go test ./tests/compat -run Freeze -freeze`", err)
	}
	for _, folder := range must.Get(filepath.Glob(frozenFolder("*"))) {
		t.Run(filepath.Base(filepath.Dir(folder)), func(t *testing.T) {
			t.Chdir(folder)
			check(t)
		})
	}
}

// inACopy moves the test to a copy of this release's files, which it may spoil.
func inACopy(t *testing.T) {
	folder := t.TempDir()
	must.Do(os.CopyFS(folder, os.DirFS(frozenFolder(version.Number))))
	t.Chdir(folder)
}

func read(file string) []byte { return must.Get(os.ReadFile(file)) }

func readJSON[T any](file string) (v T) {
	must.Do(json.Unmarshal(read(file), &v))
	return v
}

func replaceIn(t *testing.T, file, old, now string) {
	t.Helper()
	text := string(read(file))
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %q", file, old)
	}
	must.Do(write(file, []byte(strings.Replace(text, old, now, 1))))
}

// sums describes the current folder as sha256sum would.
func sums() (lines []string) {
	must.Do(fs.WalkDir(os.DirFS("."), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && file != sumsFile && !strings.HasPrefix(entry.Name(), ".") {
			lines = append(lines, fmt.Sprintf("%x  %s", sha256.Sum256(read(file)), file))
		}
		return err
	}))
	return lines
}

func touched() []string {
	listed, found := strings.Split(string(read(sumsFile)), "\n"), sums()
	return append(without(listed, found), without(found, listed)...)
}

func TestFilesAreUntouched(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		if lines := touched(); len(lines) > 0 {
			t.Errorf("a release's files never change; restore these:\n%s", strings.Join(lines, "\n"))
		}
	})
}

// A fileCase is a command line, and members that its JSON must have.
type fileCase struct {
	Run   string         `json:"run"`
	Exit  int            `json:"exit,omitempty"`
	Gives map[string]any `json:"gives,omitempty"`
	Says  []string       `json:"says,omitempty"` // parts of its error
	Why   string         `json:"why,omitempty"`  // only in a correction
}

func (c fileCase) check() (got map[string]any, err error) {
	stdout, stderr, exit := molen(strings.Fields(c.Run)...)
	unsaid := slices.ContainsFunc(c.Says, func(part string) bool { return !strings.Contains(stderr, part) })
	if exit != c.Exit || unsaid || c.Gives != nil && (json.Unmarshal([]byte(stdout), &got) != nil || !holds(got, c.Gives)) {
		err = fmt.Errorf("molen %s\nshould exit %d with %v %q, and exits %d with:\n%s%s", c.Run, c.Exit, c.Gives, c.Says, exit, stdout, stderr)
	}
	return got, err
}

// holds reports whether got is want, but for members that a later release may add.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for key := range want {
			if !holds(members[key], want[key]) {
				return false
			}
		}
		return true
	case []any:
		elements, _ := got.([]any)
		for i := range min(len(elements), len(want)) {
			if !holds(elements[i], want[i]) {
				return false
			}
		}
		return len(elements) == len(want)
	}
	return got == want
}

// frozenCases returns a release's cases, but for those whose result was wrong. Each of
// these has a replacement in a file beside the folder, which says why.
func frozenCases() []fileCase {
	cases := readJSON[[]fileCase](casesFile)
	if _, err := os.Stat(correctionsFile); err != nil {
		return cases
	}
	for _, correction := range readJSON[[]fileCase](correctionsFile) {
		if i := slices.IndexFunc(cases, func(c fileCase) bool { return c.Run == correction.Run }); i >= 0 && correction.Why != "" {
			cases[i] = correction
		}
	}
	return cases
}

func TestACorrectionNeedsAReason(t *testing.T) {
	inACopy(t)
	frozen := frozenCases()
	writeJSON(correctionsFile, []fileCase{{Run: frozen[0].Run, Exit: 7}, {Run: frozen[1].Run, Exit: 7, Why: "it was wrong"}})
	if cases := frozenCases(); len(cases) != len(frozen) || cases[0].Exit == 7 || cases[1].Exit != 7 {
		t.Errorf("%+v", cases)
	}
}

func TestFilesOpenWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		for _, c := range frozenCases() {
			if _, err := c.check(); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestFilesCatchALoss(t *testing.T) {
	inACopy(t)
	for _, loss := range []struct{ file, old, now, command string }{
		{"30.keyframe.json", `"draws"`, `"drawn"`, "--from 30.keyframe.json"},
		{"game/scripts/migrate.ts", "save.tick", "0", "--from version-1"},
		{"peace/truce.js", "dawn", "dusk", "--with peace"},
	} {
		replaceIn(t, loss.file, loss.old, loss.now)
		noticed := false
		for _, c := range readJSON[[]fileCase](casesFile) {
			if strings.Contains(c.Run, loss.command) {
				got, err := c.check()
				noticed = err != nil && got["passed"] == true // by the hash alone
			}
		}
		if !noticed || !strings.Contains(strings.Join(touched(), "\n"), loss.file) {
			t.Errorf("%+v went unnoticed", loss)
		}
	}
}

func loadScene(file string, overlays ...string) *scene.Scene {
	return must.Get(scene.Load(os.DirFS("."), file, scene.Options{TypeScript: typescript.Transpile, Overlays: overlays}))
}

func keyframeAt(tick int) *keyframe.Keyframe {
	return must.Get(keyframe.Parse(read(fmt.Sprint(tick, ".keyframe.json"))))
}

func TestADeltaLeadsToTheNextKeyframe(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		text := func(m *keyframe.Mirror) (lines []string) {
			for _, e := range m.Entities() {
				lines = append(lines, e.ID+string(e.Components.AppendCanonical(nil)))
			}
			return lines
		}
		mirror := keyframe.NewMirror(keyframeAt(30))
		must.Do(mirror.Apply(must.Get(keyframe.DeltaFromJSON(must.Get(value.Parse(string(read("30-60.delta.json"))))))))
		if mirror.Tick() != 60 || mirror.Components("spark").Defined() || !reflect.DeepEqual(text(mirror), text(keyframe.NewMirror(keyframeAt(60)))) {
			t.Errorf("at tick %d the mirror has %v", mirror.Tick(), mirror.Entities())
		}
	})
}

func TestAVehicleSnapshotRestores(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		w, saved := must.Get(loadScene("game/scene.json").Build(kernel.Match{})), keyframe.NewMirror(keyframeAt(30))
		for _, id := range []string{"car", "plane"} {
			must.Do(vehicle.Restore(w, w.ID(id), read(id+".snapshot")))
			for _, name := range []string{"transform", id + "Input", id + "State"} {
				if got, want := w.Get(w.ID(id), name), saved.Components(id).Get(name); !want.Defined() || !value.Equal(got, want) {
					t.Errorf("the %s's %s is %v, and was %v", id, name, got, want)
				}
			}
		}
	})
}

// Export replaces only what its list says that it wrote.
func TestAnExportedSiteCanBeUpdated(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		folder := t.TempDir()
		must.Do(os.CopyFS(folder, os.DirFS("site")))
		exportSite(t, folder)
		if !strings.Contains(string(read(filepath.Join(folder, "index.html"))), "play.js") {
			t.Error("the old page is still there")
		}
	})
}

// exportSite runs molen export with a mock of the wasm file, so that none is built.
func exportSite(t *testing.T, folder string) {
	mock := filepath.Join(t.TempDir(), "molen.wasm")
	must.Do(write(mock, []byte("\x00asm"+wasm.Release)))
	must.Do(write(filepath.Join(filepath.Dir(mock), "wasm_exec.js"), nil))
	if _, stderr, exit := molen("export", "camp/scene.json", "--out", folder, "--wasm", mock); exit != 0 {
		t.Fatal(stderr)
	}
}
