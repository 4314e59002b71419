package scene_test

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/scene"
)

func TestVehiclesAreTriedBeforeTickZero(t *testing.T) {
	const kart = `"car":{"preset":"kart","model":"singleTrack",`
	for component, field := range map[string]string{
		kart + `"mass":0}`: "mass", kart + `"gears":[]}`: "gears", kart + `"torque":[[5000,10],[1000,20]]}`: "torque",
		`"plane":{"preset":"trainer","mass":0}`: "mass", `"car":{"preset":"kart"}`: "rigid",
	} {
		components := `"components":{"transform":{"pos":[0,0,0]},` + component + `}`
		for _, place := range []string{`"entities":[{"id":"v",` + components + `}]`, `"prefabs":{"v":{` + components + `}}`} {
			_, err := scene.Validate(files{"scene.json": pond(`"uses":["vehicle"],` + place)}.fs(), "scene.json", "", scene.Options{})
			wantError(t, err, "1 issue", field)
		}
	}
}

func TestMolenJSVehiclesAreInertWithANotice(t *testing.T) {
	var warnings string
	w := files{"scene.json": pond(`"uses":["vehicle"],"entities":[{"id":"v","components":{"aircraft":{"mass":0}}}]`)}.
		build(t, scene.Options{Warn: func(message string) { warnings += message }})
	noError(t, w.Step())
	if wantComponents(t, w, "v", `{"aircraft":{"mass":0}}`); !strings.Contains(warnings, `"plane"`) {
		t.Errorf("the warnings are %q", warnings)
	}
}
