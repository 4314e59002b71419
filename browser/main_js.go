package browser

import (
	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/kernel"
)

// Main serves molen.js with the plugins built in, and never returns.
func Main(plugins ...kernel.Plugin) { wasm.Serve(plugins...) }
