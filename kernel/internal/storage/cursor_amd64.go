//go:build !purego

package storage

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

const canPrefetch = true

// prefetchRows asks for the first 24 bytes of the row at locations[i], for each
// bit i of word, which is not 0.
//
//go:noescape
func prefetchRows(columns *unsafe.Pointer, size uintptr, locations *Location, word uint64)

func countsUp(slots *[64]int32, first int32) bool {
	if cpu.X86.HasAVX2 {
		return countsUpAVX2(slots, first)
	}
	return countsUpPlain(slots, first)
}

//go:noescape
func countsUpAVX2(slots *[64]int32, first int32) bool
