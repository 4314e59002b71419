// Package dmath is floating-point maths that gives the same bits on every CPU.
//
// Go may fuse x*y + z into one instruction, and package math uses assembly on
// some architectures, so the same program can round differently from one
// machine to the next. Here every operation rounds once, in the order written.
// Do the same in your own code by wrapping each product and quotient in a
// conversion: float64(x*y) + z.
//
// # Where to look
//
//   - Points and directions: [Vec2], [Vec3], [Hypot].
//   - Rotations: [Quat], made by [Identity], [AxisAngle], [Yaw], [Euler], [Arc]
//     or [LookAlong].
//   - Easing and limits: [Lerp], [Smoothstep], [Approach], [Clamp].
//   - Angles: [Radians], [WrapAngle], [LerpAngle], [Quat.Euler], [Quat.AngleTo].
//   - Scripted input: [TriangleWave], [SmoothWave].
//   - Float to integer, which Go leaves to the CPU when out of range: [Int32],
//     [Uint32], [Int64], [Uint64], [ClampInt].
//   - Transcendentals: [Sin], [Cos], [Tan], [Asin], [Acos], [Atan], [Atan2],
//     [Exp], [Expm1], [Log], [Log1p], [Log2], [Log10], [Cbrt], [Pow], [Sinh],
//     [Cosh], [Tanh], [Asinh], [Acosh], [Atanh].
//   - Fixed point: package [github.com/molen-sim/molen/dmath/fixed].
//
// # Results
//
// The transcendentals use the algorithms and coefficients of Sun's fdlibm, and
// for Log2 and Cbrt those of its FreeBSD descendant. All but Pow give the same
// bits as Math in Node 20 on x86-64. Node's pow varies between releases, and can
// differ from Pow in the last bit, or by more where Node is less exact.
// docs/reference/maths.md gives each function's measured error.
//
// Where a transcendental, [Sqrt], [Round], [Fround] or [Sign] gives NaN, its bits
// are 0x7ff8000000000000. The other functions are plain arithmetic and pass on
// whichever NaN the CPU makes.
//
// Y is up, +Z is forward and angles are in radians.
package dmath
