//go:build !amd64 || purego

package shape

import "unsafe"

func finite(p unsafe.Pointer, size uintptr) bool { return finitePlain(p, size) }
