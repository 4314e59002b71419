// Command molen runs scenes, hashes them and replays them.
package main

import "github.com/molen-sim/molen/cli"

func main() { cli.Main() }
