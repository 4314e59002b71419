//go:build !purego

package fixed

import "golang.org/x/sys/cpu"

// block is how many elements a turn of the assembly loops takes, at most.
const block = 16

// vectorPart returns how many of n elements AVX2 can take.
func vectorPart(n int) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return n - n%block
}

func addVector(dst, a, b []Q16) int {
	n := vectorPart(len(dst))
	if n > 0 {
		addAVX2(&dst[0], &a[0], &b[0], n)
	}
	return n
}

func mulVector(dst, a, b []Q16) int {
	n := vectorPart(len(dst))
	if n > 0 {
		mulAVX2(&dst[0], &a[0], &b[0], n)
	}
	return n
}

func dotVector(a, b []Q16) (sum Q32, n int) {
	if n = vectorPart(len(a)); n > 0 {
		sum = dotAVX2(&a[0], &b[0], n)
	}
	return sum, n
}

func overlapVector(dst []bool, boxes []Box, box Box) int {
	n := vectorPart(len(dst))
	if n > 0 {
		// ^ reverses order and cannot overflow, so all four tests become "not above".
		limits := [4]Q16{box.Max[0], box.Max[1], ^box.Min[0], ^box.Min[1]}
		overlapAVX2(&dst[0], &boxes[0], &limits, n)
	}
	return n
}

//go:noescape
func addAVX2(dst, a, b *Q16, n int)

//go:noescape
func mulAVX2(dst, a, b *Q16, n int)

//go:noescape
func dotAVX2(a, b *Q16, n int) Q32

//go:noescape
func overlapAVX2(dst *bool, boxes *Box, limits *[4]Q16, n int)
