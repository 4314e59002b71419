package scene

import (
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

var quotedMaterial = regexp.MustCompile("[\"'`]((?:matgraph|pixelgrid):[^\"'`$\n]+)[\"'`]")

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
	for _, text := range l.codeTexts {
		for _, match := range quotedMaterial.FindAllStringSubmatch(text, -1) {
			l.useMaterial(doc.file, match[1])
		}
	}
	if relative := doc.Get("terrain").Get("descriptor"); relative.Defined() {
		if file, err := l.resolve(doc.file, relative.Text()); err == nil {
			l.library().Terrain, _, _ = textfile.JSON(l.fsys, file) // what needs the descriptor reports its faults
			search(doc.file, l.art.Terrain)
		}
	}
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
