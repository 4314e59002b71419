package platformer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/rig"
	"github.com/molen-sim/molen/value"
)

var legend = map[byte]physics.Cell{
	'#': {Kind: physics.SolidCell}, '-': {Kind: physics.OneWayCell},
	'/': {Kind: physics.SlopeCell, Right: 1}, '`': {Kind: physics.SlopeCell, Left: 1},
	'a': {Kind: physics.SlopeCell, Right: 0.5}, 'b': {Kind: physics.SlopeCell, Left: 0.5, Right: 1},
	'c': {Kind: physics.SlopeCell, Left: 1, Right: 0.5}, 'd': {Kind: physics.SlopeCell, Left: 0.5},
}

// withTiles gives a world the map "map", drawn with its top row first.
func withTiles(w *rig.World, origin, size dmath.Vec2, rows ...string) *rig.World {
	kernel.Provide(w.World, &physics.Tiles{
		Entity: w.ID("map"), Plane: physics.XY, Origin: origin, CellSize: size, Columns: len(rows[0]), Rows: len(rows),
		Cell: func(column, row int) physics.Cell { return legend[rows[len(rows)-1-row][column]] },
	})
	return w
}

func world(t testing.TB, entities ...string) *rig.World {
	t.Helper()
	return rig.New(t, "{"+strings.Join(entities, ",")+"}", gameplay.Plugin(), physics.Plugin(), Plugin())
}

func solidAt(name string, x, y, hw, hh float64, more string) string {
	return fmt.Sprintf(`%q: {"transform": {"pos": [%v, %v, 0]}, "platformSolid": {"halfExtents": [%v, %v]%s}}`, name, x, y, hw, hh, more)
}

func bodyAt(name string, x, y, hw, hh, move float64, more string) string {
	return fmt.Sprintf(`%q: {"transform": {"pos": [%v, %v, 0]}, "platformBody": {"halfExtents": [%v, %v]%s}, "platformIntent": {"move": %v}}`, name, x, y, hw, hh, more, move)
}

func boxOf(w *rig.World, name string) box {
	id := w.Find(name)
	pos, half := kernel.Transforms.View(w.World, id).Pos, physics.PlatformBodies.View(w.World, id).HalfExtents
	return box{id, pos[0], pos[1], half[0], half[1]}
}

func grounded(w *rig.World, name string) bool {
	return physics.PlatformBodies.View(w.World, w.Find(name)).Grounded.Or(false)
}

func between(r *rand.Rand, lo, hi float64) float64 { return dmath.Lerp(lo, hi, r.Float64()) }

func only(events []string, part string) []string {
	return slices.DeleteFunc(events, func(e string) bool { return !strings.Contains(e, part) })
}

var unit = dmath.Vec2{1, 1}

func TestRunsOverHillsAtFullSpeedOnTheGround(t *testing.T) {
	hills := []string{
		"                 /`                     ",
		"           ab#cd/##`      /`            ",
		"          /#########`/`ad/##cd          ",
		"########################################",
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		size := dmath.Vec2{dmath.Pow(10, between(r, -2, 2)), 0}
		size[1] = size[0] * dmath.Pow(10, between(r, -1, 1))
		origin, way := dmath.Vec2{between(r, -500, 500), between(r, -500, 500)}, float64(1-2*r.IntN(2))
		hw, hh, stride := size[0]*between(r, 0.05, 2), size[1]*between(r, 0.05, 2), size[0]*dmath.Pow(10, between(r, -1, 1.4))
		if r.IntN(3) == 0 { // so that corners land on corners
			hw, stride = size[0]/2, size[0]/4
		}
		x := origin[0] + size[0]*(20-15*way)
		entities := []string{bodyAt("p", x, origin[1]+size[1]+hh, hw, hh, way, fmt.Sprintf(`, "speed": %v, "acceleration": 1e9, "gravity": 0.01`, 4*stride))}
		asSolids := r.IntN(2) == 0
		for row := range hills {
			for column, c := range []byte(hills[3-row]) {
				if cell := legend[c]; asSolids && c != ' ' {
					slope := fmt.Sprintf(`, "slope": [%v, %v]`, cell.Left, cell.Right)
					if c == '#' {
						slope = ""
					}
					entities = append(entities, solidAt(fmt.Sprint("s", row, "_", column), origin[0]+size[0]*(float64(column)+0.5), origin[1]+size[1]*(float64(row)+0.5), size[0]/2, size[1]/2, slope))
				}
			}
		}
		w := world(t, entities...)
		if !asSolids {
			withTiles(w, origin, size, hills...)
		}
		for tick := 1.0; tick*stride < 32*size[0]; tick++ {
			w.Run(1)
			if b := boxOf(w, "p"); !grounded(w, "p") || dmath.Abs(b.x-(x+way*tick*stride)) > 1e-6 {
				t.Fatalf("%s, cells %v, solids %v: at tick %v, in column %v, grounded is %v", entities[0], size, asSolids, tick, (b.x-origin[0])/size[0], grounded(w, "p"))
			}
		}
	}
}

func TestSlopes(t *testing.T) {
	const quick = `, "acceleration": 1e9`
	w := world(t, solidAt("floor", 0, -1, 99, 1, ""), solidAt("ramp", 2, 1, 2, 1, `, "slope": [0, 1]`), solidAt("high", 22, 3, 2, 1, `, "slope": [0, 1]`),
		solidAt("thin", 42, 1, 2, 1, `, "slope": [0, 1], "oneWay": true`),
		bodyAt("stands", 1.5, 1, 0.5, 0.5, 0, ""), bodyAt("behind", 6, 0.5, 0.5, 0.5, -1, quick), bodyAt("under", 22, 0.5, 0.5, 0.5, 0, `, "vel": [0, 40]`),
		bodyAt("passes", 45, 0.5, 0.5, 0.5, -1, quick), bodyAt("climbs", 39.25, 0.5, 0.5, 0.5, 1, quick)).Record()
	w.Run(1)
	w.Want("behind.transform.pos", "[4.5,0.5,0]")
	w.Want("under.transform.pos", "[22,1.5,0]")
	w.Want("passes.transform.pos", "[43.25,0.5,0]")
	w.Want("climbs.transform.pos", "[41,1.25,0]")
	w.Events = only(w.Events, "stands")
	w.WantEvents(`collision {"a":"stands","b":"ramp","normal":[-0.4472135954999579,0.8944271909999159,0]}`)
	w.Run(20)
	w.Want("stands.transform.pos", "[1.5,1.5,0]") // it began inside
	physics.PlatformIntents.Edit(w.World, w.ID("stands")).Jump = kernel.Some(true)
	w.Run(1)
	w.Want("stands.transform.pos", "[1.5,2.5,0]")

	m, _ := drawer(w.World).Entity(w.ID("ramp"))
	if _, indices, _ := m.Mesh.Build(); m.Shape != drawing.Triangles || len(indices) != 8*3 {
		t.Errorf("a ramp is drawn as a %s of %d triangles", m.Shape, len(indices)/3)
	}
}

func TestTiles(t *testing.T) {
	w := world(t, bodyAt("fast", 1.25, 1.5, 0.5, 0.5, 1, `, "speed": 1e12, "acceleration": 1e13`), bodyAt("up", 2.5, 1.5, 0.25, 0.25, 0, `, "vel": [0, 1e9]`))
	withTiles(w, dmath.Vec2{}, unit, "#####", "#   #", "#---#", "#   #", "#####").Record().Run(1)
	w.WantEvents(`collision {"a":"fast","b":"map","normal":[-1,0,0],"cell":[4,1]}`, `collision {"a":"fast","b":"map","normal":[0,1,0],"cell":[3,0]}`,
		`collision {"a":"up","b":"map","normal":[0,-1,0],"cell":[2,4]}`)
	w.Run(3)
	w.Want("fast.transform.pos", "[3.5,1.5,0]")
	w.Want("up.transform.pos", "[2.5,3.25,0]")
}

func TestPlatformsCarry(t *testing.T) {
	for _, kind := range []string{"", `, "oneWay": true`, `, "slope": [0.5, 1]`} {
		for _, v := range []dmath.Vec2{{3.1, 0}, {0, 90.7}, {0, -90.7}, {-70.3, 50.1}, {70.3, -50.1}} {
			for _, by := range []string{"vel", "tween", "parent"} {
				vel := `, "vel": [0, 0]`
				if by == "vel" {
					vel = fmt.Sprintf(`, "vel": [%v, %v]`, v[0], v[1])
				}
				w := world(t, solidAt("a", -1, -1, 1, 1, kind+vel), solidAt("b", 1, -1, 1, 1, kind+vel), bodyAt("p", 0.1, 0.5, 0.5, 0.5, 0, ""),
					`"hub": {"transform": {"pos": [0, 0, 0]}}`)
				if by == "parent" {
					for name, x := range map[string]int{"a": -1, "b": 1} {
						w.Must(w.Set(w.ID(name), "parent", value.MustParse(`{"id": "hub"}`)))
						w.Must(w.Set(w.ID(name), "localTransform", value.MustParse(fmt.Sprintf(`{"pos": [%d, -1, 0]}`, x))))
					}
				}
				w.Must(w.AddSystem("as a tween", func(*kernel.Tick) error {
					for _, name := range map[string][]string{"tween": {"a", "b"}, "parent": {"hub"}}[by] {
						pos := &kernel.Transforms.Edit(w.World, w.ID(name)).Pos
						*pos = pos.Add(dmath.Vec3{v[0] / 4, v[1] / 4, 0})
					}
					return nil
				}))
				for tick := 1.0; tick < 9; tick++ {
					w.Run(1)
					if b := boxOf(w, "p"); !grounded(w, "p") || dmath.Hypot(b.x-0.1-v[0]*tick/4, b.y-0.5-v[1]*tick/4, 0) > 1e-9 {
						t.Fatalf("by %s at %v%s: at tick %v the rider is at %v", by, v, kind, tick, b.centre())
					}
				}
			}
		}
	}
}

func TestPlatformsPushAndCrush(t *testing.T) {
	w := world(t, solidAt("floor", 0, -1, 99, 1, ""), solidAt("wall", 6, 1, 1, 1, ""), solidAt("ram", -2, 1, 1, 1, `, "vel": [12, 0]`), bodyAt("p", 0, 0.5, 0.5, 0.5, 0, ""),
		solidAt("roof", 30, 4, 1, 1, ""), solidAt("lift", 30, 0.5, 1, 0.5, `, "vel": [0, 8], "oneWay": true`), bodyAt("q", 30, 1.5, 0.5, 0.5, 0, ""),
		solidAt("left", 48, 1, 1, 1, `, "vel": [4, 0]`), solidAt("right", 53, 1, 1, 1, `, "vel": [-4, 0]`), bodyAt("r", 50, 0.5, 0.5, 0.5, 0, "")).Record()
	w.Run(1)
	w.Want("p.transform.pos", "[2.5,0.5,0]")
	w.Want("r.transform.pos", "[50.5,0.5,0]")
	w.Run(1)
	w.Want("p.transform.pos", "[4.5,0.5,0]")
	w.Want("q.transform.pos", "[30,0.5,0]")
	w.Events = only(w.Events, "crush")
	w.WantEvents(`crush {"a":"p","b":"ram","normal":[1,0,0]}`, `crush {"a":"r","b":"left","normal":[1,0,0]}`)
}

func TestBounce(t *testing.T) {
	w := world(t, solidAt("floor", 0, -1, 99, 1, ""), solidAt("wall", 12, 1, 1, 1, ""),
		bodyAt("ever", 0, 10.5, 0.5, 0.5, 0, `, "bounce": 1, "gravity": 1`), bodyAt("half", 0, 10.5, 0.5, 0.5, 0, `, "bounce": 0.5, "gravity": 1`),
		bodyAt("side", 10, 0.5, 0.5, 0.5, 1, `, "bounce": 0.5`))
	w.Run(1)
	w.Want("side.platformBody.vel", "[-3.5,0]")
	peak := func(name string, ticks int) (y float64) {
		for range ticks {
			w.Run(1)
			y = max(y, boxOf(w, name).y-0.5)
		}
		return y
	}
	w.Run(18)
	if y := peak("half", 20); dmath.Abs(y-2.5) > 0.05 {
		t.Errorf("half the speed rose to %v of 10", y)
	}
	w.Run(2000)
	if y := peak("ever", 40); dmath.Abs(y-10) > 0.05 || !grounded(w, "half") {
		t.Errorf("a full bounce rose to %v of 10, and half a bounce is at rest: %v", y, grounded(w, "half"))
	}
}

func TestSensors(t *testing.T) {
	for _, slope := range []string{"", `, "slope": [1, 1]`} { // each way of sweeping
		w := world(t, solidAt("floor", 0, -1, 999, 1, slope), solidAt("line", 5, 1, 0.01, 1, `, "sensor": true`), solidAt("zone", 10, 1, 1, 1, `, "sensor": true`),
			solidAt("buried", 5, -1, 9, 1, `, "sensor": true`), bodyAt("p", 0, 0.5, 0.5, 0.5, 1, `, "speed": 40, "acceleration": 1e9`)).Record()
		w.Run(1)
		w.Events = only(w.Events, "sensor")
		w.WantEvents(`collision {"a":"p","b":"line","normal":[0,0,0],"sensor":true}`, `collisionEnd {"a":"p","b":"line","sensor":true}`,
			`collision {"a":"p","b":"zone","normal":[0,0,0],"sensor":true}`)
		var inside kernel.Snapshot
		w.Must(w.Snapshot(&inside))
		for range 2 {
			w.Run(2)
			w.Events = only(w.Events, "sensor")
			w.WantEvents(`collisionEnd {"a":"p","b":"zone","sensor":true}`)
			w.Must(w.Restore(&inside))
		}
	}
	w := world(t, solidAt("floor", 0, -1, 9, 1, ""), solidAt("beam", -5, 1, 0.1, 1, `, "sensor": true, "vel": [40, 0]`), bodyAt("p", 0, 0.5, 0.5, 0.5, 0, "")).Record()
	w.Run(2)
	w.Events = only(w.Events, "sensor")
	w.WantEvents(`collision {"a":"p","b":"beam","normal":[0,0,0],"sensor":true}`, `collisionEnd {"a":"p","b":"beam","sensor":true}`)
}

// depthIn returns how far b is inside the tiles, by plain arithmetic.
func depthIn(rows []string, size dmath.Vec2, b box) (depth float64) {
	for row := range rows {
		for column, c := range []byte(rows[len(rows)-1-row]) {
			cell := legend[c]
			if c == '#' {
				cell.Left, cell.Right = 1, 1
			}
			from, to := max((b.x-b.halfWidth)/size[0]-float64(column), 0), min((b.x+b.halfWidth)/size[0]-float64(column), 1)
			top := float64(row) + max(dmath.Lerp(cell.Left, cell.Right, from), dmath.Lerp(cell.Left, cell.Right, to))
			if cell.IsWall() {
				depth = max(depth, min(to-from, top-(b.y-b.halfHeight)/size[1], (b.y+b.halfHeight)/size[1]-float64(row)))
			}
		}
	}
	return depth
}

func TestRandomLevels(t *testing.T) {
	crushes, moves := 0, 0
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 3))
		size, rows := dmath.Vec2{between(r, 0.3, 3), between(r, 0.3, 3)}, []string{strings.Repeat("#", 16)}
		for range 10 {
			row := []byte(strings.Repeat("#", 16))
			for i := 1; i < 15; i++ {
				row[i] = "##-/`abcd                       "[r.IntN(32)]
			}
			rows = append(rows, string(row))
		}
		rows = append(rows, rows[0])
		var entities, names []string
		for i := range 4 * int(seed%2) {
			kind := []string{"", `, "oneWay": true`, `, "slope": [0, 1]`, `, "sensor": true`}[r.IntN(4)]
			entities = append(entities, solidAt(fmt.Sprint("m", i), size[0]*between(r, 2, 14), size[1]*between(r, 2, 10), size[0], size[1]/2,
				fmt.Sprintf(`%s, "vel": [%v, %v]`, kind, between(r, -2, 2), between(r, -2, 2))))
		}
		for len(names) < 6 {
			b := box{x: size[0] * between(r, 1, 15), y: size[1] * between(r, 1, 11), halfWidth: size[0] * between(r, 0.1, 0.8), halfHeight: size[1] * between(r, 0.1, 0.8)}
			if r.IntN(3) == 0 {
				b.halfWidth, b.halfHeight = size[0]/2, size[1]/2
			}
			if depthIn(rows, size, b) <= 0 {
				names = append(names, fmt.Sprint("p", len(names)))
				entities = append(entities, bodyAt(names[len(names)-1], b.x, b.y, b.halfWidth, b.halfHeight, 0,
					fmt.Sprintf(`, "speed": %v, "acceleration": 1e9, "gravity": 5, "bounce": %v`, dmath.Pow(10, between(r, 0, 2)), float64(r.IntN(2))*0.7)))
			}
		}
		w := withTiles(world(t, entities...), dmath.Vec2{}, size, rows...).Record()
		play := func() string {
			r := rand.New(rand.NewPCG(seed, 4))
			w.Events = nil
			for tick := range 40 {
				var before []box
				for _, name := range names {
					before = append(before, boxOf(w, name))
					*physics.PlatformIntents.Edit(w.World, w.ID(name)) = physics.PlatformIntent{Move: float64(1 - 2*r.IntN(2)), Jump: kernel.Some(r.IntN(6) == 0)}
				}
				w.Run(1)
				for i, name := range names {
					b := boxOf(w, name)
					if depth := depthIn(rows, size, b); depth > 1e-7 || b.x < 0 || b.x > 16*size[0] || b.y < 0 || b.y > 12*size[1] {
						t.Fatalf("seed %d, tick %d: %s is at %v, %v inside a tile", seed, tick, name, b.centre(), depth)
					}
					// With room a little ahead and above, it must have moved.
					ahead := before[i].shifted(dmath.Vec2{1e-7 * physics.PlatformIntents.View(w.World, b.id).Move, 0})
					if above := ahead.shifted(dmath.Vec2{0, 2e-6}); seed%2 == 0 && min(depthIn(rows, size, ahead), depthIn(rows, size, above)) < 1e-9 && depthIn(rows, size, before[i].shifted(dmath.Vec2{0, 2e-6})) < 1e-9 {
						if moves++; b.x == before[i].x {
							t.Fatalf("seed %d, tick %d: %s sticks at %v", seed, tick, name, b.centre())
						}
					}
				}
			}
			return w.Hash() + strings.Join(w.Events, "\n")
		}
		play()
		crushes += len(only(w.Events, "crush"))
		var saved kernel.Snapshot
		w.Must(w.Snapshot(&saved))
		first := play()
		w.Must(w.Restore(&saved))
		if play() != first {
			t.Fatalf("seed %d: a restored world went another way", seed)
		}
	}
	if crushes == 0 || moves < 10_000 {
		t.Errorf("only %d crushes and %d free moves were tried", crushes, moves)
	}
}

func TestVariedStepDoesNotAllocate(t *testing.T) {
	w := world(t, solidAt("lift", 2, 2, 1, 0.1, `, "vel": [0, 0.01]`), solidAt("zone", 2, 2, 9, 9, `, "sensor": true`), bodyAt("p", 2, 3, 0.4, 0.4, 0, ""), bodyAt("q", 0.5, 1.4, 0.4, 0.4, 1, ""))
	withTiles(w, dmath.Vec2{}, unit, "    #", "   /#", "#####").WantNoAllocation()
}

// The time for a solid should not grow with their number.
func BenchmarkOverlappingSolids(b *testing.B) {
	for _, n := range []int{500, 5000, 50_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			r, entities := rand.New(rand.NewPCG(1, 1)), []string{}
			for i := range n {
				entities = append(entities, solidAt(fmt.Sprint("s", i), r.Float64(), -1, 9, 1, ""))
			}
			for i := range 40 {
				entities = append(entities, bodyAt(fmt.Sprint("p", i), 0, 0.5, 0.5, 0.5, 0, ""))
			}
			w := world(b, entities...)
			for b.Loop() {
				w.Run(1)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/solid")
		})
	}
}

// A step should cost the same on a map of any size.
func BenchmarkMapSize(b *testing.B) {
	for _, side := range []int{32, 1024} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			rows := append(slices.Repeat([]string{strings.Repeat("   /`  #", side/8)}, side-1), strings.Repeat("#", side))
			w := withTiles(world(b, bodyAt("p", 6.5, 1.4, 0.4, 0.4, 1, "")), dmath.Vec2{}, unit, rows...)
			for b.Loop() {
				w.Run(1)
			}
		})
	}
}
