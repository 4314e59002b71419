// Package typescript erases the types from a script, and turns its imports and
// exports into code that package scripting can link. It is apart from that
// package so that a program with neither does not link esbuild.
package typescript

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/scripting/internal/source"
)

// These options make erasing leave fields and imports as they were written.
const tsconfig = `{"compilerOptions":{"useDefineForClassFields":true,"verbatimModuleSyntax":true}}`

// Transpile returns source without its type syntax, and a source map. It checks
// no types. Enums, namespaces that hold code and parameter properties cannot be
// erased, and are errors. An error starts with file:line:column.
//
// A file that imports or exports comes back as CommonJS, and may also be
// JavaScript, if its name ends in .js or .mjs. Nothing is bundled or minified, since
// esbuild would then fold constants with the platform's maths.
func Transpile(file, source string) (js string, sourceMap []byte, err error) {
	source = textfile.Plain(source)
	if strings.Contains(source, "sourceMappingURL=data:") {
		// esbuild would give places in whatever that map names. It heeds only the last comment.
		source += "\n//# sourceMappingURL=none"
	}
	options := api.TransformOptions{
		Loader:         api.LoaderTS,
		Target:         api.ESNext,
		Sourcefile:     "script.ts", // readers of source maps take the name for a URL
		Sourcemap:      api.SourceMapExternal,
		SourcesContent: api.SourcesContentExclude,
		LegalComments:  api.LegalCommentsNone,
		TsconfigRaw:    tsconfig,
	}
	if strings.HasSuffix(file, ".js") || strings.HasSuffix(file, ".mjs") {
		options.Loader = api.LoaderJS
	}
	result := api.Transform(source, options)
	if len(result.Errors) > 0 {
		return "", nil, syntaxError(file, result.Errors[0])
	}
	if options.Loader == api.LoaderTS {
		if err := refuseGenerated(file, source, string(result.Code), result.Map); err != nil {
			return "", nil, err
		}
	}
	if isModule(source, result.Code, options) {
		options.Format = api.FormatCommonJS
		if result = api.Transform(source, options); len(result.Errors) > 0 {
			return "", nil, syntaxError(file, result.Errors[0])
		}
	}
	return string(result.Code), result.Map, nil
}

func syntaxError(file string, m api.Message) error {
	at := m.Location
	if at == nil {
		return fmt.Errorf("%s: SyntaxError: %s", file, m.Text)
	}
	if strings.HasPrefix(m.Text, "Top-level await") { // esbuild blames the output format
		m.Text = "a script cannot await; use molen.after, or a generator"
	}
	m.Text += source.Hint(at.LineText[min(at.Column, len(at.LineText)):])
	column := utf8.RuneCountInString(at.LineText[:min(at.Column, len(at.LineText))]) + 1
	return fmt.Errorf("%s:%d:%d: SyntaxError: %s", file, at.Line, column, m.Text)
}

// A construct is known by a line that esbuild prints for it, together with the
// source text that the line maps back to. Going by the output leaves comments,
// strings and ambient declarations alone without a second parser.
type construct struct {
	printed, written *regexp.Regexp
	message          string
}

const (
	gap     = `(\s|/\*.*?\*/)+`
	closure = `^(export )?(var |let |\(\(|\S+ = /\* @__PURE__ \*/ \(\()`
)

var constructs = []construct{
	{
		regexp.MustCompile(closure),
		regexp.MustCompile(`^(export` + gap + `)?(const` + gap + `)?enum(` + gap + `|$)`),
		source.EnumProblem,
	},
	{
		regexp.MustCompile(closure),
		regexp.MustCompile(`^(export` + gap + `)?(namespace|module)` + gap + `[\pL_$]`),
		"a namespace that holds code is not just type syntax; use an object",
	},
	{
		regexp.MustCompile(`^this(\.\S+|\[".*"\]) = \S+;$`),
		regexp.MustCompile(`^([^t(<]|t[^h]|th[^i]|thi[^s]|this[\pL\pN_$]|(t|th|thi)$)`), // anything but `this`
		"a parameter property is not just type syntax; declare the field and assign it in the constructor",
	},
}

// refuseGenerated reports the first line of js that source does not spell out.
func refuseGenerated(file, source, js string, sourceMap []byte) error {
	if strings.TrimSpace(js) == "" {
		return nil // the map of nothing has no mappings, which Parse rejects
	}
	positions, err := sourcemap.Parse("", sourceMap)
	if err != nil {
		return fmt.Errorf("%s: reading the source map: %w", file, err)
	}
	written := strings.Split(strings.NewReplacer("\u2028", "\n", "\u2029", "\n").Replace(source), "\n")
	for i, printed := range strings.Split(js, "\n") {
		code := strings.TrimLeft(printed, " ")
		for _, c := range constructs {
			if !c.printed.MatchString(code) {
				continue
			}
			// A parenthesis that only opens a statement has no mapping of its own.
			_, _, line, column, ok := positions.Source(i+1, len(printed)-len(strings.TrimPrefix(code, "(")))
			if !ok && i == 0 {
				line, column, ok = 1, 0, true // the library drops mappings to the very start
			}
			if !ok || line > len(written) {
				continue
			}
			before, text := cutAtUnit(written[line-1], column)
			inTemplate := strings.HasPrefix(text, "`") || strings.HasPrefix(text, "}")
			if !inTemplate && c.written.MatchString(text) {
				return fmt.Errorf("%s:%d:%d: %s", file, line, utf8.RuneCountInString(before)+1, c.message)
			}
		}
	}
	return nil
}

// cutAtUnit splits line after so many UTF-16 code units.
func cutAtUnit(line string, units int) (before, after string) {
	for i, r := range line {
		if units <= 0 {
			return line[:i], line[i:]
		}
		units -= utf16.RuneLen(r)
	}
	return line, ""
}
