package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// simulation returns nil if the first run is a trace.
func (v *Viewer) simulation() *simulation {
	s, _ := v.runs[0].machine.(*simulation)
	return s
}

// live reports whether keys count, and going forward makes new ticks.
func (v *Viewer) live() bool {
	r := v.runs[0]
	return v.owned && v.tick == r.end && r.fault == "" && r.end-r.first < maxTicks
}

// connect gives the keyboard to the player asked for, or else to the run's first.
func (v *Viewer) connect() error {
	if s := v.simulation(); s != nil && v.options.Player == "" {
		sources := slices.Clone(s.match.Seats)
		for _, tick := range slices.Sorted(maps.Keys(s.cues)) {
			for _, c := range s.cues[tick].commands {
				if len(sources) == 0 && !strings.HasPrefix(c.Type, "$") {
					sources = append(sources, c.Source)
				}
			}
		}
		v.options.Player = cmp.Or(append(sources, "player")...)
	}
	mapper, err := input.New(v.game.Input, v.options.Player)
	if err == nil {
		v.mapper, v.adrift = mapper, true
	}
	return err
}

func (v *Viewer) press(ctx context.Context, request frameRequest) error {
	if v.adrift && v.live() {
		if err := v.settle(ctx); err != nil {
			return err
		}
		if err := v.mapper.Resync(v.simulation().world); err != nil {
			return err
		}
		v.adrift = false
	}
	if request.ReleaseAll {
		v.mapper.ReleaseAll()
	}
	bound := bindings(v.game.Input)
	for _, key := range request.Keys {
		if bound.Get(key.Code).Defined() {
			v.mapper.Key(key.Code, key.Down)
		}
	}
	if !v.live() {
		v.mapper.Commands(v.tick) // the past takes no input
		return nil
	}
	for _, gesture := range request.Gestures {
		if err := v.settle(ctx); err != nil {
			return err
		}
		if err := gesture.Feed(v.mapper, v.simulation().world); err != nil {
			return err
		}
	}
	return nil
}

// play makes new ticks. A fault ends the run before the step that had it.
func (v *Viewer) play(ctx context.Context, ticks int64) error {
	r, s := v.runs[0], v.simulation()
	if err := v.settle(ctx); err != nil {
		return err
	}
	for ; ticks > 0 && v.live(); ticks-- {
		if commands := v.mapper.Commands(r.end); len(commands) > 0 {
			s.cueAt(r.end).commands, v.unsaved = commands, true
		}
		err := r.advance(true)
		if errors.Is(err, kernel.ErrInterrupted) {
			return err
		}
		if err != nil {
			r.fault, v.adrift = err.Error(), true
		}
		r.end, v.tick = r.tick, r.tick
		v.revision++
	}
	if r.end-r.first == maxTicks {
		v.notify(fmt.Sprintf("The run has reached the limit of %d ticks.", maxTicks))
	}
	return nil
}

func (v *Viewer) takeover(ctx context.Context, _ struct{}) (any, error) {
	r, s := v.runs[0], v.simulation()
	if s == nil {
		return nil, errors.New("the first run is a trace, which can only be watched beside another; open it alone to play on from it")
	}
	v.runs, v.tick, v.difference, v.owned, v.adrift = v.runs[:1], r.clamp(v.tick), nil, true, true
	v.revision++
	r.cut(v.tick)
	r.keyframes = slices.DeleteFunc(r.keyframes, func(tick int64) bool { return tick > v.tick })
	maps.DeleteFunc(s.cues, func(tick int64, _ *cue) bool { return tick >= v.tick })
	v.unsaved = v.unsaved && len(s.cues) > 0
	if v.edited {
		v.catchUp(ctx)
	}
	return struct{}{}, v.settle(ctx)
}

// Reload takes the game as its files now are. Its camera and keys count at once,
// and its scripts from the end of what has been played.
func (v *Viewer) Reload(ctx context.Context, game Game) {
	v.mu.Lock()
	defer v.mu.Unlock()
	rebound := !value.Identical(v.game.Input, game.Input)
	v.game, v.edited, v.stages[0] = game, true, stage.New(game.Camera)
	v.revision++
	if rebound {
		if err := v.connect(); err != nil {
			v.notify(err.Error())
		}
	}
	if v.owned {
		v.catchUp(ctx)
	} else {
		v.notify("The files have changed. Take over to play on with the new scripts.")
	}
}

func (v *Viewer) catchUp(ctx context.Context) {
	r := v.runs[0]
	if r.end == 0 && v.simulation().keyframe == nil { // nothing to keep, so all of the scene can change
		fresh, err := simulated(Source{Name: r.source.Name, Game: v.game, Match: v.simulation().match, Speak: r.source.Speak})
		if err == nil {
			err = fresh.index(ctx, nil)
		}
		if err != nil {
			v.notify("Not reloaded: " + err.Error())
			return
		}
		v.runs[0], v.edited = fresh, false
		v.notify("Reloaded the scene.")
		return
	}
	const restart = "To start again with the whole scene as it is now, take over at tick 0."
	switch scripts, err := v.simulation().amend(ctx, v.game); {
	case err != nil:
		v.notify(fmt.Sprintf("Not reloaded: %v. %s", err, restart))
	case scripts > 0:
		v.notify(fmt.Sprintf("Reloaded %d script(s) at tick %d.", scripts, r.end))
	default:
		v.notify("Reloaded the camera and the keys; no script has changed. " + restart)
	}
}

// amend cues, at the end of the run, the reloads that bring it to a game's scripts.
func (s *simulation) amend(ctx context.Context, game Game) (scripts int, err error) {
	r := s.run
	if game.Reload == nil {
		return 0, nil
	}
	trial, err := s.reloaded(r.end)
	if err == nil && s.rewinds() {
		err = s.copyEnd(ctx, trial)
	}
	if err != nil {
		return 0, err
	}
	var reloads []kernel.Message
	trial.Observe(kernel.Observer{Message: func(m kernel.Message) { reloads = append(reloads, m) }})
	if err := game.Reload(trial); err != nil || len(reloads) == 0 {
		return 0, err
	}
	c := s.cueAt(r.end)
	c.reloads, c.enter = append(c.reloads, reloads...), nil
	c.commands, r.fault = nil, "" // the new code may have mended a fault
	return len(reloads), nil
}

func (s *simulation) copyEnd(ctx context.Context, into *kernel.World) error {
	if err := s.run.goTo(ctx, s.run.end); err != nil {
		return err
	}
	state, err := s.world.Save()
	if err != nil {
		return err
	}
	return into.Load(state)
}
