package art

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A Material is the base colour of a material document, as an image.
type Material struct {
	Nearest bool    `json:"nearest,omitempty"` // its filter, which is otherwise linear
	Cutoff  float64 `json:"cutoff,omitempty"`  // pixels with less alpha are left out
	// Bake returns the PNG file, and does the work once. It waits to be called, so that a
	// simulation never pays for it. It is nil in a browser, where the page fetches the file.
	Bake func() []byte `json:"-"`
}

// Content returns the file's bytes.
func (f *File) Content() []byte {
	if f.Material != nil && f.Material.Bake != nil {
		return f.Material.Bake()
	}
	return f.Data
}

// SplitMaterial returns the parts of a reference to a material document. Kind is empty for any other text.
func SplitMaterial(reference string) (kind, document string) {
	kind, document, _ = strings.Cut(reference, ":")
	if document == "" || kind != "matgraph" && kind != "pixelgrid" {
		return "", ""
	}
	return kind, document
}

// maxUnloaded bounds the warnings of a script that makes up a reference in every tick.
const maxUnloaded = 16

// unloadedMaterials are references that were drawn, and that loading the scene did not come across.
type unloadedMaterials struct {
	sync.Mutex // worlds share a library
	references []string
	reported   int
}

// Material returns the image of a reference, or nil. It notes one that loading did not come across.
func (l *Library) Material(reference string) *File {
	f, tried := l.Materials[reference]
	if kind, _ := SplitMaterial(reference); tried || kind == "" {
		return f
	}
	u := &l.unloaded
	u.Lock()
	defer u.Unlock()
	if len(u.references) < maxUnloaded && !slices.Contains(u.references, reference) {
		u.references = append(u.references, reference)
	}
	return nil
}

// DrawingProblems returns a warning for each reference that [Library.Material] has noted since the last call.
func (l *Library) DrawingProblems() (problems []string) {
	u := &l.unloaded
	u.Lock()
	defer u.Unlock()
	for _, reference := range u.references[u.reported:] {
		problems = append(problems, fmt.Sprintf("the material %q is drawn grey, as it was not found when the scene loaded; check its name, or write it as one string in a script", reference))
	}
	u.reported = len(u.references)
	return problems
}
