package art

import "strings"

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
