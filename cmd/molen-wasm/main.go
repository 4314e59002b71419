//go:build js && wasm

// Command molen-wasm is molen for a JavaScript engine, which molen.js starts. It
// takes its files from memory. See docs/guides/browser.md.
package main

import "github.com/molen-sim/molen/browser"

func main() { browser.Main() }
