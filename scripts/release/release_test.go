package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/bridge/clibrary"
	"github.com/molen-sim/molen/internal/must"
)

func TestTargets(t *testing.T) {
	if got := must.Get(parseTargets("windows/arm64, linux/amd64,windows/arm64")); !slices.Equal(got, []target{{"linux", "amd64"}, {"windows", "arm64"}}) {
		t.Errorf("got %v", got)
	}
	if got := must.Get(parseTargets("all")); len(got) != 6 {
		t.Errorf("all is %v", got)
	}
	for _, list := range []string{"", "linux", "linux/amd64,plan9/386"} {
		if _, err := parseTargets(list); err == nil {
			t.Errorf("%q was accepted", list)
		}
	}
}

func TestArchivesDoNotDependOnOrder(t *testing.T) {
	program, licence := file{"molen", []byte("program"), true}, file{"licenses/a/LICENSE", []byte("licence"), false}
	for _, target := range released {
		_, one, errOne := archive(target, []file{program, licence})
		_, other, errOther := archive(target, []file{licence, program, licence})
		if errOne != nil || errOther != nil || !bytes.Equal(one, other) {
			t.Errorf("%s: the archives differ: %v, %v", target, errOne, errOther)
		}
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	windows := target{"windows", "arm64"}
	name, data, err := archive(windows, []file{{name: windows.program(), data: []byte("program")}})
	if err != nil || !strings.HasSuffix(name, "-windows-arm64.zip") {
		t.Fatal(name, err)
	}
	files := must.Get(zip.NewReader(bytes.NewReader(data), int64(len(data))))
	if got := must.Get(fs.ReadFile(files, windows.folder()+"/molen.exe")); string(got) != "program" || !files.File[0].Modified.Equal(stamp) {
		t.Errorf("got %q, of %v", got, files.File[0].Modified)
	}
}

func TestLicencesOfAPackage(t *testing.T) {
	root := t.TempDir()
	library := fstest.MapFS{"NOTICE": {}, "license.go": {}, "borrowed/LICENSE_OTHER.txt": {}, "borrowed/deep/a.go": {}, "unlinked/COPYING": {}}
	if err := os.CopyFS(root, library); err != nil {
		t.Fatal(err)
	}
	p := linked{Dir: root, Module: &struct{ Path, Version, Dir string }{"example.com/library", "v1.0.0", root}}
	paths := map[string]string{}
	if err := p.addLicences(paths); err == nil || !strings.Contains(err.Error(), "example.com/library v1.0.0 is linked, and has no licence") {
		t.Errorf("with only a notice: %v", err)
	}
	p.Dir = filepath.Join(root, "borrowed", "deep")
	err := p.addLicences(paths)
	want := []string{"licenses/example.com/library@v1.0.0/NOTICE", "licenses/example.com/library@v1.0.0/borrowed/LICENSE_OTHER.txt"}
	if got := slices.Sorted(maps.Keys(paths)); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestATargetWithNoCompilerGetsNoLibrary(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("CC", "")
	for _, target := range released {
		if files, err := (builder{}).libraryOf(t.Context(), target); len(files) > 0 || !errors.Is(err, clibrary.ErrNoCompiler) {
			t.Errorf("%s: %d files, %v", target, len(files), err)
		}
	}
}

func TestTheDLLComesWithItsRuntimesNotice(t *testing.T) {
	prefix := t.TempDir()
	must.Do(os.CopyFS(prefix, fstest.MapFS{"bin/gcc.exe": {Mode: 0o755}}))
	compiler := filepath.Join(prefix, "bin", "gcc.exe")
	if _, err := mingwNotice(compiler); !errors.Is(err, clibrary.ErrNoCompiler) {
		t.Errorf("with no notice: %v", err)
	}
	must.Do(os.CopyFS(prefix, fstest.MapFS{"share/doc/mingw-w64-common/copyright": {Data: []byte("notice")}}))
	if got, err := mingwNotice(compiler); err != nil || got.name != "licenses/mingw-w64/COPYING" || string(got.data) != "notice" {
		t.Errorf("got %v, %v", got, err)
	}
}
