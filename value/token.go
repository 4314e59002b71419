package value

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/molen-sim/molen/internal/text/wtf8"
)

// skipSpace passes white space and comments, and returns the next byte, or 0 at the end.
func (p *parser) skipSpace() byte {
	for text, at := p.text, p.at; at < len(text); at++ {
		switch c := text[at]; {
		case c > ' ' && c != '/':
			p.at = at
			return c
		case c == '\n':
			for at+2 < len(text) && text[at+1:at+3] == "  " { // an indent
				at += 2
			}
		case c == ' ' || c == '\t' || c == '\r':
		default:
			p.at = at
			if !p.skipComment() {
				return c
			}
			at = p.at - 1
		}
	}
	p.at = len(p.text)
	return 0
}

// skipComment reports whether there was one.
func (p *parser) skipComment() bool {
	switch rest := p.text[p.at:]; {
	case strings.HasPrefix(rest, "//"):
		end := strings.IndexAny(rest, "\r\n")
		if end < 0 {
			end = len(rest)
		}
		p.at += end
	case strings.HasPrefix(rest, "/*"):
		if end := strings.Index(rest[2:], "*/"); end >= 0 {
			p.at += end + len("/**/")
		} else {
			p.fail("this comment is never closed")
		}
	default:
		return false
	}
	return true
}

func isWordByte(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' <= 9 || c == '-' || c == '+' || c == '.'
}

// peekWord returns the letters, digits, signs and points that come next.
func (p *parser) peekWord() string {
	end := p.at
	for end < len(p.text) && isWordByte(p.text[end]) {
		end++
	}
	return p.text[p.at:end]
}

// word reads true, false, null or a number.
func (p *parser) word() (v Value) {
	rest := p.text[p.at:]
	if n := numberLength(rest); n > 0 && (n == len(rest) || !isWordByte(rest[n])) {
		return p.number(rest[:n])
	}
	word := p.peekWord()
	switch word {
	case "true", "false":
		v = Bool(word == "true")
	case "null":
		v = Null()
	default:
		return p.unexpected("a value")
	}
	p.at += len(word)
	return v
}

func (p *parser) number(word string) Value {
	if len(word) == 1 {
		p.at++
		return Int(int(word[0] - '0'))
	}
	f, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return p.fail("the number %.40s is too large", word)
	}
	p.at += len(word)
	return Number(f)
}

// numberLength returns the length of the number that starts s, or 0. It applies JSON's grammar,
// which is stricter than strconv's.
func numberLength(s string) (n int) {
	digits := func() bool {
		from, end := n, n
		for end < len(s) && s[end]-'0' <= 9 {
			end++
		}
		n = end
		return end > from
	}
	skip := func(a, b byte) bool {
		found := n < len(s) && (s[n] == a || s[n] == b)
		if found {
			n++
		}
		return found
	}
	skip('-', '-')
	if !skip('0', '0') && !digits() {
		return 0
	}
	if skip('.', '.') && !digits() {
		return 0
	}
	if skip('e', 'E') {
		skip('+', '-')
		if !digits() {
			return 0
		}
	}
	return n
}

// quoted reads a string whose opening quote has been passed.
func (p *parser) quoted() string {
	var decoded []byte // nil until the first escape
	start := p.at
	p.at += plainLength(p.text[start:])
	for p.at < len(p.text) {
		switch c := p.text[p.at]; {
		case c == '"':
			tail := p.text[start:p.at]
			p.at++
			if decoded == nil {
				return tail
			}
			return wtf8.Clean(string(append(decoded, tail...))) // joins escaped surrogate pairs
		case c == '\\':
			decoded = wtf8.AppendRune(append(decoded, p.text[start:p.at]...), p.escape())
			start = p.at
		case c < ' ':
			p.fail("found %q inside a string; is its closing quote missing?", c)
		case c < utf8.RuneSelf:
			p.at++
		default:
			r, size := utf8.DecodeRuneInString(p.text[p.at:])
			if r == utf8.RuneError && size == 1 {
				p.notUTF8()
				return ""
			}
			p.at += size
		}
	}
	p.unexpected("the string's closing quote")
	return ""
}

// plainLength returns how many bytes at the start of s stand for themselves in a JSON string, as ASCII.
func plainLength(s string) (n int) {
	for n < len(s) && s[n]-' ' < utf8.RuneSelf-' ' && s[n] != '"' && s[n] != '\\' {
		n++
	}
	return n
}

func (p *parser) escape() rune {
	rest := p.text[p.at+1:]
	if rest == "" || rest[0] == 'u' && len(rest) < 5 && !strings.Contains(rest, `"`) {
		p.at = len(p.text) // cut off, which the caller reports
		return 0
	}
	if i := strings.IndexByte(`"\/bfnrt`, rest[0]); i >= 0 {
		p.at += 2
		return rune("\"\\/\b\f\n\r\t"[i])
	}
	if rest[0] == 'u' && len(rest) >= 5 {
		if unit, err := strconv.ParseUint(rest[1:5], 16, 16); err == nil {
			p.at += len(`\u0000`)
			return rune(unit)
		}
	}
	p.fail(`a backslash followed by %.1q is not an escape; write \\ for a backslash, and / in paths`, rest)
	return 0
}
