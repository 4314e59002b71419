// Package bundle keeps a scene and all that it reads in one zip file. Only the
// command line and the C library import it, so that no wasm file links archive/zip.
package bundle

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Extension ends the name of every bundle.
const Extension = ".zip"

const (
	manifestFile = "bundle.json"
	format       = "molen/bundle@1"
)

// A Bundle is the files of one scene, by their slash-separated paths.
type Bundle struct {
	Manifest
	files map[string][]byte
}

// A Manifest says what a bundle holds, and how to load it.
type Manifest struct {
	Name, Version string // of the scene, and of the game if it declares one
	Identity      string // as [Digest] gives it
	Scene         string
	Project       string // "" without one
	Overlays      []string
}

// Digest sums up what was authored of a world. It leaves out the plugins and
// systems, which come with the program, so that a newer one finds the same bundle.
func Digest(id kernel.Identity) string {
	authored := []value.Value{value.String(id.Version)}
	for _, part := range slices.Sorted(maps.Keys(id.Parts)) {
		if !strings.HasPrefix(part, `plugin "`) {
			authored = append(authored, value.String(part), value.String(id.Parts[part]))
		}
	}
	sum := sha256.Sum256(value.Array(authored...).AppendJSON(nil))
	return fmt.Sprintf("%x", sum[:12])
}

var (
	unsafeInName = regexp.MustCompile(`[^a-z0-9.]+`)
	accents      = regexp.MustCompile(`[\x{300}-\x{36f}]`)
)

// FileName is valid on every file system, whatever the scene is called.
func (m Manifest) FileName() string {
	word := func(text string) string {
		text = accents.ReplaceAllString(norm.NFD.String(text), "")
		text = unsafeInName.ReplaceAllString(strings.ToLower(text), "-")
		return strings.Trim(text[:min(len(text), 48)], "-.")
	}
	name := strings.ReplaceAll(word(m.Name), ".", "-") + "-" + word(m.Version)
	return strings.TrimLeft(strings.TrimRight(name, "-")+"-"+m.Identity, "-") + Extension
}

var manifestShape = document.Object(
	document.Required("format", document.Enum(format)),
	document.Required("name", document.Text),
	document.Required("version", document.Text),
	document.Required("identity", document.Str),
	document.Required("scene", document.Str),
	document.Required("project", document.Text),
	document.Required("overlays", document.List(document.Str, 0)),
)

func (m Manifest) json() value.Value {
	return value.Object(
		value.M("format", value.String(format)),
		value.M("name", value.String(m.Name)),
		value.M("version", value.String(m.Version)),
		value.M("identity", value.String(m.Identity)),
		value.M("scene", value.String(m.Scene)),
		value.M("project", value.String(m.Project)),
		value.M("overlays", value.ArrayOf(len(m.Overlays), func(i int) value.Value { return value.String(m.Overlays[i]) })),
	)
}

func parseManifest(data []byte) (Manifest, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return Manifest{}, err
	}
	doc, err := value.Parse(text)
	if err == nil {
		err = manifestShape.Check(doc)
	}
	m := Manifest{
		Name: doc.Get("name").Text(), Version: doc.Get("version").Text(), Identity: doc.Get("identity").Text(),
		Scene: doc.Get("scene").Text(), Project: doc.Get("project").Text(),
	}
	for _, overlay := range doc.Get("overlays").Elements() {
		m.Overlays = append(m.Overlays, overlay.Text())
	}
	return m, err
}
