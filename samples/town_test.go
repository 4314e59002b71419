package samples_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

const townWin = "town/win.replay.json"

// The cross-check holds other platforms to the same hash.
func TestTheTownsContentHash(t *testing.T) {
	t.Parallel()
	const want = "hash: sha256:a8e17d4a34e53735a02d149cdccbeda98cf4a39a4a45ba3b28e67fedaa8ee2f1"
	if got := molen(t, "worldgen", "town/batch.json"); !strings.Contains(got, want) {
		t.Errorf("got:\n%swant %s", got, want)
	}
}

func TestAMistakeInTheStylePackIsNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must.Do(os.CopyFS(dir, os.DirFS("town")))
	brick := filepath.Join(dir, "style", "materials", "brick.json")
	cyclic := bytes.Replace(must.Get(os.ReadFile(brick)), []byte(`"input": "courses"`), []byte(`"input": "worn"`), 1)
	must.Do(os.WriteFile(brick, cyclic, 0o600))
	_, err := scene.Load(os.DirFS(dir), "scene.json", scene.Options{TypeScript: typescript.Transpile})
	if got := fmt.Sprint(err); !strings.Contains(got, "materials/brick.json") || strings.Contains(got, `plugin ""`) {
		t.Errorf("a cyclic material gives: %s", got)
	}
}

func TestTownInAMatch(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	args := []string{"match", "town/scene.json", "--ticks", "90", "--rtt", "120ms"}
	if code := (cli.Program{}).Run(t.Context(), args, &out, &out); code != 0 || strings.Contains(out.String(), "rollbacks: 0") {
		t.Errorf("exit %d:\n%s", code, &out)
	}
}

// A courier drives the town's van.
type courier struct{ *player }

func (c courier) delivery() value.Value { return c.w.Get(c.w.Find("game"), "delivery") }
func (c courier) van() *kernel.Transform {
	return kernel.Transforms.View(c.w, c.w.Find("player"))
}

// driveTo heads for a place at a speed, until it is near or the game is over.
func (c courier) driveTo(x, z, speed, near float64) {
	for c.delivery().Get("result").Text() == "open" {
		at, nose := c.van().Pos, c.van().Rotation().Rotate(dmath.Vec3{0, 0, 1})
		to, ahead := dmath.Vec2{x - at[0], z - at[2]}, dmath.Vec2{nose[0], nose[2]}
		if to.Norm() < near {
			return
		}
		steer := 2 * dmath.Atan2(ahead.Cross(to), ahead.Dot(to))
		pedal := speed - c.w.Get(c.w.Find("player"), "carState").Get("speed").Float()
		tenths := func(x float64) float64 { return math.Round(10*dmath.Clamp(x, -1, 1)) / 10 }
		c.send("drive", fmt.Sprintf(`{"dir": %s}`, value.Numbers(tenths(steer), tenths(pedal/2))))
		c.wait(5)
	}
}

// With UPDATE_GOLDENS=1 the delivery becomes the sample's recording.
func TestTownCourier(t *testing.T) {
	t.Parallel()
	c := courier{newPlayer(t, "town")}
	c.driveTo(-32, 35, 14, 8) // the crown of the road is clear of both lanes
	c.driveTo(-32, -10, 15, 8)
	c.driveTo(-31, -29, 7, 5)
	c.driveTo(-18, -32, 8, 6)
	c.driveTo(36, -32, 15, 8)
	c.driveTo(50, -31, 8, 4)
	c.driveTo(58, -29.4, 4, 3)
	c.send("drive", `{"dir": [0, -1]}`)
	c.wait(30)
	if d := c.delivery(); d.Get("result").Text() != "won" {
		t.Fatalf("at tick %d the delivery is %v, and the van at %v", c.w.Tick(), d, c.van().Pos)
	}
	if updating {
		c.record(townWin)
	}
}

func TestAHouseStopsTheVan(t *testing.T) {
	t.Parallel()
	c := courier{newPlayer(t, "town")}
	c.driveTo(0, 62, 6, 1) // behind a row of flats
	d := c.delivery()
	if x := c.van().Pos[0]; d.Get("result").Text() != "late" || d.Get("bumps").Float() == 0 || c.w.Tick() > 1100 || x > -23 {
		t.Errorf("at tick %d the delivery is %v, and the van at x = %v", c.w.Tick(), d, x)
	}
}

func TestOncomingTrafficIsSolid(t *testing.T) {
	t.Parallel()
	c := courier{newPlayer(t, "town")}
	c.driveTo(-34.4, 45, 8, 4)
	for z := 30.0; z > -180 && c.delivery().Get("bumps").Float() == 0; z -= 10 {
		c.driveTo(-34.4, z, 8, 10)
	}
	if d, x := c.delivery(), c.van().Pos[0]; d.Get("bumps").Float() == 0 || math.Abs(x+32) > 6 {
		t.Errorf("in the wrong lane the delivery is %v, and the van at x = %v", d, x)
	}
}
