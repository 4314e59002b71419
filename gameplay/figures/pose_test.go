package figures_test

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/value"
)

// The reference hashes reach few stances. These numbers come from a second implementation
// of the same rules, in JavaScript. Each folds the positions of the outermost sockets into one.
func TestPosesAgreeWithASecondImplementation(t *testing.T) {
	const busy = `{"overrides":{"spine":[0.1,0,0.2,1],"wing":[1,0,0,0]},"ik":{"hand.r":[-0.3,1.1,0.3],"foot.l":[2,0.3,0.2]},"lookAt":{"pos":[-3,9,-2]}}`
	sockets := map[string][]string{
		"human.elder": {"eye", "hand.l", "hand.r", "foot.l", "foot.r"},
		"cow":         {"eye", "tail.tip", "foot.fl", "foot.fr", "foot.hl", "foot.hr"},
	}
	for _, c := range []struct {
		preset, state, anchor, intent string
		want                          float64
	}{
		{"human.elder", `"mode":"walk","phaseAt":0.47`, "origin", "{}", 14345.15817632255},
		{"human.elder", `"mode":"run","phaseAt":0.31`, "origin", "{}", 15331.409462981614},
		{"human.elder", `"mode":"jump","phaseAt":0`, "origin", "{}", 14714.460463946674},
		{"human.elder", `"mode":"fall","phaseAt":0`, "origin", "{}", 15474.276849047315},
		{"human.elder", `"mode":"sit","phaseAt":0`, "pelvis", "{}", 6810.690873788978},
		{"human.elder", `"mode":"custom","phaseAt":0`, "eye", busy, 369.0705874056873},
		{"human.elder", `"mode":"run","prevMode":"sit","phaseAt":0.8`, "origin", busy, 11933.650594278059},
		{"human.elder", `"mode":"fall","prevMode":"walk","phaseAt":0.2`, "origin", "{}", 14815.329205931928},
		{"cow", `"mode":"walk","phaseAt":0.47`, "origin", "{}", 133089.9774626518},
		{"cow", `"mode":"run","phaseAt":0.31`, "origin", "{}", 134150.84831325535},
		{"cow", `"mode":"jump","phaseAt":0`, "origin", "{}", 137794.0928719207},
		{"cow", `"mode":"fall","phaseAt":0`, "origin", "{}", 137104.06584602498},
		{"cow", `"mode":"sit","phaseAt":0`, "pelvis", "{}", 88704.97639721325},
		{"cow", `"mode":"custom","phaseAt":0`, "eye", busy, -8224.432823779603},
		{"cow", `"mode":"run","prevMode":"sit","phaseAt":0.8`, "origin", busy, 28039.87818614239},
		{"cow", `"mode":"fall","prevMode":"walk","phaseAt":0.2`, "origin", "{}", 135866.98294715155},
		{"cow", `"mode":"run","gait":"gallop","phaseAt":0.3`, "origin", "{}", 129107.62255550681},
		{"cow", `"mode":"run","gait":"gallop","phaseAt":0.7`, "origin", "{}", 150105.53789226257},
		{"cow", `"mode":"jump","prevMode":"run","gait":"gallop","phaseAt":0.1`, "origin", "{}", 134707.71077780295},
	} {
		w := build(t, `{"id":"p"}`)
		run(t, w, 5) // of a blend's 12
		must.Get(w.SpawnJSON(w.ID("a"), value.MustParse(fmt.Sprintf(`{"transform":{"pos":[0,0,0],"rot":[0,0,0,1]},"figure":{"preset":%q},
			"figureState":{%s,"speed":0,"strideRate":0,"phaseAtTick":0,"modeAtTick":0},
			"parent":{"id":"p"},"figureAttachment":{"socket":"x","anchor":%q},"figureIntent":%s}`, c.preset, c.state, c.anchor, c.intent))))
		var got float64
		for _, name := range sockets[c.preset] {
			for _, x := range call(w, "socket", fmt.Sprintf(`"a",%q`, name)).Get("pos").Elements() {
				got = float64(got*2) + x.Float()
			}
		}
		if got != c.want {
			t.Errorf("%s with %s gives %v, want %v", c.preset, c.state, got, c.want)
		}
	}
}
