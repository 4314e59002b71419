//go:build js && wasm

// Particles is the wasm file of a game written in Go.
package main

import (
	"github.com/molen-sim/molen/browser"
	"github.com/molen-sim/molen/samples/particles"
)

func main() { browser.Main(particles.Plain()) }
