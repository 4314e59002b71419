package scripting

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

// The verbs must serve any engine, and goja's private fields must have one reader.
func TestOnlyTheEnginesPackagesImportGoja(t *testing.T) {
	allowed := map[string][]string{
		"github.com/dop251/goja": {"internal/compiled", "internal/gojafields", "internal/sandbox", "internal/scopes", "internal/source", "internal/variables"},
		"unsafe":                 {"internal/compiled", "internal/gojafields"},
	}
	importers, folder := map[string][]string{}, os.DirFS(".")
	must.Do(fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		for _, spec := range must.Get(parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)).Imports {
			for library := range allowed {
				if strings.HasPrefix(spec.Path.Value, `"`+library) {
					importers[library] = append(importers[library], path.Dir(name))
				}
			}
		}
		return nil
	}))
	for library, want := range allowed {
		if got := slices.Compact(importers[library]); !slices.Equal(got, want) {
			t.Errorf("%s is imported by %q, and should be by %q", library, got, want)
		}
	}
}
