package samples_test

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
)

func TestTheShootersBotWinsEveryWaveAlone(t *testing.T) {
	t.Parallel()
	molen(t, strings.Fields(`sim run shooter --bot shooter/bots/survivor.ts --ticks 3000 --assert testdata/shooter-campaign.assert.json`)...)
}

func TestStandingStillLosesTheShooter(t *testing.T) {
	t.Parallel()
	molen(t, strings.Fields(`sim run shooter --players 1 --ticks 600 --assert testdata/shooter-lose.assert.json`)...)
}

// A match fails unless every peer ends on the hash of an offline replay.
func TestTheShooterSurvivesABadNetworkAtItsBusiest(t *testing.T) {
	t.Parallel()
	args := strings.Fields(`match shooter --players 4 --bot shooter/bots/survivor.ts --game shooter/last-wave.json
		--ticks 120 --rtt 200ms --loss 5% --late p4@40 --drop p2@60:500ms --seeds 1..2 --assert testdata/shooter-busiest.assert.json`)
	var out strings.Builder
	if code := (cli.Program{}).Run(t.Context(), args, &out, &out); code != 0 {
		t.Errorf("exit %d:\n%s", code, &out)
	}
}
