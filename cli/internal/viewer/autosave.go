package viewer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

const (
	autosaveEvery = time.Second
	maxUnsaved    = 9 // files of that name beside a scene
)

// An autosave is the recording of a take. A world of its own follows the play on another
// goroutine, since the timeline's world goes back and forth. Only that goroutine uses the fields.
type autosave struct {
	world    *kernel.World // nil before the start, and after the end
	recorder *replay.Recorder
	data     *bytes.Buffer // all of the recording, so that a file can be written again
	steps    int64         // in data
	shelf    shelf         // that has the file; zero if none does
	written  int64         // bytes of data that are there
	done     bool          // the file is whole
}

// Autosave keeps unsaved play on disk as it is played, until ctx is done.
func (v *Viewer) Autosave(ctx context.Context) {
	ticker := time.NewTicker(autosaveEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if err := v.shelve(ctx); err == nil {
			v.SetProblem(problemKeeping, "")
		} else if ctx.Err() == nil {
			v.SetProblem(problemKeeping, fmt.Sprintf("Your play is not on disk: %v.\nMake room or allow writing there, or choose Save and then Download.", err))
		}
	}
}

// shelve brings the file of every take up to date, and removes those of the saved ones.
func (v *Viewer) shelve(ctx context.Context) (err error) {
	v.mu.Lock()
	takes := slices.Clone(v.takes)
	v.mu.Unlock()
	for _, t := range takes {
		v.mu.Lock()
		saved, ended := t.saved, !t.dropped.IsZero()
		var news playback.Inputs
		if saved {
			v.takes = slices.DeleteFunc(v.takes, func(other *take) bool { return other == t })
		} else if !t.done {
			news = v.unrecorded(t)
		}
		v.mu.Unlock()
		if saved {
			t.shelf.remove(t.name)
		} else if !t.done {
			err = cmp.Or(err, t.update(ctx, news, ended, v.shelves))
		}
	}
	return err
}

// unrecorded copies the steps that a take's recording lacks, numbered from 0.
func (v *Viewer) unrecorded(t *take) playback.Inputs {
	end := t.inputs.Steps
	if r := v.runs[0]; t == v.unsaved {
		end = r.End - r.First
	}
	news := playback.Inputs{Steps: end - t.steps, ByStep: map[int64]playback.Input{}}
	for step := t.steps; step < end; step++ {
		if input, ok := t.inputs.ByStep[step]; ok {
			news.ByStep[step-t.steps] = input
		}
	}
	return news
}

func (t *take) update(ctx context.Context, news playback.Inputs, ended bool, shelves []shelf) error {
	if err := t.record(ctx, news, ended); err != nil {
		t.autosave = autosave{shelf: t.shelf} // the next try starts again
		return err
	}
	var first error
	for _, s := range slices.Concat([]shelf{t.shelf}, shelves) {
		if s == (shelf{}) {
			continue
		}
		given := t.written
		if s != t.shelf {
			given = 0
		}
		if err := s.write(t.name, t.data.Bytes(), given); err != nil {
			first = cmp.Or(first, err)
			if s != t.shelf {
				s.remove(t.name)
			}
			continue
		}
		if s != t.shelf {
			t.shelf.remove(t.name)
		}
		t.shelf, t.written = s, int64(t.data.Len())
		if ended {
			t.data, t.done = nil, true
		}
		return nil
	}
	return first
}

func (t *take) record(ctx context.Context, news playback.Inputs, ended bool) error {
	if t.data == nil {
		game := t.source.Game
		if game.Quiet != nil {
			game.Build = game.Quiet
		}
		in, err := t.source.played().Inputs(ctx, game.Build)
		if err != nil {
			return err
		}
		if t.world, err = in.Start(); err != nil {
			return err
		}
		notes, _ := game.notes(t.world.Identity())
		t.data = &bytes.Buffer{}
		if t.recorder, err = replay.NewRecorder(t.data, t.world, replay.RecordOptions{FromKeyframe: in.Keyframe != nil, Notes: notes}); err != nil {
			return err
		}
	}
	if t.world == nil { // it is whole, and waits for a disk
		return nil
	}
	if err := news.Play(t.world, news.Steps); err != nil {
		return err
	}
	if fault := t.world.Fault(); errors.Is(fault, kernel.ErrInterrupted) {
		return fault
	}
	t.steps += news.Steps
	if !ended {
		return t.recorder.Flush()
	}
	err := t.recorder.Close()
	t.world, t.recorder = nil, nil
	return err
}

// Rescue saves as a recording what was played and not saved, once Autosave has returned. It
// returns the file's path, or "" if there was nothing. The file goes beside the scene, or else
// stays on a shelf, as the dropped takes do.
func (v *Viewer) Rescue(ctx context.Context) (file string, err error) {
	v.mu.Lock()
	t := v.unsaved
	if name := v.freeName("unsaved"); t != nil && slices.Contains(unsavedNames(), name) {
		file, _ = v.saveAs(ctx, saveRequest{name, "recording"}, true) // a shelf may do instead
	}
	v.dropTake()
	v.mu.Unlock()
	err = v.shelve(ctx)
	if t != nil && t.done {
		file = display(t.shelf.path(t.name))
	}
	return file, err
}

func unsavedNames() []string {
	names := []string{"unsaved"}
	for n := 2; n <= maxUnsaved; n++ {
		names = append(names, fmt.Sprintf("unsaved-%d", n))
	}
	return names
}
