package scene

import (
	"bytes"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"unicode/utf8"

	publicpack "github.com/molen-sim/molen/content/pack"
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// OpenPacks returns the packs of the project that [FindProject] finds, and then those of opts.
func OpenPacks(fsys fs.FS, dir string, opts Options) (*publicpack.Set, error) {
	l := newLoader(fsys, dir, opts)
	if err := l.findProject(dir); err != nil {
		return nil, err
	}
	if l.project == nil {
		l.project = &Project{doc: &source{}}
	} else {
		l.links.root = func() string { return path.Dir(l.project.Path()) }
	}
	err := l.openPacks()
	return (*publicpack.Set)(l.packs.set), err
}

// PackSources returns the paths of the project's packs. A nil project has none.
func (p *Project) PackSources() (sources []string) {
	if p != nil {
		for _, reference := range p.doc.Get("packs").Elements() {
			sources = append(sources, path.Join(path.Dir(p.Path()), reference.Get("source").Text()))
		}
	}
	return sources
}

// Packs is for [publicpack.Of].
func (c *configurer) Packs() *pack.Set { return c.loader.packs.set }

// openedPacks is the packs of one load. Each is a folder of the loader's file system, so
// its documents, scripts and imports are read as any others are.
type openedPacks struct {
	project *Project // whose they are
	set     *pack.Set
	mounts  []packMount
}

type packMount struct {
	*pack.Pack
	root   string // where its files appear, which hides no other file
	source string // the archive or the folder
	isZip  bool
}

// holding returns the pack that a file lies in, and its path there, or else nil.
func (o *openedPacks) holding(file string) (*packMount, string) {
	for i := range o.mounts {
		if name, ok := strings.CutPrefix(file, o.mounts[i].root+"/"); ok {
			return &o.mounts[i], name
		}
	}
	return nil, ""
}

// shown returns the path by which a user knows a file.
func (o *openedPacks) shown(file string) string {
	if m, name := o.holding(file); m != nil {
		return path.Join(m.source, name)
	}
	return file
}

// onDisk returns the file to watch for changes of one.
func (o *openedPacks) onDisk(file string) string {
	if m, _ := o.holding(file); m != nil && m.isZip {
		return m.source
	}
	return o.shown(file)
}

func checkPackSources(project *source) {
	for i, reference := range project.Get("packs").Elements() {
		err := pack.RefuseURL(reference.Get("source").Text())
		if err == nil {
			err = document.CheckPath(reference.Get("source"))
		}
		project.flag(err, "packs", strconv.Itoa(i), "source")
	}
}

// openPacks reads the packs of the project, unless it has done so.
func (l *loader) openPacks() error {
	if l.packs.set != nil && l.packs.project == l.project {
		return nil
	}
	l.packs = openedPacks{project: l.project, set: pack.NewSet()}
	if l.project == nil {
		return nil
	}
	project, own := l.project.doc, l.project.PackSources()
	var packs []*pack.Pack
	var mounts []packMount
	files := fstest.MapFS{}
	for i, source := range slices.Concat(own, l.Packs) {
		m, err := l.readPack(source)
		if i >= len(own) && err != nil {
			return err
		} else if i < len(own) {
			project.flag(err, "packs", strconv.Itoa(i), "source")
			if pin := project.Get("packs").At(i).Get("contentHash"); err == nil && pin.Defined() && pin.Text() != m.ContentHash() {
				project.flag(m.pinError(pin.Text()), "packs", strconv.Itoa(i), "contentHash")
			}
		}
		if err != nil {
			continue
		}
		packs, mounts = append(packs, m.Pack), append(mounts, m)
		for _, name := range m.Paths() {
			data, _ := m.Data(name)
			files[m.root+"/"+name] = &fstest.MapFile{Data: data}
		}
	}
	l.packs.set, l.packs.mounts = pack.NewSet(packs...), mounts
	if len(mounts) > 0 {
		l.fsys = packFS{l.fsys, files, l.packs}
	}
	return l.report(project)
}

func (m packMount) pinError(pin string) error {
	err := fmt.Errorf("the pack %s has the content hash %s, and is pinned to %s", m.ID(), m.ContentHash(), pin)
	for _, name := range m.Paths() {
		if data, _ := m.Data(name); !m.isZip && utf8.Valid(data) && bytes.Contains(data, []byte("\r\n")) {
			return fmt.Errorf(`%w; %q has CRLF line ends, so if git changed them, put "* -text" in the pack's .gitattributes and check it out again`, err, name)
		}
	}
	return err
}

func (l *loader) readPack(source string) (m packMount, err error) {
	m = packMount{source: source, root: source, isZip: true}
	if !fs.ValidPath(source) {
		return m, fmt.Errorf("the path %q leads outside the files that the game was given", source)
	}
	if info, statErr := fs.Stat(l.fsys, source); statErr == nil && info.IsDir() {
		m.root, m.isZip = path.Join(source, "molen-pack"), false // a name that no pack may use
		l.links.packs = append(l.links.packs, source)
		m.Pack, err = pack.ReadFolder(l.fsys, source, l.input)
	} else {
		l.input(source)
		m.Pack, err = readPackArchive(l.fsys, source)
	}
	return m, l.naming(source, err)
}

// A packFS is a file system with packs in it.
type packFS struct {
	host, files fs.FS
	packs       openedPacks
}

func (p packFS) holder(name string) fs.FS {
	if m, _ := p.packs.holding(name + "/"); m != nil {
		return p.files
	}
	return p.host
}

func (p packFS) Open(name string) (fs.File, error)          { return p.holder(name).Open(name) }
func (p packFS) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(p.holder(name), name) }
func (p packFS) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(p.holder(name), name) }

// PackFiles returns what a copy of [Scene.Files] also needs, to load with no pack at hand:
// the files that were used of each pack, in folders beside the project, and a project
// file that names those folders. It is empty for a scene with no packs.
func (s *Scene) PackFiles() map[string][]byte {
	if len(s.packs) == 0 {
		return nil
	}
	files := map[string][]byte{}
	var references []value.Value
	for i, p := range s.packs {
		folder := fmt.Sprintf("molen-packs/%d", i+1)
		references = append(references, value.Object(value.M("id", value.String(p.ID())), value.M("source", value.String(folder))))
		for name, data := range p.Members(false) {
			files[path.Join(path.Dir(s.project.Path()), folder, name)] = data
		}
	}
	files[s.project.Path()] = append(s.project.doc.With(value.M("packs", value.Array(references...))).AppendIndented(nil), '\n')
	return files
}

// FilesInPacks yields the files that were used of packs, by the paths that messages are made from.
func (s *Scene) FilesInPacks() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, m := range s.packs {
			for _, name := range m.Paths() {
				if data, _ := m.Data(name); !yield(path.Join(m.source, name), data) {
					return
				}
			}
		}
	}
}

// used returns the packs with only the files that were used.
func (o *openedPacks) used() []packMount {
	mounts := slices.Clone(o.mounts)
	for i, p := range o.set.Used() {
		mounts[i].Pack = p
	}
	return mounts
}

// filesOutsidePacks returns the files that were read, and tells the packs of theirs.
func (l *loader) filesOutsidePacks() (files []string) {
	for _, file := range l.files {
		if m, name := l.packs.holding(file); m != nil {
			_, _ = l.packs.set.File(m.Pack, name) // it was read, so it is there
		} else {
			files = append(files, file)
		}
	}
	return files
}
