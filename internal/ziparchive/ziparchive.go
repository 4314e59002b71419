// Package ziparchive writes zip files that are the same bytes everywhere, and reads
// those of strangers. Bundles and packs share it. No wasm file links it.
package ziparchive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"strings"

	"github.com/molen-sim/molen/internal/text/inflation"
	"github.com/molen-sim/molen/internal/text/textfile"
)

// Write returns an archive of files, by their names. Nothing is compressed, since a
// compressor's output may change from one release of Go to the next.
func Write(files iter.Seq2[string, []byte]) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, data := range files {
		const version, utf8Names, firstOf1980 = 20, 0x800, 1<<5 | 1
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
	err := archive.Close()
	return out.Bytes(), err
}

// A Kind is what an archive is taken for, and its limits.
type Kind struct {
	Name, Command string // as "bundle", and the command that writes one
	MaxBytes      int64  // of the archive, and of all its files once inflated
	MaxFiles      int
}

// Open calls read with the archive in a file. Errors leave naming it to the caller.
func (k Kind) Open(fsys fs.FS, file string, read func(in io.ReaderAt, size int64) error) error {
	info, err := fs.Stat(fsys, file)
	if err != nil {
		return textfile.Missing(fsys, file, textfile.WithoutPath(err))
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("expected a %s in a plain file, not a folder or a pipe", k.Name)
	}
	in, err := fsys.Open(file)
	if err != nil {
		return textfile.WithoutPath(err)
	}
	defer in.Close()
	at, ok := in.(io.ReaderAt)
	if !ok {
		return errors.New("the file can only be read in order")
	}
	return read(at, info.Size())
}

// Index checks an archive by its directory, before anything is inflated, and returns its files.
func (k Kind) Index(in io.ReaderAt, size int64) ([]*zip.File, error) {
	if size > k.MaxBytes {
		return nil, fmt.Errorf("the %s is larger than the limit of %d MiB", k.Name, k.MaxBytes>>20)
	}
	if cause := textfile.Mangled(in, "PK"); cause != nil {
		return nil, fmt.Errorf("expected a %s, as %q writes: %w", k.Name, k.Command, cause)
	}
	archive, err := zip.NewReader(in, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // checkEntries names the path
		return nil, fmt.Errorf("expected a %s, as %q writes: %w", k.Name, k.Command, err)
	}
	files, err := k.checkEntries(archive.File)
	var inflated int64
	for _, f := range files {
		inflated += int64(f.UncompressedSize64)
	}
	if inflated > inflation.Most(size) {
		return nil, fmt.Errorf("the %s inflates to %d bytes, more than the limit of %d MiB and %d times its size; %q writes one that is not compressed",
			k.Name, inflated, inflation.Grace>>20, inflation.MaxRatio, k.Command)
	}
	return files, err
}

// checkEntries returns those that are not folders.
func (k Kind) checkEntries(all []*zip.File) (files []*zip.File, err error) {
	if len(all) > k.MaxFiles {
		return nil, fmt.Errorf("the %s has %d files, and the limit is %d", k.Name, len(all), k.MaxFiles)
	}
	room, seen := uint64(k.MaxBytes), map[string]bool{}
	for _, f := range all {
		name, isFolder := strings.CutSuffix(f.Name, "/")
		switch {
		case !fs.ValidPath(name) || strings.ContainsAny(name, `\:`):
			return nil, fmt.Errorf(`the path %q could lead outside the %s; expected a relative path with forward slashes, and no ".." or ":"`, f.Name, k.Name)
		case isFolder:
			continue
		case !f.Mode().IsRegular():
			return nil, fmt.Errorf("%q is a link or a device; expected a plain file", name)
		case seen[name]:
			return nil, fmt.Errorf("%q is in the %s twice", name, k.Name)
		case f.UncompressedSize64 > room:
			return nil, fmt.Errorf("with the %d bytes of %q, the %s inflates past the limit of %d MiB", f.UncompressedSize64, name, k.Name, k.MaxBytes>>20)
		}
		room, seen[name], files = room-f.UncompressedSize64, true, append(files, f)
	}
	return files, nil
}

// Inflate relies on archive/zip, which fails as soon as a file outgrows its stated size.
func Inflate(f *zip.File) (data []byte, err error) {
	in, err := f.Open()
	if err == nil {
		defer in.Close()
		all := bytes.NewBuffer(make([]byte, 0, f.UncompressedSize64+bytes.MinRead)) // growing would hold it twice
		_, err = all.ReadFrom(in)
		data = all.Bytes()
	}
	if err != nil {
		return nil, fmt.Errorf("%q is damaged, or does not inflate to the %d bytes that it states: %w", f.Name, f.UncompressedSize64, err)
	}
	return data, nil
}
