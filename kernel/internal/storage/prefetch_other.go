//go:build !amd64 || purego

package storage

import "unsafe"

const canPrefetch = false

func prefetchRows(*unsafe.Pointer, uintptr, *Location, uint64) {}
