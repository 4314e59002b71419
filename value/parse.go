package value

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxDepth is how deep arrays and objects may nest in JSON text.
const MaxDepth = 512

// JavaScript cannot hold protoKey safely, so Molen documents lose it. State can
// have it all the same, and must survive a file, which spells it savedProtoKey.
const (
	protoKey      = "__proto__"
	savedProtoKey = `"__proto_\u005f"`
)

// A SyntaxError says where JSON text is wrong. Lines and columns count from 1.
type SyntaxError struct {
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// Parse reads JSON text, which may have a byte order mark, comments and
// trailing commas. Of repeated keys the last counts. An error is a [*SyntaxError].
func Parse(text string) (Value, error) {
	v, _, err := ParseDocument(text)
	return v, err
}

// MustParse is Parse for literals in programs. It panics on an error.
func MustParse(text string) Value {
	v, err := Parse(text)
	if err != nil {
		panic("value.MustParse: " + err.Error())
	}
	return v
}

// maxWarnings bounds the work of finding each warning's line.
const maxWarnings = 10

// ParseDocument is Parse, and also warns of the first ten repeated keys.
func ParseDocument(text string) (v Value, warnings []string, err error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	p := parser{text: text, keySets: map[string]*keySet{}}
	if len(text) > 2*maxValues || len(text) > 2*maxItems && strings.Count(text, ",") >= maxItems { // or it cannot hold too many
		p.count(maxValues, maxItems)
	}
	v = p.value(0)
	p.skipSpace()
	if p.err == nil && p.at < len(text) {
		p.unexpected("the end of the text")
	}
	if p.err != nil {
		return Value{}, nil, p.err
	}
	return v, p.warnings, nil
}

// parser goes straight from text to values. A general library would need a
// syntax tree many times the size of a keyframe, and has no limit on nesting.
type parser struct {
	text     string
	at       int
	err      *SyntaxError // the first one; the parser then stands at the end
	warnings []string

	members  []Member           // of the open objects, innermost last
	elements valueStack         // of the open arrays, likewise
	keySets  map[string]*keySet // by joined keys, so that like objects share them
	joined   []byte
}

func (p *parser) errorAt(at int, message string) *SyntaxError {
	before := p.text[:at]
	return &SyntaxError{
		Line:    1 + strings.Count(before, "\n"),
		Column:  1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
		Message: message,
	}
}

func (p *parser) fail(format string, args ...any) Value {
	if p.err == nil {
		p.err = p.errorAt(p.at, fmt.Sprintf(format, args...))
	}
	p.at = len(p.text)
	return Value{}
}

func (p *parser) unexpected(want string) Value {
	rest := p.text[p.at:]
	if rest == "" && strings.TrimSpace(p.text) == "" {
		return p.fail("the text is empty; expected JSON")
	}
	if rest == "" {
		return p.fail("the text is cut off; expected %s", want)
	}
	if strings.HasPrefix(rest, "<<<<<<<") || strings.HasPrefix(rest, "=======") || strings.HasPrefix(rest, ">>>>>>>") {
		return p.fail("this is the marker of a merge conflict; resolve the conflict")
	}
	r, size := utf8.DecodeRuneInString(rest)
	if r == utf8.RuneError && size == 1 {
		return p.notUTF8()
	}
	if unicode.In(r, unicode.Zs, unicode.Cf) {
		return p.fail("found %U, an invisible character such as comes with pasted text; expected %s", r, want)
	}
	if strings.ContainsRune("'‘’“”„", r) {
		return p.fail(`found %c; expected %s (JSON takes only straight double quotes: ")`, r, want)
	}
	if word := p.peekWord(); word != "" {
		return p.fail("found %.40q; expected %s", word, want)
	}
	return p.fail("found %q; expected %s", r, want)
}

func (p *parser) notUTF8() Value {
	return p.fail("the byte 0x%02X is not UTF-8; save the file as UTF-8", p.text[p.at])
}

func (p *parser) accept(c byte) bool {
	p.skipSpace()
	if p.at < len(p.text) && p.text[p.at] == c {
		p.at++
		return true
	}
	return false
}

func (p *parser) value(depth int) Value {
	switch {
	case p.accept('"'):
		return String(p.quoted())
	case p.accept('['):
		return p.container(']', depth+1)
	case p.accept('{'):
		return p.container('}', depth+1)
	default:
		return p.word()
	}
}

func (p *parser) container(closer byte, depth int) Value {
	if depth > MaxDepth {
		return p.fail("arrays and objects nest more than %d deep", MaxDepth)
	}
	opened, base, first := p.at-1, len(p.members), p.elements.size
	for p.err == nil && !p.accept(closer) {
		if closer == '}' {
			p.member(depth)
		} else {
			p.elements.push(p.value(depth))
		}
		if p.accept(closer) {
			break
		}
		if !p.accept(',') {
			p.unexpected(fmt.Sprintf("',' or '%c'", closer))
		}
	}
	members := p.members[base:]
	p.members = p.members[:base]
	switch {
	case p.err != nil:
		return Value{}
	case closer == ']':
		return adoptArray(p.elements.popFrom(first))
	default:
		return p.object(members, opened)
	}
}

func (p *parser) member(depth int) {
	p.skipSpace()
	start := p.at
	key := p.key()
	if v := p.value(depth); key != protoKey || strings.HasPrefix(p.text[start:], savedProtoKey) {
		p.members = append(p.members, Member{key, v})
	}
}

func (p *parser) key() string {
	if !p.accept('"') {
		p.unexpected("a key in double quotes")
		return ""
	}
	key := p.quoted()
	if !p.accept(':') {
		p.unexpected("':'")
	}
	return key
}

func (p *parser) object(members []Member, opened int) Value {
	p.joined = p.joined[:0]
	for _, m := range members {
		p.joined = append(append(p.joined, m.Key...), 0xFF) // no key holds this byte
	}
	if set := p.keySets[string(p.joined)]; set != nil {
		block, values := newBlock(len(members))
		for i, m := range members {
			values[i] = m.Value
		}
		return adoptObject(set, block)
	}
	v, repeated := newObject(members)
	for _, key := range repeated[:min(len(repeated), maxWarnings-len(p.warnings))] {
		message := fmt.Sprintf("this object has the key %q more than once; the last value counts", key)
		p.warnings = append(p.warnings, p.errorAt(opened, message).Error())
	}
	if slices.EqualFunc(v.object().keys, members, func(key string, m Member) bool { return key == m.Key }) {
		p.keySets[string(p.joined)] = v.object().keySet
	}
	return v
}

// A valueStack grows without copying. A slice would leave five times
// a long array's size behind as garbage.
type valueStack struct {
	pages [][]Value
	size  int
}

const pageValues = 1 << 12

func (s *valueStack) push(v Value) {
	page := s.size / pageValues
	if page == len(s.pages) {
		s.pages = append(s.pages, make([]Value, 0, min(16+s.size, pageValues)))
	}
	s.pages[page] = append(s.pages[page][:s.size%pageValues], v)
	s.size++
}

// popFrom removes all but the first n values, and returns them.
func (s *valueStack) popFrom(n int) []Value {
	top := make([]Value, s.size-n)
	for i := range top {
		top[i] = s.pages[(n+i)/pageValues][(n+i)%pageValues]
	}
	s.size = n
	return top
}
