package archive_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/internal/pack/archive"
	"github.com/molen-sim/molen/internal/ziparchive"
)

const settings = `{"format":"molen/pack-source@1","id":"demo.kit","version":"1"%s}`

func folder(more string, files ...string) (*pack.Pack, error) {
	fsys := fstest.MapFS{pack.SourceFile: {Data: fmt.Appendf(nil, settings, more)}}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return pack.ReadFolder(fsys, ".", nil)
}

func kit() *pack.Pack {
	return must.Get(folder("", "a.txt", "one", "b/c.txt", "two", "d.bin", "three"))
}

func read(data []byte) (*pack.Pack, error) {
	return archive.Read(fstest.MapFS{"p.zip": {Data: data}}, "p.zip")
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("want an error with %q, got %v", text, err)
	}
}

func TestASourceFolderChoosesItsFiles(t *testing.T) {
	p := must.Get(folder(`,"include":["**/*.md","art/**","?.js"],"exclude":["art/raw/*"]`,
		"a.md", "", "x/y/b.md", "", "art/c.png", "", "art/raw/d.png", "", "art/raw/deep/e.png", "", "f.js", "", "ff.js", "", "x/f.js", "",
		".g.md", "", "art/.h/i.png", "", "art/node_modules/j.md", ""))
	if want := []string{"a.md", "art/c.png", "art/raw/deep/e.png", "f.js", "x/y/b.md"}; !slices.Equal(p.Paths(), want) {
		t.Errorf("got %q", p.Paths())
	}
	_, err := folder(`,"provides":{"types":"typs.json"}`, "types.json", "")
	wantError(t, err, `"types.json"`)
}

func TestFindingFiles(t *testing.T) {
	sidecar := `{"format":"molen/asset@1","id":"kit.rock","kind":"model","files":{"main":"m.glb","variants":{"low":"l.glb","gone":"g.glb"}},
		"hash":"` + pack.Hash([]byte("rock")) + `","bounds":{},"stats":{},"collision":{}}`
	first := must.Get(folder("", "r/a.json", sidecar, "r/m.glb", "rock", "r/l.glb", "low", "x", "first", "unused", ""))
	if manifest := string(maps.Collect(first.Members(true))[pack.ManifestFile]); !strings.Contains(manifest, `"low": "r/l.glb"`) || strings.Contains(manifest, "gone") {
		t.Errorf("wrong variants in %s", manifest)
	}
	set := pack.NewSet(first, must.Get(folder("", "x", "last", "kit.rock", "a path")))
	for reference, want := range map[string]string{"kit.rock": "rock", "x": "last", "pack:demo.kit/r/l.glb": "low"} {
		if got := string(must.Get(set.Find(reference)).Data); got != want {
			t.Errorf("%s is %q", reference, got)
		}
	}
	_, err := set.Find("pack:other/x")
	wantError(t, err, "no pack has")
	if got := set.Used()[0].Paths(); !slices.Equal(got, []string{"r/l.glb", "r/m.glb"}) {
		t.Errorf("used %q", got)
	}
}

func TestBlocksOverflow(t *testing.T) {
	big := strings.Repeat("x", 1<<19-1)
	p := must.Get(folder("", "t/a.md", big, "t/b.md", big, "t/c.md", big, "t/d.md", big+"x", "e.md", ""))
	var names []string
	for name := range p.Members(true) {
		names = append(names, strings.TrimPrefix(name, "molen-pack/blocks/"))
	}
	if !slices.Equal(names, []string{"t/d.md", "root.blk", "t.blk", "t.2.blk", pack.ManifestFile}) {
		t.Errorf("got %q", names)
	}
	if must.Get(read(must.Get(archive.Bytes(p, true)))).ContentHash() != p.ContentHash() {
		t.Error("the files changed")
	}
}

func TestABadArchiveIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{`"a.txt"`, `"../a.txt"`, `".."`},
		{`"a.txt"`, `"..\\a.txt"`, "forward slashes"},
		{`"a.txt"`, `"C:a.txt"`, "forward slashes"},
		{`"a.txt"`, `"/a.txt"`, "forward slashes"},
		{`"a.txt"`, `".. /a.txt"`, "on Windows"},
		{`"a.txt"`, `"nul.txt"`, "on Windows"},
		{`"a.txt"`, `"D.BIN"`, "one name"},
		{`"a.txt"`, `"B/a.txt"`, "one name"},
		{`"a.txt"`, `"d.bin/a"`, "one name"},
		{`"a.txt"`, `"Molen-Pack/a"`, "reserved"},
		{`"a.txt"`, `"z.txt"`, "content hash"},
		{`"d.bin"`, `"e.bin"`, `lacks "e.bin"`},
		{`"offset": 0`, `"offset": 1`, "outside the 3 bytes"},
		{`"block": "b"`, `"block": "z"`, `not in "blocks"`},
		{`"size": 5`, `"size": 4`, "has 5 bytes"},
		{`"size": 5`, `"size": 5e9`, "limit"},
		{pack.Hash([]byte("two")), pack.Hash(nil), `"b/c.txt" has the hash`},
	} {
		members := maps.Collect(kit().Members(true))
		members[pack.ManifestFile] = bytes.Replace(members[pack.ManifestFile], []byte(c[0]), []byte(c[1]), 1)
		_, err := read(must.Get(ziparchive.Write(maps.All(members))))
		wantError(t, err, c[2])
	}
	link := zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	for want, header := range map[string]zip.FileHeader{"is a link": link, "inflates past": {Name: "big", UncompressedSize64: 1 << 30}, "lead outside": {Name: "../x"}} {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		must.Get(w.CreateRaw(&header))
		must.Do(w.Close())
		_, err := read(out.Bytes())
		wantError(t, err, want)
	}
}

func TestExtractLeavesAllOrNothing(t *testing.T) {
	for name, obstruct := range map[string]func(dir string) error{
		"already there": func(dir string) error { return os.WriteFile(filepath.Join(dir, "d.bin"), []byte("mine"), 0o600) },
		"is a link":     func(dir string) error { return os.Symlink(t.TempDir(), filepath.Join(dir, "b")) },
	} {
		dir := t.TempDir()
		if obstruct(dir) != nil {
			continue // links need a privilege on Windows
		}
		wantError(t, archive.Extract(kit(), dir), name)
		if left := must.Get(os.ReadDir(dir)); len(left) != 1 {
			t.Errorf("%s: it left %v", name, left)
		}
	}
}

func TestABuildReplacesThePrevious(t *testing.T) {
	dir := t.TempDir()
	must.Get(archive.Build(kit(), dir, false))
	file := filepath.Base(must.Get(archive.Build(kit(), dir, true)))
	if file != "demo.kit-aa525ed8c6cb.zip" { // the same on every platform
		t.Errorf("built %s", file)
	}
	if index := must.Get(os.ReadFile(filepath.Join(dir, archive.IndexFile))); len(must.Get(os.ReadDir(dir))) != 2 || !bytes.Contains(index, []byte(file)) {
		t.Errorf("the index is %s", index)
	}
}

// FuzzPack takes its input both as an archive and as the manifest of one.
func FuzzPack(f *testing.F) {
	members := maps.Collect(kit().Members(true))
	f.Add(must.Get(archive.Bytes(kit(), true)))
	f.Add(members[pack.ManifestFile])
	f.Fuzz(func(t *testing.T, data []byte) {
		changed := maps.Clone(members)
		changed[pack.ManifestFile] = data
		for _, file := range [][]byte{data, must.Get(ziparchive.Write(maps.All(changed)))} {
			if p, err := read(file); err == nil && must.Get(read(must.Get(archive.Bytes(p, true)))).ContentHash() != p.ContentHash() {
				t.Error("it changed on being written")
			}
		}
	})
}
