//go:build !purego

package shape

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// These are what one turn of each assembly loop reads.
const (
	avx2Bytes   = 128
	avx512Bytes = 256
)

// The processors that have AVX-512 but not VBMI2 lower their clock for it.
var hasFastAVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512VBMI2

// finite reports whether size bytes of floats hold no NaN and no infinity.
func finite(p unsafe.Pointer, size uintptr) bool {
	switch {
	case size >= avx512Bytes && hasFastAVX512:
		return finiteAVX512(p, size)
	case size >= avx2Bytes && cpu.X86.HasAVX2:
		return finiteAVX2(p, size)
	}
	return finitePlain(p, size)
}

//go:noescape
func finiteAVX2(p unsafe.Pointer, size uintptr) bool

//go:noescape
func finiteAVX512(p unsafe.Pointer, size uintptr) bool
