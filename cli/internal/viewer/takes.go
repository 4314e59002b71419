package viewer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/replay"
)

// A take is one timeline that was played and not saved. It grows at its end until going back and
// playing on drops it. Then it stays as it was, and the page can ask for it again.
type take struct {
	name    string // of its file on a shelf
	source  Source
	inputs  *playback.Inputs // the run's own, or a copy once the take is dropped
	dropped time.Time        // zero until then
	saved   bool             // the user has it in a file of their own
	autosave
}

// noteUnsaved says that the timeline holds play that no file of the user's does.
func (v *Viewer) noteUnsaved() {
	if r := v.runs[0]; v.unsaved == nil {
		name := time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6]) + v.takeSuffix()
		v.unsaved = &take{name: name, source: r.source, inputs: r.simulation.Inputs}
		v.takes = append(v.takes, v.unsaved)
	}
}

// takeSuffix tells the takes of this scene from those of the project's others.
func (v *Viewer) takeSuffix() string {
	var files []string
	for _, file := range append([]string{v.game.Scene}, v.game.Overlays...) {
		relative, _ := filepath.Rel(v.options.Root, file)
		files = append(files, filepath.ToSlash(relative))
	}
	return fmt.Sprintf("-%08x%s", uint32(xxh3.HashString(strings.Join(files, "\n"))), recordingExtension)
}

func (v *Viewer) noteSaved() {
	if v.unsaved != nil {
		v.unsaved.saved, v.unsaved = true, nil
	}
}

// dropTake sets the unsaved play aside, before the timeline is cut or replaced. It reports
// whether there was any.
func (v *Viewer) dropTake() bool {
	t, r := v.unsaved, v.runs[0]
	if t == nil {
		return false
	}
	t.inputs, t.dropped, v.unsaved = cloned(t.inputs), time.Now(), nil
	t.inputs.Steps = r.End - r.First
	if r.Fault != "" {
		t.inputs.Steps++
	}
	v.takes = slices.Delete(v.takes, 0, max(len(v.takes)-maxTakes, 0))
	return true
}

// cut ends the timeline at the viewer's tick.
func (v *Viewer) cut() {
	r := v.runs[0]
	dropped := (v.tick < r.End || r.Fault != "") && v.dropTake()
	r.simulation.Cut(v.tick)
	if !dropped {
		return
	}
	v.notify("What you had played is under Earlier play.")
	if len(r.simulation.Inputs.ByStep) > 0 {
		v.noteUnsaved()
	}
}

func cloned(in *playback.Inputs) *playback.Inputs {
	c := *in
	c.ByStep = maps.Clone(in.ByStep)
	for step, input := range c.ByStep {
		input.Messages = slices.Clip(input.Messages) // a reload appends to them
		c.ByStep[step] = input
	}
	return &c
}

type takeView struct {
	Name  string    `json:"name"`
	Ended time.Time `json:"ended"`
	Ticks int64     `json:"ticks"`
}

// earlier lists the dropped takes, and those that other viewers of this scene have left, the latest first.
func (v *Viewer) earlier(context.Context, url.Values) (any, error) {
	list, seen := []takeView{}, map[string]bool{}
	for _, t := range v.takes {
		seen[t.name] = true
		if !t.dropped.IsZero() {
			list = append(list, takeView{t.name, t.dropped, t.inputs.Steps})
		}
	}
	for _, s := range v.shelves {
		for _, info := range s.files() {
			if name := info.Name(); !seen[name] && v.isOwnTake(info) {
				if recording, err := openShelved(s, name); err == nil && recording.Summary().Steps > 0 {
					list, seen[name] = append(list, takeView{name, info.ModTime(), recording.Summary().Steps}), true
				}
			}
		}
	}
	slices.SortStableFunc(list, func(a, b takeView) int { return b.Ended.Compare(a.Ended) })
	return list, nil
}

// mentionLeftPlay tells of what a viewer that was killed has left, which is a recording with no end.
func (v *Viewer) mentionLeftPlay() {
	for _, s := range v.shelves {
		files := s.files()
		if i := slices.IndexFunc(files, v.isOwnTake); i >= 0 {
			if recording, err := openShelved(s, files[i].Name()); err == nil && !recording.Summary().Complete {
				v.notify("Play that another viewer did not save is under Earlier play.")
			}
		}
	}
}

func (v *Viewer) isOwnTake(info fs.FileInfo) bool {
	return strings.HasSuffix(info.Name(), v.takeSuffix())
}

func openShelved(s shelf, name string) (*replay.Recording, error) {
	data, err := s.read(name)
	if err != nil {
		return nil, err
	}
	return replay.Open(bytes.NewReader(data), int64(len(data)))
}

type restoreRequest struct {
	Name string `json:"name"`
}

// restore puts an earlier take on the timeline, to be played on from its end. The take stays in the list.
func (v *Viewer) restore(ctx context.Context, request restoreRequest) (any, error) {
	source, err := v.sourceOfTake(request.Name)
	if err != nil {
		return nil, fmt.Errorf("cannot open %.80q: %w", request.Name, err)
	}
	r, err := openRun(ctx, source, false, nil)
	if err != nil {
		return nil, err
	}
	d, err := r.drift(ctx)
	if err != nil {
		return nil, err
	}
	if d != nil {
		v.notify(d.Text)
	}
	v.dropTake()
	v.runs, v.tick, v.difference, v.takenOver, v.mapperStale = []*run{r}, r.End, nil, true, true
	v.problems[problemApplying] = ""
	v.revision++
	v.edited = source.Game.loaded != v.game.loaded
	if v.edited && r.Fault == "" {
		v.applyEdits(ctx)
	}
	return struct{}{}, v.seekRuns(ctx)
}

func (v *Viewer) sourceOfTake(name string) (Source, error) {
	for _, t := range v.takes {
		if source := t.source; t.name == name && !t.dropped.IsZero() {
			source.inputs = cloned(t.inputs)
			return source, nil
		}
	}
	source := Source{Name: v.runs[0].source.Name, Game: v.game, Speak: v.runs[0].source.Speak}
	var first error
	for _, s := range v.shelves {
		recording, err := openShelved(s, filepath.Base(name))
		if err != nil {
			first = cmp.Or(first, textfile.WithoutPath(err))
			continue
		}
		source.Recording = recording
		if _, unchanged := v.game.notes(recording.Summary().Identity); unchanged || v.options.HeldGame == nil {
			return source, nil
		}
		held, err := v.options.HeldGame(recording)
		if held.Build != nil {
			source.Game, source.Game.loaded = held, -1
		}
		return source, err
	}
	return source, first
}
