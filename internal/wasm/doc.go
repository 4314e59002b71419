// Package wasm is the bridge between molen and a JavaScript engine that has no
// file system. It links neither the TypeScript compiler nor the command line.
//
//   - bundle.go: files in memory, with their TypeScript already transpiled
//   - serve_js.go: the global object molen
package wasm
