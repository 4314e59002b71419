package material

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/value"
)

const everyNode = `{"format":"molen/matgraph@1","size":[24,16],"seed":-3,"nodes":[
	{"id":"uv","type":"uv"},
	{"id":"t","type":"uv-transform","input":"uv","params":{"scale":1.5,"offset":[-1,0.25],"rotateDeg":30}},
	{"id":"n","type":"noise","input":"t","params":{"octaves":3,"gain":0.6,"seedOffset":5}},
	{"id":"w","type":"worley","input":"t","params":{"jitter":0.8,"output":"f2"}},
	{"id":"r","type":"ramp","input":"n","params":{"stops":[{"t":0.7,"color":"#f0c080"},{"t":0.3,"color":"#20406080"}]}},
	{"id":"o","type":"blend","inputs":{"a":"r","b":"w"},"params":{"mode":"overlay","factor":0.7}},
	{"id":"i","type":"invert","input":"o"},
	{"id":"g","type":"gradient","params":{"angleDeg":40}},
	{"id":"e","type":"threshold","input":"g","params":{"smoothness":0.4}},
	{"id":"c","type":"checker","params":{"scale":3}},
	{"id":"s","type":"blend","inputs":{"a":"e","b":"c"},"params":{"mode":"screen"}},
	{"id":"l","type":"levels","input":"s","params":{"inMax":0.9,"gamma":2.2}},
	{"id":"b","type":"bricks","params":{"rows":3,"cols":2,"mortarWidth":0.1}},
	{"id":"h","type":"height-to-normal","input":"b","params":{"strength":0.1}},
	{"id":"k","type":"const","params":{"value":[0.5,2,-1,0.25]}}],
	"outputs":{"baseColor":"i","roughness":"l","normal":"h","emissive":"k"}}`

func parse(text string) (*Material, error) { return Parse(value.MustParse(text)) }

// graphOf has the output "n".
func graphOf(nodes string) string {
	return `{"format":"molen/matgraph@1","size":[8,1],"seed":7,"outputs":{"baseColor":"n"},"nodes":[` + nodes + `]}`
}

func pixels(text string) []byte { return must.Get(parse(text)).Bake(BaseColor).Pix }

// chain has each node read the one before it twice.
func chain(length int, kind string) string {
	nodes := `{"id":"1","type":"const","params":{"value":1}}`
	for i := 2; i <= length; i++ {
		nodes += fmt.Sprintf(`,{"id":"%d","type":%q,"inputs":{"a":"%d","b":"%[3]d"},"params":{}}`, i, kind, i-1)
	}
	return graphOf(strings.Replace(nodes, fmt.Sprintf(`"id":"%d"`, length), `"id":"n"`, 1))
}

func TestAMaterialHasOneHashEverywhere(t *testing.T) {
	m := must.Get(parse(everyNode))
	for slot, want := range map[string]string{
		"baseColor": "02135db8f0c51af6bf8b5ae5b0faa39fb50ae2eabccba02e513cd2c357d04d66",
		"roughness": "8a6aed45c78c12fd19f1e56dae0864a7b374ea7020b26d152c8e6642f8fc54e5",
		"normal":    "1e9cfd3392ef204c040d8ea4941b1842c3c48e3cfb892fd84baaf1ffd1f1317e",
		"emissive":  "0117a8acd8d13a3874c49ed08e35ed56aa650a53f14656b36313b3ce3ae3b74d",
	} {
		if got := fmt.Sprintf("%x", sha256.Sum256(m.Bake(slot).Pix)); got != want {
			t.Errorf("%s has the hash %s, want %s", slot, got, want)
		}
	}
	for node, want := range map[string][]byte{
		`"noise","params":{}`:                  {146, 138, 118, 122, 129, 111, 125, 130},
		`"noise","params":{"kind":"value"}`:    {85, 138, 128, 136, 157, 92, 42, 58},
		`"worley","params":{}`:                 {167, 214, 90, 54, 140, 113, 38, 70},
		`"worley","params":{"output":"f2-f1"}`: {23, 20, 131, 82, 4, 46, 154, 4},
	} {
		got := pixels(graphOf(`{"id":"n","type":` + node + `}`))
		for i, red := range want {
			if got[4*i] != red {
				t.Errorf("%s: pixel %d has red %d, want %d", node, i, got[4*i], red)
			}
		}
	}
}

func TestFirstPixels(t *testing.T) {
	const grid = `{"format":"molen/pixelgrid@1","size":[2,1],"palette":{"r":"#ff0000","😀":"#00FF00",".":"transparent"},"rows":["%s"]}`
	for text, want := range map[string][]byte{
		chain(64, "blend"):           {255, 255, 255, 255},
		chain(2, "height-to-normal"): {128, 128, 255, 255},
		fmt.Sprintf(grid, "r😀"):      {255, 0, 0, 255, 0, 255, 0, 255},
		fmt.Sprintf(grid, ".r"):      {0, 0, 0, 0},
	} {
		m := must.Get(parse(text))
		if got := m.Bake(BaseColor).Pix; !bytes.HasPrefix(got, want) || (m.Cutoff == 0.5) != (want[3] == 0) {
			t.Errorf("%s: %v with the cut-off %v, want %v", text, got, m.Cutoff, want)
		}
	}
	if got := must.Get(Flat("palette:#ff8800")).Bake(BaseColor).Pix; !bytes.Equal(got, bytes.Repeat([]byte{255, 136, 0, 255}, 16)) {
		t.Errorf("a flat colour is %v", got)
	}
}

func TestOnlyMeaningChangesPixels(t *testing.T) {
	const turn = `{"id":"t","type":"uv-transform","params":{"rotateDeg":20}}`
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`"noise","input":"t","params":{}`, `"noise","inputs":{"a":"t"},"params":{"octaves":4}`, true},
		{`"checker","input":"t","params":{}`, `"checker","params":{}`, true},
		{`"noise","input":"t","params":{}`, `"noise","params":{}`, false},
	} {
		a, b := graphOf(turn+`,{"id":"n","type":`+c.a+`}`), graphOf(`{"id":"n","type":`+c.b+`},{"id":"unused","type":"uv"},`+turn)
		if bytes.Equal(pixels(a), pixels(b)) != c.same {
			t.Errorf("%s and %s: want alike to be %v", c.a, c.b, c.same)
		}
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for _, c := range [][3]string{
		{graphOf(`{"id":"n","type":"invert","input":"m"},{"id":"m","type":"uv","inputs":{"z":"n"}}`), "/nodes/1/inputs/z", "n → m → n"},
		{graphOf(`{"id":"n","type":"invert","input":"rok"},{"id":"rock","type":"uv"}`), "/nodes/0/input", `"rock"`},
		{graphOf(`{"id":"n","type":"uv"},{"id":"n","type":"uv"}`), "/nodes/1/id", "two nodes"},
		{graphOf(`{"id":"n","type":"levels","params":{"inMin":1}}`), "/nodes/0/params/inMax", "above"},
		{chain(65, "blend"), "/nodes/64/inputs/a", "more than 64"},
		{chain(40, "height-to-normal"), "/nodes", "the limit is"},
		{strings.Replace(everyNode, "[24,", "[2049,", 1), "/size/0", "2048"},
		{`{"format":"molen/pixelgrid@1","size":[2,1],"palette":{"r":"#ff0000"},"rows":["rx"]}`, "/rows/0", "row 0, column 1"},
	} {
		if _, err := parse(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s and %s", err, c[1], c[2])
		}
	}
}
