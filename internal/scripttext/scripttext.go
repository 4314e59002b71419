// Package scripttext refuses a script that no parser should be given. esbuild, and
// every walk over a syntax tree, recurse without a limit, and Go cannot recover
// from a stack that overflows.
package scripttext

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// The limits on one script or module.
const (
	MaxBytes = 4 << 20
	MaxDepth = 512    // of brackets
	MaxChain = 10_000 // operators and brackets in the expressions that are open at one place
)

// Check takes text with LF line ends. An error starts with file:line:column. It
// goes by tokens and no grammar, which is enough for limits so far above real use.
func Check(file, text string) error {
	s := scanner{text: text, levels: []level{{}}}
	for s.at < min(len(text), MaxBytes) {
		start := s.at
		if problem := s.next(); problem != "" {
			return At(file, text, start, problem)
		}
	}
	if len(text) > MaxBytes {
		return fmt.Errorf("%s: the script is larger than the limit of %d MiB; keep data in a JSON file, and import that", file, MaxBytes>>20)
	}
	return nil
}

// At returns the error for a problem at a byte of a script.
func At(file, text string, offset int, problem string) error {
	before := text[:offset]
	column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("%s:%d:%d: %s", file, 1+strings.Count(before, "\n"), column, problem)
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
}

type scanner struct {
	text   string
	at     int
	levels []level // the first is the whole text
	chain  int

	last      byte // of the token before, if that was punctuation
	operand   bool // that token ended one, so a slash divides
	lineBreak bool // one lies after it
	noRegexp  int  // where the line ends on which one was left open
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
		s.word()
	default:
		s.punctuation(c)
	}
	s.lineBreak = false
	if len(s.levels) > 1+MaxDepth {
		return fmt.Sprintf("brackets nest more than %d deep", MaxDepth)
	} else if s.chain > MaxChain {
		return fmt.Sprintf("one statement chains more than %d operators; split it", MaxChain)
	}
	return ""
}

func isWordByte(c byte) bool {
	return c >= utf8.RuneSelf || c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func (s *scanner) skipPast(end string) {
	_, after, _ := strings.Cut(s.text[s.at:], end)
	s.at = len(s.text) - len(after)
}

func (s *scanner) level() *level { return &s.levels[len(s.levels)-1] }

func (s *scanner) endChain() { s.chain, s.level().angles = s.level().outer, 0 }

func (s *scanner) word() {
	start := s.at
	for s.at < len(s.text) && isWordByte(s.text[s.at]) {
		s.at++
	}
	word := s.text[start:s.at]
	isBody := s.last == ')' && (word == "if" || word == "for" || word == "while" || word == "with")
	if word != "else" && (s.last == ';' || s.last == '}' || s.lineBreak && s.operand && !isBody) {
		s.endChain() // a statement begins
	}
	switch word {
	case "as", "await", "case", "delete", "do", "else", "extends", "in", "instanceof", "keyof", "new", "of", "readonly",
		"return", "satisfies", "throw", "typeof", "void", "yield":
		s.operand = s.last == '.' // a member may have any name
		s.chain++
	default:
		s.operand = true
	}
	s.last = 0
}

func (s *scanner) punctuation(c byte) {
	if s.last == ';' {
		s.endChain()
	}
	divides, isArrow := s.operand, s.last == '=' && c == '>'
	s.at, s.last, s.operand = s.at+1, c, false
	switch c {
	case ';':
	case ',':
		s.chain = s.level().outer + s.level().angles
	case '<':
		s.chain++
		s.level().angles++
	case '>':
		if s.chain++; isArrow {
			s.chain += MaxChain / MaxDepth // a function nests, and costs, as a bracket does
		} else if s.level().angles > 0 {
			s.level().angles--
		}
	case '(', '[', '{':
		s.open(false)
	case ')', ']', '}':
		s.close()
	case '"', '\'':
		s.quoted(c)
	case '`':
		s.chain++
		s.template()
	default:
		if c != '/' || divides || !s.regexp() {
			s.chain++
		}
	}
}

func (s *scanner) open(template bool) {
	s.chain++
	s.levels = append(s.levels, level{outer: s.chain, template: template})
}

func (s *scanner) close() {
	s.endChain()
	s.operand = true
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
			s.open(true)
			return
		} else if s.text[s.at] == '\\' {
			s.at++
		}
	}
	s.at, s.operand = s.at+1, true
}

// regexp passes a regular expression, if one ends on this line.
func (s *scanner) regexp() bool {
	inClass, at := false, s.at
	for ; at >= s.noRegexp && at < len(s.text) && s.text[at] != '\n'; at++ {
		switch c := s.text[at]; {
		case c == '\\':
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			s.at, s.operand = at+1, true
			return true
		}
	}
	s.noRegexp = max(s.noRegexp, at)
	return false
}
