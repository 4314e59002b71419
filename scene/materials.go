package scene

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// quotedMaterial matches a string that starts with a reference. Its groups are the kind, the name, and what
// shows that the name goes on: a ${ or a +.
var quotedMaterial = regexp.MustCompile("[\"'`](matgraph|pixelgrid):([^\"'`$\n]*)(?:(\\$\\{|[\"'`]\\s*\\+)|[\"'`])")

// UseMaterial is what drawing.UseMaterial calls.
func (c *configurer) UseMaterial(reference string) { c.loader.useMaterial(c.doc.file, reference) }

// findMaterials loads those that a scene, its types, its terrain and its scripts name. It cannot
// wait until one is drawn, since bundles and exports hold only what loading has read.
func (l *loader) findMaterials(doc *source, types *registry) {
	var search func(from string, v value.Value)
	search = func(from string, v value.Value) {
		l.useMaterial(from, v.Get("materialRef").Text())
		if v.Kind() == value.KindArray || v.Kind() == value.KindObject {
			for i := range v.Len() {
				search(from, v.At(i))
			}
		}
	}
	search(doc.file, doc.Value)
	if types != nil {
		for _, id := range types.ids {
			search(doc.file, types.types[id].components)
		}
	}
	searched := map[string]bool{}
	for _, text := range l.codeTexts {
		for _, match := range quotedMaterial.FindAllStringSubmatch(text, -1) {
			kind, name := match[1], match[2]
			if whole := match[3] == "" && name != "" && !strings.HasSuffix(name, "/"); whole {
				l.useMaterial(doc.file, kind+":"+name)
			} else if !searched[kind+":"+name] {
				searched[kind+":"+name] = true
				for _, found := range l.materialsStarting(doc.file, kind, name) {
					l.useMaterial(doc.file, kind+":"+found)
				}
			}
		}
	}
	if relative := doc.Get("terrain").Get("descriptor"); relative.Defined() {
		if file, err := l.resolve(doc.file, relative.Text()); err == nil {
			l.library().Terrain, _, _ = textfile.JSON(l.fsys, file) // what needs the descriptor reports its faults
			search(doc.file, l.art.Terrain)
		}
	}
}

// materialsStarting returns the names of the materials that a script may mean by a reference which it
// joins from pieces, and whose first piece is prefix. It looks in no folder below the one that prefix names.
func (l *loader) materialsStarting(from, kind, prefix string) (names []string) {
	if l.catalog != nil {
		for _, reference := range l.catalog.Materials() {
			if strings.HasPrefix(reference, kind+":"+prefix) {
				names = append(names, strings.TrimPrefix(reference, kind+":"))
			}
		}
		return names
	}
	// Other files are only looked at, so that they get into no bundle or export.
	isMaterial := func(data []byte) bool {
		text, err := textfile.Decode(data)
		if err != nil || !strings.Contains(text, "molen/"+kind) {
			return false
		}
		doc, _, _ := value.ParseDocument(text)
		return document.KindOf(doc) == kind
	}
	names = l.packs.set.Matching(prefix, isMaterial)
	origins := []string{from}
	if l.project != nil {
		origins = append(origins, l.project.Path())
	}
	folder, start := path.Split(prefix)
	for _, origin := range origins {
		dir, err := l.resolve(origin, folder)
		if err != nil {
			continue
		}
		entries, _ := fs.ReadDir(l.fsys, dir) // drawing warns of a material that is missing
		for _, entry := range entries {
			if name := entry.Name(); strings.HasPrefix(name, start) && path.Ext(name) == ".json" {
				if data, err := textfile.Bytes(l.fsys, path.Join(dir, name)); err == nil && isMaterial(data) {
					names = append(names, folder+name)
				}
			}
		}
	}
	return names
}

func (l *loader) useMaterial(from, reference string) {
	kind, name := art.SplitMaterial(reference)
	if kind == "" {
		return
	}
	if _, tried := l.library().Materials[reference]; tried {
		return
	}
	f, err := l.readMaterial(from, reference, kind, name)
	l.art.Materials[reference] = f
	if err == nil {
		return
	}
	problem := fmt.Sprintf("the material %q is left out: %v", reference, err)
	if l.validating {
		l.warn(from, problem)
	} else {
		l.art.Problems = append(l.art.Problems, problem)
	}
}

// readMaterial looks in the packs, then from the scene's folder, and then from the project's.
func (l *loader) readMaterial(from, reference, kind, name string) (*art.File, error) {
	if l.catalog != nil {
		if f, ok := l.catalog.Art(reference); ok {
			return f, nil
		}
	}
	packed, notPacked := l.packs.set.Find(name)
	if notPacked == nil {
		return materialImage(kind, packed.Data)
	}
	file, err := l.resolve(from, name)
	if err != nil {
		return nil, err
	}
	if l.project != nil && l.missing(file) != nil {
		if other, err := l.resolve(l.project.Path(), name); err == nil && l.missing(other) == nil {
			file = other
		}
	}
	l.input(file)
	data, err := textfile.Bytes(l.fsys, file)
	if err != nil && len(l.packs.mounts) > 0 && path.Ext(name) != ".json" {
		return nil, notPacked
	} else if err != nil {
		return nil, l.naming(file, err)
	}
	if !slices.Contains(l.art.MaterialFiles, file) {
		l.art.MaterialFiles = append(l.art.MaterialFiles, file)
	}
	return materialImage(kind, data)
}
