package main

import (
	"fmt"
	"math"
	"strings"
	"testing/fstest"
	"time"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// A pattern is "query, then change something", for one of the indexes and caches that molen
// keeps. A script does it among n units, which stand 4 apart in a square of cells.
type pattern struct {
	name, work string
	scene      string // members of the scene
	unit       string // the components of each unit, besides its transform
	setup      string // runs once, after the units are spawned
	turn       string // runs for a tenth of the units in each tick: see patternScript
	rare       bool   // the turn runs for one unit in each tick instead

	// level adds the files of a level with about n things in it, and returns members of the scene.
	level func(n int, files fstest.MapFS) string
	// host returns what a host does after each step.
	host func(*kernel.World) func()
}

const patternScript = `
const { n, turns, side, up } = config, across = side / 4;
const place = (i, by = 0) => {
	const x = i %% across * 4 + 1.5 + by, z = Math.floor(i / across) * 4 + 1.5;
	return up ? [x, z, 0] : [x, 0, z];
};
const unit = (i, by) => ({ transform: { pos: place(i, by), rot: [0, 0, 0, 1] }, %s });
const ids = Array.from({ length: n }, (_, i) => molen.spawn(unit(i)));
const move = (i) => molen.patch(ids[i], 'transform', { pos: place(i, molen.tick %% 2 / 10) });
const jump = (i) => molen.patch(ids[i], 'transform', { pos: place((i * 31 + molen.tick * 77) %% n, 2) });
const replace = (i) => { molen.destroy(ids[i]); ids[i] = molen.spawn(unit(i)); };
const toggle = (i, name) => { molen.remove(ids[i], name); molen.set(ids[(i + n - turns * 7919 %% n) %% n], name, unit(i)[name]); };
%s;
let count = 0;
molen.on('tick', () => {
	for (let k = 0; k < turns; k++) {
		const i = count++ * 7919 %% n, id = ids[i], at = place(i, -1);
		%s;
	}
});`

func patternTrials() (trials []trial) {
	for _, p := range patterns {
		trials = append(trials, trial{"pattern-" + p.name, func() []row {
			t := takeTurns(8, p.prepare(1000, 10), p.prepare(10_000, 1))
			return []row{{p.work + ", from 1,000 to 10,000", ratio(t[1], t[0]), "× the time a turn", atMost(patternGoal), brief(t[0]) + ", then " + brief(t[1])}}
		}})
	}
	return trials
}

// patternGoal allows for a world that outgrows the near caches. A pass over all units in each turn gives 10.
const patternGoal = 3

// prepare returns a turn of some ticks. A busy machine slows both sizes alike if their turns are as long.
func (p *pattern) prepare(n, ticks int) turn {
	turns, side := n/10, 4*int(math.Ceil(math.Sqrt(float64(n))))
	if p.rare {
		turns = 1
	}
	members := strings.ReplaceAll(p.scene, "SIDE", fmt.Sprint(side))
	files := fstest.MapFS{
		"turns.js": {Data: fmt.Appendf(nil, patternScript, p.unit, p.setup, p.turn)},
		"map.tmx": {Data: fmt.Appendf(nil, `<map version="1.10" orientation="orthogonal" width="%[1]d" height="%[1]d" tilewidth="16" tileheight="16">
			<tileset firstgid="1" name="stone" tilewidth="16" tileheight="16" tilecount="1" columns="1"><image source="stone.png" width="16" height="16"/></tileset>
			<layer id="1" name="Walls" width="%[1]d" height="%[1]d"><data encoding="csv">%[2]s1</data></layer></map>`, side, strings.Repeat("0,", side*side-1))},
	}
	if p.level != nil {
		members += p.level(n, files)
	}
	files["scene.json"] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"format": "molen/scene@3", "name": "pattern", %s "scripts": [{"id": "turns", "path": "turns.js",
		"config": {"n": %d, "turns": %d, "side": %d, "up": %t}}]}`, members, n, turns, side, strings.Contains(members, "platformer"))}
	var options scene.Options
	options.Limits.Scripts.Steps = 2_000_000_000
	w := must.Get(must.Get(scene.Load(files, "scene.json", options)).Build(kernel.Match{}))
	after := func() {}
	if p.host != nil {
		after = p.host(w)
	}
	tick := func() {
		must.Do(w.Step())
		after()
	}
	tick()
	return func() time.Duration { return timed(ticks, tick)() / time.Duration(turns) }
}

func shrubs(n int, files fstest.MapFS) string {
	for name, text := range woodStyles {
		files["wood/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	props, across := make([]string, n/2), int(math.Sqrt(float64(n)))
	for i := range props {
		props[i] = fmt.Sprintf(`{"identity": "s%d", "model": "builtin:shrub", "at": [%d, %d]}`, i, 2*i%across*4, 2*i/across*4)
	}
	files["project.json"] = &fstest.MapFile{Data: []byte(`{"format": "molen/project@1", "name": "wood", "packs": [{"id": "bench.wood", "source": "wood"}]}`)}
	files["batch.json"] = &fstest.MapFile{Data: []byte(`{"format": "molen/worldgen-batch@1", "name": "wood", "ground": {"kind": "flat"}, "props": [` + strings.Join(props, ",") + `]}`)}
	return `"worldgen": {"batch": "batch.json"},`
}

// roads has a junction for every ten units.
func roads(n int, _ fstest.MapFS) string {
	across := int(math.Sqrt(float64(n / 10)))
	return `"ambient": {"network": ` + streetNetwork(across, across) + `},`
}

// rollingBack runs each tick a second time, from a snapshot.
func rollingBack(w *kernel.World) func() {
	var before kernel.Snapshot
	must.Do(w.Snapshot(&before))
	return func() {
		must.Do(w.Restore(&before))
		must.Do(w.Step())
		must.Do(w.Snapshot(&before))
	}
}

func readingFeed(w *kernel.World) func() {
	view := feed.New(feed.Options{})
	view.Follow(w)
	return func() { view.Read(0.5) }
}

func readingHUD(w *kernel.World) func() {
	reader := hud.NewReader(hud.Of(w), w)
	return func() { reader.Read() }
}

func assertingOnATag(w *kernel.World) func() {
	probe := assertion.NewProbe(w, must.Get(assertion.ParseSelector("tag:boss")))
	return func() {
		if len(probe.Matches()) != 1 {
			panic("there is not one boss")
		}
	}
}

// queueingCommands sends as many commands as run in each tick, for ten ticks on.
func queueingCommands(w *kernel.World) func() {
	seq := int64(0)
	send := func(ahead int64) {
		for range w.EntityCount() / 10 {
			seq++
			must.Do(w.Submit(kernel.Command{Source: fmt.Sprint("p", seq%4), Seq: seq, Tick: w.Tick() + ahead, Type: "poke", Payload: value.Object()}))
		}
	}
	for ahead := range int64(10) {
		send(ahead)
	}
	return func() { send(9) }
}
