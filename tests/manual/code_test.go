package manual_test

import (
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

var emptyScene = value.MustParse(`{"format": "molen/scene@3", "name": "example"}`)

// build makes the world of a scene that has these members, and uses every stock plugin.
func build(members value.Value, files fstest.MapFS) (*kernel.World, error) {
	var uses []value.Value
	for _, plugin := range stock.Plugins() {
		uses = append(uses, value.String(plugin.Name))
	}
	doc := value.Merge(emptyScene.With(value.M("uses", value.Array(uses...))), members)
	files["scene.json"] = &fstest.MapFile{Data: []byte(doc.String())}
	loaded, err := scene.Load(files, "scene.json", scene.Options{TypeScript: typescript.Transpile})
	if err != nil {
		return nil, err
	}
	return loaded.Build(kernel.Match{})
}

func checkJSON(body string) error {
	if strings.HasPrefix(body, `"`) {
		body = "{" + body + "}"
	}
	doc, err := value.Parse(body)
	if err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	if kind := document.KindOf(doc); kind != "" {
		return document.Check(kind, doc, must.Get(stock.Settings())...)
	}
	for _, name := range builtInComponents() {
		if doc.Get(name).Defined() {
			entity := value.Object(value.M("components", doc))
			_, err := build(value.Object(value.M("entities", value.Array(entity))), fstest.MapFS{})
			return err
		}
	}
	return document.Check("scene", value.Merge(emptyScene, doc), must.Get(stock.Settings())...)
}

var handledCommand = regexp.MustCompile(`onCommand\(['"](\w+)`)

func checkScript(file, source string) error {
	commands := value.Object()
	for _, handled := range handledCommand.FindAllStringSubmatch(source, -1) {
		commands = commands.With(value.M(handled[1], value.Object()))
	}
	members := value.MustParse(`{"scripts": [{"id": "example", "path": "` + file + `"}]}`).With(value.M("commands", commands))
	if strings.Contains(source, "molen.platformer.") {
		members = members.With(value.M("physics", value.MustParse(`{"engine": "platformer"}`)))
	}
	w, err := build(members, fstest.MapFS{file: {Data: []byte(source)}})
	for err == nil && w.Tick() < 100 {
		err = w.Step()
	}
	return err
}

// goTokens spells code without its layout and comments. A string stays one
// token, so that code inside one does not count as compiled.
func goTokens(code string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	var tokens strings.Builder
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if kind != token.SEMICOLON {
			tokens.WriteString("\x00" + kind.String() + text)
		}
	}
	return tokens.String() + "\x00"
}

var goFiles = sync.OnceValue(func() (files []string) {
	for _, name := range filesOf(".go") {
		files = append(files, goTokens(read(name)))
	}
	return files
})

func checkGo(code string) error {
	quoted := goTokens(code)
	if quoted == goTokens("") || !slices.ContainsFunc(goFiles(), func(file string) bool { return strings.Contains(file, quoted) }) {
		return errors.New("no Go file of the repository has this code: quote an example")
	}
	return nil
}
