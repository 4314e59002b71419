//go:build !purego

package shape

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// vectorBytes is what one turn of the assembly loop reads.
const vectorBytes = 128

// finite reports whether size bytes of floats hold no NaN and no infinity.
func finite(p unsafe.Pointer, size uintptr) bool {
	if size >= vectorBytes && cpu.X86.HasAVX2 {
		return finiteAVX2(p, size)
	}
	return finitePlain(p, size)
}

//go:noescape
func finiteAVX2(p unsafe.Pointer, size uintptr) bool
