package imports_test

import (
	"go/build"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

// importsOf returns the packages of molen that the one in a folder imports, its tests aside.
func importsOf(name string) (imports []string) {
	for _, imported := range must.Get(build.ImportDir("../../"+name, 0)).Imports {
		if own, ok := strings.CutPrefix(imported, module); ok {
			imports = append(imports, own)
		}
	}
	return imports
}

// sharedIndexes are written on the public packages alone, so a game could have written them.
var sharedIndexes = []string{"internal/boxtree", "internal/grouping"}

func TestPluginsUseNothingThatAGameCannot(t *testing.T) {
	for _, name := range sharedIndexes {
		for _, imported := range importsOf(name) {
			if strings.Contains(imported, "internal") {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
	for _, name := range []string{
		"gameplay", "gameplay/ambient", "gameplay/figures", "physics", "physics/character", "physics/kinematics", "physics/navigation", "physics/platformer", "physics/rigid", "physics/vehicle",
	} {
		imports := importsOf(name)
		if !slices.Contains(imports, "kernel") {
			t.Errorf("%s is no plugin: it imports %v", name, imports)
		}
		for _, imported := range imports {
			isOwn := name != "gameplay" && strings.HasPrefix(imported, "physics/") || strings.HasPrefix(imported, name+"/internal/")
			isChecker := (name == "physics/rigid" || name == "gameplay/ambient") && imported == "internal/text/document" // which checks JSON, and knows of no world
			if strings.Contains(imported, "internal") && !isOwn && !isChecker && !slices.Contains(sharedIndexes, imported) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

func TestScenesAndDrawingImportNoSubsystem(t *testing.T) {
	for _, name := range []string{"scene", "internal/stage", "internal/text/document"} {
		for _, imported := range importsOf(name) {
			if imported == "gameplay" || strings.HasPrefix(imported, "physics") {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}
