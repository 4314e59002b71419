package value

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/molen-sim/molen/internal/text/wtf8"
)

// skipSpace passes white space and comments.
func (p *parser) skipSpace() {
	for p.at < len(p.text) {
		rest := p.text[p.at:]
		switch c := rest[0]; {
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
			p.at++
		case c != '/':
			return
		case strings.HasPrefix(rest, "//"):
			end := strings.IndexAny(rest, "\r\n")
			if end < 0 {
				end = len(rest)
			}
			p.at += end
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				p.fail("this comment is never closed")
				return
			}
			p.at += end + len("/**/")
		default:
			return
		}
	}
}

// peekWord returns the letters, digits, signs and points that come next.
func (p *parser) peekWord() string {
	end := p.at
	for ; end < len(p.text); end++ {
		c := p.text[end]
		if lower := c | 0x20; (lower < 'a' || lower > 'z') && (c < '0' || c > '9') && c != '-' && c != '+' && c != '.' {
			break
		}
	}
	return p.text[p.at:end]
}

// word reads true, false, null or a number.
func (p *parser) word() (v Value) {
	word := p.peekWord()
	switch {
	case word == "true" || word == "false":
		v = Bool(word == "true")
	case word == "null":
		v = Null()
	case !isNumberSyntax(word):
		return p.unexpected("a value")
	default:
		f, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return p.fail("the number %.40s is too large", word)
		}
		v = Number(f)
	}
	p.at += len(word)
	return v
}

// isNumberSyntax applies JSON's grammar, which is stricter than strconv's.
func isNumberSyntax(s string) bool {
	digits := func() bool {
		before := len(s)
		for s != "" && s[0] >= '0' && s[0] <= '9' {
			s = s[1:]
		}
		return len(s) < before
	}
	skip := func(a, b byte) bool {
		found := s != "" && (s[0] == a || s[0] == b)
		if found {
			s = s[1:]
		}
		return found
	}
	skip('-', '-')
	if !skip('0', '0') && !digits() {
		return false
	}
	if skip('.', '.') && !digits() {
		return false
	}
	if skip('e', 'E') {
		skip('+', '-')
		if !digits() {
			return false
		}
	}
	return s == ""
}

// quoted reads a string whose opening quote has been passed.
func (p *parser) quoted() string {
	var decoded []byte // nil until the first escape
	start := p.at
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
