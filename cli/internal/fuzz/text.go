package fuzz

import (
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/value"
)

// text prefers an entity's id, since few schemas say which strings are ids.
func (m *maker) text(schema value.Value) string {
	format, pattern := schema.Get("format").Text(), schema.Get("pattern").Text()
	if format == "int64" || format == "uint64" {
		return m.digits(format == "int64")
	}
	least, most := lengths(schema.Get("minLength"), schema.Get("maxLength"))
	wild := m.chance(m.wild)
	if id, ok := m.entity(); ok && (!wild || format == shape.EntityFormat && m.chance(0.5)) && (pattern == "" || m.chance(0.5)) {
		if n := utf8.RuneCountInString(id); least <= n && n <= most {
			return id
		}
	}
	// Go's syntax covers ECMAScript's but for lookaround and backreferences.
	if tree, err := syntax.Parse(goEscapes(pattern), syntax.Perl); pattern != "" && err == nil {
		return string(m.match(nil, tree, least, most))
	}
	if wild && m.chance(0.5) {
		return pick(m.rand, "", " ", "0", "e0", "e999999", "$timers", "__proto__", "constructor", "é🦦", "\x00", "\n")
	}
	letters := make([]byte, m.length(min(max(least, 1), most), most, 300))
	for i := range letters {
		letters[i] = pick(m.rand, []byte("abcxyz")...)
	}
	return string(letters)
}

// goEscapes rewrites \uXXXX as \x{XXXX}.
func goEscapes(pattern string) string {
	before, after, found := strings.Cut(pattern, `\u`)
	if !found || len(after) < 4 {
		return pattern
	}
	return before + `\x{` + after[:4] + "}" + goEscapes(after[4:])
}

func (m *maker) entity() (string, bool) {
	live, gone := m.entities.live, m.entities.gone
	switch {
	case len(gone) > 0 && (len(live) == 0 || m.chance(0.3)):
		return pick(m.rand, gone[m.rand.IntN(len(gone)):]...), true // the later, the likelier
	case len(live) > 0:
		return pick(m.rand, live...), true
	}
	return "", false
}

func (m *maker) digits(signed bool) string {
	switch wild := m.chance(m.wild); {
	case wild && signed:
		return pick(m.rand, "-9223372036854775808", "9223372036854775807", "-1", "0")
	case wild:
		return pick(m.rand, "18446744073709551615", "9007199254740993", "0")
	}
	return strconv.Itoa(m.rand.IntN(ordinary))
}

// match appends text that a pattern matches, aiming at a length within limits.
func (m *maker) match(text []rune, re *syntax.Regexp, least, most int) []rune {
	parts := re.Sub
	switch re.Op {
	case syntax.OpLiteral:
		return append(text, re.Rune...)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return append(text, ' '+m.rand.Int32N('~'-' '))
	case syntax.OpCharClass:
		if len(re.Rune) == 0 {
			return text
		}
		span := re.Rune[2*m.rand.IntN(len(re.Rune)/2):]
		return append(text, span[0]+m.rand.Int32N(min(span[1]-span[0], 127)+1))
	case syntax.OpAlternate:
		return m.match(text, pick(m.rand, parts...), least, most)
	case syntax.OpQuest:
		parts = parts[:m.rand.IntN(2)]
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		low, high := re.Min, re.Max
		if re.Op == syntax.OpPlus {
			low = 1
		}
		if re.Op != syntax.OpRepeat || high < 0 {
			high = max(low, most-len(text))
		}
		if m.chance(0.5) {
			low = min(max(low, least-len(text)), high)
		}
		parts = slices.Repeat(parts, m.length(low, high, 40))
	}
	for _, part := range parts {
		if len(text) < maxLength {
			text = m.match(text, part, least, most)
		}
	}
	return text
}
