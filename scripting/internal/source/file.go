package source

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/go-sourcemap/sourcemap"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/scripting/internal/scopes"
	"github.com/molen-sim/molen/value"
)

// A File is one script, module or JSON document, and the way back from its code to its text.
type File struct {
	constants constants // of the tree that Syntax gives, once it has

	Tag     string        // names it in stack frames; unlike name, it tells inline scripts apart
	Written string        // the text as authored, with LF line ends
	Code    *goja.Program // evaluates to a function of [Helpers.Arguments]; nil until compiled
	Data    value.Value   // of a JSON file, which has no code

	BuiltIn bool // it is molen's own, and no place in it is shown

	// IdleSetup is the place of a top-level function setup that nothing refers to, or "".
	IdleSetup string

	// Only a script's own file has these: all that it imports, directly or not.
	Modules []*File  // in the order they run
	Imports []Import // in the order they were asked for
	Sites   []Site   // see [File.Watch]

	name      string              // in messages
	js        string              // as parsed
	positions *sourcemap.Consumer // from js to Written; nil if they are the same
	tree      *ast.Program        // nil once compiled
	lines     *file.File          // of js
	syntax    func() (*ast.Program, *scopes.Info)
	located   sync.Map // what Locate has returned, by file.Position; a trace asks at every write
	closures  closures

	watched int // the line that calls [Probe]; 0 if none does

	module   bool // it imports or exports
	requests []*request
	exports  []export
	names    []string // of all that it exports, sorted
}

// Files returns a script's own file and those of its modules.
func (s *File) Files() []*File { return append([]*File{s}, s.Modules...) }

func parseFile(name, tag, text string, transpile Transpiler) (*File, error) {
	text = textfile.Plain(text)
	s := &File{name: cmp.Or(name, "<inline>"), Tag: tag, Written: text, js: text}
	s.syntax = sync.OnceValues(s.parseAgain)
	err := checkLimits(s.name, text)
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
		err = s.parse()
		if err == nil {
			s.findImports(s.tree)
		}
	}
	if err != nil {
		return nil, s.syntaxError(err)
	}
	if declared := idleSetup(s.tree); declared != nil {
		s.IdleSetup = s.Place(declared.Idx0())
	}
	if async := firstAsync(s.tree); async != nil {
		return nil, fmt.Errorf("%s: SyntaxError: a script cannot have async functions; use molen.after, or a generator", s.Place(async.Idx0()))
	}
	return s, nil
}

func (s *File) transpile(transpile Transpiler) error {
	if transpile == nil {
		return fmt.Errorf("%s: this program was built without TypeScript and imports; give it typescript.Transpile", s.name)
	}
	js, sourceMap, err := transpile(s.name, s.Written)
	s.js = js
	s.positions, _ = sourcemap.Parse("", sourceMap) // nil for a map that is absent or empty
	return err
}

func (s *File) parse() (err error) {
	defer s.survive(&err)
	// With source maps on, the parser would open any file that a comment names.
	if s.tree, err = goja.Parse(s.Tag, s.js, parser.WithDisableSourceMaps); err == nil {
		s.lines = s.tree.File
	}
	return err
}

// survive, when deferred, turns a Go panic in goja's parser or compiler into an error.
func (s *File) survive(err *error) {
	if recover() != nil {
		*err = fmt.Errorf("%s: the JavaScript engine cannot compile this file; please report it as a bug in molen", s.name)
	}
}

func (s *File) position(at file.Idx) file.Position {
	return s.lines.Position(int(at) - s.lines.Base())
}

// Place returns file:line:column, in the text as written, for a position in the file's tree.
func (s *File) Place(at file.Idx) string { return s.Locate(s.position(at)) }

// Syntax returns the tree of a file that has code, as it is before any rewriting, and
// what its names mean. Neither may be changed. Call it only once the file has compiled.
func (s *File) Syntax() (*ast.Program, *scopes.Info) { return s.syntax() }

// ConstantsIn returns the names in an assignment's target that goja reads before it assigns;
// see constants.go. The target is from [File.Syntax].
func (s *File) ConstantsIn(target ast.Expression) []*ast.Identifier { return s.constants.in(target) }

// parseAgain makes a second tree, since [File.Compile] rewrites the first.
func (s *File) parseAgain() (*ast.Program, *scopes.Info) {
	again := File{name: s.name, Tag: s.Tag, Written: s.Written, js: s.js, positions: s.positions}
	must.Do(again.parse())
	if s.module {
		again.findImports(again.tree)
	}
	if s.watched > 0 {
		s.insertProbes(again.tree)
	}
	s.constants = constantsOf(again.tree)
	return again.tree, scopes.Resolve(again.tree)
}

// IsGenerated reports whether a position is in the lines that esbuild puts before a module's own.
func (s *File) IsGenerated(at file.Idx) bool {
	if !s.module {
		return false
	}
	line := lineOf(s.js, s.position(at).Line)
	return strings.HasPrefix(line, "var __") && !strings.Contains(s.Written, strings.TrimSpace(line))
}

// Compile rewrites and compiles a script and its modules, unless that has been done.
func (s *File) Compile(used Features) error {
	for _, file := range s.Files() {
		if err := file.compile(used); err != nil {
			return err
		}
	}
	return nil
}

func (s *File) compile(used Features) (err error) {
	if s.tree == nil {
		return nil
	}
	defer s.survive(&err)
	s.closures = keepNames(s.tree)
	rewrite(s.tree, used, s.module)
	s.Code, err = goja.CompileAST(s.tree, true)
	s.tree = nil
	if err != nil {
		return s.syntaxError(err)
	}
	return nil
}

// atModuleSyntax reports whether parsing stopped at the word import or export.
func (s *File) atModuleSyntax(err error) bool {
	syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err)
	if !ok {
		return false
	}
	rest := s.js[min(max(syntax.Offset, 0), len(s.js)):]
	return strings.HasPrefix(rest, "import") || strings.HasPrefix(rest, "export")
}

func (s *File) syntaxError(err error) error {
	var syntax *goja.CompilerSyntaxError
	if !errors.As(err, &syntax) || syntax.File == nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	message := syntax.Message
	if s.atModuleSyntax(err) {
		message += "; a script has no import() or import.meta, so import at the top of the file"
	}
	message += Hint(s.js[min(max(syntax.Offset, 0), len(s.js)):])
	return fmt.Errorf("%s: SyntaxError: %s", s.Locate(syntax.File.Position(syntax.Offset)), message)
}

// Locate returns file:line:column in the text as written.
func (s *File) Locate(at file.Position) string {
	if place, known := s.located.Load(at); known {
		return place.(string)
	}
	line, before := s.trace(at)
	place := fmt.Sprintf("%s:%d:%d", s.name, line, utf8.RuneCountInString(before)+1)
	s.located.Store(at, place)
	return place
}

// writtenBefore returns the text as written, up to a place in the code.
func (s *File) writtenBefore(at file.Position) string {
	number, before := s.trace(at)
	start := 0
	for line := range strings.Lines(s.Written) {
		if number--; number == 0 {
			break
		}
		start += len(line)
	}
	return s.Written[:min(start+len(before), len(s.Written))]
}

// trace finds a place's line as written, and what precedes it there. goja counts
// columns in bytes and source maps in UTF-16 units; people count characters.
func (s *File) trace(at file.Position) (line int, before string) {
	before = lineOf(s.js, at.Line)
	before = before[:min(max(at.Column-1, 0), len(before))]
	if s.positions != nil {
		if mapped, units, ok := original(s.positions, at.Line, len(utf16.Encode([]rune(before)))); ok {
			written := utf16.Encode([]rune(lineOf(s.Written, mapped)))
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

// firstAsync returns the async function that starts earliest, if there is one.
func firstAsync(tree *ast.Program) (first ast.Node) {
	walk(tree, func(node ast.Node) ast.Node {
		plain, _ := node.(*ast.FunctionLiteral)
		arrow, _ := node.(*ast.ArrowFunctionLiteral)
		if (plain != nil && plain.Async || arrow != nil && arrow.Async) && (first == nil || node.Idx0() < first.Idx0()) {
			first = node
		}
		return node
	})
	return first
}

// idleSetup returns the top-level declaration of a function setup, if the
// script has no use for it: its author expects the engine to call it.
func idleSetup(tree *ast.Program) (declared ast.Node) {
	for _, statement := range tree.Body {
		if d, ok := statement.(*ast.FunctionDeclaration); ok && d.Function.Name.Name == "setup" {
			declared = d
		}
	}
	if declared == nil {
		return nil
	}
	mentions := 0
	walk(tree, func(node ast.Node) ast.Node {
		if mentioned(node) == "setup" {
			mentions++
		}
		return node
	})
	if mentions > 1 {
		return nil
	}
	return declared
}
