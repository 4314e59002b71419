package wasm

import (
	"encoding/json"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scene"
)

func TestAMaterialTravelsAsAnImage(t *testing.T) {
	materialTravels(t, `"pixelgrid:hole.json"`)
	materialTravels(t, `"pixelgrid:" + "hole.json"`)
}

func materialTravels(t *testing.T, expression string) {
	t.Helper()
	const reference = "pixelgrid:hole.json"
	packed, _, err := Pack(fstest.MapFS{
		"hole.json":  {Data: []byte(`{"format": "molen/pixelgrid@1", "size": [1, 1], "palette": {".": "transparent"}, "rows": ["."]}`)},
		"scene.json": {Data: []byte(`{"format": "molen/scene@3", "name": "m", "seed": 1, "scripts": [{"id": "s", "path": "s.js"}]}`)},
		"s.js":       {Data: []byte(`const look = {materialRef: ` + expression + `};`)},
	}, "scene.json", scene.Options{})
	if err != nil {
		t.Fatal(err)
	}
	must.Get(art.NewFile(art.Image, packed.Art[reference].Content()))
	var fetched Game
	must.Do(json.Unmarshal(must.Get(json.Marshal(packed)), &fetched))
	f := art.OfScene(must.Get(fetched.Load(scene.Options{}))).Materials[reference]
	if f == nil || f.Key != packed.Art[reference].Key || f.Material.Cutoff != 0.5 || !f.Material.Nearest {
		t.Errorf("%s: the page has the material %+v", expression, f)
	}
}
