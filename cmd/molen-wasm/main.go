//go:build js && wasm

// Command molen-wasm is molen for a JavaScript engine. It defines the global
// object molen, and takes its files from memory.
package main

import "github.com/molen-sim/molen/internal/wasm"

func main() { wasm.Serve() }
