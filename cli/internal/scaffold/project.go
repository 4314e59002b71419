package scaffold

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/text/unicode/norm"

	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/samples"
)

//go:embed files bricks/*.go bricks/*.json bricks/*.checksums bricks/rules bricks/gen
var own embed.FS

type file struct {
	name string // slash-separated, within the project
	data []byte
}

// additions names the text in files/ of each file that a project gets, unless its game has one.
var additions = []struct{ name, source string }{
	{".gitattributes", "gitattributes"},
	{".github/workflows/ci.yml", "ci.yml"},
	{".gitignore", "gitignore"},
	{".vscode/settings.json", "settings.json"},
	{"README.md", "README.md"},
	{"project.json", "project.json"}, // or one in a folder above would be taken for it
}

// Create writes a project into dir, which need not exist, and returns the number
// of its files. It replaces none, and after an error leaves none. Only a
// template in Go uses checkout, the folder of molen's source.
func (t Template) Create(dir, checkout string) (int, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return 0, err
	}
	name := projectName(filepath.Base(absolute))
	game, err := t.game(name, checkout)
	if err != nil {
		return 0, err
	}
	added, err := t.additionsTo(game, name)
	if err != nil {
		return 0, err
	}
	schemas, err := schemaFiles()
	if err != nil {
		return 0, err
	}
	files := slices.Concat(game, added, schemas)
	return len(files), write(filepath.Clean(dir), files)
}

var (
	accents = regexp.MustCompile(`\p{Mn}`)
	words   = regexp.MustCompile(`[a-z0-9]+`)
)

// projectName spells a folder's name so that JSON, Markdown and a module path all take it as it is.
func projectName(folder string) string {
	plain := accents.ReplaceAllString(norm.NFD.String(strings.ToLower(folder)), "")
	if name := strings.Join(words.FindAllString(plain, -1), "-"); name != "" {
		return name
	}
	return "game"
}

func (t Template) game(name, checkout string) ([]file, error) {
	if t.InGo() {
		return goGame(name, checkout)
	}
	return readFolder(samples.Templates, t.Name)
}

func readFolder(fsys fs.FS, folder string) (files []file, err error) {
	err = fs.WalkDir(fsys, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		files = append(files, file{strings.TrimPrefix(name, folder+"/"), data})
		return err
	})
	return files, err
}

func (t Template) additionsTo(game []file, name string) (files []file, err error) {
	texts, err := template.ParseFS(own, "files/*")
	if err != nil {
		return nil, err
	}
	facts := struct {
		Template
		Project, Version, Match string
	}{t, name, version.Number, matchArguments(game)}
	for _, addition := range additions {
		if slices.ContainsFunc(game, func(f file) bool { return f.name == addition.name }) {
			continue
		}
		var text bytes.Buffer
		if err := texts.ExecuteTemplate(&text, addition.source+".tmpl", facts); err != nil {
			return nil, err
		}
		files = append(files, file{addition.name, text.Bytes()})
	}
	return files, nil
}

var usesSeats = regexp.MustCompile(`\$join|molen\.match\b`)

// matchArguments returns what to give molen match, or "" if no script of the game
// knows of seats. The first script in bots/ plays them all.
func matchArguments(game []file) string {
	if !slices.ContainsFunc(game, func(f file) bool { return strings.HasPrefix(f.name, "scripts/") && usesSeats.Match(f.data) }) {
		return ""
	}
	arguments := ". --players 4 --ticks 300 --rtt 200ms --jitter 20ms --loss 5%"
	if i := slices.IndexFunc(game, func(f file) bool { return path.Dir(f.name) == "bots" }); i >= 0 {
		arguments += " --bot " + game[i].name
	}
	return arguments
}

// schemaFiles returns what molen schema --out gen writes.
func schemaFiles() (files []file, err error) {
	for _, kind := range document.Kinds() {
		schema, err := stock.Schema(kind)
		if err != nil {
			return nil, err
		}
		files = append(files, file{"gen/" + kind + ".schema.json", append(schema.AppendIndented(nil), '\n')})
	}
	return files, nil
}
