package fixed

import (
	"fmt"
	"unsafe"
)

// Each operation lets a vector path take what it can, and gives the rest to its
// plain twin.

// AddSlices sets dst[i] to a[i] + b[i]. Dst may be a or b. It panics if the
// lengths differ, or if dst is a shifted part of either.
func AddSlices(dst, a, b []Q16) {
	checkOperands(dst, a, b)
	n := addVector(dst, a, b)
	addPlain(dst[n:], a[n:], b[n:])
}

// MulSlices sets dst[i] to a[i].Mul(b[i]), on the terms of [AddSlices].
func MulSlices(dst, a, b []Q16) {
	checkOperands(dst, a, b)
	n := mulVector(dst, a, b)
	mulPlain(dst[n:], a[n:], b[n:])
}

// DotSlices returns the sum of a[i].MulWide(b[i]), in which nothing rounds. It
// panics if the lengths differ.
func DotSlices(a, b []Q16) Q32 {
	checkLengths(len(a), len(b))
	sum, n := dotVector(a, b)
	return sum + dotPlain(a[n:], b[n:])
}

// OverlapSlice sets dst[i] to boxes[i].Overlaps(box). It panics if the lengths differ.
func OverlapSlice(dst []bool, boxes []Box, box Box) {
	checkLengths(len(dst), len(boxes))
	n := overlapVector(dst, boxes, box)
	overlapPlain(dst[n:], boxes[n:], box)
}

func addPlain(dst, a, b []Q16) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func mulPlain(dst, a, b []Q16) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i].Mul(b[i])
	}
}

func dotPlain(a, b []Q16) (sum Q32) {
	b = b[:len(a)]
	for i := range a {
		sum += a[i].MulWide(b[i])
	}
	return sum
}

func overlapPlain(dst []bool, boxes []Box, box Box) {
	boxes = boxes[:len(dst)]
	for i := range dst {
		dst[i] = boxes[i].Overlaps(box)
	}
}

func checkLengths(a, b int) {
	if a != b {
		panic(fmt.Sprintf("fixed: slices of lengths %d and %d, expected equal lengths", a, b))
	}
}

func checkOperands(dst, a, b []Q16) {
	checkLengths(len(dst), len(a))
	checkLengths(len(dst), len(b))
	// The result would depend on how many elements the CPU takes at once.
	if shifted(dst, a) || shifted(dst, b) {
		panic("fixed: dst overlaps an operand at an offset, expected the same slice or a separate one")
	}
}

func shifted(a, b []Q16) bool {
	p, q := uintptr(unsafe.Pointer(unsafe.SliceData(a))), uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return p != q && max(p, q)-min(p, q) < uintptr(len(a))*unsafe.Sizeof(One16)
}
