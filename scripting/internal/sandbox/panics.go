package sandbox

import (
	"errors"
	"runtime"
	"strings"
)

// errBroken stands for any Go panic in goja. The panic's own text may hold addresses, and
// differs between releases of Go, while a fault's text can reach the state.
var errBroken = errors.New("the JavaScript engine failed on this code; please report the script as a bug in molen")

// haltOnPanic, when deferred, turns a Go panic in goja or a guard into a fault of the running
// script. One in a verb or a Go listener is the host's own, and goes on.
func (r *realm) haltOnPanic(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	if r.running == nil || !enginePanicked() {
		panic(cause)
	}
	r.markHalted(errBroken, nil)
	*err = r.Halted
}

// enginePanicked reports whether the first of the panics in progress began in this package
// or in goja, or in a library that they called. goja raises a panic again at each level, so
// the first is the deepest in the stack.
func enginePanicked() (inEngine bool) {
	const module, sandbox = "github.com/molen-sim/molen/", "github.com/molen-sim/molen/scripting/internal/sandbox."
	callers := make([]uintptr, 256)
	for runtime.Callers(0, callers) == len(callers) {
		callers = make([]uintptr, 4*len(callers))
	}
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for seeking, more := false, true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch name := frame.Function; {
		case name == "runtime.gopanic":
			seeking = true
		case !seeking:
		case strings.HasPrefix(name, "github.com/dop251/goja"), strings.HasPrefix(name, sandbox):
			seeking, inEngine = false, true
		case strings.HasPrefix(name, module) && !strings.HasPrefix(name, module+"scripting/internal/gojafields."):
			seeking, inEngine = false, false
		}
	}
	return inEngine
}
