// Package wtf8 handles strings as JavaScript has them: UTF-8 that may also hold an
// unpaired surrogate, as the three bytes of its code point.
package wtf8

import (
	"cmp"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// surrogateLead starts the three bytes of every code point from U+D000 to U+DFFF.
const surrogateLead = 0xED

// Compare orders strings by UTF-16 code units, as JavaScript does.
func Compare(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			continue
		}
		if a[i] < surrogateLead || b[i] < surrogateLead {
			return cmp.Compare(a[i], b[i])
		}
		return slices.Compare(UTF16(a[i:]), UTF16(b[i:]))
	}
	return cmp.Compare(len(a), len(b))
}

// DecodeRune is utf8.DecodeRuneInString, extended to surrogates.
func DecodeRune(s string) (r rune, size int) {
	if len(s) >= 3 && s[0] == surrogateLead && s[1]&0xE0 == 0xA0 && s[2]&0xC0 == 0x80 {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s)
}

// AppendRune is utf8.AppendRune, extended to surrogates.
func AppendRune(b []byte, r rune) []byte {
	if utf16.IsSurrogate(r) {
		return append(b, surrogateLead, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(b, r)
}

// UTF16 returns the code units of s, unpaired surrogates included.
func UTF16(s string) []uint16 {
	units := make([]uint16, 0, len(s))
	for s != "" {
		r, size := DecodeRune(s)
		if r > 0xFFFF {
			units = utf16.AppendRune(units, r)
		} else {
			units = append(units, uint16(r))
		}
		s = s[size:]
	}
	return units
}

// FromUTF16 is the inverse of [UTF16].
func FromUTF16(units []uint16) string {
	b := make([]byte, 0, len(units))
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if i+1 < len(units) {
			if pair := utf16.DecodeRune(r, rune(units[i+1])); pair != utf8.RuneError {
				r = pair
				i++
			}
		}
		b = AppendRune(b, r)
	}
	return string(b)
}

// Clean returns s well formed: stray bytes become U+FFFD, and two
// halves of a surrogate pair become one character.
func Clean(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return FromUTF16(UTF16(s))
}
