package ambient

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An observerChoice is the payload of ambient.observer.
type observerChoice struct {
	Clear   kernel.Opt[bool]       `json:"clear"`
	Entity  kernel.Opt[kernel.ID]  `json:"entity"`
	Pos     kernel.Opt[dmath.Vec3] `json:"pos"`
	Forward kernel.Opt[dmath.Vec2] `json:"forward"`
}

func (c observerChoice) Validate() error {
	if !c.Clear.Or(false) && !c.Entity.Present() && !c.Pos.Present() {
		return errors.New(`expected "clear": true, "entity" or "pos"`)
	}
	return nil
}

var (
	observerCommand = kernel.DefineCommand[observerChoice]("ambient.observer")
	policyCommand   = kernel.DefineCommandJSON("ambient.policy", document.AmbientPolicy.Check)
)

var errNoState = errors.New("the entity " + StateID + " or its ambientState is gone")

func handleCommands(w *kernel.World) error {
	seats := w.Match().Seats
	_, observerErr := observerCommand.On(w, func(_ *kernel.Tick, c kernel.Command, choice *observerChoice) error {
		seat := ""
		if slices.Contains(seats, c.Source) {
			seat = c.Source
		}
		switch {
		case choice.Clear.Or(false):
			return setObserver(w, seat, nil)
		case choice.Entity.Present():
			return setObserver(w, seat, &Viewpoint{Entity: choice.Entity})
		}
		return setObserver(w, seat, &Viewpoint{Pos: choice.Pos, Forward: choice.Forward})
	})
	_, policyErr := policyCommand.On(w, func(_ *kernel.Tick, _ kernel.Command, patch *value.Value) error { return setPolicy(w, *patch) })
	var leaveErr error
	if len(seats) > 0 {
		_, leaveErr = w.OnCommand(kernel.Leave, func(_ *kernel.Tick, d *kernel.Delivery) error { return setObserver(w, d.Command.Source, nil) })
	}
	return errors.Join(observerErr, policyErr, leaveErr)
}

func editState(w *kernel.World) (*State, error) {
	if s := States.Edit(w, w.ID(StateID)); s != nil {
		return s, nil
	}
	return nil, errNoState
}

// setObserver sets or, with nil, clears the observer of a seat, or with "" the world's.
func setObserver(w *kernel.World, seat string, v *Viewpoint) error {
	s, err := editState(w)
	if err != nil {
		return err
	}
	if v != nil {
		v.SetAtTick = float64(w.Tick())
	}
	if seat == "" {
		s.Observer = kernel.Opt[Viewpoint]{}
		if v != nil {
			s.Observer = kernel.Some(*v)
		}
		return nil
	}
	players := slices.DeleteFunc(slices.Clone(s.Players.Or(nil)), func(p Viewpoint) bool { return p.Seat.Or("") == seat })
	if v != nil {
		v.Seat = kernel.Some(seat)
		players = append(players, *v)
	}
	s.Players = kernel.Some(players)
	return nil
}

func setPolicy(w *kernel.World, patch value.Value) error {
	if err := document.AmbientPolicy.Check(patch); err != nil {
		return err
	}
	s, err := editState(w)
	if err == nil {
		s.Policy = value.Merge(s.Policy, patch)
	}
	return err
}
