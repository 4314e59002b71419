//go:build !purego

package solver

import "golang.org/x/sys/cpu"

func fastestKernels() *kernels {
	if cpu.X86.HasAVX2 {
		return &avx2Kernels
	}
	return &plainKernels
}
