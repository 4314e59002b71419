package viewer

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A cue is all that reaches a world from outside in one tick, in this order.
type cue struct {
	reloads    []kernel.Message
	reset      *kernel.State // nil unless the state was replaced
	rejections []kernel.Message
	commands   []kernel.Command

	before *kernel.State // that the reloads met
	enter  func() error  // goes to the reloaded world; nil until there is one
}

func (c *cue) reload(w *kernel.World) {
	for _, m := range c.reloads {
		_ = w.Send(m) // one that failed the first time fails again
	}
}

// finish does all that follows the reloads.
func (c *cue) finish(w *kernel.World) error {
	if c.reset != nil {
		if err := w.Load(c.reset); err != nil {
			return err
		}
	}
	for _, m := range c.rejections {
		_ = w.Send(m) // a fault stops the step
	}
	return w.Step(c.commands...)
}

// A simulation is the machine that runs the game.
type simulation struct {
	run      *run
	build    func() (*kernel.World, error) // a world at the first tick
	match    kernel.Match
	keyframe *keyframe.Keyframe // that build loads, if any
	cues     map[int64]*cue
	world    *kernel.World
	scopes   []kernel.Scope
	recorded map[int64]uint64 // a recording's checksums, until they are compared
}

func (s *simulation) cueAt(tick int64) *cue {
	if s.cues[tick] == nil {
		s.cues[tick] = &cue{}
	}
	return s.cues[tick]
}

// rewinds reports whether a snapshot holds all of the world's state.
func (s *simulation) rewinds() bool { return len(s.world.Unsaved()) == 0 }

func (s *simulation) restart() error {
	w, err := s.build()
	if err == nil {
		s.adopt(w)
	}
	return err
}

func (s *simulation) adopt(w *kernel.World) {
	s.world = w
	w.Observe(kernel.Observer{
		Enter:   func(scope kernel.Scope) { s.attribute(); s.scopes = append(s.scopes, scope) },
		Leave:   func(kernel.Scope) { s.attribute(); s.scopes = s.scopes[:max(len(s.scopes)-1, 0)] },
		Command: s.run.ranCommand,
		Event: func(e *kernel.Event) {
			s.run.heardEvent(e.Type, func() value.Value { payload, _ := e.JSON(); return payload })
		},
	})
}

// attribute gives the picked entity's latest changes to whoever is running.
func (s *simulation) attribute() {
	subject := s.run.subject
	if subject == nil || !subject.following {
		return
	}
	stage, script := mrec.Running(s.scopes)
	writer := replay.Writer{System: cmp.Or(stage, outside.System), Script: script}
	subject.note(s.components(subject.id), writer)
}

var outside = replay.Writer{System: "$outside"}

func (s *simulation) step(tick int64) (uint64, error) {
	c, fresh := s.cues[tick], s.run.isNew(tick)
	if c == nil {
		c = &cue{}
	}
	if err := s.reload(tick, c); err != nil {
		return 0, err
	}
	if speak := s.run.source.Speak; speak != nil && fresh {
		speak(true)
		defer speak(false)
	}
	s.scopes = s.scopes[:0]
	err := c.finish(s.world)
	if next := s.cues[tick+1]; next != nil && next.reset != nil && s.world.Fault() != nil {
		return 0, nil // the recorded world was brought back by a load
	}
	if err != nil || !fresh {
		return 0, err
	}
	return s.world.Checksum(), nil
}

// reload moves to another world, since a snapshot holds no code, and the marks
// before this tick need the world that has the old.
func (s *simulation) reload(tick int64, c *cue) (err error) {
	switch {
	case len(c.reloads) == 0:
		return nil
	case !s.rewinds():
		c.reload(s.world)
		return nil
	case c.enter != nil:
		return c.enter()
	}
	if c.before, err = s.world.Save(); err != nil {
		c.before = c.reset // of a world that had faulted
	}
	w, err := s.reloaded(tick)
	if err != nil {
		return err
	}
	s.adopt(w)
	c.enter, _ = s.mark()
	return nil
}

// reloaded returns a new world that has had every reload up to a tick's, each in
// the state that it met, since a script's top level can depend on that.
func (s *simulation) reloaded(tick int64) (*kernel.World, error) {
	w, err := s.build()
	for _, at := range slices.Sorted(maps.Keys(s.cues)) {
		if c := s.cues[at]; err == nil && at <= tick && len(c.reloads) > 0 {
			if c.before != nil {
				err = w.Load(c.before)
			}
			c.reload(w)
		}
	}
	return w, err
}

func (s *simulation) mark() (restore func() error, entities int) {
	w, snapshot := s.world, &kernel.Snapshot{}
	if !s.rewinds() || w.Snapshot(snapshot) != nil {
		return nil, 0
	}
	for range w.Entities() {
		entities++
	}
	return func() error { s.world = w; return w.Restore(snapshot) }, entities
}

func (s *simulation) components(id string) value.Value {
	if found := s.world.Find(id); s.world.Exists(found) {
		return s.world.Components(found)
	}
	return value.Value{}
}

func (s *simulation) state() (*kernel.State, error)    { return s.world.Save() }
func (s *simulation) drawable() (*kernel.World, error) { return s.world, nil }

// perform takes a world through the ticks from the first up to end, with no index.
func (s *simulation) perform(w *kernel.World, end int64) error {
	for tick := s.run.first; tick < end; tick++ {
		c := s.cues[tick]
		if c == nil {
			c = &cue{}
		}
		c.reload(w)
		if err := c.finish(w); err != nil {
			if _, faulted := errors.AsType[*kernel.Fault](err); !faulted { // a recording holds a fault
				return err
			}
		}
	}
	return nil
}
