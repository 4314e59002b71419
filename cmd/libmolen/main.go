// Command libmolen is molen as a C library. See docs/guides/engines.md.
//
//	go build -buildmode=c-shared -o libmolen.so ./cmd/libmolen
package main

import (
	"os"
	"runtime/debug"

	_ "github.com/molen-sim/molen/bindings/c"
)

func init() {
	// Scripts make garbage fast on a small heap, which Go would collect every tick.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}

func main() {} // a library's is never called
