package viewer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

const (
	fixtureExtension   = ".replay.json"
	recordingExtension = ".mrec"
	maxDrafts          = 10000 // numbered names to try
)

type saveRequest struct {
	Name   string `json:"name"`
	Format string `json:"format"`
}

func (v *Viewer) save(ctx context.Context, request saveRequest) (any, error) {
	path, err := v.saveAs(ctx, request, false)
	return map[string]string{"path": path}, err
}

// download hands the page a recording, for when no file can be written here.
func (v *Viewer) download(ctx context.Context, _ url.Values) (any, error) {
	if err := v.runs[0].checkSavable(); err != nil {
		return nil, err
	}
	return v.recording(ctx, "The recording", true)
}

func (r *run) checkSavable() error {
	switch {
	case r.simulation == nil:
		return errors.New("the first run is a trace, which can only be watched beside another; open it alone to save it")
	case r.End == r.First && r.Fault == "":
		return errors.New("nothing has been played yet")
	}
	return nil
}

// saveAs returns the new file's path. With holdGame, a recording holds the game even if its files are unchanged.
func (v *Viewer) saveAs(ctx context.Context, request saveRequest, holdGame bool) (string, error) {
	extension := map[string]string{"fixture": fixtureExtension, "recording": recordingExtension}[request.Format]
	name := strings.TrimSuffix(strings.TrimSuffix(request.Name, fixtureExtension), recordingExtension)
	file := filepath.Join(v.options.Folder, filepath.FromSlash(name)+extension)
	inside, _ := filepath.Rel(v.options.Root, file)
	switch {
	case extension == "":
		return "", fmt.Errorf(`the format is %.20q; expected "fixture" or "recording"`, request.Format)
	case strings.TrimSpace(name) == "" || os.IsPathSeparator(name[len(name)-1]):
		return "", errors.New("the file needs a name")
	case !filepath.IsLocal(filepath.Base(file)):
		return "", fmt.Errorf("no file on Windows can be called %.80q; expected a name such as play", name)
	case filepath.IsAbs(name) || strings.HasPrefix(name, "/") || !filepath.IsLocal(inside):
		return "", fmt.Errorf("%.80q leads outside the project; expected a name such as play", name)
	}
	if err := v.runs[0].checkSavable(); err != nil {
		return "", err
	}
	files, err := v.encode(ctx, file, inside, holdGame)
	if err == nil {
		err = v.create(files)
	}
	if err != nil {
		return "", err
	}
	v.noteSaved()
	v.revision++
	return display(file), nil
}

// display returns a path as the user would type it.
func display(file string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, file); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return file
}

// A newFile is one to write, with its name in the project.
type newFile struct {
	name string
	data []byte
}

// encode returns a recording, or a fixture and its checksums.
func (v *Viewer) encode(ctx context.Context, file, inside string, holdGame bool) ([]newFile, error) {
	if strings.HasSuffix(file, recordingExtension) {
		data, err := v.recording(ctx, display(file), holdGame)
		return []newFile{{inside, data}}, err
	}
	f, err := v.fixture(ctx, file)
	if err != nil {
		return nil, err
	}
	corpus.RequireChecksums(f)
	checksums, _, _ := corpus.Companions(inside)
	return []newFile{{inside, append(f.JSON().AppendIndented(nil), '\n')}, {checksums, f.Expected.Checksums.Bytes()}}, nil
}

// create writes all the files or none. It goes through an os.Root, which follows no
// link out of the project.
func (v *Viewer) create(files []newFile) error {
	root, err := os.OpenRoot(v.options.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	return createIn(root, files)
}

// createIn fills the first file last, so that a kill leaves no fixture without its checksums.
func createIn(root *os.Root, files []newFile) error {
	if len(files) == 0 {
		return nil
	}
	f := files[0]
	out, err := root.OpenFile(f.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; choose another name", f.name)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.name, textfile.WithoutPath(err))
	}
	if err := createIn(root, files[1:]); err != nil {
		return errors.Join(err, out.Close(), root.Remove(f.name))
	}
	_, err = out.Write(f.data)
	if err = errors.Join(err, out.Close()); err == nil {
		return nil
	}
	for _, made := range files {
		_ = root.Remove(made.name)
	}
	return fmt.Errorf("cannot write %s: %w", f.name, textfile.WithoutPath(err))
}

// freeName numbers a name until neither format has it.
func (v *Viewer) freeName(stem string) string {
	taken := func(name string) bool {
		_, err := os.Lstat(filepath.Join(v.options.Folder, name))
		return err == nil
	}
	name := stem
	for n := 2; n < maxDrafts && (taken(name+fixtureExtension) || taken(name+recordingExtension)); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}

// Wait returns once the request that is being answered, if any, has ended.
func (v *Viewer) Wait() {
	v.mu.Lock()
	defer v.mu.Unlock()
}

// recording holds the game too if that is asked for, or if the files have changed.
func (v *Viewer) recording(ctx context.Context, name string, holdGame bool) ([]byte, error) {
	r, in := v.runs[0], v.runs[0].simulation.Inputs
	w, err := in.Start()
	if err != nil {
		return nil, err
	}
	notes, held := r.source.Game.Notes, false
	if holdGame || v.edited {
		notes, held = r.source.Game.notes(w.Identity())
	}
	var out bytes.Buffer
	recorder, err := replay.NewRecorder(&out, w, replay.RecordOptions{FromKeyframe: in.Keyframe != nil, Notes: notes})
	if err != nil {
		return nil, err
	}
	steps := r.End - r.First
	if r.Fault != "" || v.takenOver && in.ByStep[steps].HasReload() {
		steps++ // only a step holds the fault, or the scripts' old text
	}
	if err := errors.Join(in.Play(w, steps), recorder.Close()); err != nil {
		return nil, err
	}
	if v.edited && !held && r.Fault == "" && !v.replays(ctx, out.Bytes()) {
		v.notify(name + " holds what was played, but the scene has changed since. It replays only with the files as they were.")
	}
	return out.Bytes(), nil
}

func (v *Viewer) replays(ctx context.Context, data []byte) bool {
	recording, err := replay.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return false
	}
	report, err := recording.Verify(ctx, v.game.Build, replay.Options{})
	return err == nil && report.Passed()
}

// fixture records the commands against the files as they are now, and refuses
// unless that gives every tick that was seen.
func (v *Viewer) fixture(ctx context.Context, file string) (*replay.Fixture, error) {
	r, in := v.runs[0], v.runs[0].simulation.Inputs
	if v.game.Scene == "" && v.game.Reload != nil {
		return nil, errors.New("a fixture names a scene on disk, and this game is the one inside the recording; open that with --scene")
	}
	f := &replay.Fixture{Match: in.Match, Seed: in.Match.Seed, Keyframe: in.Keyframe, Ticks: r.End - r.First, Commands: r.commandLog(), Rejections: r.rejections()}
	f.Match.Seed = value.Value{}
	for i, path := range append([]string{v.game.Scene}, v.game.Overlays...) {
		relative, _ := filepath.Rel(filepath.Dir(file), path)
		if i > 0 {
			f.Overlays = append(f.Overlays, filepath.ToSlash(relative))
		} else if path != "" {
			f.Scene = filepath.ToSlash(relative)
		}
	}
	var err error
	if v.game.CheckFixture != nil {
		err = v.game.CheckFixture(file)
	}
	if err == nil {
		err = v.repeats(ctx, f)
	}
	if err == nil {
		err = f.Record(ctx, v.game.Build, nil, replay.Options{})
	}
	if err != nil {
		return nil, fmt.Errorf("a fixture cannot hold this run: %w; save it as a recording", err)
	}
	if r.Fault != "" {
		v.notify(display(file) + " ends before the fault. A recording holds the fault too.")
	}
	return f, nil
}

// commandLog returns the valid commands, each for the tick that it ran in.
func (r *run) commandLog() (log []kernel.Command) {
	in := r.simulation.Inputs
	for _, step := range in.StepsWithInput() {
		for _, c := range in.ByStep[step].Commands {
			if tick := r.First + step; tick < r.End && r.world().CheckCommand(c) == nil {
				c.TickExecuted = kernel.Opt[int64]{}
				if c.Tick != tick {
					c.TickExecuted = kernel.Some(tick)
				}
				log = append(log, c)
			}
		}
	}
	return log
}

// rejections returns those that the run was given, by a recording or a fixture, and those of the
// commands that were not valid when they were played.
func (r *run) rejections() (all []replay.Rejection) {
	in := r.simulation.Inputs
	for _, step := range in.StepsWithInput() {
		for _, m := range in.ByStep[step].Messages {
			if tick := r.First + step; tick < r.End && m.Plugin == "" {
				all = append(all, replay.Rejection{Tick: tick, Event: m.Data})
			}
		}
		for _, c := range in.ByStep[step].Commands {
			if tick, err := r.First+step, r.world().CheckCommand(c); tick < r.End && err != nil {
				all = append(all, replay.Rejection{Tick: tick, Event: value.Object(
					value.M("source", value.String(c.Source)), value.M("seq", value.Int(c.Seq)),
					value.M("type", value.String(c.Type)), value.M("reason", value.String(err.Error())),
				)})
			}
		}
	}
	return all
}

func (v *Viewer) repeats(ctx context.Context, f *replay.Fixture) error {
	r := v.runs[0]
	if f.Ticks == 0 {
		return errors.New("its first tick has a fault")
	}
	again, err := f.Start(v.game.Build)
	if err != nil {
		return err
	}
	for i, b := range r.Steps {
		if err := again.Step(ctx); err != nil || again.World.Checksum() != b.Checksum {
			return fmt.Errorf("its commands alone give another result in tick %d, since %s", r.First+int64(i), v.whyNotRepeated())
		}
	}
	return nil
}

func (v *Viewer) whyNotRepeated() string {
	in := v.runs[0].simulation.Inputs
	for _, step := range in.StepsWithInput() {
		if input := in.ByStep[step]; input.HasReload() {
			return fmt.Sprintf("scripts were reloaded at tick %d", in.First+step)
		} else if input.Reset != nil {
			return fmt.Sprintf("the world was changed from outside at tick %d", in.First+step)
		}
	}
	if v.edited {
		return "the files have changed"
	}
	return "the game is not deterministic, or a command was undone"
}
