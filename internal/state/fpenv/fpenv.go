// Package fpenv checks the floating-point settings of the running thread. Go
// never changes them, but a C library in the same process can, and audio and
// graphics drivers do.
package fpenv

import (
	"fmt"
	"math"
)

// Check returns an error that names the setting, if this thread does not round
// to nearest or does not keep subnormal numbers.
func Check() error {
	if setting := diagnose(1, 0x1p-54, 0x1p-1022, 0x1p-1070); setting != "" {
		return fmt.Errorf("this thread's floating-point unit is set to %s, so its results would differ from other machines'; "+
			"a C library has probably left it so: restore the default after calling it, or step the world on another thread", setting)
	}
	return nil
}

// diagnose takes its numbers as arguments so that the compiler cannot do the sums.
// It compares bits, since a float comparison is itself subject to the settings.
//
//go:noinline
func diagnose(one, quarterULP, leastNormal, subnormal float64) string {
	const threeQuarters, bitsOfOne = 0x3p-54, 0x3FF0000000000000
	switch {
	case math.Float64bits(float64(leastNormal/2)) == 0:
		return "flush-to-zero"
	case math.Float64bits(float64(subnormal*0x1p60)) == 0:
		return "denormals-are-zero"
	case math.Float64bits(one+quarterULP) != bitsOfOne:
		return "round upward"
	case math.Float64bits(one+threeQuarters) != bitsOfOne:
		return ""
	case math.Float64bits(-one-quarterULP) != 1<<63|bitsOfOne:
		return "round downward"
	}
	return "round toward zero"
}
