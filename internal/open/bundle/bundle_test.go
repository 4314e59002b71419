package bundle

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scene"
)

func sceneWith(script string) []byte {
	return []byte(`{"format": "molen/scene@3", "name": "../My Game", "scripts": [{"id": "s", "path": "` + script + `"}]}`)
}

func packed() *Bundle {
	files := fstest.MapFS{"a/scene.json": {Data: sceneWith("s.js")}, "a/s.js": {Data: []byte("1;\r\n")}, "a/unread.txt": {}}
	b, _, err := Pack(files, "a", "a/scene.json", scene.Options{})
	return must.Get(b, err)
}

// Stored bundles are found by this identity, so it may never change.
func TestABundleIsTheSameEverywhere(t *testing.T) {
	data := must.Get(packed().Bytes())
	b := must.Get(Read(fstest.MapFS{"b.zip": {Data: data}}, "b.zip"))
	got := fmt.Sprintf("%s, %d files, script %q, %.8x", b.FileName(), len(b.files), b.files["game/s.js"], sha256.Sum256(data))
	if want := `my-game-9b6e7d3e0e86601273b1cff0.zip, 3 files, script "1;\n", 927c4019c29a7a38`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFileNameKeepsLettersThatHaveAccents(t *testing.T) {
	if got := (Manifest{Name: "Étang / Süd", Version: "1.0", Identity: "ab"}).FileName(); got != "etang-sud-1.0-ab.zip" {
		t.Error(got)
	}
}

// withEntries returns a sound bundle and further entries, each of which really holds 1 MiB.
func withEntries(headers ...zip.FileHeader) []byte {
	var zeros, out bytes.Buffer
	deflater := must.Get(flate.NewWriter(&zeros, flate.BestSpeed))
	must.Get(deflater.Write(make([]byte, 1<<20)))
	must.Do(deflater.Close())
	sound, archive := must.Get(packed().Bytes()), zip.NewWriter(&out)
	for _, f := range must.Get(zip.NewReader(bytes.NewReader(sound), int64(len(sound)))).File {
		must.Do(archive.Copy(f))
	}
	for _, h := range headers {
		h.Method, h.CompressedSize64 = zip.Deflate, uint64(zeros.Len())
		must.Get(must.Get(archive.CreateRaw(&h)).Write(zeros.Bytes()))
	}
	must.Do(archive.Close())
	return out.Bytes()
}

func TestBadBundlesAreRefused(t *testing.T) {
	link := zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	many := make([]zip.FileHeader, maxFiles)
	for i := range many {
		many[i] = zip.FileHeader{Name: fmt.Sprint(i), UncompressedSize64: 1 << 20}
	}
	for want, headers := range map[string][]zip.FileHeader{
		`"../x.js" could lead outside`:              {{Name: "../x.js"}},
		`"game/../../x.js" could lead outside`:      {{Name: "game/../../x.js"}},
		`"/x.js" could lead outside`:                {{Name: "/x.js"}},
		`"..\\x.js" could lead outside`:             {{Name: `..\x.js`}},
		`"C:x.js" could lead outside`:               {{Name: "C:x.js"}},
		`is a link`:                                 {link},
		`"game/s.js" is in the bundle twice`:        {{Name: "game/s.js"}},
		`"huge", the bundle inflates past`:          {{Name: "huge", UncompressedSize64: 1<<64 - 1}},
		`"255", the bundle inflates past the limit`: many[:300],
		`256 times its size`:                        many[:7],
		`8 MiB and 16 times its size`:               many[:9],
		`the limit is 4096`:                         many,
		`does not inflate to the 10 bytes`:          {{Name: "liar", UncompressedSize64: 10}},
	} {
		if _, err := Read(fstest.MapFS{"b.zip": {Data: withEntries(headers...)}}, "b.zip"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestABundledSceneCannotReachOut(t *testing.T) {
	b := packed()
	b.files[b.Scene] = sceneWith("../../private.js")
	host := fstest.MapFS{".git": {}, "project.json": {Data: []byte(`{"format": "molen/project@1", "name": "p"}`)}, "private.js": {Data: []byte("1")}}
	if _, err := scene.Load(b.Mount(host, "b.zip", scene.Options{})); err == nil || !strings.Contains(err.Error(), "leads outside") {
		t.Errorf("got %v", err)
	}
	b.Scene = "../scene.json"
	if _, err := b.Bytes(); err == nil || !strings.Contains(err.Error(), "not in the bundle") {
		t.Errorf("got %v", err)
	}
}

func TestAnEditedBundleFailsItsCheck(t *testing.T) {
	b := packed()
	b.files["game/s.js"] = []byte("2;")
	if err := b.Check(scene.Options{}); err == nil || !strings.Contains(err.Error(), "that it states") {
		t.Errorf("got %v", err)
	}
}

func TestTheWasmFileLinksNoZip(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("needs the go command")
	}
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "../../../cmd/molen-wasm")
	list.Env = append(list.Environ(), "GOOS=js", "GOARCH=wasm")
	if deps := strings.Fields(string(must.Get(list.Output()))); slices.Contains(deps, "archive/zip") || !slices.Contains(deps, "syscall/js") {
		t.Errorf("it links %q", deps)
	}
}
