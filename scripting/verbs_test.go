package scripting

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/format/typings"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// listMembers is a script's function that logs the dotted names in an object.
const listMembers = `const list = (o, prefix = '') => {
	for (const key of Object.getOwnPropertyNames(o)) {
		console.log(prefix + key);
		if (typeof o[key] === 'object' && o[key] && !Array.isArray(o[key])) list(o[key], prefix + key + '.');
	}
};`

// actual returns the members of an expression, as a command's handler sees it.
func actual(t *testing.T, expression string) []string {
	orders := kernel.Plugin{Name: "orders", Commands: []kernel.CommandType{kernel.DefineCommandJSON("go", nil)}}
	g := start(t, lettered(listMembers+"molen.onCommand('go', (_, ctx, command) => list("+expression+"))"), orders)
	succeed(t, g.Step(kernel.Command{Source: "p1", Seq: 1, Type: "go", Payload: value.Object()}))
	names := strings.Fields(strings.ReplaceAll(g.logged(), ";", ""))
	if len(names) == 0 {
		t.Fatal(expression, "has no members")
	}
	return names
}

var declarationToken = regexp.MustCompile(`(?s)/\*.*?\*/|=>|"\w*"|\w+|\S`)

// declared returns the dotted names of an interface's members, from all its declarations.
func declared(declarations, name string) (names []string) {
	for _, body := range regexp.MustCompile(`interface `+name+`\b[^{]*\{`).Split(declarations, -1)[1:] {
		tokens := slices.DeleteFunc(declarationToken.FindAllString(body, -1), func(token string) bool {
			return token == "readonly" || strings.HasPrefix(token, "/*")
		})
		names = appendDeclared(names, "", tokens)
	}
	return names
}

// appendDeclared reads members up to the brace that closes them. A property has
// those of its type: between braces, or quoted in a Pick.
func appendDeclared(names []string, prefix string, tokens []string) []string {
	for tokens[0] != "}" {
		name, property, depth := prefix+tokens[0], tokens[1] == ":", 0
		for names = append(names, name); depth > 0 || tokens[0] != ";" && tokens[0] != "}"; tokens = tokens[1:] {
			switch token := tokens[0]; {
			case strings.Contains("{(<", token):
				if depth++; property && depth == 1 && token == "{" {
					names = appendDeclared(names, name+".", tokens[1:])
				}
			case strings.Contains("})>", token):
				depth--
			case property && depth == 1 && token[0] == '"':
				names = append(names, name+"."+strings.Trim(token, `"`))
			}
		}
		if tokens[0] == ";" {
			tokens = tokens[1:]
		}
	}
	return names
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func agree(t *testing.T, name string, actual, declared []string) {
	t.Helper()
	if a, d := without(actual, declared), without(declared, actual); len(a)+len(d) > 0 {
		t.Errorf("%s: %q are not declared, and %q do not exist", name, a, d)
	}
}

func TestTheDeclarationsAreOfWhatScriptsHave(t *testing.T) {
	var game typings.Game
	core := game.String()
	for name, expression := range map[string]string{"Verbs": "molen", "Context": "ctx", "Command": "command", "Console": "console"} {
		agree(t, name, actual(t, expression), without(declared(core, name), []string{"bot"})) // only bots have that: see bot_test.go
	}
	agree(t, "Query", actual(t, "Object.getPrototypeOf(molen.query('transform'))"), declared(core, "Query"))

	var console strings.Builder
	program, err := Compile(lettered(listMembers+"save; list(molen)"), Options{})
	succeed(t, err)
	succeed(t, program.Migration("a", &console)(&kernel.State{}))
	game.Migrations()
	own := without(strings.Fields(strings.ReplaceAll(console.String(), `[molen script "a"]`, "")), declared(core, "Verbs"))
	agree(t, "a migration's Verbs", own, without(declared(game.String(), "Verbs"), declared(core, "Verbs")))
}

// pluginVerbs reads the source, since some verbs exist only in some scenes.
func pluginVerbs(t *testing.T) (names []string) {
	definition := regexp.MustCompile(`DefineVerb\("([\w.]+)\(`)
	for _, folder := range []string{"../gameplay", "../physics"} {
		succeed(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			for _, match := range definition.FindAllSubmatch(source, -1) {
				names = append(names, string(match[1]))
			}
			return err
		}))
	}
	equal(t, slices.Contains(names, "terrain.heightAt"), true)
	return names
}

func TestTheReferenceNamesEachVerb(t *testing.T) {
	page, err := os.ReadFile("../docs/reference/scripting.md")
	succeed(t, err)
	for _, name := range slices.Concat(actual(t, "molen"), actual(t, "ctx"), pluginVerbs(t)) {
		// A row or a paragraph names a namespace once: `nav.go`, `.stop`.
		pattern := "`(molen\\.|ctx\\.)?" + regexp.QuoteMeta(name) + "[`(.]"
		if space, verb, dotted := strings.Cut(name, "."); dotted {
			pattern += "|`(molen\\.)?" + space + "\\b(.|\n`)*\n?`\\.?" + verb + "[`(]"
		}
		if !regexp.MustCompile(pattern).Match(page) {
			t.Errorf("it lacks %s", name)
		}
	}
}
