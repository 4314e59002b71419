//go:build !amd64 || purego

package kernel

import "unsafe"

const canPrefetch = false

func prefetchRows(*unsafe.Pointer, uintptr, *location, uint64) {}
