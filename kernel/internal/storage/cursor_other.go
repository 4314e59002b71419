//go:build !amd64 || purego

package storage

import "unsafe"

const canPrefetch = false

func prefetchRows(*unsafe.Pointer, uintptr, *Location, uint64) {}

func countsUp(slots *[64]int32, first int32) bool { return countsUpPlain(slots, first) }
