package dmath

import "math"

// reduce takes the nearest multiple n of π/2 from a finite x > π/4. It returns
// n, of which only the last two bits count, and what is left as hi + lo.
func reduce(x float64) (n int, hi, lo float64) {
	// π/2 in pieces of 33 bits, whose products with n < 2²⁰ are exact. Each tail
	// is all of π/2 that follows its piece.
	const (
		piece1, tail1 = 1.57079632673412561417e+00, 6.07710050650619224932e-11
		piece2, tail2 = 6.07710050630396597660e-11, 2.02226624879595063154e-21
		piece3, tail3 = 2.02226624871116645580e-21, 8.47842766036889956997e-32
	)
	if high(x) > 0x413921fb { // 2¹⁹·π
		return reduceHuge(x)
	}
	n = int(float64(x*(2/math.Pi)) + 0.5) //dmath:allow x is at most 2¹⁹·π
	k := float64(n)
	whole := float64(k * piece1)
	r, w := x-whole, float64(k*tail1)
	// Another piece is needed only when the leading bits have cancelled. fdlibm
	// has stricter tests for small n, and they decide the last bit.
	if exponent(x)-exponent(r-w) > 16 && (n >= 32 || high(x) == high(whole)) {
		r, w = subtractPiece(r, float64(k*piece2), float64(k*tail2))
		if exponent(x)-exponent(r-w) > 49 && n > 1 {
			r, w = subtractPiece(r, float64(k*piece3), float64(k*tail3))
		}
	}
	hi = r - w
	return n, hi, (r - hi) - w
}

// subtractPiece returns x − piece − tail in the form r − w.
func subtractPiece(x, piece, tail float64) (r, w float64) {
	r = x - piece
	return r, tail - ((x - r) - piece)
}

const (
	digitBits = 24
	digitMask = 1<<digitBits - 1

	// guardDigits is how many digits must follow the first non-zero one.
	guardDigits = 4
	// carryDigits is the room left above a product's first column.
	carryDigits = 2
	// maxDigits is ample: no float64 is within 2⁻⁶² of a multiple of π/2, so at
	// most three digits after the point are zero.
	maxDigits = 16
)

// digits is a fixed-point number in base 2²⁴, most significant digit first.
type digits [maxDigits]int64

// reduceHuge is reduce by Payne and Hanek's method: it multiplies x by only those
// digits of 2/π that affect the quadrant and the fraction.
func reduceHuge(x float64) (n int, hi, lo float64) {
	// Earlier digits of 2/π only add whole turns.
	skip := max(0, (exponent(x)-26)/digitBits)
	// The number of bits in the product that come before its point.
	point := exponent(x) - 23 + digitBits*(carryDigits-skip)

	var d digits
	var negative bool
	first, last := carryDigits, 0
	for last < first+guardDigits {
		last = first + guardDigits
		d = timesTwoOverPi(x, skip, last)
		n, negative = d.removeNearestInteger(point)
		first = 0
		for first <= last && d[first] == 0 {
			first++
		}
	}
	hi, lo = timesHalfPi(d[first:last+1], pow2(point-digitBits*(first+1)))
	if negative {
		return n, -hi, -lo
	}
	return n, hi, lo
}

// timesTwoOverPi multiplies the significand of x by 2/π, from the column of
// digit skip of 2/π on, filling the product down to digit last.
func timesTwoOverPi(x float64, skip, last int) (d digits) {
	m := int64(math.Float64bits(x)&(1<<52-1) | 1<<52)
	a, b, c := m>>29, m>>5&digitMask, m<<19&digitMask
	var sum int64
	for i := last; i >= 0; i-- {
		if i >= carryDigits {
			j := skip + i - carryDigits
			sum += a*twoOverPiDigit(j) + b*twoOverPiDigit(j-1) + c*twoOverPiDigit(j-2)
		}
		d[i] = sum & digitMask
		sum >>= digitBits
	}
	return d
}

// removeNearestInteger leaves in d its distance from the nearest integer. It
// returns that integer modulo 4 and whether d was below it.
func (d *digits) removeNearestInteger(point int) (n int, below bool) {
	bit := func(i int) int { return int(d[i/digitBits] >> (digitBits - 1 - i%digitBits) & 1) }
	n, below = (2*bit(point-2)+bit(point-1)+bit(point))&3, bit(point) == 1
	if below {
		var borrow int64
		for i := maxDigits - 1; i >= 0; i-- {
			v := borrow - d[i]
			d[i], borrow = v&digitMask, v>>digitBits
		}
	}
	clear(d[:point/digitBits])
	d[point/digitBits] &= digitMask >> (point % digitBits)
	return n, below
}

// timesHalfPi returns d·π/2 as hi + lo, where d[0] counts in steps of unit.
func timesHalfPi(d []int64, unit float64) (hi, lo float64) {
	halfPi := [...]float64{ // 24 bits each, so that every product is exact
		1.57079625129699707031e+00, 7.54978941586159635335e-08, 5.39030252995776476554e-15,
		3.28200341580791294123e-22, 1.27065575308067607349e-29,
	}
	var terms, columns [maxDigits]float64
	for i, digit := range d {
		terms[i] = float64(float64(digit) * unit)
		unit = float64(unit * 0x1p-24)
		for k := range min(i+1, len(halfPi)) {
			columns[i] += float64(halfPi[k] * terms[i-k])
		}
	}
	for i := len(d) - 1; i >= 0; i-- {
		hi += columns[i]
	}
	lo = columns[0] - hi
	for _, column := range columns[1:len(d)] {
		lo += column
	}
	return hi, lo
}

// twoOverPiDigit returns digit i after the point of 2/π, counting from 0.
func twoOverPiDigit(i int) int64 {
	if i < 0 {
		return 0
	}
	s := twoOverPi[3*i:]
	return int64(s[0])<<16 | int64(s[1])<<8 | int64(s[2])
}

// twoOverPi is the first 1584 bits of 2/π.
const twoOverPi = "" +
	"\xa2\xf9\x83\x6e\x4e\x44\x15\x29\xfc\x27\x57\xd1\xf5\x34\xdd\xc0\xdb\x62" +
	"\x95\x99\x3c\x43\x90\x41\xfe\x51\x63\xab\xde\xbb\xc5\x61\xb7\x24\x6e\x3a" +
	"\x42\x4d\xd2\xe0\x06\x49\x2e\xea\x09\xd1\x92\x1c\xfe\x1d\xeb\x1c\xb1\x29" +
	"\xa7\x3e\xe8\x82\x35\xf5\x2e\xbb\x44\x84\xe9\x9c\x70\x26\xb4\x5f\x7e\x41" +
	"\x39\x91\xd6\x39\x83\x53\x39\xf4\x9c\x84\x5f\x8b\xbd\xf9\x28\x3b\x1f\xf8" +
	"\x97\xff\xde\x05\x98\x0f\xef\x2f\x11\x8b\x5a\x0a\x6d\x1f\x6d\x36\x7e\xcf" +
	"\x27\xcb\x09\xb7\x4f\x46\x3f\x66\x9e\x5f\xea\x2d\x75\x27\xba\xc7\xeb\xe5" +
	"\xf1\x7b\x3d\x07\x39\xf7\x8a\x52\x92\xea\x6b\xfb\x5f\xb1\x1f\x8d\x5d\x08" +
	"\x56\x03\x30\x46\xfc\x7b\x6b\xab\xf0\xcf\xbc\x20\x9a\xf4\x36\x1d\xa9\xe3" +
	"\x91\x61\x5e\xe6\x1b\x08\x65\x99\x85\x5f\x14\xa0\x68\x40\x8d\xff\xd8\x80" +
	"\x4d\x73\x27\x31\x06\x06\x15\x56\xca\x73\xa8\xc9\x60\xe2\x7b\xc0\x8c\x6b"
