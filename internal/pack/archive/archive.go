// Package archive reads, builds and extracts the zip files of packs. It is apart from
// package pack so that no wasm file links it.
package archive

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/internal/ziparchive"
)

var kind = ziparchive.Kind{Name: "pack", Command: "molen pack build", MaxBytes: pack.MaxBytes, MaxFiles: 2 * pack.MaxFiles} // folders count too

// Read returns the pack in a zip file. Errors leave naming it to the caller.
func Read(fsys fs.FS, file string) (p *pack.Pack, err error) {
	err = kind.Open(fsys, file, func(in io.ReaderAt, size int64) error {
		files, err := kind.Index(in, size)
		if err != nil {
			return err
		}
		members := map[string]*zip.File{}
		for _, f := range files {
			members[f.Name] = f
		}
		p, err = pack.Read(func(name string) ([]byte, error) {
			if members[name] == nil {
				return nil, fmt.Errorf("the archive lacks %q; expected a pack, as %q writes", name, kind.Command)
			}
			return ziparchive.Inflate(members[name])
		})
		return err
	})
	return p, err
}

// Bytes returns a pack's zip file, which is the same every time and on every platform.
func Bytes(p *pack.Pack, solid bool) ([]byte, error) {
	data, err := ziparchive.Write(p.Members(solid))
	if err == nil {
		_, err = kind.Index(bytes.NewReader(data), int64(len(data))) // or it could not be read again
	}
	return data, err
}
