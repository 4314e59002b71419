// Package wasm is the bridge between molen and a JavaScript engine that has no
// file system. It links neither the TypeScript compiler nor the command line.
//
//   - bundle.go: files in memory, with their TypeScript already transpiled
//   - game.go: a scene and its files as one JSON document
//   - bridge.go: the calls of molen.js, as JSON in and out
//   - options.go: those of load and join, as package play takes them
//   - world.go: the calls on one game; controls.go: those of its players
//   - frame.go: time and the view feed, as numbers that molen.js reads from the runtime's memory
//   - serve_js.go: handing the bridge to JavaScript
//
// Package cli/internal/site has molen.js itself, and the page that "molen export" writes.
package wasm
