//go:build !purego

package prefetch

import "unsafe"

//go:noescape
func lines(from unsafe.Pointer, bytes uintptr)
