package storage_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A shadow is what a tracker's writes add up to, by entity and component.
type shadow map[string]map[string]value.Value

func (s shadow) follow(m *model, writes []tooldata.Write) {
	for _, write := range writes {
		components, exists := s[write.Entity]
		switch {
		case write.Entity == "":
		case write.Component == "" && write.Value.Defined() && !exists:
			s[write.Entity] = map[string]value.Value{}
		case write.Component == "" && !write.Value.Defined() && exists:
			delete(s, write.Entity)
		case write.Component != "" && exists && !value.Identical(components[write.Component], write.Value):
			components[write.Component] = write.Value
		default:
			m.t.Errorf("%v changes nothing, or what is not there", write)
		}
	}
}

func (s shadow) compare(m *model) {
	m.agree("the number of entities", len(s), len(m.twin.data))
	for name, want := range m.twin.data {
		m.agree(name, s[name] != nil, true)
		for _, k := range kinds {
			if !value.Identical(s[name][k.name], want[k.name]) {
				m.t.Errorf("%s of %s was tracked as %v, want %v", k.name, name, s[name][k.name], want[k.name])
			}
		}
	}
}

func TestATrackersWritesAddUpToTheWorld(t *testing.T) {
	var compactions, sweeps int
	rapid.Check(t, func(t *rapid.T) {
		m := newModel(t, &compactions, &sweeps)
		tracker, tracked := tooling.Of(m.world).Track(), shadow{}
		look := func() {
			tracked.follow(m, tracker.AppendWrites(nil))
			tracked.compare(m)
		}
		for i := range m.turn.Systems {
			must.Do(m.world.AddSystem(fmt.Sprint(i), func(*kernel.Tick) error {
				if m.turn.Verb == "churn" && i == 0 {
					m.twin.stepping = true
					m.churn()
				}
				for _, o := range m.turn.Systems[i] {
					m.twin.stepping = true
					m.apply(o)
					if m.turn.Look {
						look()
					}
				}
				if m.turn.Verb == "fault" && i == m.turn.Index%2 {
					return errPlanned
				}
				m.twin.flush()
				return nil
			}))
		}
		for _, m.turn = range rapid.SliceOfN(turns, 15, 40).Draw(t, "turns") {
			m.play()
			if m.turn.Look {
				look()
			}
			if t.Failed() {
				return
			}
		}
		look()
	})
	if compactions == 0 || sweeps == 0 {
		t.Errorf("the runs reached %d compactions and %d sweeps", compactions, sweeps)
	}
}
