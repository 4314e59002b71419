package scene

import (
	"io/fs"
	"path"
	"slices"
)

// modFile is the name by which an overlay outside the project lets a fixture or
// a recording, which may be a stranger's, name it.
const modFile = "mod.json"

func modAt(from, relative string) (string, bool) {
	file := path.Join(path.Dir(from), relative)
	return file, path.Base(file) == modFile && fs.ValidPath(file)
}

// claim lets the scene reach a file that an overlay names in its own folder.
func (l *loader) claim(over layer, file string) {
	if over.role == overlayRole && inside(path.Dir(over.file), file) {
		l.claimed = append(l.claimed, file)
	}
}

// inMod reports whether a path that leaves root is a mod's own: one that its
// overlay gave, or one between two files in its folder.
func (l *loader) inMod(root, from, file string) bool {
	if !inside(root, from) && slices.ContainsFunc(l.Overlays, func(overlay string) bool {
		return inside(path.Dir(overlay), from) && inside(path.Dir(overlay), file)
	}) {
		return true
	}
	return slices.Contains(l.claimed, file)
}
