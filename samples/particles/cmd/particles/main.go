// Particles is the molen command with every variant of the particle game built in.
package main

import (
	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/samples/particles"
)

func main() { cli.Main(variants()...) }

func variants() []kernel.Plugin {
	return []kernel.Plugin{particles.Plain(), particles.Windy(dmath.Sin), particles.Fixed()}
}
