package bundle

import (
	"io/fs"
	"path"
	"strings"
	"testing/fstest"

	"github.com/molen-sim/molen/scene"
)

// Mount returns host with the bundle as a folder at a path, and the scene's file
// and options there. The overlays of opts go over the bundle's own.
func (b *Bundle) Mount(host fs.FS, at string, opts scene.Options) (fs.FS, string, scene.Options) {
	inner := fstest.MapFS{path.Join(at, "go.mod"): {}} // without a project, this bounds the scene's paths
	for name, data := range b.files {                  //dmath:allow it fills another map
		inner[path.Join(at, name)] = &fstest.MapFile{Data: data}
	}
	var overlays []string
	for _, name := range b.Overlays {
		overlays = append(overlays, path.Join(at, name))
	}
	opts.Overlays, opts.Project = append(overlays, opts.Overlays...), ""
	opts.Packs = nil // it holds all that it was made with
	if b.Project != "" {
		opts.Project = path.Join(at, b.Project)
	}
	if input := opts.OnFile; input != nil {
		opts.OnFile = func(name string) {
			if under(at, name) {
				name = at
			}
			input(name)
		}
	}
	return mount{host, inner, at}, path.Join(at, b.Scene), opts
}

type mount struct {
	host, inner fs.FS
	at          string
}

func (m mount) Open(name string) (fs.File, error)      { return m.holder(name).Open(name) }
func (m mount) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(m.holder(name), name) }
func (m mount) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(m.holder(name), name) }
func (m mount) ReadLink(name string) (string, error)   { return fs.ReadLink(m.holder(name), name) }

// holder hides a project or repository around the bundle, which must load the
// same wherever it lies.
func (m mount) holder(name string) fs.FS {
	dir, base := path.Dir(name), path.Base(name)
	if name == m.at || under(m.at, name) || (base == "project.json" || base == ".git") && under(dir, m.at) {
		return m.inner
	}
	return m.host
}

func under(dir, name string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }
