package compat

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

const module = "github.com/molen-sim/molen"

var private = regexp.MustCompile(`/internal(/|$)|^` + module + `/(samples|bench|scripts|cmd)(/|$)`)

func isPublic(path string) bool {
	return strings.HasPrefix(path+"/", module+"/") && !private.MatchString(path)
}

type goPackage struct{ ImportPath, Dir, Export string }

// goPackages returns the public packages and all that they import, compiled.
var goPackages = sync.OnceValue(func() (all []goPackage) {
	list := func(args ...string) []byte {
		command := exec.Command("go", append([]string{"list"}, args...)...)
		command.Dir, command.Stderr = checkout, os.Stderr
		return must.Get(command.Output())
	}
	public := slices.DeleteFunc(strings.Fields(string(list("-find", "./..."))), func(path string) bool { return !isPublic(path) })
	for in := json.NewDecoder(bytes.NewReader(list(append([]string{"-export", "-deps", "-json=ImportPath,Dir,Export"}, public...)...))); in.More(); {
		var p goPackage
		must.Do(in.Decode(&p))
		all = append(all, p)
	}
	return all
})

// goSources returns the files that each public package has on a platform.
func goSources(t *testing.T, goos, goarch string) map[string][]string {
	if runtime.GOARCH == "wasm" {
		t.Skip("needs the go command")
	}
	platform, sources := build.Default, map[string][]string{}
	platform.GOOS, platform.GOARCH = goos, goarch
	for _, p := range goPackages() {
		if !strings.HasPrefix(p.ImportPath, module) {
			continue
		}
		// Reading the internal ones too tells go test's cache that they matter.
		if found := must.Get(platform.ImportDir(p.Dir, 0)); isPublic(p.ImportPath) {
			for _, name := range found.GoFiles {
				sources[p.ImportPath] = append(sources[p.ImportPath], string(must.Get(os.ReadFile(filepath.Join(p.Dir, name)))))
			}
		}
	}
	return sources
}

// declarations checks a package without its functions' bodies. An import that only
// wasm has is missing, which matters only if an exported name depends on it.
func declarations(path string, sources []string, imports types.Importer) *types.Package {
	positions := token.NewFileSet()
	var files []*ast.File
	for _, source := range sources {
		files = append(files, must.Get(parser.ParseFile(positions, "", source, parser.SkipObjectResolution)))
	}
	config := types.Config{Importer: imports, IgnoreFuncBodies: true, Sizes: types.SizesFor("gc", "amd64"), Error: func(error) {}}
	p, _ := config.Check(path, positions, files, nil)
	return p
}

func TestGoAPI(t *testing.T) {
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		if i := slices.IndexFunc(goPackages(), func(p goPackage) bool { return p.ImportPath == path }); i >= 0 {
			return os.Open(goPackages()[i].Export)
		}
		return nil, os.ErrNotExist
	})
	list := func(goos, goarch string) []string {
		var public []*types.Package
		for path, sources := range goSources(t, goos, goarch) {
			public = append(public, declarations(path, sources, compiled))
		}
		api := describe(public)
		for _, line := range without(api.unnamable, nil) {
			t.Errorf("on %s, a user cannot name a type in: %s", goos, line)
		}
		return api.facts
	}
	facts := list("linux", "amd64")
	for _, line := range without(list("js", "wasm"), facts) {
		facts = append(facts, strings.Replace(line, ",", " (js-wasm),", 1))
	}
	checkListing(t, "go.txt", facts)
}

// plantedGo is an internal package, and then a public one.
const plantedGo = `package hid
type Gear struct{ Teeth int }
func (Gear) Turn() {}
type Secret int
---
package toy
import "` + module + `/internal/hid"
const Limit = 16
var Usual Box[int]
type Gear = hid.Gear
type Kind uint8
type base struct{ Depth int }
func (*base) Close() error
type Box[T any] struct {
	base
	Item T ` + "`json:\"item\"`" + `
	count int
}
func (b Box[T]) Each(visit func(item T) bool)
type Shape interface{ Area() float64 }
type Sealed interface{ Name() string; seal() }
func Pack[Elem comparable](items ...Elem) (*Box[Elem], Gear)
`

type onePackage struct{ *types.Package }

func (p onePackage) Import(string) (*types.Package, error) { return p.Package, nil }

func describePlanted(source string) *goAPI {
	hidden, public, _ := strings.Cut(source, "---")
	imports := onePackage{declarations(module+"/internal/hid", []string{hidden}, nil)}
	return describe([]*types.Package{declarations(module+"/toy", []string{public}, imports)})
}

func TestGoAPICatchesABreak(t *testing.T) {
	checkEdits(t, plantedGo, func(source string) []string { return describePlanted(source).facts }, []edit{
		{"Pack", "Wrap", true},
		{"= 16", "= 17", true},
		{"Box[int]", "Box[string]", true},
		{"uint8", "uint16", true},
		{"Teeth", "Cogs", true},
		{"Turn()", "Turn(int)", true},
		{"Depth int", "Depth int64", true},
		{"Close", "close", true},
		{`"item"`, `"thing"`, true},
		{"Teeth int", "Teeth int; oil []int", true},
		{"(b Box[T])", "(b *Box[T])", true},
		{"Area() float64", "Area() float64; Edges() int", true},
		{"Elem comparable", "Elem ~int", true},
		{"...Elem", "[]Elem", true},
		{"Elem", "E", false},
		{"visit func(item T)", "f func(each T)", false},
		{"count int", "Count int", false},
		{"seal()", "seal(); Size() int", false},
		{"type Gear = hid.Gear", "type Gear struct{ Teeth int }\nfunc (Gear) Turn()", false},
	})
}

func TestGoAPICatchesATypeWithNoPublicName(t *testing.T) {
	for added, want := range map[string]int{
		"": 0, "type Option func(*base)": 0, "type Visit func(hid.Secret)": 1,
		"func F() hid.Gear": 0, "func F() hid.Secret": 1, "var V []*base": 1, "type T struct{ F func(Box[base]) }": 1, "func F(js.Value)": 1,
	} {
		if got := describePlanted(plantedGo + added).unnamable; len(got) != want {
			t.Errorf("%q: %q", added, got)
		}
	}
}
