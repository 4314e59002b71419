// Package links keeps the symbolic links in a stranger's folder from leading out of it.
//
// It works on an [fs.ReadLinkFS], since a scene is loaded from any file system. [os.Root] would
// need a folder on disk, and could not let a mod link to a file of the game.
package links

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// maxLinks ends a cycle. Linux gives up at the same number.
const maxLinks = 40

// A Guard is a file system that opens a name only if Check allows it.
type Guard struct {
	FS    fs.FS
	Check func(name string) error
}

// Open implements [fs.FS].
func (g Guard) Open(name string) (fs.File, error) {
	if err := g.Check(name); err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return g.FS.Open(name)
}

// ReadDir implements [fs.ReadDirFS].
func (g Guard) ReadDir(name string) ([]fs.DirEntry, error) {
	if err := g.Check(name); err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	return fs.ReadDir(g.FS, name)
}

// Stat is not checked, so that a refused file is not taken for a missing one.
func (g Guard) Stat(name string) (fs.FileInfo, error) { return fs.Stat(g.FS, name) }

// Confine returns an error if a link below a folder takes a name outside both that folder and
// the project's. Kind says what the folder is, such as "mod". Project returns "" if there is none.
func Confine(fsys fs.FS, name, kind, folder string, project func() string) error {
	link := ""
	for part := name; part != folder && part != "."; part = path.Dir(part) {
		if _, isLink := target(fsys, part); isLink {
			link = part
		}
	}
	if link == "" {
		return nil
	}
	if file, known := follow(fsys, name); known && (holds(fsys, folder, file) || holds(fsys, project(), file)) {
		return nil
	}
	return fmt.Errorf("the %s's %q is a symbolic link that leads outside its folder and the project; put a copy of what it stands for in its place",
		kind, strings.TrimPrefix(link, folder+"/"))
}

// holds takes a file whose links have been followed.
func holds(fsys fs.FS, folder, file string) bool {
	if folder == "" {
		return false
	}
	folder, known := follow(fsys, folder)
	return known && (folder == "." || strings.HasPrefix(file+"/", folder+"/"))
}

// target returns where a link leads, or "" if that cannot be read. A junction on Windows is irregular.
func target(fsys fs.FS, name string) (to string, isLink bool) {
	info, err := fs.Lstat(fsys, name)
	if err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return "", false
	}
	to, err = fs.ReadLink(fsys, name)
	return to, err == nil || info.Mode()&fs.ModeSymlink != 0
}

// follow returns a name with all its links followed. That is not known if they leave fsys.
func follow(fsys fs.FS, name string) (file string, known bool) {
	file = "."
	for links, rest := 0, strings.Split(name, "/"); len(rest) > 0; {
		next := path.Join(file, rest[0]) // file has no link, so ".." means what it says
		if rest = rest[1:]; next == ".." {
			return "", false
		}
		to, isLink := target(fsys, next)
		if !isLink {
			file = next
			continue
		}
		to, links = filepath.ToSlash(to), links+1
		if to == "" || links > maxLinks || path.IsAbs(to) || filepath.VolumeName(to) != "" {
			return "", false
		}
		rest = append(strings.Split(to, "/"), rest...)
	}
	return file, true
}
