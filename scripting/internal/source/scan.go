package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/molen-sim/molen/internal/text/textfile"
)

// The limits on one script or module.
const (
	maxBytes = 4 << 20
	maxDepth = 512    // of brackets
	maxChain = 10_000 // operators and brackets in the expressions that are open at one place
)

// checkLimits refuses a text that no parser should be given: esbuild, and every walk over
// a syntax tree, recurse without a limit, and Go cannot recover from a stack overflow.
// It goes by tokens and no grammar, which is enough for limits so far above real use.
func checkLimits(file, text string) error {
	s := scanner{text: text, levels: []level{{}}}
	for s.at < min(len(text), maxBytes) {
		start := s.at
		if problem := s.next(); problem != "" {
			return textfile.ErrorAt(file, text, start, problem)
		}
	}
	if len(text) > maxBytes {
		return fmt.Errorf("%s: the script is larger than the limit of %d MiB; keep data in a JSON file, and import that", file, maxBytes>>20)
	}
	return nil
}

// Hint returns what to add to a syntax error that was found at the start of rest.
func Hint(rest string) string {
	if r, _ := utf8.DecodeRuneInString(rest); strings.ContainsRune("‘’“”„", r) {
		return fmt.Sprintf("; %c is a curly quote, and a script takes only straight ones", r)
	}
	return ""
}

// A level is the inside of an open bracket.
type level struct {
	outer    int  // the chain's length at the bracket
	angles   int  // each < of this statement that may have opened type arguments
	template bool // the bracket is the ${ of a template literal
	head     bool // it follows if, for, while or with, so a statement follows it
	group    bool // it is a parenthesis, and no call

	namespaces   int // those that it lies in
	outerRereads int
	conditionals
}

type scanner struct {
	text   string
	at     int
	levels []level // the first is the whole text
	chain  int

	last      byte   // of the token before, if that was punctuation
	lastWord  string // that token, if it was a word and no member's name
	lastGroup bool   // that token closed a group
	operand   bool   // that token ended one, so a slash divides
	lineBreak bool   // one lies after it
	noRegexp  int    // where the search for the end of one was given up

	ambient   int // how many levels were open at the `declare` of this statement, if it has one
	nameParts int // so far, in the dotted name of a namespace
}

func (s *scanner) next() (problem string) {
	rest := s.text[s.at:]
	switch c := rest[0]; {
	case c <= ' ':
		s.at, s.lineBreak = s.at+1, s.lineBreak || c == '\n'
		return ""
	case strings.HasPrefix(rest, "//"):
		s.skipPast("\n")
		s.lineBreak = true
		return ""
	case strings.HasPrefix(rest, "/*"):
		s.at += len("/*")
		s.skipPast("*/")
		return ""
	case strings.HasPrefix(rest, "<<<<<<< "):
		return "this is the marker of a merge conflict; resolve the conflict"
	case isWordByte(c):
		problem = s.word()
	default:
		s.punctuation(c)
	}
	s.lineBreak = false
	if len(s.levels) > 1+maxDepth {
		return fmt.Sprintf("brackets nest more than %d deep", maxDepth)
	} else if s.chain > maxChain {
		return fmt.Sprintf("one statement chains more than %d operators; split it", maxChain)
	} else if l := s.level(); l.outerRereads+l.rereads > maxRereads {
		return fmt.Sprintf("`a ? (b) : c => d` nests more than %d deep; put the function in parentheses", maxRereads)
	}
	return problem
}

func isWordByte(c byte) bool {
	return c >= utf8.RuneSelf || c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func (s *scanner) skipPast(end string) {
	_, after, _ := strings.Cut(s.text[s.at:], end)
	s.at = len(s.text) - len(after)
}

func (s *scanner) level() *level { return &s.levels[len(s.levels)-1] }

func (s *scanner) endChain() {
	l := s.level()
	s.chain, l.angles, l.conditionals = l.outer, 0, conditionals{}
	if len(s.levels) <= s.ambient {
		s.ambient = 0
	}
}

func (s *scanner) word() (problem string) {
	start := s.at
	for s.at < len(s.text) && isWordByte(s.text[s.at]) {
		s.at++
	}
	word := s.text[start:s.at]
	if word != "else" && (s.last == ';' || s.last == '}' || s.lineBreak && s.operand) {
		s.endChain() // a statement begins
	}
	problem = s.declaration(word)
	switch word {
	case "as", "await", "case", "delete", "do", "else", "extends", "in", "instanceof", "keyof", "new", "of", "readonly",
		"return", "satisfies", "throw", "typeof", "void", "yield":
		s.operand = s.last == '.' // a member may have any name
		s.chain++
	default:
		s.operand = true
	}
	if s.last == '.' {
		s.lastWord = ""
	} else if word != "await" || s.lastWord != "for" {
		s.lastWord = word
	}
	s.last, s.lastGroup = 0, false
	return problem
}

func (s *scanner) punctuation(c byte) {
	if s.last == ';' {
		s.endChain()
	}
	afterOperand, afterGroup, last := s.operand, s.lastGroup, s.last
	s.at, s.last, s.operand, s.lastGroup = s.at+1, c, false, false
	switch c {
	case ';':
	case ',':
		if s.chain = s.level().outer + s.level().angles; s.level().angles == 0 {
			s.level().conditionals = conditionals{}
		}
	case '?':
		s.chain++
		s.level().question()
	case ':':
		s.chain++
		s.level().colon(afterGroup)
	case '!', '+', '-':
		s.chain++
		doubled := c != '!' && s.at < len(s.text) && s.text[s.at] == c
		if doubled {
			s.at++
		}
		s.operand = (doubled || c == '!') && afterOperand && !s.lineBreak // it is postfix
	case '<':
		s.chain++
		s.level().angles++
	case '>':
		if s.chain++; last == '=' {
			s.level().arrow()
			s.chain += maxChain / maxDepth // a function nests, and costs, as a bracket does
		} else if s.level().angles > 0 {
			s.level().angles--
		}
	case '(', '[', '{':
		s.open(level{head: c == '(' && slices.Contains(headWords, s.lastWord), group: c == '(' && !afterOperand})
	case ')', ']', '}':
		s.close()
	case '"', '\'':
		s.quoted(c)
	case '`':
		s.chain++
		s.template()
	default:
		if c != '/' || afterOperand || last == '.' || !s.regexp() { // 1. is a number
			s.chain++
		}
	}
	if s.lastWord = ""; c != '.' {
		s.nameParts = 0
	}
}

var headWords = []string{"if", "for", "while", "with"}

func (s *scanner) open(l level) {
	s.chain++
	around := s.level()
	l.outer, l.namespaces, l.outerRereads = s.chain, around.namespaces+s.nameParts, around.outerRereads+around.rereads
	s.levels = append(s.levels, l)
}

func (s *scanner) close() {
	s.endChain()
	// A statement may start with a regular expression, and nobody divides an object.
	s.operand, s.lastGroup = s.last != '}' && !s.level().head, s.level().group
	if n := len(s.levels) - 1; n > 0 {
		closed := s.levels[n]
		if s.levels = s.levels[:n]; closed.template {
			s.chain-- // the parts of a template lie side by side
			s.template()
		}
	}
}

func (s *scanner) quoted(quote byte) {
	for ; s.at < len(s.text) && s.text[s.at] != quote && s.text[s.at] != '\n'; s.at++ {
		if s.text[s.at] == '\\' {
			s.at++
		}
	}
	s.at, s.operand = s.at+1, true
}

// template passes text up to the literal's end, or its next ${.
func (s *scanner) template() {
	for s.last = '`'; s.at < len(s.text) && s.text[s.at] != '`'; s.at++ {
		if strings.HasPrefix(s.text[s.at:], "${") {
			s.at, s.operand = s.at+len("${"), false
			s.open(level{template: true})
			return
		} else if s.text[s.at] == '\\' {
			s.at++
		}
	}
	s.at, s.operand = s.at+1, true
}

// regexp passes a regular expression, if one ends on this line. The slash may
// divide after all, so what would be too much as code is left to be counted as code.
func (s *scanner) regexp() bool {
	inClass, groups, depth, at := false, 0, 0, s.at
	end := min(len(s.text), s.at+maxChain)
	for ; at >= s.noRegexp && at < end && s.text[at] != '\n' && depth <= maxDepth; at++ {
		c := s.text[at]
		if c == '/' && !inClass {
			if groups != 0 {
				break
			}
			s.at, s.operand = at+1, true
			return true
		}
		switch c {
		case '\\':
			at++
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
		switch {
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '(' && !inClass:
			groups++
		case c == ')' && !inClass:
			groups--
		}
	}
	s.noRegexp = max(s.noRegexp, at)
	return false
}
