package scene_test

import (
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

func ExampleTypings() {
	type sail struct {
		Furled bool `json:"furled"`
	}
	wind := kernel.Plugin{
		Name:       "wind",
		Components: []kernel.Component{kernel.Define[sail]("sail")},
		Commands:   []kernel.CommandType{kernel.DefineCommand[float64]("setWind")},
		Verbs: []*kernel.Verb{kernel.DefineVerb("windAt(height)", "Returns the speed of the wind.",
			func(_ *kernel.World, height float64) (float64, error) { return height, nil })},
	}
	files := fstest.MapFS{"sea.json": {Data: []byte(`{"format": "molen/scene@3", "name": "sea", "uses": ["wind"]}`)}}
	text, err := scene.Typings(files, []string{"sea.json"}, scene.Options{Plugins: []kernel.Plugin{wind}})
	if err != nil {
		fmt.Println(err)
	}
	for line := range strings.Lines(text) {
		if strings.Contains(strings.ToLower(line), "wind") || strings.Contains(line, "furled") {
			fmt.Println(strings.TrimSpace(line))
		}
	}
	// Output:
	// readonly furled: boolean;
	// setWind: number;
	// /** Returns the speed of the wind. */
	// windAt(height: number): number;
}
