package libmolen_test

import (
	libmolen "github.com/molen-sim/molen/bindings/c"
	"github.com/molen-sim/molen/kernel"
)

// This belongs in an init function of the library's main package.
func ExampleRegister() {
	libmolen.Register(kernel.Plugin{Name: "rules"})
}
