// This program is the molen command with the game built in.
package main

import (
	"github.com/molen-sim/molen/cli"

	"github.com/molen-sim/molen/cli/internal/scaffold/bricks/rules"
)

func main() { cli.Main(rules.Plugin) }
