package pack

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// A Set is a project's packs, in order. It remembers the files that it has handed out,
// and bundles and exports hold only those. One goroutine at a time may use it.
type Set struct {
	packs []*Pack
	used  map[*Pack]map[string]bool
}

// NewSet returns a set in which later packs win.
func NewSet(packs ...*Pack) *Set {
	s := &Set{slices.Clone(packs), map[*Pack]map[string]bool{}}
	for _, p := range packs {
		s.used[p] = map[string]bool{}
	}
	return s
}

// A File is one of a pack's.
type File struct {
	Pack *Pack
	Path string
	Data []byte // must not be changed
	set  *Set
}

// String returns the reference pack:ID/PATH.
func (f File) String() string { return "pack:" + f.Pack.ID() + "/" + f.Path }

// Open returns another file of the same pack, by its path from this one.
func (f File) Open(relative string) (File, error) {
	return f.set.File(f.Pack, path.Join(path.Dir(f.Path), relative))
}

// File returns a file of one of the set's packs.
func (s *Set) File(p *Pack, name string) (File, error) {
	data, ok := p.Data(name)
	if !ok {
		return File{}, fmt.Errorf("the pack %q has no file %q%s", p.ID(), name, spell.Suffix(name, p.Paths()))
	}
	s.used[p][name] = true
	return File{p, name, data, s}, nil
}

// Role returns the files that have a role, such as "types": in the order of the packs, and then as listed.
func (s *Set) Role(role string) (files []File) {
	for _, p := range s.packs {
		for _, name := range p.about.Get("provides").Get(role).Elements() {
			f, _ := s.File(p, name.Text()) // reading the pack has checked it
			files = append(files, f)
		}
	}
	return files
}

// Find returns the file that a reference means: pack:ID/PATH, or else an asset id, or
// else a path. The last pack that has it wins.
func (s *Set) Find(reference string) (File, error) {
	rest, qualified := strings.CutPrefix(reference, "pack:")
	id, name, _ := strings.Cut(rest, "/")
	if !qualified {
		name = reference
		for _, p := range slices.Backward(s.packs) {
			if file := p.about.Get("ids").Get(reference); file.Defined() {
				return s.File(p, file.Text())
			}
		}
	}
	for _, p := range slices.Backward(s.packs) {
		if _, ok := p.files[name]; ok && (!qualified || p.ID() == id) {
			return s.File(p, name)
		}
	}
	return File{}, fmt.Errorf("no pack has %q%s", reference, spell.Suffix(reference, s.references(qualified)))
}

// Matching returns the references that start with prefix and whose contents are wanted. It hands out no file.
func (s *Set) Matching(prefix string, wanted func(data []byte) bool) (references []string) {
	for _, p := range s.packs {
		try := func(reference, name string) {
			if data, _ := p.Data(name); strings.HasPrefix(reference, prefix) && path.Ext(name) == ".json" && wanted(data) {
				references = append(references, reference)
			}
		}
		for id, name := range p.about.Get("ids").Members() {
			try(id, name.Text())
		}
		for _, name := range p.Paths() {
			try(name, name)
			try(File{Pack: p, Path: name}.String(), name)
		}
	}
	return references
}

func (s *Set) references(qualified bool) (all []string) {
	for _, p := range s.packs {
		for id := range p.about.Get("ids").Members() {
			all = append(all, id)
		}
		for _, name := range p.Paths() {
			if qualified {
				name = File{Pack: p, Path: name}.String()
			}
			all = append(all, name)
		}
	}
	return all
}

// Used returns the packs with only their notices and the files that have been handed out.
func (s *Set) Used() []*Pack {
	trimmed := make([]*Pack, len(s.packs))
	for i, p := range s.packs {
		kept := func(name value.Value) bool {
			return s.used[p][name.Text()] || name.Text() == p.about.Get("notice").Text()
		}
		var roles, ids []value.Member
		for role, files := range p.about.Get("provides").Members() {
			var names []value.Value
			for _, name := range files.Elements() {
				if kept(name) {
					names = append(names, name)
				}
			}
			roles = append(roles, value.M(role, value.Array(names...)))
		}
		for id, name := range p.about.Get("ids").Members() {
			if kept(name) {
				ids = append(ids, value.M(id, name))
			}
		}
		trimmed[i] = newPack(p.about.With(value.M("provides", value.Object(roles...)), value.M("ids", value.Object(ids...))), false)
		for _, name := range p.Paths() {
			if e := p.files[name]; kept(value.String(name)) {
				trimmed[i].files[name] = entry{data: e.data, sha: e.sha}
			}
		}
	}
	return trimmed
}

// RefuseURL returns an error if a pack's source would have to be downloaded.
func RefuseURL(source string) error {
	if lower := strings.ToLower(source); strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://") {
		return fmt.Errorf(`molen downloads nothing: save %q yourself, as in packs/, and give that file's path instead; a "contentHash" still pins it`, source)
	}
	return nil
}
