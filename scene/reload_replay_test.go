package scene_test

import (
	"testing"

	"github.com/molen-sim/molen/kernel"
)

func TestARecordingStartsFromTheScriptsBeforeItsReloads(t *testing.T) {
	e := newEditor(t)
	verify := e.record()
	e.step(5)
	e.ok(e.edit("mark.ts", `export const mark = 'A'`))
	e.step(5)
	e.ok(e.edit("mark.ts", `export const mark = 'Z'`))
	e.step(5)
	verify()
}

func TestASeekReloadsInTheStateThatTheReloadMet(t *testing.T) {
	e := newEditor(t)
	verify := e.record()
	e.step(5)
	e.ok(e.edit("a.ts", `molen.state.n.toFixed(); molen.on('tick', () => molen.rng())`))
	e.step(1850)
	e.write("a.ts", editedA)
	verify()
}

func TestARecordingHoldsAReloadRightAfterARewind(t *testing.T) {
	e := newEditor(t)
	verify := e.record()
	var earlier kernel.Snapshot
	e.step(5)
	e.ok(e.world.Snapshot(&earlier))
	e.step(5)
	e.ok(e.world.Restore(&earlier))
	e.ok(e.edit("a.ts", editedA+`molen.setState({n: 100}); molen.emit('reloaded')`))
	e.step(10)
	verify()
}
