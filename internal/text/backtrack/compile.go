// Package backtrack counts the moves that a backtracking matcher makes on an
// ECMAScript regular expression. Scripts and schemas count a match with it before
// they let regexp2 make that match. So it also follows what regexp2 accepts beyond
// the standard, such as (?i) and (?>a). compile.go parses, and cost.go runs.
package backtrack

import (
	"cmp"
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
	captured // whether a group has matched, in a condition
)

// StepsPerMove is what a script pays for a move.
const StepsPerMove = 4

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
	atomic   bool                 // of a look: it keeps what it has matched
	options  regexp2.RegexOptions // where an anchor or a reference stands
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
	root       *node
	groups     int
	names      map[string]int
	unicode    bool
	usesTables bool
}

// UsesUnicodeTables reports whether a match may depend on the version of Unicode:
// through \p, or by ignoring the case of more than ASCII.
func (p *Pattern) UsesUnicodeTables() bool { return p.usesTables }

type parser struct {
	*Pattern
	rest       string
	options    regexp2.RegexOptions
	total      int  // groups that the source may have
	codePoints bool // the text will not be split into UTF-16 units
}

var (
	quantifier = regexp.MustCompile(`^(?:[*+?]|\{(\d+)(,?)(\d*)\})(\??)`)
	opening    = regexp.MustCompile(`^\((?:\?(?:(<?)([=!>])|[<']([^>']*)[>']|([A-Za-z+-]*):))?`)
	modifiers  = regexp.MustCompile(`^\(\?([A-Za-z+-]+)\)`)
	comment    = regexp.MustCompile(`^\(\?#[^)]*\)`)
	spacing    = regexp.MustCompile(`^(?:\s+|#.*)`)
	groupTest  = regexp.MustCompile(`^\((?:(\d+)|(\w+))\)`)
	backward   = regexp.MustCompile(`^\\(?:([1-9]\d*)|k<([^>]*)>)`)
	pair       = regexp.MustCompile(`^\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)
	braced     = regexp.MustCompile(`^\\[pPu]\{[^}]*\}`)
	single     = regexp.MustCompile(`^(?s:\[(?:\\.|[^\]\\])*\]|\\(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|c[A-Za-z]|[0-7]{1,3}|.)|.)`)
	property   = regexp.MustCompile(`\\[pP]\{`)
	notASCII   = regexp.MustCompile(`[^[:ascii:]]|\\[ux0-7]`)
)

var optionsByFlag = map[rune]regexp2.RegexOptions{
	'i': regexp2.IgnoreCase, 'm': regexp2.Multiline, 's': regexp2.Singleline, 'u': regexp2.Unicode,
	'x': regexp2.IgnorePatternWhitespace, 'n': regexp2.ExplicitCapture,
}

// Compile prepares an expression that regexp2 has accepted, for texts of UTF-16 units.
func Compile(source, flags string) *Pattern { return compile(source, flags, false) }

// CompileForCodePoints is [Compile] for texts of whole code points.
func CompileForCodePoints(source, flags string) *Pattern { return compile(source, flags, true) }

func compile(source, flags string, codePoints bool) *Pattern {
	p := parser{rest: source, options: regexp2.ECMAScript, total: strings.Count(source, "("), codePoints: codePoints,
		Pattern: &Pattern{names: map[string]int{}, unicode: strings.Contains(flags, "u")}}
	p.modify(flags)
	p.root = p.choice()
	return p.Pattern
}

// modify applies flags such as "i" or "s-i".
func (p *parser) modify(flags string) {
	on := true
	for _, flag := range strings.ToLower(flags) {
		switch {
		case flag == '-' || flag == '+':
			on = flag == '+'
		case on:
			p.options |= optionsByFlag[flag]
		default:
			p.options &^= optionsByFlag[flag]
		}
	}
}

// skipIgnored passes over comments, and over spaces under the flag x.
func (p *parser) skipIgnored() {
	for {
		ignored := comment.FindString(p.rest)
		if ignored == "" && p.options&regexp2.IgnorePatternWhitespace != 0 {
			ignored = spacing.FindString(p.rest)
		}
		if ignored == "" {
			return
		}
		p.take(ignored)
	}
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) choice() *node {
	n := &node{kind: choice}
	for more := true; more; more = p.take("|") {
		terms := &node{kind: sequence}
		for p.skipIgnored(); p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')'; p.skipIgnored() {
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
	p.skipIgnored()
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
	anchors := []string{"^", "$", `\b`, `\B`}
	if p.unicode {
		anchors = append(anchors, `\A`, `\G`, `\z`, `\Z`)
	}
	for _, name := range anchors {
		if p.take(name) {
			return &node{kind: anchor, name: name, options: p.options}
		}
	}
	if m := modifiers.FindStringSubmatch(p.rest); m != nil { // they last to the end of the group
		p.take(m[0])
		p.modify(m[1])
		return &node{kind: sequence}
	}
	if strings.HasPrefix(p.rest, "(?(") {
		return p.conditional()
	}
	if m := opening.FindStringSubmatch(p.rest); m != nil {
		return p.group(m)
	}
	if m := backward.FindStringSubmatch(p.rest); m != nil && number(m[1]) <= p.total {
		p.take(m[0])
		p.usesTables = p.usesTables || p.options&regexp2.IgnoreCase != 0
		return &node{kind: reference, index: number(m[1]), name: m[2], options: p.options}
	}
	text := single.FindString(p.rest)
	if p.unicode {
		text = cmp.Or(pair.FindString(p.rest), braced.FindString(p.rest), text)
	}
	p.take(text)
	if units := utf16.Encode([]rune(text)); !p.unicode && !p.codePoints && len(units) == 2 && utf16.IsSurrogate(rune(units[0])) {
		return &node{kind: sequence, parts: []*node{p.character(escaped(units[0])), p.character(escaped(units[1]))}}
	}
	return p.character(text)
}

// group parses from a match of opening to the closing parenthesis.
func (p *parser) group(m []string) *node {
	defer func(outer regexp2.RegexOptions) { p.options = outer }(p.options)
	p.take(m[0])
	p.modify(m[4])
	n := &node{kind: sequence}
	if m[2] != "" {
		n = &node{kind: look, behind: m[1] != "", negated: m[2] == "!", atomic: m[2] == ">"}
	} else if m[0] == "(" && p.options&regexp2.ExplicitCapture == 0 || m[3] != "" {
		p.groups++
		n, p.names[m[3]] = &node{kind: group, index: p.groups}, p.groups
	}
	n.parts = []*node{p.choice()}
	p.take(")")
	return n
}

// conditional reads (?(test)yes|no) as (?:(?=test)yes|(?!test)no).
func (p *parser) conditional() *node {
	defer func(outer regexp2.RegexOptions) { p.options = outer }(p.options)
	p.take("(?")
	var test *node
	if m := groupTest.FindStringSubmatch(p.rest); m != nil && (m[1] != "" || p.names[m[2]] != 0) {
		p.take(m[0])
		test = &node{kind: captured, index: number(m[1]), name: m[2]}
	} else {
		test = p.atom()
	}
	yes, no := p.choice(), &node{kind: sequence}
	p.take(")")
	if yes.kind == choice {
		yes, no = yes.parts[0], yes.parts[1]
	}
	branch := func(negated bool, then *node) *node {
		return &node{kind: sequence, parts: []*node{{kind: look, negated: negated, parts: []*node{test}}, then}}
	}
	return &node{kind: choice, parts: []*node{branch(false, yes), branch(true, no)}}
}

func escaped(unit uint16) string { return `\u` + strconv.FormatUint(uint64(unit), 16) }

func (p *parser) character(class string) *node {
	if p.unicode && property.MatchString(class) || p.options&regexp2.IgnoreCase != 0 && notASCII.MatchString(class) {
		p.usesTables = true
	}
	compiled, _ := regexp2.Compile(class, p.options&^regexp2.IgnorePatternWhitespace)
	return &node{kind: character, set: &set{compiled, map[rune]bool{}}}
}
