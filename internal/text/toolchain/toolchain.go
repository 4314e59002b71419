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
