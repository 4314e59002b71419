// Package libmolen is the C library that molen.h describes. A game with systems in Go builds its own:
//
//	import libmolen "github.com/molen-sim/molen/bindings/c"
//
//	func init() { libmolen.Register(Game) }
//	func main() {}
//
// Build that with -buildmode=c-shared, which needs a C compiler. The library then opens scenes that
// list the game's plugins under "uses". See docs/guides/engines.md.
//
// A call passes through three layers:
//
//   - functions.c has the functions of molen.h. Each runs inside the shim (shim.c), which keeps Go
//     and the host program from harming each other.
//   - Each then calls the Go export of its name, in games.go, input.go, time.go, frame.go or text.go.
//     Those check and convert C's arguments (arguments.go), and turn an error or a panic into a
//     status and a message (status.go, lasterror.c).
//   - internal/guest has the games, by their handles. It needs no cgo.
package libmolen
