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
	return (&parser{}).document(text)
}

func (p *parser) document(text string) (v Value, warnings []string, err error) {
	p.text, p.keySets = strings.TrimPrefix(text, "\uFEFF"), map[string]*keySet{}
	if mayHoldTooMany(p.text) {
		p.measure()
	}
	v = p.value(0)
	p.skipSpace()
	if p.err == nil && p.at < len(p.text) {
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

	members    []Member           // of the open objects, innermost last
	elements   valueStack         // of the open arrays, likewise
	keySets    map[string]*keySet // by joined keys, so that like objects share them
	recentKeys [32]*keySet        // of those, by a hash that is quicker
	joined     []byte
	lengths    map[int]int // of the long arrays and objects, by where they open; nil until measured

	stream    *stream // nil unless one object's members are handed over, and not kept
	streaming bool    // inside that object
}

// maxKeySets keeps a text in which all objects differ from filling memory with their keys twice.
const maxKeySets = 1 << 16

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
	if p.skipSpace() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) value(depth int) Value {
	switch p.skipSpace() {
	case '"':
		p.at++
		return String(p.own(p.quoted()))
	case '[':
		p.at++
		return p.array(depth + 1)
	case '{':
		p.at++
		return p.object(depth + 1)
	default:
		return p.word()
	}
}

// own copies a part of a streamed text, which the result must not point into.
func (p *parser) own(s string) string {
	if p.stream != nil {
		return strings.Clone(s)
	}
	return s
}

// block returns the memory for an array or an object.
func (p *parser) block(n int) []Value {
	if p.streaming {
		return p.stream.block(n)
	}
	return make([]Value, n)
}

// items calls read for each item of the array or object that has just opened, with the count so far.
func (p *parser) items(closer byte, depth int, read func(before int)) {
	if depth > MaxDepth {
		p.fail("arrays and objects nest more than %d deep", MaxDepth)
	}
	for n := 0; p.err == nil && !p.accept(closer); n++ {
		if n == maxItems {
			p.measure() // which fails
		}
		read(n)
		switch p.skipSpace() {
		case ',':
			p.at++
		case closer:
		default:
			p.unexpected(fmt.Sprintf("',' or '%c'", closer))
		}
	}
}

func (p *parser) array(depth int) Value {
	opened, first := p.at-1, p.elements.size
	var whole []Value // of a long array, once its length is known
	p.items(']', depth, func(before int) {
		if whole == nil && before > 0 && before%pageValues == 0 {
			if n := p.lengthAt(opened); n > before {
				whole = p.elements.popInto(p.block(n)[:before])
			}
		}
		if v := p.value(depth); whole != nil {
			whole = append(whole, v)
		} else {
			p.elements.push(v)
		}
	})
	if p.err != nil {
		return Value{}
	}
	if whole == nil {
		whole = p.elements.popInto(p.block(p.elements.size - first))
	}
	return adoptArray(whole)
}

func (p *parser) object(depth int) Value {
	opened, base := p.at-1, len(p.members)
	p.items('}', depth, func(before int) {
		if before > 0 && before%pageValues == 0 {
			p.members = slices.Grow(p.members, max(p.lengthAt(opened)-before, 0))
		}
		key, kept := p.memberKey()
		var v Value
		if depth == 1 && p.stream != nil && key == p.stream.key && p.accept('{') {
			v = p.streamedObject(depth + 1)
		} else {
			v = p.value(depth)
		}
		if kept {
			p.members = append(p.members, Member{key, v})
		}
	})
	members := p.members[base:]
	p.members = p.members[:base]
	if p.err != nil {
		return Value{}
	}
	return p.objectOf(members, opened)
}

func (p *parser) memberKey() (key string, kept bool) {
	p.skipSpace()
	start := p.at
	key = p.key()
	return key, key != protoKey || strings.HasPrefix(p.text[start:], savedProtoKey)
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

func (s *keySet) isOf(members []Member) bool {
	return slices.EqualFunc(s.keys, members, func(key string, m Member) bool { return key == m.Key })
}

// knownKeys returns the keys of an earlier object like this one. If there is none, it leaves them joined.
func (p *parser) knownKeys(members []Member) *keySet {
	hash := len(members)
	if hash > 0 && members[0].Key != "" {
		hash += 3 * int(members[0].Key[0])
	}
	recent := &p.recentKeys[hash%len(p.recentKeys)]
	if *recent == nil || !(*recent).isOf(members) {
		p.joined = p.joined[:0]
		for _, m := range members {
			p.joined = append(append(p.joined, m.Key...), 0xFF) // no key holds this byte
		}
		*recent = p.keySets[string(p.joined)]
	}
	return *recent
}

func (p *parser) objectOf(members []Member, opened int) Value {
	if set := p.knownKeys(members); set != nil {
		block := p.block(1 + len(members))
		for i, m := range members {
			block[1+i] = m.Value
		}
		return adoptObject(set, block)
	}
	for i := range members {
		members[i].Key = p.own(members[i].Key)
	}
	if len(p.keySets) == maxKeySets {
		clear(p.keySets)
	}
	v, repeated := newObject(members)
	for _, key := range repeated[:min(len(repeated), maxWarnings-len(p.warnings))] {
		message := fmt.Sprintf("this object has the key %q more than once; the last value counts", key)
		p.warnings = append(p.warnings, p.errorAt(opened, message).Error())
	}
	if v.object().isOf(members) {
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

// popInto moves as many values as top has from the stack into it, and returns it.
func (s *valueStack) popInto(top []Value) []Value {
	s.size -= len(top)
	for done := 0; done < len(top); {
		at := s.size + done
		done += copy(top[done:], s.pages[at/pageValues][at%pageValues:])
	}
	return top
}
