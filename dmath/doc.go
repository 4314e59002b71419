// Package dmath is floating-point maths that gives the same bits on every CPU.
//
// Go may fuse x*y + z into one instruction, and package math uses assembly on
// some architectures, so the same program can round differently from one
// machine to the next. Here every operation rounds once, in the order written.
// Do the same in your own code by wrapping each product and quotient in a
// conversion: float64(x*y) + z.
//
// Y is up, +Z is forward and angles are in radians.
package dmath
