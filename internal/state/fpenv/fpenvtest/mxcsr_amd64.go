package fpenvtest

import "runtime"

// Settings are the bits of MXCSR that break determinism, by the name that an
// error should give them.
var Settings = map[string]uint32{
	"flush-to-zero":      1 << 15,
	"denormals-are-zero": 1 << 6,
	"round downward":     1 << 13,
	"round upward":       2 << 13,
	"round toward zero":  3 << 13,
}

const defaultMXCSR = 0x1F80

// With runs f on a thread that has one of the [Settings].
func With(setting uint32, f func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer setMXCSR(defaultMXCSR)
	setMXCSR(defaultMXCSR | setting)
	f()
}

func setMXCSR(bits uint32)
