package samples_test

import "testing"

func TestSkirmishSurvivesFuzzing(t *testing.T) {
	t.Parallel()
	molen(t, "fuzz", "skirmish/scene.json", "--with", "skirmish/blitz.overlay.json", "--runs", "1", "--ticks", "120")
}

// The run goes past the time limit, which must not name a second winner.
func TestTheComputerFightsASkirmishToTheLastBase(t *testing.T) {
	t.Parallel()
	molen(t, "sim", "run", "skirmish/scene.json", "--ticks", "9001", "--assert", "testdata/skirmish-conquest.assert.json")
}

// Blue's player names a red unit, and a source with no seat goes by the name of the side.
func TestNobodyOrdersAnotherSidesUnits(t *testing.T) {
	t.Parallel()
	molen(t, "sim", "run", "skirmish/scene.json", "--ticks", "5",
		"--commands", "testdata/skirmish-theft.commands.json", "--assert", "testdata/skirmish-theft.assert.json")
}
