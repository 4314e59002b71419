package cli_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/tools/txtar"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
)

// A savedGame is a folder that holds testdata/saved.game, and what molen makes of it.
type savedGame struct {
	*testing.T
	dir string
}

func newSavedGame(t *testing.T) savedGame {
	g := savedGame{t, filepath.Join(t.TempDir(), "mes créations")}
	archive, err := txtar.ParseFile("testdata/saved.game")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		g.write(f.Name, string(f.Data))
	}
	var heights bytes.Buffer
	if err := png.Encode(&heights, image.NewGray16(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	g.write("heights.png", heights.String())
	project := g.read("project.json")
	g.write("project.json", `{"format": "molen/project@1", "name": "étang", "version": "1", "types": ["types.json"]}`)
	g.must("sim run @scene.json --ticks 1 --save @old.json")
	g.write("project.json", project)
	g.must("sim run @scene.json --ticks 3 --commands @commands.json --record @run.mrec --save @save.json")
	g.must("replay @run.replay.json --record")
	return g
}

func (g savedGame) write(name, text string) {
	file := filepath.Join(g.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		g.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		g.Fatal(err)
	}
}

func (g savedGame) read(name string) string {
	data, err := os.ReadFile(filepath.Join(g.dir, name))
	if err != nil {
		g.Fatal(err)
	}
	return string(data)
}

// args splits a command line, in which @ stands for the game's folder.
func (g savedGame) args(line string) (args []string) {
	for word := range strings.FieldsSeq(line) {
		args = append(args, strings.Replace(word, "@", g.dir+string(filepath.Separator), 1))
	}
	return args
}

func (g savedGame) run(line string) (output string, code int) {
	var out strings.Builder
	code = cli.Program{}.Run(g.Context(), g.args(line), &out, &out)
	return out.String(), code
}

func (g savedGame) must(line string) string {
	output, code := g.run(line)
	if code != 0 {
		g.Fatalf("molen %s: exit %d\n%s", line, code, output)
	}
	return output
}

// with runs a command while one file is in another form.
func (g savedGame) with(name string, form func(string) string, line string) (output string, code int) {
	clean := g.read(name)
	g.write(name, form(clean))
	defer g.write(name, clean)
	return g.run(line)
}

// A run from save.json warns if the world's identity is not the clean one.
const resume = "sim run @scene.json --ticks 2 --hash --from @save.json"

// textKinds has, for each kind of text file, a command whose output depends on it.
var textKinds = [][2]string{
	{"project.json", resume},
	{"types.json", resume},
	{"base.json", resume},
	{"scene.json", resume},
	{"terrain.json", resume},
	{"save.json", resume},
	{"croak.js", resume},
	{"à manger/feed.ts", resume},
	{"à manger/label.js", resume},
	{"à manger/food.json", resume},
	{"up.js", "sim run @scene.json --ticks 1 --hash --from @old.json"},
	{"mod.json", "sim run @scene.json --ticks 1 --hash --with @mod.json"},
	{"commands.json", "sim run @scene.json --ticks 3 --hash --commands @commands.json"},
	{"assert.json", "sim run @scene.json --ticks 1 --assert @assert.json"},
	{"run.replay.json", "replay @run.replay.json"},
	{"delta.json", "validate @delta.json"},
	{"terms.json", "ticket --token 0123456789abcdef0123456789abcdef --room r --seat a --terms @terms.json"},
}

func replacing(old, fresh string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, old, fresh) }
}

func matching(pattern, fresh string) func(string) string {
	compiled := regexp.MustCompile(pattern)
	return func(text string) string { return compiled.ReplaceAllString(text, fresh) }
}

func prefixed(prefix string) func(string) string {
	return func(text string) string { return prefix + text }
}

func always(text string) func(string) string { return func(string) string { return text } }

func asUTF16(order binary.AppendByteOrder, mark string) func(string) string {
	return func(text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(mark + strings.ReplaceAll(text, "\n", "\r\n"))) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
}

const (
	wholeNumber = `([ \[]\d+)([,\]}\n])`
	lfsPointer  = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
)

var textForms = []struct {
	name, only string // only is an extension, or "" for all
	form       func(string) string
	cause      string // "" if it makes no difference
}{
	{"BOM", "", prefixed("\uFEFF"), ""},
	{"CRLF", "", replacing("\n", "\r\n"), ""},
	{"CR", "", replacing("\n", "\r"), ""},
	{"no last line end", "", matching(`\n$`, ""), ""},
	{"UTF-16LE", "", asUTF16(binary.LittleEndian, "\uFEFF"), ""},
	{"UTF-16BE", "", asUTF16(binary.BigEndian, "\uFEFF"), ""},
	{"comments", ".json", replacing("\n", " /* é */ // \"a\n"), ""},
	{"trailing commas", ".json", matching(`([^\s\[{])(\s*[\]}]\s*\n)`, "$1,$2"), ""},
	{"30.0", ".json", matching(wholeNumber, "$1.0$2"), ""},
	{"3e1", ".json", func(text string) string { return matching(wholeNumber, "${1}e0$2")(replacing(" 30,", " 3e1,")(text)) }, ""},

	{"UTF-16 without a mark", "", asUTF16(binary.LittleEndian, ""), "without a byte order mark"},
	{"Latin-1", "", prefixed("\"caf\xe9\"\n"), "0xE9 is not UTF-8"},
	{"a merge conflict", "", prefixed("<<<<<<< HEAD\n"), "merge conflict"},
	{"an LFS pointer", "", always(lfsPointer), "git lfs pull"},
	{"curly quotes", "", prefixed("[“a”]\n"), "straight"},
	{"empty", "", always(""), "empty"},
	{"deep", "", prefixed(strings.Repeat("[", 100_000)), "more than 512 deep"},
	{"a no-break space", ".json", prefixed("\u00a0"), "U+00A0"},
	{"a repeated key", ".json", matching(`\{(\s*)("\w+"):`, "{$1$2: 0, $2:"), "more than once"},
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	g := newSavedGame(t)
	steady := matching(`eyJ\S+|\d[\d.]* ?[mµ]?s\b`, "") // a ticket has its time in it
	clean, outputs := map[string]string{}, map[string]string{}
	for _, kind := range textKinds {
		if clean[kind[0]] = g.read(kind[0]); outputs[kind[1]] == "" {
			outputs[kind[1]] = steady(g.must(kind[1]))
		}
	}
	for _, f := range textForms {
		for _, kind := range textKinds {
			switch name := kind[0]; {
			case !strings.HasSuffix(name, f.only):
			case f.cause == "": // all files at once
				g.write(name, f.form(clean[name]))
			default:
				if got, _ := g.with(name, f.form, kind[1]); !strings.Contains(got, f.cause) || !strings.Contains(got, filepath.Base(name)) {
					t.Errorf("%s, %s: got\n%s\nwant the file's name and %q", name, f.name, got, f.cause)
				}
			}
		}
		if f.cause != "" {
			continue
		}
		for line, want := range outputs {
			if got, _ := g.run(line); steady(got) != want {
				t.Errorf("%s, %s: got\n%s\nwant\n%s", f.name, line, got, want)
			}
		}
		for name, text := range clean {
			g.write(name, text)
		}
	}
	if got, _ := g.with("croak.js", prefixed("// a comment\n"), resume); !strings.Contains(got, "different world") {
		t.Errorf("a change of identity does not show:\n%s", got)
	}
}

func TestMangledBinaryFilesNameTheCause(t *testing.T) {
	t.Parallel()
	g := newSavedGame(t)
	g.must("bundle @scene.json --out @out")
	made, _ := os.ReadDir(filepath.Join(g.dir, "out"))
	g.write("game.zip", g.read("out/"+made[0].Name()))
	for name, line := range map[string]string{
		"heights.png": resume, "run.mrec": "replay @run.mrec --scene @scene.json", "game.zip": "validate @game.zip",
	} {
		g.must(line)
		for _, f := range []struct {
			form  func(string) string
			cause string
		}{
			{replacing("\r\n", "\n"), "line ends"},
			{matching("\r?\n", "\r\n"), "line ends"},
			{asUTF16(binary.LittleEndian, "\uFEFF"), "PowerShell"},
			{always(lfsPointer), "git lfs pull"},
		} {
			if name == "game.zip" && f.cause == "line ends" { // a zip's signature has none
				continue
			}
			if got, code := g.with(name, f.form, line); code != 1 || !strings.Contains(got, f.cause) {
				t.Errorf("%s: exit %d, %s\nwant %q", name, code, got, f.cause)
			}
		}
	}
}

func TestMisspeltPathsNameTheCause(t *testing.T) {
	t.Parallel()
	g := newSavedGame(t)
	if _, err := os.Stat(filepath.Join(g.dir, "SCENE.json")); err == nil {
		t.Skip("this file system ignores case")
	}
	for _, c := range [][4]string{
		{"scene.json", "croak.js", "Croak.js", "upper and lower case"},
		{"scene.json", "à manger", "À manger", "upper and lower case"},
		{"scene.json", "à manger", "a\u0300 manger", "NFD"},
		{"scene.json", "manger/", `manger\\`, "forward slashes"},
		{"scene.json", "manger/f", `manger\F`, "/ in paths"},
		{"à manger/feed.ts", "./label.js", "./Label", "upper and lower case"},
		{"à manger/feed.ts", "./label.js", "../a\u0300 manger/label.js", "NFD"},
		{"à manger/feed.ts", "./label.js", `./..\\label.js`, "/ between folders"},
	} {
		if got, code := g.with(c[0], replacing(c[1], c[2]), resume); code != 1 || !strings.Contains(got, c[3]) {
			t.Errorf("%s: exit %d, %s\nwant %q", c[2], code, got, c[3])
		}
	}
}

func TestRecordingAFixtureLosesNothing(t *testing.T) {
	t.Parallel()
	g := newSavedGame(t)
	const start = `{"format": "molen/replay@1", "engine": "any", "scene": "scene.json", "ticks": 2, `
	for _, c := range []struct {
		rest string
		kept []string
	}{
		{`"seed": 12345678901234567890, "ticks": 3.0}`, []string{"12345678901234567890", `"ticks": 2`, "3.0"}},
		{"\r\n" + `"seed": 1}`, []string{"\"seed\": 1,\r\n"}},
		{"// a\r\n" + `"expected": {/* b */ "stateHash": "x", "tickHashes": ["x" // c` + "\r\n]}, /* d */ \"content\": {/* e */},} // f",
			[]string{"// a\r\n", "/* b */", "// c\r\n", "/* d */", "/* e */", "// f"}},
	} {
		g.write("run.replay.json", start+c.rest)
		g.must("replay @run.replay.json --record")
		g.must("replay @run.replay.json")
		for _, want := range c.kept {
			if got := g.read("run.replay.json"); strings.Count(got, want) != 1 {
				t.Errorf("want %q once in\n%s", want, got)
			}
		}
	}
}

func TestATokenIgnoresItsLineEnd(t *testing.T) {
	const secret = "0123456789abcdef0123456789abcdef"
	var out strings.Builder
	cli.Program{}.Run(t.Context(), []string{"ticket", "--room", "r", "--seat", "a", "--token", secret + "\r\n"}, &out, &out)
	if _, err := jwt.Parse(strings.TrimSpace(out.String()), func(*jwt.Token) (any, error) { return []byte(secret), nil }); err != nil {
		t.Error(err, out.String())
	}
}

func TestAnExportedGameReadsFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	g := newSavedGame(t)
	identity := func() string {
		packed, _, err := wasm.Pack(os.DirFS(g.dir), "scene.json", scene.Options{TypeScript: typescript.Transpile})
		if err != nil {
			t.Fatal(err)
		}
		var sent wasm.Game
		if data, err := json.Marshal(packed); err != nil || json.Unmarshal(data, &sent) != nil {
			t.Fatal("the game does not pass through JSON: ", err)
		}
		loaded, err := sent.Load(scene.Options{})
		if err != nil {
			t.Fatal(err)
		}
		w, err := loaded.Build(kernel.Match{})
		if err != nil {
			t.Fatal(err)
		}
		return w.Identity().JSON().String() + w.Hash()
	}
	clean := identity()
	for _, kind := range textKinds {
		g.write(kind[0], asUTF16(binary.LittleEndian, "\uFEFF")(g.read(kind[0])))
	}
	if got := identity(); got != clean {
		t.Errorf("got %s, want %s", got, clean)
	}
}
