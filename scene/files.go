package scene

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/lettercase"
	"github.com/molen-sim/molen/internal/text/links"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// A loader reads the files of one scene.
type loader struct {
	fsys  fs.FS
	links *linkRule // which fsys keeps to
	Options
	asked         string   // the file that the caller named
	project       *Project // nil if there is none
	files         []string
	packs         openedPacks
	content       keyframe.Content // of the packs; nil if they have no types
	contentDigest string           // their hash with LF line ends, which git does not change
	modFiles      []string         // the files that overlays name in their own folders

	art     *art.Library
	catalog art.Catalog // nil unless fsys is one

	validating   bool             // nothing will run
	settings     []document.Field // the keys that plugins add to a scene
	vocabulary   *vocabulary      // of the scene that was loaded
	hud          *hud.Block       // its hud
	compiled     reloadable       // its scripts
	contentPaths [][]string       // the settings that were given to ReadFiles
	codeTexts    []string         // of the scripts and all that they import
}

// newLoader returns a loader for the file that the caller named. That name and those in
// opts may be in any letter case that fsys takes. Names in documents must be exact.
func newLoader(fsys fs.FS, file string, opts Options) *loader {
	given := append([]string{file, opts.Project}, opts.Overlays...)
	catalog, _ := fsys.(art.Catalog)
	rule := newLinkRule(fsys, file, opts)
	return &loader{catalog: catalog, fsys: lettercase.Exact(links.Guard{FS: fsys, Check: rule.check}, given...), links: rule, Options: opts, asked: file}
}

func (l *loader) input(file string) {
	if l.OnFile != nil {
		l.OnFile(l.packs.onDisk(file))
	}
}

func (l *loader) display(file string) string {
	file = l.packs.shown(file)
	if l.Display != nil {
		file = l.Display(file)
	}
	return document.Escape(file)
}

func (l *loader) warn(file, text string) {
	if l.Warn != nil {
		l.Warn(l.display(file) + ": " + document.Escape(text))
	}
}

func (l *loader) note(file string) {
	if !slices.Contains(l.files, file) {
		l.files = append(l.files, file)
	}
	l.input(file)
}

func (l *loader) bytes(file string) ([]byte, error) {
	l.note(file)
	data, err := textfile.Bytes(l.fsys, file)
	return data, l.naming(file, err)
}

func (l *loader) text(file string) (string, error) {
	l.note(file)
	text, err := textfile.Read(l.fsys, file)
	return text, l.naming(file, err)
}

func (l *loader) naming(file string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", l.display(file), err)
	}
	return nil
}

// A source is a document with the right structure, and the issues that further
// checks have found in it.
type source struct {
	value.Value
	kind, file string
	issues     []*value.Error
	layers     []layer // nil unless it is a scene with bases or overlays

	removals map[owner][]*removal // of components, by overlays
	removed  []owner              // their owners, in order
}

// read returns the document in a file, with its top-level defaults filled in.
func (l *loader) read(kind, file string) (*source, error) {
	doc, err := l.parse(file)
	if err != nil {
		return nil, err
	}
	return l.checked(kind, file, doc)
}

func (l *loader) parse(file string) (value.Value, error) {
	text, err := l.text(file)
	if err != nil {
		return value.Value{}, err
	}
	doc, warnings, err := value.ParseDocument(text)
	for _, warning := range warnings {
		l.warn(file, warning)
	}
	return doc, l.naming(file, err)
}

func (l *loader) checked(kind, file string, doc value.Value) (*source, error) {
	s := &source{Value: document.WithDefaults(kind, doc), kind: kind, file: file}
	if err := document.Check(kind, doc, l.settings...); err != nil {
		return nil, l.locate(s, err)
	}
	return s, nil
}

// flag records err, unless it is nil, as an issue of the place under path.
func (s *source) flag(err error, path ...string) {
	if err != nil && !s.hasTooManyIssues() {
		s.issues = append(s.issues, document.IssueAt(err, path...))
	}
}

// hasTooManyIssues reports whether there are too many issues to look for more.
func (s *source) hasTooManyIssues() bool { return len(s.issues) >= document.MaxIssues }

// report returns the report of a document's issues, or nil.
func (l *loader) report(s *source) error {
	if len(s.layers) > 0 && len(s.issues) > 0 {
		return l.blame(s)
	}
	if err := document.NewReport(s.kind, s.Value, s.issues); err != nil {
		return l.locate(s, err)
	}
	return nil
}

// locate names the file after a report, unless it is the one asked for.
func (l *loader) locate(s *source, report error) error {
	if s.file == l.asked {
		return report
	}
	return fmt.Errorf("%w\n\nin %s", report, l.display(s.file))
}
