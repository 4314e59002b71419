package scripting

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/go-sourcemap/sourcemap"

	"github.com/molen-sim/molen/internal/scripttext"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// A source is one compiled text, and the way back from its code to that text.
type source struct {
	name      string              // in messages
	tag       string              // in stack frames; unlike name, it tells inline scripts apart
	written   string              // as authored, with LF line ends
	js        string              // as parsed
	positions *sourcemap.Consumer // from js to written; nil if they are the same
	tree      *ast.Program        // until it is compiled
	code      *goja.Program       // evaluates to a function of the hidden names
	data      value.Value         // of a JSON file, which has no code

	idleSetup *file.Position // a top-level function setup that nothing refers to

	module   bool // it imports or exports
	requests []*request
	exports  []export
	names    []string // of all that it exports, sorted

	// A script's own source also has what it imports, directly or not.
	modules []*source  // in the order they run
	imports []imported // in the order they were asked for
}

func parseSource(name, tag, text string, transpile Transpiler) (*source, error) {
	text = textfile.Plain(text)
	s := &source{name: cmp.Or(name, "<inline>"), tag: tag, written: text, js: text}
	err := scripttext.Check(s.name, text)
	if err != nil {
		return nil, err
	}
	typed := strings.HasSuffix(name, ".ts")
	if !typed {
		err = s.parse()
	}
	if typed || s.atModuleSyntax(err) {
		if err := s.transpile(transpile); err != nil {
			return nil, err
		}
		if err = s.parse(); err == nil {
			s.findImports(s.tree)
		}
	}
	if err != nil {
		return nil, s.syntaxError(err)
	}
	if declared := idleSetup(s.tree); declared != nil {
		at := s.position(declared.Idx0())
		s.idleSetup = &at
	}
	if async := firstAsync(s.tree); async != nil {
		return nil, fmt.Errorf("%s: SyntaxError: a script cannot have async functions; use molen.after, or a generator", s.locate(s.position(async.Idx0())))
	}
	return s, nil
}

func (s *source) transpile(transpile Transpiler) error {
	if transpile == nil {
		return fmt.Errorf("%s: this program was built without TypeScript and imports; give it typescript.Transpile", s.name)
	}
	js, sourceMap, err := transpile(s.name, s.written)
	s.js = js
	s.positions, _ = sourcemap.Parse("", sourceMap) // nil for a map that is absent or empty
	return err
}

func (s *source) parse() (err error) {
	// With source maps on, the parser would open any file that a comment names.
	s.tree, err = goja.Parse(s.tag, s.js, parser.WithDisableSourceMaps)
	return err
}

func (s *source) position(at file.Idx) file.Position {
	return s.tree.File.Position(int(at) - s.tree.File.Base())
}

func (s *source) compile(used features) (err error) {
	if s.tree == nil {
		return nil
	}
	rewrite(s.tree, used, s.module)
	s.code, err = goja.CompileAST(s.tree, true)
	if s.tree = nil; err != nil {
		return s.syntaxError(err)
	}
	return nil
}

// atModuleSyntax reports whether parsing stopped at the word import or export.
func (s *source) atModuleSyntax(err error) bool {
	syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err)
	if !ok {
		return false
	}
	rest := s.js[min(max(syntax.Offset, 0), len(s.js)):]
	return strings.HasPrefix(rest, "import") || strings.HasPrefix(rest, "export")
}

func (s *source) syntaxError(err error) error {
	var syntax *goja.CompilerSyntaxError
	if !errors.As(err, &syntax) || syntax.File == nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	message := syntax.Message
	if s.atModuleSyntax(err) {
		message += "; a script has no import() or import.meta, so import at the top of the file"
	}
	message += scripttext.Hint(s.js[min(max(syntax.Offset, 0), len(s.js)):])
	return fmt.Errorf("%s: SyntaxError: %s", s.locate(syntax.File.Position(syntax.Offset)), message)
}

// locate returns file:line:column in the text as written.
func (s *source) locate(at file.Position) string {
	line, before := s.trace(at)
	return fmt.Sprintf("%s:%d:%d", s.name, line, utf8.RuneCountInString(before)+1)
}

// writtenBefore returns the text as written, up to a place in the code.
func (s *source) writtenBefore(at file.Position) string {
	number, before := s.trace(at)
	start := 0
	for line := range strings.Lines(s.written) {
		if number--; number == 0 {
			break
		}
		start += len(line)
	}
	return s.written[:min(start+len(before), len(s.written))]
}

// trace finds a place's line as written, and what precedes it there. goja counts
// columns in bytes and source maps in UTF-16 units; people count characters.
func (s *source) trace(at file.Position) (line int, before string) {
	before = lineOf(s.js, at.Line)
	before = before[:min(max(at.Column-1, 0), len(before))]
	if s.positions != nil {
		if mapped, units, ok := original(s.positions, at.Line, len(utf16.Encode([]rune(before)))); ok {
			written := utf16.Encode([]rune(lineOf(s.written, mapped)))
			return mapped, string(utf16.Decode(written[:min(units, len(written))]))
		}
	}
	if s.module { // the lines that esbuild put first
		return 1, ""
	}
	return at.Line, before
}

// original looks leftward, as the library finds nothing past the last mapping.
func original(positions *sourcemap.Consumer, line, column int) (int, int, bool) {
	for ; column >= 0; column-- {
		if _, _, l, c, ok := positions.Source(line, column); ok {
			return l, c, true
		}
	}
	return 0, 0, false
}

func lineOf(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}
