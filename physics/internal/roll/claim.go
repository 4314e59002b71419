package roll

import "github.com/molen-sim/molen/kernel"

// A Claim reports whether a physics engine walks a character, so that package
// character must not. The engine offers it with kernel.Provide.
type Claim func(kernel.ID) bool
