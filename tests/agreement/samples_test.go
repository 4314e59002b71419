package agreement_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/value"
)

func TestTheViewerNamesTheScriptThatSpawnedAnEntity(t *testing.T) {
	enter(t, "../../samples/towers")
	keep := view(t, "meadow.replay.json")("frame", `{"seek": 296, "selected": "keep"}`).Get("entity")
	history := value.MustParse(molen(t, "inspect", "meadow.replay.json", "--json", "--history", "keep.transform"))
	got, want := keep.Get("writers").Get("transform"), lastWrite(history.Get("changes"), sample{296, 296})
	if !value.Equal(got, want) || !strings.HasPrefix(got.Get("writer").Text(), `script "scenery"`) {
		t.Errorf("the keep was written by %v, and inspect says %v", got, want)
	}
}

func TestWritersDoNotDependOnTheWayToATick(t *testing.T) {
	enter(t, "../../samples/platformer")
	jumped := view(t, "win.replay.json")("frame", `{"seek": 66, "selected": "player"}`).Get("entity").Get("writers")
	post := view(t, "win.replay.json")
	var stepped value.Value
	for tick := 60; tick <= 66; tick++ {
		stepped = post("frame", fmt.Sprintf(`{"seek": %d, "selected": "player"}`, tick)).Get("entity").Get("writers")
	}
	if !value.Equal(jumped, stepped) {
		t.Errorf("after a jump the writers are\n%v\nand after steps\n%v", jumped, stepped)
	}
	history := value.MustParse(molen(t, "inspect", "win.replay.json", "--json", "--history", "player.platformIntent"))
	if got, want := jumped.Get("platformIntent"), lastWrite(history.Get("changes"), sample{66, 66}); !value.Equal(got, want) {
		t.Errorf("platformIntent was written by %v, and inspect says %v", got, want)
	}
}

func TestASavedRecordingOpensOnTheLevelThatItNames(t *testing.T) {
	enter(t, "../../samples/towers")
	const game = `{"seek": 100, "selected": "game"}`
	post := view(t, "canyon-hard.replay.json")
	played := post("frame", game).Get("entity").Get("components")
	post("takeover", `{}`)
	file := post("save", `{"name": "play", "format": "recording"}`).Get("path").Text()
	if opened := view(t, file)("frame", game).Get("entity").Get("components"); !value.Equal(opened, played) {
		t.Errorf("%s opens with\n%v\nand was played with\n%v", file, opened, played)
	}

	// The name finds a level that has changed since, and the content tells two of one name apart.
	canyon, meadow := read("levels/canyon.scene.json"), read("levels/meadow.scene.json")
	for _, edit := range [][2]string{
		{strings.Replace(canyon, `"flint"`, `"chalk"`, 1), meadow},
		{canyon, strings.Replace(meadow, `"name": "meadow"`, `"name": "canyon"`, 1)},
	} {
		if edit == [2]string{canyon, meadow} {
			t.Fatal("the edit changed nothing")
		}
		write("levels/canyon.scene.json", edit[0])
		write("levels/meadow.scene.json", edit[1])
		if road := view(t, file)("frame", game).Get("entity").Get("components").Get("road"); !value.Equal(road, played.Get("road")) {
			t.Errorf("%s opens with the road %v, and was played with %v", file, road, played.Get("road"))
		}
	}
}
