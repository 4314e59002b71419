package samples_test

import (
	"testing"

	"github.com/molen-sim/molen/replay/replaytest"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/scripting/typescript"
)

// A fixture passes only if no tick, and no loading, goes over the limit.
func TestEverySampleStaysUnderATenthOfTheBudget(t *testing.T) {
	const defaultSteps = 20_000_000
	limits := scene.Limits{Scripts: scripting.Limits{Steps: defaultSteps / 10}}
	replaytest.Run(t, ".", replaytest.Scenes(scene.Load, scene.Options{TypeScript: typescript.Transpile, Limits: limits}))
}
