package scene

import (
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/molen-sim/molen/internal/text/links"
)

// A linkRule keeps the symbolic links of mods and packs, which may be strangers', inside their own
// folders and the project. The project's own links may lead anywhere.
type linkRule struct {
	fsys     fs.FS
	overlays []string
	packs    []string      // the folders
	root     func() string // of the project
}

func newLinkRule(fsys fs.FS, file string, opts Options) *linkRule {
	return &linkRule{fsys: fsys, overlays: opts.Overlays, root: sync.OnceValue(func() string {
		opts.OnFile = nil
		root, _ := Root(fsys, file, opts) // loading reports a broken project
		return root
	})}
}

func (r *linkRule) check(name string) error {
	for folder := range upward(path.Dir(name)) {
		kind := ""
		if slices.Contains(r.packs, folder) {
			kind = "pack"
		} else if r.isMod(folder) {
			kind = "mod"
		}
		if kind == "" || r.isOwn(folder, name) {
			continue
		}
		if err := links.Confine(r.fsys, name, kind, folder, r.root); err != nil {
			return err
		}
	}
	return nil
}

// isMod reports whether a folder has a mod.json, or an overlay from outside the project.
func (r *linkRule) isMod(folder string) bool {
	if len(r.overlays) == 0 {
		return false
	}
	_, err := fs.Lstat(r.fsys, path.Join(folder, modFile))
	return err == nil || slices.ContainsFunc(r.overlays, func(file string) bool { return path.Dir(file) == folder && !inside(r.root(), file) })
}

// isOwn reports whether a file of the project lies in a folder only because the whole project does.
func (r *linkRule) isOwn(folder, name string) bool {
	root := r.root()
	return (folder == root || inside(folder, root)) && (name == root || inside(root, name))
}
