package bundle

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/textfile"
)

const (
	maxBytes         = 256 << 20 // of the archive, and of all its files once inflated
	maxFiles         = 4096
	maxManifestBytes = 1 << 20
	maxInflation     = 256 // times the archive's size
)

// Bytes returns the zip file. Nothing is compressed, since a compressor's output
// may change from one release of Go to the next.
func (b *Bundle) Bytes() ([]byte, error) {
	files := maps.Clone(b.files)
	files[manifestFile] = append(b.json().AppendIndented(nil), '\n')
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		const version, utf8Names, firstOf1980 = 20, 0x800, 1<<5 | 1
		data := files[name]
		entry, err := archive.CreateRaw(&zip.FileHeader{
			Name: name, CreatorVersion: version, ReaderVersion: version, Flags: utf8Names,
			ModifiedDate: firstOf1980, // CreateRaw does not read Modified
			CRC32:        crc32.ChecksumIEEE(data), CompressedSize64: uint64(len(data)), UncompressedSize64: uint64(len(data)),
		})
		if err == nil {
			_, err = entry.Write(data)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	_, _, err := index(bytes.NewReader(out.Bytes()), int64(out.Len())) // or it could not be read again
	return out.Bytes(), err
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

func read(fsys fs.FS, file string, whole bool) (*Bundle, error) {
	info, err := fs.Stat(fsys, file)
	if err != nil {
		return nil, textfile.Missing(fsys, file, textfile.WithoutPath(err))
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("expected a bundle in a plain file, not a folder or a pipe")
	}
	in, err := fsys.Open(file)
	if err != nil {
		return nil, textfile.WithoutPath(err)
	}
	defer in.Close()
	at, ok := in.(io.ReaderAt)
	if !ok {
		return nil, errors.New("the file can only be read in order")
	}
	manifest, entries, err := index(at, info.Size())
	b := &Bundle{manifest, map[string][]byte{}}
	for i := 0; whole && err == nil && i < len(entries); i++ {
		b.files[entries[i].Name], err = inflate(entries[i])
	}
	return b, err
}

// index checks an archive by its directory, before anything is inflated, and
// returns its manifest and files.
func index(in io.ReaderAt, size int64) (m Manifest, entries []*zip.File, err error) {
	if size > maxBytes {
		return m, nil, fmt.Errorf("the bundle is larger than the limit of %d MiB", maxBytes>>20)
	}
	if cause := textfile.Mangled(in, "PK"); cause != nil {
		return m, nil, fmt.Errorf(`expected a bundle, as "molen bundle" writes: %w`, cause)
	}
	archive, err := zip.NewReader(in, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // checkEntries names the path
		return m, nil, fmt.Errorf(`expected a bundle, as "molen bundle" writes: %w`, err)
	}
	if entries, err = checkEntries(archive.File); err != nil {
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
	text, err := inflate(entries[i])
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

// checkEntries returns those that are not folders.
func checkEntries(all []*zip.File) (files []*zip.File, err error) {
	if len(all) > maxFiles {
		return nil, fmt.Errorf("the bundle has %d files, and the limit is %d", len(all), maxFiles)
	}
	room, seen := uint64(maxBytes), map[string]bool{}
	for _, f := range all {
		name, isFolder := strings.CutSuffix(f.Name, "/")
		switch {
		case !fs.ValidPath(name) || strings.ContainsAny(name, `\:`):
			return nil, fmt.Errorf(`the path %q could lead outside the bundle; expected a relative path with forward slashes, and no ".." or ":"`, f.Name)
		case isFolder:
			continue
		case !f.Mode().IsRegular():
			return nil, fmt.Errorf("%q is a link or a device; expected a plain file", name)
		case seen[name]:
			return nil, fmt.Errorf("%q is in the bundle twice", name)
		case f.UncompressedSize64 > room:
			return nil, fmt.Errorf("with the %d bytes of %q, the bundle inflates past the limit of %d MiB", f.UncompressedSize64, name, maxBytes>>20)
		}
		room, seen[name], files = room-f.UncompressedSize64, true, append(files, f)
	}
	return files, nil
}

// inflate relies on archive/zip, which fails as soon as a file outgrows its stated size.
func inflate(f *zip.File) (data []byte, err error) {
	in, err := f.Open()
	if err == nil {
		defer in.Close()
		data, err = io.ReadAll(in)
	}
	if err != nil {
		return nil, fmt.Errorf("%q is damaged, or does not inflate to the %d bytes that it states: %w", f.Name, f.UncompressedSize64, err)
	}
	return data, nil
}
