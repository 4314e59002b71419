// Package toolchain checks the two things that reach a game's results from Go's own
// library, and that a Go release may change: the Unicode tables, and the order in
// which a stable sort compares. Each is held to a pinned digest. A build in which
// one differs refuses to use it, and never gives another result.
package toolchain

import (
	"encoding/binary"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sort"
	"sync"
	"unicode"

	"github.com/zeebo/xxh3"
)

const (
	unicodeVersion = "15.0.0"
	unicodeDigest  = 0xbd9231de5aadc489
	sortDigest     = 0x3dcb8db4787ab0cb
)

// CheckUnicode returns an error unless this build has the tables of Unicode 15.0.
var CheckUnicode = sync.OnceValue(func() error {
	return compare("the tables of Unicode "+unicodeVersion, digestOfUnicode(unicode.SimpleFold), unicodeDigest)
})

// CheckSort returns an error unless [sort.Stable] compares in the order of Go 1.26.
var CheckSort = sync.OnceValue(func() error {
	return compare("the order in which Go 1.26 sorts", digestOfSort(sort.Stable), sortDigest)
})

func compare(what string, found, expected uint64) error {
	if found == expected {
		return nil
	}
	return fmt.Errorf("this needs %s, which %s does not have; build with GOTOOLCHAIN=go1.26.0 or a later Go 1.26", what, runtime.Version())
}

// casedPlanes is the end of the planes that have letters with case.
const casedPlanes = 0x20000

func digestOfUnicode(fold func(rune) rune) uint64 {
	var data []byte
	for _, tables := range []map[string]*unicode.RangeTable{unicode.Categories, unicode.Scripts, unicode.Properties} {
		for _, name := range slices.Sorted(maps.Keys(tables)) {
			data = append(data, name...)
			for _, r := range tables[name].R16 {
				data = appendNumbers(data, uint32(r.Lo), uint32(r.Hi), uint32(r.Stride))
			}
			for _, r := range tables[name].R32 {
				data = appendNumbers(data, r.Lo, r.Hi, r.Stride)
			}
		}
	}
	for c := range rune(casedPlanes) {
		if folded := fold(c); folded != c {
			data = appendNumbers(data, uint32(c), uint32(folded), uint32(unicode.ToUpper(c)), uint32(unicode.ToLower(c)))
		}
	}
	return xxh3.Hash(data)
}

func appendNumbers(data []byte, numbers ...uint32) []byte {
	for _, n := range numbers {
		data = binary.LittleEndian.AppendUint32(data, n)
	}
	return data
}

// A watchedList notes each comparison that a sort makes.
type watchedList struct {
	items []uint32
	log   []byte
}

func (l *watchedList) Len() int      { return len(l.items) }
func (l *watchedList) Swap(i, j int) { l.items[i], l.items[j] = l.items[j], l.items[i] }

func (l *watchedList) Less(i, j int) bool {
	l.log = appendNumbers(l.log, uint32(i), uint32(j))
	return l.items[i] < l.items[j]
}

// digestOfSort sorts lists of many lengths: shuffled with ties, ascending and descending.
func digestOfSort(stable func(sort.Interface)) uint64 {
	var list watchedList
	for n := uint32(2); n < 1000; n += 1 + n/2 {
		for _, stride := range []uint32{2654435761, 1, n - 1} {
			list.items = list.items[:0]
			for i := range n {
				list.items = append(list.items, i*stride%n)
			}
			stable(&list)
		}
	}
	return xxh3.Hash(list.log)
}

// DependsOnUnicode reports whether another version of Unicode could treat c differently.
func DependsOnUnicode(c rune) bool { return !unicode.Is(stable, c) }

// stable lists characters whose cases and normal forms are the same in every
// version of Unicode that Go has shipped.
var stable = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x0000, Hi: 0x017f, Stride: 1}, // Latin
		{Lo: 0x01a0, Hi: 0x021b, Stride: 1}, // Vietnamese, Pinyin, Romanian
		{Lo: 0x0300, Hi: 0x034e, Stride: 1}, // accents
		{Lo: 0x0386, Hi: 0x03ce, Stride: 1}, // Greek
		{Lo: 0x0400, Hi: 0x045f, Stride: 1}, // Cyrillic
		{Lo: 0x0490, Hi: 0x04ff, Stride: 1}, // more Cyrillic
		{Lo: 0x05d0, Hi: 0x05ea, Stride: 1}, // Hebrew
		{Lo: 0x0620, Hi: 0x06ff, Stride: 1}, // Arabic
		{Lo: 0x0900, Hi: 0x097f, Stride: 1}, // Devanagari
		{Lo: 0x0e01, Hi: 0x0e3a, Stride: 1}, // Thai
		{Lo: 0x0e3f, Hi: 0x0e5b, Stride: 1},
		{Lo: 0x1e00, Hi: 0x1eff, Stride: 1}, // more Latin
		{Lo: 0x2000, Hi: 0x205f, Stride: 1}, // punctuation
		{Lo: 0x20a0, Hi: 0x20bf, Stride: 1}, // currencies
		{Lo: 0x2100, Hi: 0x23ff, Stride: 1}, // letterlike signs, arrows, mathematics
		{Lo: 0x2500, Hi: 0x27bf, Stride: 1}, // boxes, shapes, dingbats
		{Lo: 0x3000, Hi: 0x30ff, Stride: 1}, // kana
		{Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, // ideographs
		{Lo: 0xac00, Hi: 0xd7a3, Stride: 1}, // Hangul
		{Lo: 0xfb00, Hi: 0xfb06, Stride: 1}, // ligatures
		{Lo: 0xfe0e, Hi: 0xfe0f, Stride: 1}, // emoji selectors
		{Lo: 0xff01, Hi: 0xff9f, Stride: 1}, // full and half widths
	},
	R32: []unicode.Range32{
		{Lo: 0x1f1e6, Hi: 0x1f1ff, Stride: 1}, // flags
		{Lo: 0x1f300, Hi: 0x1faff, Stride: 1}, // emoji
	},
}
