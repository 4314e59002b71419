package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/cli/internal/scaffold"
	"github.com/molen-sim/molen/cli/internal/scaffold/bricks/rules"
	"github.com/molen-sim/molen/kernel"
)

// If the typings of go are out of date, run `go run . types` in cli/internal/scaffold/bricks.
func TestEveryTemplatePassesAsItStands(t *testing.T) {
	for _, template := range scaffold.Templates {
		t.Run(template.Name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			program, create := cli.Program{}, []string{"new", dir, "--template", template.Name}
			if template.InGo() {
				program.Plugins, create = []kernel.Plugin{rules.Plugin}, append(create, "--molen", "..")
			}
			for _, args := range [][]string{create, {"replay", dir, "--strict"}, {"types", dir, "--check"}, {"sim", "run", dir, "--ticks", "1"}} {
				var out strings.Builder
				if code := program.Run(t.Context(), args, &out, &out); code != 0 {
					t.Fatalf("molen %s: exit %d\n%s", args[0], code, &out)
				}
			}
			checkAsAnEditor(t, dir)
		})
	}
}

// checkAsAnEditor holds a project's documents to the schemas that its settings give them.
func checkAsAnEditor(t *testing.T, dir string) {
	var settings struct {
		Schemas []struct {
			FileMatch []string
			URL       string
		} `json:"json.schemas"`
	}
	decodeFile(t, filepath.Join(dir, ".vscode", "settings.json"), &settings)
	checked := 0
	for _, rule := range settings.Schemas {
		schema, err := jsonschema.NewCompiler().Compile(filepath.Join(dir, rule.URL))
		if err != nil {
			t.Fatal(err)
		}
		for _, pattern := range rule.FileMatch {
			top, _ := filepath.Glob(filepath.Join(dir, pattern))
			levels, _ := filepath.Glob(filepath.Join(dir, "levels", pattern))
			for _, file := range append(top, levels...) {
				var doc any
				decodeFile(t, file, &doc)
				if err := schema.Validate(doc); err != nil {
					t.Errorf("%s: %v", file, err)
				}
				checked++
			}
		}
	}
	if checked < 4 {
		t.Errorf("%d documents have a schema; want a project, a scene, a fixture and its assertions", checked)
	}
}

func decodeFile(t *testing.T, file string, into any) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}
