package hud

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

const maxWords = 100 // in one expression

// An expression is an operator with its operands, one of the keywords, a selector or a constant.
type expression struct {
	op          string
	left, right *expression
	selector    *assertion.Selector
	constant    value.Value
}

// The ops that are not written as a word.
const (
	constantOp = "constant"
	selectOp   = "select"
	pathOp     = "path" // in the entity that the entry is repeated for
)

var (
	// precedence has the operators, from the loosest to the tightest.
	precedence = [][]string{{"or"}, {"and"}, {"not"}, {"==", "!=", "<", "<=", ">", ">="}, {"+", "-"}, {"*", "/"}}
	operators  = slices.Concat(precedence...)
	keywords   = []string{"tick", "seat", "you", "owner", "mine", "count", "true", "false", "null"}
	wordShape  = regexp.MustCompile(`'[^']*'|[<>=!]=?|[^\s<>=!]+`)

	// foreignOperators are those of other languages, with ours.
	foreignOperators = map[string]string{"=": "==", "&&": "and", "||": "or", "!": "not"}
)

func (p *parser) optional(text string) *expression {
	if text == "" {
		return nil
	}
	return p.expression(text)
}

func (p *parser) expression(text string) *expression {
	words := wordShape.FindAllString(text, maxWords+1)
	if len(words) > maxWords {
		p.flag(fmt.Errorf("the expression has more than the limit of %d words", maxWords))
		return nil
	}
	e, err := p.operation(words, 0)
	if err != nil {
		err.Received = value.String(text).Brief()
		p.flag(err)
	}
	return e
}

// operation splits the words at the last of their loosest operators.
func (p *parser) operation(words []string, level int) (e *expression, err *value.Error) {
	if level == len(precedence) {
		return p.operand(words)
	}
	for i, word := range slices.Backward(words) {
		if !slices.Contains(precedence[level], word) || word == "not" && i > 0 {
			continue
		}
		e = &expression{op: word}
		if word == "not" {
			e.left, err = p.operation(words[1:], level)
		} else if e.left, err = p.operation(words[:i], level); err == nil {
			e.right, err = p.operation(words[i+1:], level+1)
		}
		return e, err
	}
	return p.operation(words, level+1)
}

func isSelector(word string) bool {
	return strings.HasPrefix(word, "#") || strings.HasPrefix(word, "tag:") || strings.HasPrefix(word, "has:") || strings.HasPrefix(word, ".")
}

func (p *parser) operand(words []string) (*expression, *value.Error) {
	const expected = "a selector such as #game .progress.score, a number, or 'text' in single quotes"
	if len(words) == 0 {
		return nil, &value.Error{Message: "a value is missing", Expected: expected}
	}
	for _, word := range words {
		if ours, ok := foreignOperators[word]; ok {
			return nil, &value.Error{Message: fmt.Sprintf("unknown operator %q", word), Hint: "write " + ours}
		}
		switch word[0] {
		case '(':
			return nil, &value.Error{Message: "an expression has no parentheses", Hint: "work the value out in a script, and keep it in a component"}
		case '{':
			return nil, &value.Error{Message: "an expression has no braces", Hint: "leave them out; they are for values inside text"}
		}
	}
	if path, joined := strings.CutPrefix(words[0], "you."); joined {
		words = slices.Concat([]string{"you", "." + path}, words[1:])
	}
	first, rest := words[0], words[1:]
	e := &expression{op: first}
	switch constant, notJSON := value.Parse(first); {
	case strings.HasPrefix(first, "."):
		e.op, e.selector, rest = pathOp, p.selector(strings.Join(words, " ")), nil
	case isSelector(first):
		e.op, e.selector, rest = selectOp, p.selector(strings.Join(words, " ")), nil
	case first == "count" && len(rest) == 0:
		return nil, &value.Error{Message: "count needs a selector", Expected: "one such as count has:enemy"}
	case first == "count", first == "you" && len(rest) > 0 && strings.HasPrefix(rest[0], "."):
		e.selector, rest = p.selector(strings.Join(rest, " ")), nil
	case len(first) > 1 && first[0] == '\'' && first[len(first)-1] == '\'':
		e.op, e.constant = constantOp, value.String(first[1:len(first)-1])
	case notJSON == nil:
		e.op, e.constant = constantOp, constant
	case !slices.Contains(keywords, first):
		hint := fmt.Sprintf("for text, write '%s'", strings.Trim(first, `'"`))
		if closest, distance, ok := spell.Closest(first, keywords); ok && distance == 1 {
			hint = fmt.Sprintf("did you mean %q? Or %s", closest, hint)
		}
		return nil, &value.Error{Message: fmt.Sprintf("unknown word %q", first), Expected: expected, Hint: hint}
	}
	if len(rest) > 0 {
		return nil, &value.Error{Message: fmt.Sprintf("%q cannot follow %q", rest[0], first), Expected: "one of " + strings.Join(operators, " ") + ", with spaces around it"}
	}
	return e, p.checkContext(e.op, first)
}

// checkContext refuses a word that has nothing to refer to.
func (p *parser) checkContext(op, word string) *value.Error {
	p.entry.personal = p.entry.personal || op == "you" || op == "seat" || op == "mine"
	switch {
	case p.entry.each == nil && (op == pathOp || op == "owner" || op == "mine"):
		return &value.Error{Message: fmt.Sprintf(`%q is about the entity of "each" or "over", and there is neither`, word), Hint: "name an entity, as in #game .progress.score"}
	case p.block.you == nil && (op == "you" || op == "owner" || op == "mine"):
		return &value.Error{Message: fmt.Sprintf(`%q needs the hud's "you", which says whose entity is whose`, word)}
	}
	return nil
}

// truthy is false for what is missing, null, false, 0 or "".
func truthy(v value.Value) bool {
	return v.Bool() || v.Float() != 0 || v.Text() != "" || v.Kind() == value.KindArray || v.Kind() == value.KindObject
}

// apply compares or calculates. What is missing makes a comparison false, and a sum missing.
func apply(op string, a, b value.Value) value.Value {
	if op == "==" || op == "!=" {
		return value.Bool(a.Defined() && b.Defined() && value.Equal(a, b) == (op == "=="))
	}
	if a.Kind() != value.KindNumber || b.Kind() != value.KindNumber {
		return value.Value{}
	}
	x, y := a.Float(), b.Float()
	switch op {
	case "<":
		return value.Bool(x < y)
	case "<=":
		return value.Bool(x <= y)
	case ">":
		return value.Bool(x > y)
	case ">=":
		return value.Bool(x >= y)
	case "+":
		x += y
	case "-":
		x -= y
	case "*":
		x = float64(x * y)
	default:
		x = float64(x / y)
	}
	if !dmath.IsFinite(x) {
		return value.Value{}
	}
	return value.Number(x)
}
