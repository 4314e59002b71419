// Package fixed is fixed-point maths: [Q16] is Q16.16 and [Q32] is Q32.32. They
// are sized integers, so components can hold them, +, - and comparisons work as
// they are, and 3*[One16] is three. For two fixed-point factors use Mul and Div,
// never * and /.
//
// # Rules
//
//   - Results round to the nearest value, and halves go toward +∞.
//   - Sums and products wrap on overflow, as Go's integers do.
//   - Quotients, lengths and conversions saturate. x/0 is the limit on the side
//     of x, and 0/0 is 0.
//   - No arithmetic panics. The square root of a negative number is 0.
//
// # Where to look
//
//   - q16.go, q32.go, root.go: the numbers
//   - trig.go, arc.go: [Sin], [Atan2] and their kin, in integers alone
//   - vec.go: [Vec2], [Vec3] and [Box]
//   - slices.go: operations on many Q16 at once, with AVX2 in slices_amd64.s,
//     which the build tag purego leaves out
package fixed
