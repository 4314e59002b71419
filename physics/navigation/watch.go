package navigation

import (
	"encoding/json"
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A mode is what a watch makes its agent do.
type mode uint8

const (
	unwatched mode = iota // the next review starts afresh
	walking               // as steer says
	detouring             // along Route
	yielding              // it stands, so that others can pass or push it aside
	held                  // it stands, blocked by agents, and keeps looking for a way
	beside                // it has arrived, as nearly as those at its goal allow
)

// A watch follows the progress of one walk. Its exported fields are saved.
type watch struct {
	id     kernel.ID
	Entity value.Value `json:"entity"` // the name, which may outlive the id's
	Mode   mode        `json:"mode"`

	Aim  dmath.Vec2 `json:"aim"`  // what Best is measured to
	From dmath.Vec2 `json:"from"` // where the agent stood when Aim was noted
	Seen dmath.Vec2 `json:"seen"` // the aim of the last tick, while the watch overrules steer
	Best float64    `json:"best"` // the least distance that has been left
	Last float64    `json:"last"` // the distance left at the last review

	Stalls int32 `json:"stalls,omitempty"` // reviews without progress
	Tries  int32 `json:"tries,omitempty"`  // remedies since the agent was last clearly nearer
	Due    int64 `json:"due,omitempty"`    // 1 + the tick since which it awaits a remedy
	Jam    jam   `json:"jam,omitempty"`    // as of the last review

	Mark    float64 `json:"mark,omitempty"`    // Best at the first of those remedies
	Blocked bool    `json:"blocked,omitempty"` // its status, even while it tries again
	Shut    bool    `json:"shut,omitempty"`    // it is held by agents that nothing can push aside
	Layout  uint32  `json:"layout,omitempty"`  // the digest of those and the walls, when it was shut out
	Retries int32   `json:"retries,omitempty"` // since it was held

	Route     []dmath.Vec2 `json:"route,omitempty"` // what is left of a detour; never written to, so copies share it
	RouteBest float64      `json:"routeBest,omitempty"`

	place    int32 // of its agent among the walkers, once linked
	advanced bool  // the review that is under way found it making headway
}

func (w *watch) overrules() bool { return w.Mode > walking || w.Blocked }

func (w *watch) forget() { *w = watch{id: w.id, Entity: w.Entity} }

// watchState is all that lasts from one tick to the next.
type watchState struct {
	All  []watch `json:"watches"`        // in their agents' creation order
	Debt int64   `json:"debt,omitempty"` // the work of searches that ticks have yet to pay for

	overruling, waiting bool // false only if no watch overrules; only if none is due
}

type watchList struct {
	watchState
	spare  []watch
	places map[kernel.ID]int32 // in All; empty until it is needed
}

func (l *watchList) find(id kernel.ID) *watch {
	if len(l.places) == 0 {
		for i := range l.All {
			l.places[l.All[i].id] = int32(i)
		}
	}
	if i, ok := l.places[id]; ok {
		return &l.All[i]
	}
	return nil
}

func (l *watchList) forget(id kernel.ID) {
	if w := l.find(id); w != nil {
		w.forget()
	}
}

// tally brings overruling and waiting up to date.
func (l *watchState) tally() {
	l.overruling, l.waiting = false, false
	for i := range l.All {
		l.overruling, l.waiting = l.overruling || l.All[i].overrules(), l.waiting || l.All[i].Due != 0
	}
}

func (l *watchState) copyFrom(other *watchState) {
	all := append(l.All[:0], other.All...)
	*l = *other
	l.All = all
}

func (l *watchList) provider(world *kernel.World) kernel.Provider {
	l.places = map[kernel.ID]int32{}
	restore := func(saved *watchState) {
		l.copyFrom(saved)
		clear(l.places)
	}
	return kernel.Provider{
		// Unchecked, so that watching an agent changes no checksum until it is stuck.
		Name: "$navigation", Unchecked: true, Save: l.save,
		Load: func(saved value.Value) (commit func(), err error) {
			state, err := parseWatches(saved)
			return func() {
				for i := range state.All {
					state.All[i].id = world.ID(state.All[i].Entity.Text())
				}
				restore(&state)
			}, err
		},
		Copy: func(reuse any) any {
			copied, ok := reuse.(*watchState)
			if !ok {
				copied = &watchState{}
			}
			copied.copyFrom(&l.watchState)
			return copied
		},
		Restore: func(copied any) { restore(copied.(*watchState)) },
	}
}

func (l *watchList) save() value.Value {
	if len(l.All) == 0 {
		return value.Value{}
	}
	text, err := json.Marshal(l.watchState)
	if err != nil {
		panic(err) // every number in a watch is finite
	}
	return value.MustParse(string(text))
}

func parseWatches(saved value.Value) (state watchState, err error) {
	if !saved.Defined() {
		return state, nil
	}
	if err := json.Unmarshal(saved.AppendJSON(nil), &state); err != nil {
		return state, fmt.Errorf("expected the progress of agents: %w", err)
	}
	for i, w := range state.All {
		if w.Entity.Text() == "" || w.Mode > beside || (w.Mode == detouring) != (len(w.Route) > 0) {
			return state, value.Within(value.Mismatch("the progress of an agent", saved.Get("watches").At(i)), "watches", fmt.Sprint(i))
		}
	}
	state.tally()
	return state, nil
}
