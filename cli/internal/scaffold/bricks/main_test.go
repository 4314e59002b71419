package main

import (
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay/replaytest"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"

	"github.com/molen-sim/molen/cli/internal/scaffold/bricks/rules"
)

func TestFixtures(t *testing.T) {
	options := scene.Options{Plugins: []kernel.Plugin{rules.Plugin}, TypeScript: typescript.Transpile}
	replaytest.Run(t, ".", replaytest.Scenes(scene.Load, options))
}
