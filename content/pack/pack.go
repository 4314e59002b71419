// Package pack lets a plugin read a project's content packs. A pack is a set of files that
// several games share, with a manifest that gives some of them roles and asset ids.
// See docs/guides/packs.md.
//
// A plugin's Configure gets the packs from [Of]. Other code calls scene.OpenPacks.
package pack

import (
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/kernel"
)

// A Set is a project's packs, in order. It remembers the files that it has returned, and
// bundles and exports hold only those. One goroutine at a time may use it.
type Set pack.Set

// Of returns the packs of a scene that is being loaded, which may be none. Read every file
// that you need before Configure returns. If a file affects the simulation, give its digest
// to [kernel.World.Identify].
func Of(scene kernel.Scene) *Set {
	if holder, ok := scene.(interface{ Packs() *pack.Set }); ok {
		return (*Set)(holder.Packs())
	}
	return (*Set)(pack.NewSet())
}

// Role returns the files that have a role, such as "types". They are in the order of the
// packs, and then in the order that each manifest lists them.
func (s *Set) Role(role string) (files []File) {
	for _, f := range (*pack.Set)(s).Role(role) {
		files = append(files, fileOf(f))
	}
	return files
}

// Find returns the file that a reference names: pack:ID/PATH, or else an asset id, or else
// a path. If several packs have it, the last one wins.
func (s *Set) Find(reference string) (File, error) {
	f, err := (*pack.Set)(s).Find(reference)
	return fileOf(f), err
}

// A File is one file of a pack.
type File struct {
	Path string // inside its pack
	Data []byte // must not be changed
	file pack.File
}

func fileOf(f pack.File) File { return File{f.Path, f.Data, f} }

// String returns the file's reference, pack:ID/PATH.
func (f File) String() string { return f.file.String() }

// Open returns another file of the same pack, by its path from this one.
func (f File) Open(relative string) (File, error) {
	other, err := f.file.Open(relative)
	return fileOf(other), err
}
