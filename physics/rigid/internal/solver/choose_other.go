//go:build !amd64 || purego

package solver

func fastestKernels() *kernels { return &plainKernels }
