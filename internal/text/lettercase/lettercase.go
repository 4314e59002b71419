// Package lettercase makes file names mean on Windows and macOS what they mean on Linux.
//
// Their disks find main.js by the name Main.js. A name that a user types may rely on
// that, and [Spelled] corrects it before it is compared or stored. A name in a document
// may not, since the game would load on one machine only, and [Exact] refuses it.
package lettercase

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Alike reports whether some disk takes two names in one folder for the same. Windows
// also drops dots and spaces from the end.
func Alike(a, b string) bool {
	plain := func(name string) string { return norm.NFC.String(strings.TrimRight(name, ". ")) }
	return strings.EqualFold(plain(a), plain(b))
}

// Spelled returns a name as the folders of fsys list it. A part that is not there stays
// as it is.
func Spelled(fsys fs.FS, name string) string {
	folder := path.Dir(name)
	if folder == name {
		return name
	}
	folder = Spelled(fsys, folder)
	return path.Join(folder, listed(fsys, folder, path.Base(name)))
}

// listed returns the name in a folder's list of the entry that base opens, or else base.
//
// How an accent is encoded makes no difference. The Finder and git change that unasked,
// so a name that differs by it on a Mac may well be right on Linux.
func listed(fsys fs.FS, folder, base string) string {
	if _, err := fs.Stat(fsys, path.Join(folder, probe(base))); err != nil {
		return base
	}
	entries, _ := fs.ReadDir(fsys, folder) // one that cannot be listed tells nothing
	found := base
	for _, entry := range entries {
		if norm.NFC.String(entry.Name()) == norm.NFC.String(base) {
			return base
		}
		if Alike(entry.Name(), base) {
			found = entry.Name()
		}
	}
	if _, err := fs.Stat(fsys, path.Join(folder, base)); err != nil { // the probe was the file's real name
		return base
	}
	return found
}

// probe returns a name that is there whenever base opens a file of another name. It has
// the other case, so a disk that heeds case seldom needs to list a folder.
func probe(base string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= utf8.RuneSelf: // disks differ in which of these they fold
			return r
		case unicode.IsUpper(r):
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, base)
}

// Exact returns a file system in which a file is there only under the name that its
// folder lists. The given names, and the folders above them, are taken as they are.
// Only one goroutine at a time may use it.
func Exact(fsys fs.FS, given ...string) fs.FS {
	if wrapped, ok := fsys.(exact); ok { // which would hide what the probes look for
		fsys = wrapped.fsys
	}
	e := exact{fsys, map[string]bool{".": true}}
	for _, name := range given {
		for ; !e.right[name]; name = path.Dir(name) {
			e.right[name] = true
		}
	}
	return e
}

type exact struct {
	fsys  fs.FS
	right map[string]bool // names that were given or have been checked
}

func (e exact) Open(name string) (fs.File, error) {
	if e.misspelled(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	file, err := e.fsys.Open(name)
	return file, asOnLinux(name, err)
}

func (e exact) Stat(name string) (fs.FileInfo, error) {
	if e.misspelled(name) {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	info, err := fs.Stat(e.fsys, name)
	return info, asOnLinux(name, err)
}

func (e exact) ReadDir(name string) ([]fs.DirEntry, error) {
	if e.misspelled(name) {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrNotExist}
	}
	return fs.ReadDir(e.fsys, name)
}

func (e exact) misspelled(name string) bool {
	if e.right[name] || !fs.ValidPath(name) {
		return false
	}
	folder, base := path.Dir(name), path.Base(name)
	if e.misspelled(folder) || listed(e.fsys, folder, base) != base {
		return true
	}
	e.right[name] = true
	return false
}

// asOnLinux takes a name that Windows cannot have, such as one with \, for a missing file.
func asOnLinux(name string, err error) error {
	if errors.Is(err, fs.ErrInvalid) && fs.ValidPath(name) {
		return &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return err
}
