// Command molen runs scenes, hashes them and replays them.
package main

import (
	"os"
	"runtime/debug"

	"github.com/molen-sim/molen/cli"
)

func main() {
	// Scripts make garbage fast on a small heap, which Go would collect every tick.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	cli.Main()
}
