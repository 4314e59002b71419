package bundle

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/ziparchive"
)

const (
	maxBytes         = 256 << 20 // of the archive, and of all its files once inflated
	maxFiles         = 4096
	maxManifestBytes = 1 << 20
	maxInflation     = 256 // times the archive's size
)

var kind = ziparchive.Kind{Name: "bundle", Command: "molen bundle", MaxBytes: maxBytes, MaxFiles: maxFiles}

// Bytes returns the zip file.
func (b *Bundle) Bytes() ([]byte, error) {
	files := maps.Clone(b.files)
	files[manifestFile] = append(b.json().AppendIndented(nil), '\n')
	data, err := ziparchive.Write(func(yield func(string, []byte) bool) {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if !yield(name, files[name]) {
				return
			}
		}
	})
	if err == nil {
		_, _, err = index(bytes.NewReader(data), int64(len(data))) // or it could not be read again
	}
	return data, err
}

// Read returns the bundle in a file. Errors leave naming it to the caller.
func Read(fsys fs.FS, file string) (*Bundle, error) { return read(fsys, file, true) }

// ReadManifest is [Read], but inflates no other file.
func ReadManifest(fsys fs.FS, file string) (Manifest, error) {
	b, err := read(fsys, file, false)
	if err != nil {
		return Manifest{}, err
	}
	return b.Manifest, nil
}

func read(fsys fs.FS, file string, whole bool) (b *Bundle, err error) {
	err = kind.Open(fsys, file, func(in io.ReaderAt, size int64) error {
		manifest, entries, err := index(in, size)
		b = &Bundle{manifest, map[string][]byte{}}
		for i := 0; whole && err == nil && i < len(entries); i++ {
			b.files[entries[i].Name], err = ziparchive.Inflate(entries[i])
		}
		return err
	})
	return b, err
}

// index checks an archive by its directory, before anything is inflated, and
// returns its manifest and files.
func index(in io.ReaderAt, size int64) (m Manifest, entries []*zip.File, err error) {
	if entries, err = kind.Index(in, size); err != nil {
		return m, nil, err
	}
	var inflated uint64
	for _, f := range entries {
		inflated += f.UncompressedSize64
	}
	if inflated > maxInflation*uint64(size) {
		return m, nil, fmt.Errorf("the bundle inflates to %d bytes, more than the limit of %d times its size", inflated, maxInflation)
	}
	find := func(name string) int {
		return slices.IndexFunc(entries, func(f *zip.File) bool { return f.Name == name })
	}
	i := find(manifestFile)
	if i < 0 || entries[i].UncompressedSize64 > maxManifestBytes {
		return m, nil, fmt.Errorf(`expected a bundle, as "molen bundle" writes, with a %s of at most %d MiB`, manifestFile, maxManifestBytes>>20)
	}
	text, err := ziparchive.Inflate(entries[i])
	if err != nil {
		return m, nil, err
	}
	if m, err = parseManifest(text); err != nil {
		return m, nil, fmt.Errorf("%s: %w", manifestFile, err)
	}
	for _, name := range append([]string{m.Scene, m.Project}, m.Overlays...) {
		if name != "" && find(name) < 0 {
			return m, nil, fmt.Errorf("%s names %q, which is not in the bundle", manifestFile, name)
		}
	}
	return m, entries, nil
}
