//go:build !purego

package storage

import "unsafe"

const canPrefetch = true

// prefetchRows asks for the first 24 bytes of the row at locations[i], for each
// bit i of word, which is not 0.
//
//go:noescape
func prefetchRows(columns *unsafe.Pointer, size uintptr, locations *Location, word uint64)
