// Package pack reads content packs: files that several games share, such as entity
// types, with a manifest that gives some of them roles and asset ids.
//
// A [Pack] is held in memory, and was checked whole when it was read. [ReadFolder]
// reads one from a folder, and package archive from a zip file. A [Set] is the packs
// of a project, and finds files in them. Games see it through content/pack.
package pack

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// The files that make an archive or a folder a pack.
const (
	ManifestFile = "molen-pack.json"
	SourceFile   = "molen-pack.source.json"
)

// The limits of one pack.
const (
	MaxBytes = 512 << 20
	MaxFiles = 32_768
)

// A Pack never changes, so goroutines may share it.
type Pack struct {
	about value.Value // id, version, title, license, notice, provides and ids
	files map[string]entry
	solid bool
}

type entry struct {
	data     []byte
	sha      string
	variants value.Value // name → path, or undefined
}

func newPack(doc value.Value, solid bool) *Pack {
	var about []value.Member
	for _, key := range []string{"id", "version", "title", "license", "notice", "provides", "ids"} {
		about = append(about, value.M(key, doc.Get(key)))
	}
	return &Pack{value.Object(about...), map[string]entry{}, solid}
}

// ID returns the pack's dotted name.
func (p *Pack) ID() string { return p.about.Get("id").Text() }

// Version returns the pack's version.
func (p *Pack) Version() string { return p.about.Get("version").Text() }

// String returns ID@VERSION.
func (p *Pack) String() string { return p.ID() + "@" + p.Version() }

// Solid reports whether the pack asks for its small text files to be joined in blocks.
func (p *Pack) Solid() bool { return p.solid }

// Paths returns those of the pack's files, in string order.
func (p *Pack) Paths() []string { return slices.SortedFunc(maps.Keys(p.files), value.Compare) }

// Data returns the bytes of a file, which must not be changed.
func (p *Pack) Data(path string) (data []byte, ok bool) {
	e, ok := p.files[path]
	return e.data, ok
}

// ContentHash depends only on the files' paths and bytes.
func (p *Pack) ContentHash() string {
	var list strings.Builder
	for _, path := range p.Paths() {
		list.WriteString(path + "\t" + p.files[path].sha + "\n")
	}
	return Hash([]byte(list.String()))
}

// Settings returns the [SourceFile] that makes this pack of a folder with its files.
func (p *Pack) Settings() value.Value {
	settings := value.Merge(value.Object(value.M("format", value.String("molen/pack-source@1"))), p.about)
	return settings.With(value.M("solid", value.Bool(p.solid)))
}

// Hash returns a SHA-256 as manifests write it.
func Hash(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

func parse(data []byte) (value.Value, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return value.Value{}, err
	}
	doc, _, err := value.ParseDocument(text)
	return doc, err
}

// parseAs returns a valid document of a kind, with its defaults.
func parseAs(kind, name string, data []byte) (value.Value, error) {
	doc, err := parse(data)
	if err == nil {
		err = document.Check(kind, doc)
	}
	if err != nil {
		return value.Value{}, inFile(name, err)
	}
	return document.WithDefaults(kind, doc), nil
}

// inFile gives plain text, so that a report which shows the error keeps the file's name.
func inFile(name string, err error) error {
	return fmt.Errorf("%s: %s", document.Escape(name), document.FirstIssue(err).Error())
}
