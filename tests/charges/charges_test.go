package charges_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/navigation"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// crowdedLevel makes config.n units on a grid of config.side cells, whose far corner is walled off.
const crowdedLevel = `
const { n, side } = config, across = Math.sqrt(n), far = side - 0.5, place = (i) => [(i % across) * side / across, 5, Math.floor(i / across) * side / across];
const rows = Array.from({ length: side }, (_, z) => z === side - 2 ? '#'.repeat(side) : z % 4 === 1 && z < side - 3 ? ('#'.repeat(side - 1) + '.') : z % 4 === 3 && z < side - 3 ? '.' + '#'.repeat(side - 1) : '.'.repeat(side));
molen.spawn({ navGrid: { size: [side, side], rows } }, 'grid');
molen.spawn({ transform: { pos: [0, 0, 0] }, collider3d: { shape: { type: 'heightfield', ref: 'scene' } } }, 'ground');
molen.spawn({ transform: { pos: [3, 0, 2.5] }, navObstacle: { radius: 0.1, cost: 2 } }, 'puddle');
molen.spawn({ transform: { pos: [-50, 9, 0] }, car: { preset: 'rally' } }, 'car');
molen.spawn({ transform: { pos: [-90, 90, 0] }, plane: { preset: 'trainer' } }, 'plane');
molen.spawn({ transform: { pos: [0, 50, 0] }, rigidbody: { body: 'dynamic' }, collider3d: { shape: { type: 'ball', radius: 1 } } }, 'ball');
molen.spawn({ transform: { pos: [0, 70, 0] }, rigidbody: { body: 'fixed' } }, 'raft');
for (let i = 0; i < 100; i++) molen.spawn({ transform: {}, parent: { id: 'raft' }, collider3d: { shape: { type: 'ball', radius: 1 } } }, 'plank' + i);
const body = (i) => ({
	transform: { pos: place(i) }, owner: { team: i % 2 },
	collider: { shape: 'circle', radius: 0.2, layer: 1, mask: 0 }, collider3d: { shape: { type: 'cuboid', hx: 0.2, hy: 0.2, hz: 0.2 } },
});
const ids = Array.from({ length: n }, (_, i) => molen.spawn(body(i), 'u' + i));
const agents = ids.map((_, i) => molen.spawn({ transform: { pos: [0.5, 0, 0.5 + i % side] }, navAgent: { speed: 1 } })).slice(0, 50);
for (const id of ids) molen.after(1e6, 'late');
molen.spawn({ timer: { timers: ids.map((id) => ({ id, ticksLeft: 1e6, event: 'late' })).reverse() } }, 'alarms');
const ball = { type: 'ball', radius: 2 }, hull = (i) => ({ type: 'convexHull', points: Array.from({ length: 96 }, (_, k) => Math.sin(k * k + i)) });
const hulls = Array.from({ length: 40 }, (_, i) => hull(i)), snapshot = () => molen.vehicle.snapshot('car');
molen.on('heard', () => {});
`

// costlyTurns has a turn of a loop for each verb, in its dearest use, with the least
// that the turn must cost in a level of 400 units and 64 × 64 cells.
var costlyTurns = []struct {
	code  string
	least int64
}{
	{`molen.get('u1', 'transform'), molen.has('u1', 'owner'), molen.exists('u1')`, 3},
	{`molen.set('u1', 'owner', { team: i }), molen.patch('u1', 'transform', { pos: [i % 9, 5, 0] })`, 15},
	{`molen.patch('grid', 'navGrid', { clearance: i % 2 }), molen.get('grid', 'navGrid')`, 100},
	{`molen.destroy('none'), molen.remove('u1', 'owner')`, 32},
	{`molen.query('transform').without('owner').ids()`, 100},
	{`molen.emit('heard', molen.get('grid', 'navGrid'))`, 200},
	{`molen.patchState({ i }), molen.audio.play('tap')`, 12},
	{`molen.on('tick', () => {}), molen.on('tick', () => {})()`, 128},
	{`console.log(i)`, 64},
	{`molen.after(9, 'soon'), molen.every(9, 'often')`, 20},
	{`molen.cancelTimer('t200_0')`, 8},
	{`molen.cancelTimer('none', 'alarms')`, 15},
	{`molen.tween('u1', { component: 'transform', path: 'pos[0]', to: 1, ticks: 9 }), molen.cancelTween('u1', 'none')`, 40},
	{`molen.parent('u1', 'u2'), molen.unparent('u1')`, 50},
	{`molen.raycast([-1, 0, 0.4], [1, 0, 1.01], 1e3)`, 20},
	{`molen.raycast([0.5, 0, 0.5], [0, 0, 0], 1e3)`, 45},
	{`molen.overlapCircle([0, 0, 0], 1e3)`, 400},
	{`molen.spawn(body(i % n)), molen.raycast([-1, 0, 0], [1, 0, 0], 1)`, 180},
	{`ids.forEach((id) => molen.patch(id, 'transform', { pos: [i, 5, 0] })), molen.raycast([-1, 0, 0], [1, 0, 0], 1)`, 2500},
	{`molen.terrain.heightAt(1, 1), molen.terrain.normalAt(1, 1), molen.terrain.slopeAt(1, 1)`, 30},
	{`molen.terrain.raycast([0, 9, 0], [1, 0, 1], side)`, 45},
	{`molen.nav.path([0.5, 0.5], [far, far])`, 2000},
	{`molen.nav.flow([[0.5, 0.5]], [i % side, side - 4])`, 1000},
	{`molen.nav.flow(ids, [far, far])`, 2000},
	{`molen.nav.lineOfSight([0.5, 0.5], [far, 0.5]), molen.nav.costAt([1, 1])`, 30},
	{`molen.patch('puddle', 'transform', { pos: [3 + i % 9, 0, 2.5] }), molen.nav.costAt([1, 1])`, 900},
	{`molen.nav.go(agents, [9, 9]), molen.nav.follow(agents, 'u1'), molen.nav.stop(agents)`, 150},
	{`molen.nav.nearest('u1', { where: { 'owner.team': 7 } })`, 1600},
	{`molen.patch('u1', 'transform', { pos: [i % 9, 5, 0] }), molen.nav.nearest('u1', {})`, 45},
	{`molen.nav.scan({ with: ['owner'] }, { with: ['car'] }, { range: 50 })`, 15_000},
	{`molen.physics.raycast([-1, 5, 0], [1, 0, 0], 1e3)`, 45},
	{`molen.physics.raycast([0, 0.99, 0], [1, 0, 1], 1e3)`, 30},
	{`molen.physics.castShape({ type: 'ball', radius: 2 }, [-9, 5, -9], [1, 0, 1], 1e3)`, 200},
	{`molen.physics.overlapSphere([0, 0, 0], 1e3)`, 2000},
	{`molen.physics.overlapShape(hulls[i % 40], [0, 5, 0]), molen.physics.overlapShape(hull(i), [0, 5, 0])`, 1000},
	{`molen.physics.contactsOf('raft')`, 100},
	{`molen.physics.velocityOf('ball'), molen.physics.applyImpulse('ball', [0, 1, 0])`, 30},
	{`molen.physics.jointForce('ball')`, 10},
	{`molen.spawn(body(i % n)), molen.physics.velocityOf('ball')`, 180},
	{`molen.patch('u1', 'transform', { scale: Array(3).fill(1 + i % 2) }), molen.physics.velocityOf('ball')`, 38},
	{`molen.patch('raft', 'transform', { scale: Array(3).fill(1 + i % 2) }), molen.physics.velocityOf('ball')`, 700},
	{`molen.patch('plank1', 'collider3d', { density: 1 + i }), molen.physics.velocityOf('ball')`, 350},
	{`molen.vehicle.drive('car', { steer: 1 }), molen.vehicle.fly('plane', { throttle: 1 })`, 20},
	{`molen.vehicle.reset('car', { pos: [0, 9, 0] })`, 64},
	{`molen.vehicle.hash('car')`, 128},
	{`molen.vehicle.restore('car', snapshot())`, 256},
	{`molen.vehicle.complete({ preset: 'truck' })`, 50},
	{`molen.vehicle.wheelRays('car')`, 40},
}

// A crowd is a world of crowdedLevel, whose tick 2 runs one of costlyTurns in a loop.
type crowd struct {
	*kernel.World
	turn  int
	spent int64 // by that loop
}

func newCrowd(n, side int, turns string, steps int) *crowd {
	source := crowdedLevel + "const turns = [\n"
	for _, turn := range costlyTurns {
		source += "(i) => { " + turn.code + " },\n"
	}
	source += `];
		molen.on('tick', (_, { tick }) => {
			const turn = turns[molen.test.turn()];
			if (tick === 1) turn(7);
			if (tick === 2) { for (let i = 0; i < ` + turns + `; i++) turn(i); molen.test.drain() }
		})`
	config := value.Object(value.M("n", value.Int(n)), value.M("side", value.Int(side)))
	script := scripting.Script{ID: "level", Source: source, Config: config, Checkpoint: true}
	program := must.Get(scripting.Compile([]scripting.Script{script}, scripting.Options{Limits: scripting.Limits{Steps: steps}}))
	layout := physics.TerrainLayout{ChunkSize: float64(side), GridSize: [2]float64{1, 1}, MaxHeight: 1}
	terrain := must.Get(physics.NewTerrain(layout, must.Get(physics.GenerateHeightmap(physics.HeightmapOptions{Side: side + 1, Seed: 1}))))

	c := &crowd{}
	test := kernel.Plugin{Name: "test", Verbs: []*kernel.Verb{
		kernel.DefineVerb("test.turn()", "", func(*kernel.World) (int32, error) { return int32(c.turn), nil }),
		kernel.DefineVerb("test.drain()", "", func(w *kernel.World) error {
			for c.spent = int64(steps); w.Charge(1) == nil; {
				c.spent--
			}
			return nil
		}),
	}}
	c.World = must.Get(kernel.New(kernel.Config{}, gameplay.Plugin(), physics.Plugin(), terrain.Plugin(),
		rigid.Plugin(rigid.Options{}), navigation.Plugin(), vehicle.Plugin(), test, program.Plugin(nil)))
	return c
}

// runLoop runs tick 2, and returns the steps of its loop.
func (c *crowd) runLoop(t testing.TB) int64 {
	t.Helper()
	c.spent = 0
	err := c.Step()
	if !errors.Is(err, kernel.ErrLimit) {
		t.Fatalf("%s: got %v, want the limit", costlyTurns[c.turn].code, err)
	}
	return c.spent
}

func succeed(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestEveryVerbPaysForItsWorkWhateverTheCachesHold(t *testing.T) {
	const turns, budget = 8, 640_000
	warm, cold := newCrowd(400, 64, fmt.Sprint(turns), budget), newCrowd(400, 64, fmt.Sprint(turns), budget)
	var first, before kernel.Snapshot
	succeed(t, warm.Step(), warm.Snapshot(&first))
	empty := must.Get(cold.Save())
	for i, turn := range costlyTurns {
		warm.turn, cold.turn = i, i
		if strings.Contains(turn.code, "molen.on(") { // no restore takes handlers back
			warm, cold = newCrowd(400, 64, fmt.Sprint(turns), budget), newCrowd(400, 64, fmt.Sprint(turns), budget)
			warm.turn, cold.turn = i, i
			succeed(t, warm.Step(), warm.Snapshot(&first))
		}
		succeed(t, warm.Restore(&first), warm.Step(), warm.Snapshot(&before))
		saved := must.Get(warm.Save())
		straight := warm.runLoop(t)
		succeed(t, warm.Restore(&before), cold.Load(empty), cold.Load(saved))
		if restored, loaded := warm.runLoop(t), cold.runLoop(t); restored != straight || loaded != straight {
			t.Errorf("%s: %d steps, but %d after a rollback and %d after a load", turn.code, straight, restored, loaded)
		}
		if straight/turns < turn.least {
			t.Errorf("%s: %d steps a turn, want at least %d", turn.code, straight/turns, turn.least)
		}
	}
	for _, verb := range warm.Verbs() {
		tried := strings.HasPrefix(verb.Name(), "test.") || strings.Contains(crowdedLevel+fmt.Sprint(costlyTurns), "molen."+verb.Name()+"(")
		if !tried {
			t.Errorf("no turn calls %s", verb.Name())
		}
	}
}

func TestAQueryPaysForTheChangesAndNotTheLevel(t *testing.T) {
	for i, turn := range costlyTurns {
		if !strings.HasSuffix(turn.code, "molen.physics.velocityOf('ball')") && turn.code != `molen.cancelTimer('t200_0')` {
			continue
		}
		var spent [2]int64
		for k, units := range []int{144, 400} {
			c := newCrowd(units, 16, "8", 400_000)
			c.turn = i
			succeed(t, c.Step(), c.Step())
			spent[k] = c.runLoop(t)
		}
		if spent[0] != spent[1] {
			t.Errorf("%s: %d steps among 144 units, but %d among 400", turn.code, spent[0], spent[1])
		}
	}
}

// BenchmarkEndlessLoop times how long each loop takes to use up a fifth of the
// default budget, in a level of 10,000 units and 512 × 512 cells.
func BenchmarkEndlessLoop(b *testing.B) {
	for i := range costlyTurns {
		b.Run(fmt.Sprintf("%.60s", strings.ReplaceAll(costlyTurns[i].code, "molen.", "")), func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				c := newCrowd(10_000, 512, "Infinity", 4_000_000)
				c.turn = i
				succeed(b, c.Step(), c.Step())
				b.StartTimer()
				c.runLoop(b)
			}
		})
	}
}
