package lockstep_test

import (
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
)

// Each script scores 1 for a shot in the end, by way of a variable.
var scriptsWithVariables = map[string]string{
	"a counter": `let shots = 0;
		molen.onCommand('fire', () => molen.patch('board', 'score', { total: ++shots }));`,
	// After a wrong guess, a shot's id may be that of another player's shot.
	"a cache by entity id": `const owners = new Map();
		molen.onCommand('fire', (_, __, { source }) => void molen.spawn({ shot: { source } }));
		molen.on('tick', () => {
			const order = molen.query('shot').ids().map((id) => {
				if (!owners.has(id)) owners.set(id, molen.get(id, 'shot').source);
				return owners.get(id);
			});
			molen.patch('board', 'score', { total: owners.size, order });
		});`,
}

func withCheckpoint(script string, opts scene.Options) replay.Build {
	return must.Get(scene.Load(fstest.MapFS{
		"scene.json": {Data: []byte(`{"format": "molen/scene@3", "name": "range", "commands": {"fire": {}},
			"entities": [{"id": "board", "components": {"score": {"total": 0}}}],
			"scripts": [{"id": "rules", "path": "rules.js", "checkpoint": "state"}]}`)},
		"rules.js": {Data: []byte(script)},
	}, "scene.json", opts)).Build
}

func TestVariablesAreRolledBackAndGivenToALateJoiner(t *testing.T) {
	compiled, interpreted := scene.Options{}, scene.Options{Interpret: true}
	for name, script := range scriptsWithVariables {
		for engines, opts := range map[string][2]scene.Options{
			"compiled": {compiled, compiled}, "interpreted": {interpreted, interpreted},
			"an interpreted joiner": {compiled, interpreted}, "a compiled joiner": {interpreted, compiled},
		} {
			t.Run(name+"/"+engines, func(t *testing.T) {
				s := newScenario(t, 3, 12, 150)
				s.Build, s.Terms.Quorum = withCheckpoint(script, opts[0]), 2
				fire := []string{"fire"}
				first := s.enter("p1", nearPath, orders{11: fire, 31: fire, 121: fire})
				s.enter("p2", farPath, orders{10: fire, 30: fire, 120: fire})
				s.reach(70)
				late := s.enter("p3", nearPath, orders{122: fire}, building(withCheckpoint(script, opts[1])))
				s.verify()
				w := late.Session.World()
				if total := w.Get(w.Find("board"), "score").Get("total").Float(); total != 7 || first.Session.Stats().Rollbacks == 0 {
					t.Errorf("the late joiner counts %v shots, and the first player has %+v", total, first.Session.Stats())
				}
			})
		}
	}
}
