package dmath_test

import (
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
)

var answersFile = flag.String("answers", "testdata/answers.txt", "output of testdata/answers.mjs")

// source makes the same inputs as testdata/answers.mjs.
type source uint32

func newSource() *source { return new(source(0x9e3779b9)) }

func (s *source) next() uint32 {
	*s ^= *s << 13
	*s ^= *s >> 17
	*s ^= *s << 5
	return uint32(*s)
}

func (s *source) signed(x float64) float64 {
	if s.next()&1 == 1 {
		return -x
	}
	return x
}

// binades returns a number whose exponent is at least lo and below hi.
func (s *source) binades(lo, hi int) float64 {
	high := (uint32(lo+1023)+s.next()%uint32(hi-lo))<<20 | s.next()>>12
	return s.signed(math.Float64frombits(uint64(high)<<32 | uint64(s.next())))
}

func (s *source) near(x float64) float64 {
	ulps := s.signed(float64(uint64(s.next()) << 4 >> (s.next() % 37)))
	return s.signed(math.Float64frombits(math.Float64bits(x) + uint64(dmath.Int64(ulps))))
}

func (s *source) draw(t *testing.T, from string) float64 {
	switch from {
	case "any":
		return s.binades(-1023, 1024)
	case "subnormal":
		return s.binades(-1023, -1021)
	case "small":
		return s.binades(-64, 0)
	case "ordinary":
		return s.binades(-3, 4)
	case "large":
		return s.binades(4, 11)
	case "huge":
		return s.binades(11, 90)
	case "one":
		return s.near(1)
	case "quadrants":
		return s.near(float64(float64(1+s.next()%40) * (dmath.Pi / 2)))
	case "turns":
		return s.near(float64(float64(1+s.next()>>10) * (dmath.Pi / 2)))
	case "thresholds":
		highs := [...]uint64{
			0x3c600000, 0x3e300000, 0x3e400000, 0x3e500000, 0x3fd33333, 0x3fd62e42, 0x3fdc0000, 0x3fe00000,
			0x3fe59428, 0x3fe60000, 0x3fe90000, 0x3fe921fb, 0x3fef3333, 0x3ff0a2b2, 0x3ff30000, 0x3ff6147a,
			0x3ff6a09c, 0x3ff6b851, 0x4002d97c, 0x40038000, 0x40862e42, 0x40874910, 0x413921fb, 0x44100000,
		}
		return s.near(math.Float64frombits(highs[s.next()%uint32(len(highs))] << 32))
	case "seams":
		highs := [...]uint64{
			0x3c800000, 0x3c900000, 0x3e200000, 0x3fd2bec4, 0x3fda827a, 0x3ff00000, 0x3fffffff, 0x40000000,
			0x40080000, 0x402b0861, 0x40360000, 0x4043687a, 0x404394d7, 0x408633ce, 0x41b00000, 0x43400000,
		}
		return s.near(math.Float64frombits(highs[s.next()%uint32(len(highs))] << 32))
	}
	t.Fatalf("unknown range %q", from)
	return 0
}

func specialValues() (values []float64) {
	for _, x := range []float64{
		0, 5e-324, 2.2250738585072014e-308, 1e-300, 1e-9, 0.25, 0.49999999999999994, 0.5, 1, 1.5, 2, 2.5,
		3, 8, 10, 1000, math.Pi / 4, math.Pi / 2, math.Pi, math.E, 709.782712893384, 709.7827128933841,
		745.1332191019411, 745.1332191019412, 1 << 31, 1<<32 + 1, 1<<52 + 1, 1<<53 - 1, 1 << 63, 1e22,
		3.4028235677973362e38, 3.4028235677973366e38,
		5.319372648326541e255, // the float64 nearest a multiple of π/2
		math.MaxFloat64, math.Inf(1), math.NaN(),
	} {
		values = append(values, x, -x)
	}
	return values
}

func functions() map[string]func(x, y float64) float64 {
	unary := func(f func(float64) float64) func(x, y float64) float64 {
		return func(x, _ float64) float64 { return f(x) }
	}
	fixed := func(x float64) bool { return x == 0 || math.Abs(x) == 1 || !dmath.IsFinite(x) }
	return map[string]func(x, y float64) float64{
		"uint32": func(x, _ float64) float64 { return float64(dmath.Uint32(x)) },
		"int32":  func(x, _ float64) float64 { return float64(dmath.Int32(x)) },
		"round":  unary(dmath.Round), "fround": unary(dmath.Fround),
		"sign": unary(dmath.Sign), "sqrt": unary(dmath.Sqrt), "cbrt": unary(dmath.Cbrt),
		"sin": unary(dmath.Sin), "cos": unary(dmath.Cos), "tan": unary(dmath.Tan),
		"asin": unary(dmath.Asin), "acos": unary(dmath.Acos), "atan": unary(dmath.Atan), "atan2": dmath.Atan2,
		"exp": unary(dmath.Exp), "log": unary(dmath.Log), "log2": unary(dmath.Log2), "log10": unary(dmath.Log10),
		"expm1": unary(dmath.Expm1), "log1p": unary(dmath.Log1p),
		"sinh": unary(dmath.Sinh), "cosh": unary(dmath.Cosh), "tanh": unary(dmath.Tanh),
		"asinh": unary(dmath.Asinh), "acosh": unary(dmath.Acosh), "atanh": unary(dmath.Atanh),
		"pow": func(x, y float64) float64 {
			if fixed(x) || fixed(y) {
				return dmath.Pow(x, y)
			}
			return 0
		},
	}
}

// digest hashes the bits as they are, so it also checks which NaN comes back.
func digest(results []float64) string {
	var bytes []byte
	for _, y := range results {
		bytes = binary.BigEndian.AppendUint64(bytes, math.Float64bits(y))
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(bytes))
}

func TestSameBitsAsNode(t *testing.T) {
	text, err := os.ReadFile(*answersFile)
	if err != nil {
		t.Fatal(err)
	}
	special, byName := specialValues(), functions()
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		var name, from, want string
		var count int
		if _, err := fmt.Sscan(line, &name, &from, &count, &want); err != nil {
			t.Fatalf("line %q: %v", line, err)
		}
		f, s, results := byName[name], newSource(), make([]float64, count)
		for i := range results {
			if from == "special" {
				results[i] = f(special[i/len(special)], special[i%len(special)])
			} else {
				results[i] = f(s.draw(t, from), s.draw(t, from))
			}
		}
		if got := digest(results); got != want {
			t.Errorf("%s of %d %q inputs: digest %s, Node's is %s", name, count, from, got, want)
		}
	}
}
