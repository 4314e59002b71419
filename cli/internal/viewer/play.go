package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// live reports whether keys count, and going forward makes new ticks.
func (v *Viewer) live() bool {
	r := v.runs[0]
	return v.takenOver && v.tick == r.End && r.Fault == "" && r.End-r.First < playback.MaxTimelineSteps
}

// connect gives the keyboard to the player asked for, or else to the run's first.
func (v *Viewer) connect() error {
	if s := v.runs[0].simulation; s != nil && v.options.Player == "" {
		sources := slices.Clone(s.Inputs.Match.Seats)
		for _, step := range s.Inputs.StepsWithInput() {
			for _, c := range s.Inputs.ByStep[step].Commands {
				if len(sources) == 0 && !strings.HasPrefix(c.Type, "$") {
					sources = append(sources, c.Source)
				}
			}
		}
		v.options.Player = cmp.Or(append(sources, "player")...)
	}
	mapper, err := input.New(v.game.Input, v.options.Player)
	if err == nil {
		v.mapper, v.mapperStale = mapper, true
	}
	return err
}

func (v *Viewer) press(ctx context.Context, request frameRequest) error {
	if v.mapperStale && v.live() {
		if err := v.seekRuns(ctx); err != nil {
			return err
		}
		if err := v.mapper.Resync(v.runs[0].world()); err != nil {
			return err
		}
		v.mapperStale = false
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
		if err := v.seekRuns(ctx); err != nil {
			return err
		}
		if err := gesture.Feed(v.mapper, v.runs[0].world()); err != nil {
			return err
		}
	}
	return nil
}

// play makes a new tick, if it can. A fault ends the run before the step that had it.
func (v *Viewer) play(ctx context.Context) error {
	r := v.runs[0]
	if err := v.seekRuns(ctx); err != nil || !v.live() {
		return err
	}
	commands := v.mapper.Commands(r.End)
	if len(commands) > 0 {
		v.noteUnsaved()
	}
	if err := r.simulation.Extend(r.seated(commands)); err != nil {
		return err
	}
	v.tick, v.mapperStale = r.End, v.mapperStale || r.Fault != ""
	v.revision++
	if r.End-r.First == playback.MaxTimelineSteps {
		v.notify(fmt.Sprintf("The run has reached the limit of %d ticks.", playback.MaxTimelineSteps))
	}
	return nil
}

// seated adds what a room would to the commands of a match: every seat joins in the first tick.
func (r *run) seated(commands []kernel.Command) []kernel.Command {
	in := r.simulation.Inputs
	if len(in.Match.Seats) == 0 {
		return commands
	}
	for i := range commands {
		commands[i].Seq++ // a join has the first
	}
	if r.End == 0 && in.Keyframe == nil {
		for _, seat := range in.Match.Seats {
			commands = append(commands, kernel.Command{Source: seat, Type: kernel.Join, Payload: value.Null()})
		}
	}
	return commands
}

func (v *Viewer) takeover(ctx context.Context, _ struct{}) (any, error) {
	r := v.runs[0]
	if r.simulation == nil {
		return nil, errors.New("the first run is a trace, which can only be watched beside another; open it alone to play on from it")
	}
	v.runs, v.tick, v.difference, v.takenOver, v.mapperStale = v.runs[:1], r.Clamp(v.tick), nil, true, true
	v.revision++
	v.cut()
	r.plot = nil
	r.keyframes = slices.DeleteFunc(r.keyframes, func(tick int64) bool { return tick > v.tick })
	if v.edited {
		v.applyEdits(ctx)
	}
	return struct{}{}, v.seekRuns(ctx)
}

// Reload takes the game as its files now are. Its camera and keys count at once,
// and its scripts from the end of what has been played.
func (v *Viewer) Reload(ctx context.Context, game Game) {
	v.mu.Lock()
	defer v.mu.Unlock()
	game.loaded = v.game.loaded + 1
	rebound := !value.Identical(v.game.Input, game.Input)
	v.game, v.edited, v.stages[0] = game, true, stage.New(game.Camera).WithArt(game.Art)
	v.revision++
	v.notifyOfArt(game)
	if rebound {
		if err := v.connect(); err != nil {
			v.notify(err.Error())
		}
	}
	if v.takenOver {
		v.applyEdits(ctx)
	} else {
		v.notify("The files have changed. Take over to play on with the new scripts.")
	}
}

// applyEdits brings the end of the run up to the files as they are now.
func (v *Viewer) applyEdits(ctx context.Context) {
	r := v.runs[0]
	v.problems[problemApplying] = ""
	if r.End == 0 && r.simulation.Inputs.Keyframe == nil { // nothing to keep, so all of the scene can change
		fresh, err := openRun(ctx, Source{Name: r.source.Name, Game: v.game, Match: r.simulation.Inputs.Match, Speak: r.source.Speak}, false, nil)
		if err != nil {
			v.problems[problemApplying] = NotReloaded(err)
			return
		}
		v.dropTake()
		v.runs[0], v.edited = fresh, false
		v.notify("Reloaded the scene.")
		return
	}
	const restart = "To start again with the whole scene as it is now, take over at tick 0."
	var scripts int
	var err error
	if v.game.Reload != nil {
		scripts, err = r.simulation.Reload(ctx, v.game.Reload)
	}
	switch {
	case err != nil:
		v.problems[problemApplying] = fmt.Sprintf("Not reloaded: %v\n%s", err, restart)
	case scripts > 0:
		v.notify(fmt.Sprintf("Reloaded %d script(s) at tick %d.", scripts, r.End))
	default:
		v.notify("Reloaded the camera, the keys, the hud and the pictures; no script has changed. " + restart)
	}
}
