package lint

import (
	"go/ast"
	"go/token"
	"strings"
	"unicode"
)

const directive = "dmath:allow"

// An exemption silences the findings from one position up to another.
type exemption struct {
	comment  token.Pos
	from, to token.Pos
	used     bool
}

func (c *checker) readExemptions(file *ast.File) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			text := strings.TrimSpace(strings.TrimSuffix(comment.Text[len("//"):], "*/"))
			words := strings.Fields(text)
			if len(words) == 0 || !strings.HasPrefix(words[0], "dmath:") || words[0] == "dmath:" {
				continue
			}
			// A further comment on the line is not a reason.
			reason, _, _ := strings.Cut(text[len(words[0]):], " // ")
			switch {
			case strings.TrimSuffix(words[0], ":") != directive:
				c.Reportf(comment.Pos(), "unknown directive %q: write //%s REASON", words[0], directive)
			case !strings.ContainsFunc(reason, unicode.IsLetter):
				c.Reportf(comment.Pos(), "exemption without a reason: write //%s REASON", directive)
			default:
				from, to := c.extent(file, group, comment)
				c.exemptions = append(c.exemptions, &exemption{comment: comment.Pos(), from: from, to: to})
			}
		}
	}
}

// extent returns what a comment exempts: the file or function that it heads, the
// line that it ends, or else the line below its group.
func (c *checker) extent(file *ast.File, group *ast.CommentGroup, comment *ast.Comment) (from, to token.Pos) {
	if comment.Pos() < file.Package {
		return file.FileStart, file.FileEnd
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc == group {
			return fn.Pos(), fn.End()
		}
	}
	lines := c.Fset.File(file.Pos())
	lineOf := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	start := func(line int) token.Pos {
		if line > lines.LineCount() {
			return file.FileEnd
		}
		return lines.LineStart(line)
	}
	line := lineOf(comment.Pos())
	if !hasCode(file, start(line), start(line+1)) {
		line = lineOf(group.End()) + 1
	}
	return start(line), start(line + 1)
}

// hasCode reports whether any syntax starts or ends between two positions.
func hasCode(file *ast.File, from, to token.Pos) (found bool) {
	ast.Inspect(file, func(n ast.Node) bool {
		if _, comment := n.(*ast.CommentGroup); comment || n == nil || n.End() <= from || n.Pos() >= to {
			return false
		}
		found = found || n.Pos() >= from || n.End() <= to
		return !found
	})
	return found
}

// exempt reports whether an exemption covers pos, and marks the innermost as used.
func (c *checker) exempt(pos token.Pos) bool {
	var innermost *exemption
	for _, e := range c.exemptions {
		if e.from <= pos && pos < e.to {
			innermost = e
		}
	}
	if innermost != nil {
		innermost.used = true
	}
	return innermost != nil
}

func (c *checker) reportIdleExemptions() {
	for _, e := range c.exemptions {
		if !e.used {
			c.Reportf(e.comment, "this exemption exempts nothing: remove it, or move it to the line that is reported")
		}
	}
}
