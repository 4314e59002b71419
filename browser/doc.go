// Package browser builds the wasm file of a game that has systems in Go:
//
//	func main() { browser.Main(Game) }
//
// Compile that for GOOS=js GOARCH=wasm, where alone Main exists. molen.js then
// loads scenes that list the game's plugins under "uses". See docs/guides/browser.md.
package browser
