// Package backtrack counts the moves that a backtracking matcher makes on an
// ECMAScript regular expression. compile.go parses, and cost.go runs.
package backtrack

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2"
)

type kind int

const (
	character kind = iota
	sequence
	choice
	repeat
	group
	look
	anchor
	reference
)

type node struct {
	kind     kind
	parts    []*node
	set      *set // of a character
	min, max int  // of a repeat; max is -1 for no end
	index    int  // of a group or a reference
	name     string
	lazy     bool
	behind   bool
	negated  bool
}

// A set is one character class. Asking the real matcher keeps the two agreed.
type set struct {
	class *regexp2.Regexp // nil matches anything
	known map[rune]bool
}

func (s *set) has(c rune) bool {
	in, ok := s.known[c]
	if !ok {
		if in = s.class == nil; !in {
			in, _ = s.class.MatchRunes([]rune{c}) // it fails only on a timeout, and has none
		}
		s.known[c] = in
	}
	return in
}

// A Pattern is a compiled expression, for one goroutine.
type Pattern struct {
	root                     *node
	groups                   int
	names                    map[string]int
	multiline, unicode, fold bool
}

type parser struct {
	*Pattern
	rest    string
	options regexp2.RegexOptions
	total   int // groups that the source may have
}

var (
	quantifier = regexp.MustCompile(`^(?:[*+?]|\{(\d+)(,?)(\d*)\})(\??)`)
	opening    = regexp.MustCompile(`^\((?:\?(?:(<?)([=!])|<([^>]*)>|[a-z-]*:))?`)
	backward   = regexp.MustCompile(`^\\(?:([1-9]\d*)|k<([^>]*)>)`)
	single     = regexp.MustCompile(`^(?s:\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{[^}]*\}|u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|c[A-Za-z]|[0-7]{1,3}|.)|.)`)
)

// Compile prepares an expression that a JavaScript engine has accepted.
func Compile(source, flags string) *Pattern {
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	p := parser{rest: source, options: regexp2.ECMAScript, total: strings.Count(source, "("),
		Pattern: &Pattern{names: map[string]int{}, multiline: has("m"), unicode: has("u"), fold: has("i")}}
	if p.fold {
		p.options |= regexp2.IgnoreCase
	}
	if has("s") {
		p.options |= regexp2.Singleline
	}
	if p.unicode {
		p.options |= regexp2.Unicode
	}
	p.root = p.choice()
	return p.Pattern
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) choice() *node {
	n := &node{kind: choice}
	for more := true; more; more = p.take("|") {
		terms := &node{kind: sequence}
		for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' {
			terms.parts = append(terms.parts, p.quantified(p.atom()))
		}
		n.parts = append(n.parts, terms)
	}
	if len(n.parts) == 1 {
		return n.parts[0]
	}
	return n
}

func number(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32) // the largest int32 if out of range
	return int(n)
}

func (p *parser) quantified(atom *node) *node {
	m := quantifier.FindStringSubmatch(p.rest)
	if m == nil {
		return atom
	}
	p.take(m[0])
	n := &node{kind: repeat, parts: []*node{atom}, min: number(m[1]), max: -1, lazy: m[4] != ""}
	switch {
	case m[0][0] == '+':
		n.min = 1
	case m[0][0] == '?':
		n.max = 1
	case m[3] != "":
		n.max = number(m[3])
	case m[1] != "" && m[2] == "":
		n.max = n.min
	}
	return n
}

func (p *parser) atom() *node {
	for _, name := range []string{"^", "$", `\b`, `\B`} {
		if p.take(name) {
			return &node{kind: anchor, name: name}
		}
	}
	if m := opening.FindStringSubmatch(p.rest); m != nil {
		p.take(m[0])
		n := &node{kind: sequence}
		if m[2] != "" {
			n = &node{kind: look, behind: m[1] != "", negated: m[2] == "!"}
		} else if m[0] == "(" || m[3] != "" {
			p.groups++
			n, p.names[m[3]] = &node{kind: group, index: p.groups}, p.groups
		}
		n.parts = []*node{p.choice()}
		p.take(")")
		return n
	}
	if m := backward.FindStringSubmatch(p.rest); m != nil && number(m[1]) <= p.total {
		p.take(m[0])
		return &node{kind: reference, index: number(m[1]), name: m[2]}
	}
	text := single.FindString(p.rest)
	p.take(text)
	if units := utf16.Encode([]rune(text)); !p.unicode && len(units) == 2 && utf16.IsSurrogate(rune(units[0])) {
		return &node{kind: sequence, parts: []*node{p.character(escaped(units[0])), p.character(escaped(units[1]))}}
	}
	return p.character(text)
}

func escaped(unit uint16) string { return `\u` + strconv.FormatUint(uint64(unit), 16) }

func (p *parser) character(class string) *node {
	compiled, _ := regexp2.Compile(class, p.options)
	return &node{kind: character, set: &set{compiled, map[rune]bool{}}}
}
