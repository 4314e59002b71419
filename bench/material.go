package main

import (
	"fmt"

	"github.com/molen-sim/molen/content/material"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/value"
)

func baking() []row {
	bake := func(width, height int) func() {
		m := must.Get(material.Parse(value.MustParse(fmt.Sprintf(`{"format": "molen/matgraph@1", "size": [%d, %d], "nodes": [
			{"id": "clouds", "type": "noise", "params": {}}, {"id": "cells", "type": "worley", "params": {}},
			{"id": "both", "type": "blend", "inputs": {"a": "clouds", "b": "cells"}, "params": {}}],
			"outputs": {"baseColor": "both"}}`, width, height))))
		return func() { m.Bake(material.BaseColor) }
	}
	t := race(20, bake(160, 128), bake(64, 32))
	return []row{{"Baking a material of 10 times the area", ratio(t[0], t[1]), "× as long", atMost(12), fmt.Sprintf("%s against %s", brief(t[0]), brief(t[1]))}}
}
