package bundle

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"runtime/metrics"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scene"
)

// FuzzBundle reads any bytes as a bundle, and a sound bundle with any manifest.
func FuzzBundle(f *testing.F) {
	seed := must.Get(packed().Bytes())
	sound := must.Get(zip.NewReader(bytes.NewReader(seed), int64(len(seed))))
	f.Add(seed, must.Get(fs.ReadFile(sound, "bundle.json")))
	f.Add(seed[:len(seed)/2], []byte("{}"))
	open := func(file []byte) (*Bundle, error) { return Read(fstest.MapFS{"a.zip": {Data: file}}, "a.zip") }
	f.Fuzz(func(t *testing.T, file, manifest []byte) {
		before := allocatedBytes()
		for _, file := range [][]byte{file, withManifest(sound, manifest)} {
			b, err := open(file)
			if err != nil {
				continue
			}
			if err := b.Check(scene.Options{}); err != nil && strings.Contains(err.Error(), "runtime error") {
				t.Fatalf("%+v", err)
			}
			if again, err := open(must.Get(b.Bytes())); err != nil || again.FileName() != b.FileName() {
				t.Fatalf("%q does not read back: %v", b.FileName(), err)
			}
		}
		if mib := (allocatedBytes() - before) >> 20; mib > 1024 {
			t.Errorf("allocated %d MiB", mib)
		}
	})
}

func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func withManifest(in *zip.Reader, manifest []byte) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, entry := range in.File {
		data := must.Get(fs.ReadFile(in, entry.Name))
		if entry.Name == "bundle.json" {
			data = manifest
		}
		must.Get(must.Get(archive.CreateHeader(&zip.FileHeader{Name: entry.Name})).Write(data))
	}
	must.Do(archive.Close())
	return out.Bytes()
}
