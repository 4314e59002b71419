package scripting

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/go-sourcemap/sourcemap"
)

// A source is one compiled text, and the way back from its code to that text.
type source struct {
	name      string              // in messages
	tag       string              // in stack frames; unlike name, it tells inline scripts apart
	written   string              // as authored, with LF line ends
	js        string              // as parsed
	positions *sourcemap.Consumer // from js to written; nil if they are the same
	code      *goja.Program       // evaluates to a function of the hidden names

	idleSetup *file.Position // a top-level function setup that nothing refers to
}

func compileSource(from Script, transpile Transpiler, used features) (*source, error) {
	name := from.File
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(from.Source, "\ufeff"))
	s := &source{name: cmp.Or(name, "<inline>"), tag: "script " + from.ID, written: text, js: text}
	if strings.HasSuffix(name, ".ts") {
		if transpile == nil {
			return nil, fmt.Errorf("%s: this program was built without TypeScript; give it typescript.Transpile", name)
		}
		js, sourceMap, err := transpile(name, text)
		if err != nil {
			return nil, err
		}
		s.js = js
		s.positions, _ = sourcemap.Parse("", sourceMap) // nil for a map that is absent or empty
	}
	// With source maps on, the parser would open any file that a comment names.
	tree, err := goja.Parse(s.tag, s.js, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, s.syntaxError(err)
	}
	if declared := idleSetup(tree); declared != nil {
		at := tree.File.Position(int(declared.Idx0()) - tree.File.Base())
		s.idleSetup = &at
	}
	if async := firstAsync(tree); async != nil {
		at := tree.File.Position(int(async.Idx0()) - tree.File.Base())
		return nil, fmt.Errorf("%s: SyntaxError: a script cannot have async functions; use molen.after, or a generator", s.locate(at))
	}
	rewrite(tree, used)
	if s.code, err = goja.CompileAST(tree, true); err != nil {
		return nil, s.syntaxError(err)
	}
	return s, nil
}

func (s *source) syntaxError(err error) error {
	var syntax *goja.CompilerSyntaxError
	if !errors.As(err, &syntax) || syntax.File == nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	at := syntax.File.Position(syntax.Offset)
	message := syntax.Message
	if rest := s.js[min(max(syntax.Offset, 0), len(s.js)):]; strings.HasPrefix(rest, "import") || strings.HasPrefix(rest, "export") {
		message += "; a script is not a module, so it can neither import nor export"
	}
	return fmt.Errorf("%s: SyntaxError: %s", s.locate(at), message)
}

// locate returns file:line:column in the text as written. goja counts columns
// in bytes and source maps in UTF-16 units; people count characters.
func (s *source) locate(at file.Position) string {
	before := lineOf(s.js, at.Line)
	before = before[:min(max(at.Column-1, 0), len(before))]
	line, column := at.Line, utf8.RuneCountInString(before)
	if s.positions != nil {
		if mapped, units, ok := original(s.positions, line, len(utf16.Encode([]rune(before)))); ok {
			written := utf16.Encode([]rune(lineOf(s.written, mapped)))
			line, column = mapped, len(utf16.Decode(written[:min(units, len(written))]))
		}
	}
	return fmt.Sprintf("%s:%d:%d", s.name, line, column+1)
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
