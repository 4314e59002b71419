package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// A volume is the whole file system, or on Windows one drive, as an fs.FS.
type volume struct {
	fs.FS
	root string
}

// locate returns a file's volume, and its name there.
func locate(file string) (volume, string, error) {
	absolute, err := filepath.Abs(file)
	root := filepath.VolumeName(absolute) + string(filepath.Separator)
	name := filepath.ToSlash(strings.TrimPrefix(absolute, root))
	if name == "" {
		name = "."
	}
	return volume{os.DirFS(root), root}, name, err
}

// display returns a name of the volume as the user would type it.
func (v volume) display(name string) string {
	absolute := filepath.Join(v.root, filepath.FromSlash(name))
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, absolute); err == nil && len(relative) < len(absolute) {
		return relative
	}
	return absolute
}

// inFile says which file an error is about.
func inFile(file string, err error) error {
	if report, ok := err.(*document.Report); ok { //nolint:errorlint // a wrapped one names its own file
		return fmt.Errorf("%s:\n%w", file, report)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

func readText(file string) (string, error) {
	v, name, err := locate(file)
	if err != nil {
		return "", err
	}
	text, err := textfile.Read(v, name)
	return text, inFile(file, err)
}

func (s *session) parseJSON(file, text string) (value.Value, error) {
	if isBundle(file) {
		return value.Value{}, fmt.Errorf("%s is a bundle, which stands only for a scene; expected a JSON document", file)
	}
	doc, warnings, err := value.ParseDocument(text)
	for _, warning := range warnings {
		s.warn(file + ": " + warning)
	}
	return doc, inFile(file, err)
}

// readDocument reads a JSON file, and makes of it what interpret does.
func readDocument[T any](s *session, file string, interpret func(value.Value) (T, error)) (result T, err error) {
	text, err := readText(file)
	if err != nil {
		return result, err
	}
	doc, err := s.parseJSON(file, text)
	if err != nil {
		return result, err
	}
	result, err = interpret(doc)
	return result, inFile(file, err)
}
