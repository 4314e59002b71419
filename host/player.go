package host

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// AddMirror has send given the updates of one player's mirror, as [Options].OnUpdate is given
// those of the whole world. They hold only the entities and events that [Visibility] allows that
// player, and no seed, random state, commands or script variables. An entity that goes out of
// sight is destroyed in the mirror, and one that comes into sight is spawned, after all others.
//
// The first update is a keyframe, at the next [Host.Advance] or at once under [Host.Run]. Stop
// ends them, but does not wait for a call of send that is under way.
func (h *Host) AddMirror(player string, send func(Update)) (stop func(), err error) {
	if player == "" || player == "*" || send == nil {
		return nil, fmt.Errorf("a mirror needs a function, and the name of one player; the name is %q", player)
	}
	m := &mirror{player: player, send: send}
	err = h.locked(func() error {
		h.mirrors.add(m)
		h.wakeRun()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return func() {
		m.stopped.Store(true)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.mirrors.remove(m)
	}, nil
}

// A mirror is what the host knows of one.
type mirror struct {
	player  string // "" for the whole world
	send    func(Update)
	stopped atomic.Bool

	last  *keyframe.Keyframe // what it holds; nil if it needs a keyframe
	order []string           // of a player's entities
}

// A listedEntity is one of the world's, converted once for all players.
type listedEntity struct {
	id kernel.ID
	kernel.Entity
	mark value.Value // its own, or else its nearest ancestor's
}

func (u *updates) listEntities() []listedEntity {
	w := u.world
	list := make([]listedEntity, 0, w.EntityCount())
	for id := range w.Entities() {
		list = append(list, listedEntity{id: id, Entity: kernel.Entity{ID: w.Name(id), Components: w.Components(id)}})
	}
	u.marks = inheritMarks(w, list, u.marks)
	return list
}

// seenBy returns what a player sees now.
func (u *updates) seenBy(m *mirror, all []listedEntity, events []keyframe.Event) (*keyframe.Keyframe, []keyframe.Event, error) {
	w, before := u.world, u.tools.Revision()
	seen := map[string]value.Value{}
	for _, e := range all {
		components, err := u.visibility.entity(w, m.player, e)
		if err != nil {
			return nil, nil, fmt.Errorf("what %s sees of entity %q: %w", m.player, e.ID, err)
		}
		if components.Defined() {
			seen[e.ID] = components
		}
	}
	events, err := u.visibility.events(w, m.player, events)
	if err != nil {
		return nil, nil, fmt.Errorf("what %s sees of %w", m.player, err)
	}
	if u.tools.Revision() != before {
		return nil, nil, errors.New("a function of Options.Visibility changed the world, which it may only read")
	}
	// A mirror can only append, so in creation order one entity coming into sight would have
	// all later ones sent again.
	entities := make([]kernel.Entity, 0, len(seen))
	take := func(id string) {
		if components, ok := seen[id]; ok {
			entities = append(entities, kernel.Entity{ID: id, Components: components})
			delete(seen, id)
		}
	}
	for _, id := range m.order {
		take(id)
	}
	for _, e := range all {
		take(e.ID)
	}
	m.order = slices.Grow(m.order[:0], len(entities))
	for _, e := range entities {
		m.order = append(m.order, e.ID)
	}
	return keyframe.Partial(w.Tick(), w.TickRate(), entities), events, nil
}
