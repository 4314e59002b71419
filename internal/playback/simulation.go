package playback

import (
	"context"
	"maps"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Simulation is a timeline that runs the game, and so can be cut short and played on.
//
// A snapshot holds no code and belongs to one world. So a hot reload is made in a new world,
// and the snapshots before it keep the world that has the old scripts.
type Simulation struct {
	*Timeline
	Inputs *Inputs // which Cut, Extend and Reload change

	world  *kernel.World
	tracer *Tracer // on world, while steps are traced one after another; else nil

	// reloads holds those that have been played: under 2*step the ones before a step's reset,
	// and under 2*step+1 the ones after it.
	reloads map[int64]pastReload
}

type pastReload struct {
	messages []kernel.Message
	state    *kernel.State // that they met; nil if it could not be saved
}

// NewSimulation returns a timeline that is still to be indexed.
func NewSimulation(in *Inputs) *Simulation {
	s := &Simulation{Timeline: newTimeline(in.First, in.Steps, in.Keyframe != nil), Inputs: in, reloads: map[int64]pastReload{}}
	s.engine = s
	return s
}

// Components returns those of an entity; they are undefined if it does not exist.
func (s *Simulation) Components(id string) value.Value {
	if found := s.world.Find(id); s.world.Exists(found) {
		return s.world.Components(found)
	}
	return value.Value{}
}

// State saves the world.
func (s *Simulation) State() (*kernel.State, error) { return s.world.Save() }

// World returns the world, which is another after some moves.
func (s *Simulation) World() (*kernel.World, error) { return s.world, nil }

// canSnapshot reports whether a snapshot holds all of the world's state.
func (s *Simulation) canSnapshot() bool { return len(s.world.Unsaved()) == 0 }

func (s *Simulation) restart() error {
	w, err := s.Inputs.Start()
	if err == nil {
		s.adopt(w)
	}
	return err
}

// adopt moves to a world that is new to the timeline.
func (s *Simulation) adopt(w *kernel.World) {
	s.stopTracer()
	s.world = w
	w.Observe(kernel.Observer{Command: s.noteCommand, Event: func(e *kernel.Event) {
		s.noteEvent(e.Type, func() value.Value { payload, _ := e.JSON(); return payload })
	}})
}

func (s *Simulation) stopTracer() {
	if s.tracer != nil {
		s.tracer.Stop()
		s.tracer = nil
	}
}

func (s *Simulation) snapshot() (restore func() error, entities int) {
	w, snapshot := s.world, &kernel.Snapshot{}
	if !s.canSnapshot() || w.Snapshot(snapshot) != nil {
		return nil, 0
	}
	for range w.Entities() {
		entities++
	}
	return func() error {
		s.stopTracer()
		s.world = w
		return w.Restore(snapshot)
	}, entities
}

func (s *Simulation) step(step int64) (checksum uint64, err error) {
	input, next := s.Inputs.ByStep[step], s.Inputs.ByStep[step+1]
	if err := s.beforeReload(2*step+1, input.Messages, nil); err != nil {
		return 0, err
	}
	if !s.tracing {
		s.stopTracer()
	} else if s.tracer == nil {
		s.tracer = NewTracer(s.world, true, s.writers.step)
	}
	if s.stepIsNew() && s.OnNewStep != nil {
		s.OnNewStep(true)
		defer s.OnNewStep(false)
	}
	err = input.Step(s.world)
	if err == nil && s.stepIsNew() {
		checksum = s.world.Checksum()
	}
	if next.Reset == nil || err != nil && !isFault(err) { // a reset brings a world back from a fault
		return checksum, err
	}
	s.stopTracer()
	if s.tracing {
		s.writers.load(next.Reset, true)
	}
	if err := s.beforeReload(2*step+2, next.Reloads, next.Reset); err != nil {
		return 0, err
	}
	return checksum, next.Prepare(s.world)
}

// beforeReload moves to a new world in the same state, if some of the coming messages are hot
// reloads. A world that has faulted has no state, and ifFaulted stands in for that.
func (s *Simulation) beforeReload(key int64, messages []kernel.Message, ifFaulted *kernel.State) error {
	if !slices.ContainsFunc(messages, isReload) {
		return nil
	}
	reload := pastReload{messages: reloadsIn(messages)}
	if s.canSnapshot() {
		var err error
		if reload.state, err = s.world.Save(); err != nil {
			reload.state = ifFaulted
		}
		w, err := s.rebuild(key, reload.state)
		if err != nil {
			return err
		}
		s.adopt(w)
	}
	s.reloads[key] = reload
	return nil
}

// rebuild returns a new world that has had the reloads before a key, each in the state that it
// met, since a script's top level can depend on that. Then it loads a state, unless that is nil.
func (s *Simulation) rebuild(before int64, state *kernel.State) (*kernel.World, error) {
	w, err := s.Inputs.Start()
	load := func(state *kernel.State) {
		if err == nil && state != nil {
			err = w.Load(state)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.reloads)) {
		if err == nil && key < before {
			load(s.reloads[key].state)
			send(w, s.reloads[key].messages)
		}
	}
	load(state)
	return w, err
}

// Cut makes a position the end. A reset that leads to its state stays.
func (s *Simulation) Cut(position int64) {
	end := position - s.First
	s.End, s.Fault, s.Steps = position, "", s.Steps[:end]
	s.dropSnapshots(func(at int64) bool { return at > position })
	last := s.Inputs.ByStep[end]
	maps.DeleteFunc(s.Inputs.ByStep, func(step int64, _ Input) bool { return step >= end })
	if last.Reset != nil {
		s.Inputs.ByStep[end] = Input{Reloads: last.Reloads, Reset: last.Reset}
	}
	maps.DeleteFunc(s.reloads, func(key int64, _ pastReload) bool { return key > 2*end })
	if s.writers != nil && s.writers.end > position {
		s.writers = nil
	}
}

// Extend adds a step at the end, where the timeline must stand. If the step faults, the end
// stays, and Fault says why.
func (s *Simulation) Extend(commands []kernel.Command) error {
	if end := s.End - s.First; len(commands) > 0 {
		input := s.Inputs.ByStep[end]
		input.Commands = commands
		s.Inputs.ByStep[end] = input
	}
	err := s.endAtFault(s.advance(true))
	s.End = s.Position
	return err
}

// Reload gives the step at the end the messages that reload sends to a world, and returns how
// many there are. Reload runs on a copy of the world, so its failure changes nothing.
func (s *Simulation) Reload(ctx context.Context, reload func(*kernel.World) error) (messages int, err error) {
	var state *kernel.State
	if s.canSnapshot() {
		if err := s.GoTo(ctx, s.End); err != nil {
			return 0, err
		}
		if state, err = s.State(); err != nil {
			return 0, err
		}
	}
	end := s.End - s.First
	trial, err := s.rebuild(2*end+1, state)
	if err != nil {
		return 0, err
	}
	input := s.Inputs.ByStep[end]
	send(trial, reloadsIn(input.Messages))
	var sent []kernel.Message
	trial.Observe(kernel.Observer{Message: func(m kernel.Message) { sent = append(sent, m) }})
	if err := reload(trial); err != nil || len(sent) == 0 {
		return 0, err
	}
	input.Messages, input.Commands = append(input.Messages, sent...), nil
	s.Inputs.ByStep[end], s.Fault = input, "" // the new code may have mended a fault
	return len(sent), nil
}
