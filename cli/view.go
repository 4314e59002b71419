package cli

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/bots"
	"github.com/molen-sim/molen/cli/internal/viewer"
	"github.com/molen-sim/molen/cli/internal/watch"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
)

// A viewServer is one run of molen view.
type viewServer struct {
	*session
	trace, addr     string
	noOpen, discard bool
	players         int
	options         viewer.Options

	args    []string    // that name the runs
	logging atomic.Bool // scripts may log
	runs    []*open.Run // the first is the one whose scene is watched, and beside which play is saved
	inputs  []string    // the files that its scene has read
	files   *watch.Set
}

func viewCommand(s *session) *cobra.Command {
	v := &viewServer{session: s}
	c := &cobra.Command{
		Use:   "view [SCENE|FIXTURE|RECORDING] [SECOND]",
		Short: "Play a scene, scrub a run or compare two, in a web page",
		Long: "Serves a page to this computer alone until Ctrl-C, and opens it in a browser. The scene is loaded\n" +
			"again whenever one of its files is saved.",
		Example: `  molen view scene.json
  molen view win.replay.json
  molen view a.mrec b.mrec --scene scene.json`,
		RunE: work(v.run),
	}
	takes(c, 0, 2, playableExtensions...)
	fileFlag(c, &v.trace, "trace-file", "compare the fixture with the trace in `FILE` (default: the one beside it)", "mrec")
	addrFlag(c, &v.addr, "127.0.0.1:0")
	c.Flags().StringVar(&v.options.Player, "as", "", "the `SOURCE` of the keyboard's commands (default: the run's first, or \"player\")")
	c.Flags().BoolVar(&v.noOpen, "no-open", false, "print the address, and start no browser")
	c.Flags().BoolVar(&v.discard, "discard", false, "keep no play on disk that was not saved")
	c.Flags().Var(number[int]{&v.players, 2, 16}, "players", "give a new match `N` seats; from 2 to 16, of which --as names yours")
	s.sceneFlags(c)
	s.recordingFlags(c)
	return c
}

func (v *viewServer) run(ctx context.Context, args []string) (err error) {
	if !viewer.IsLoopback(v.addr) {
		return misusef("--addr is %q; the viewer serves only this computer, so expected a loopback address and a port, such as 127.0.0.1:7070", v.addr)
	}
	if v.files, err = watch.NewSet(); err != nil {
		return err
	}
	defer func() {
		_ = v.files.Close()
		for _, run := range v.runs {
			run.Close()
		}
	}()
	v.opener.Console, v.opener.Confined, v.opener.Nearest = switchedWriter{v.stderr, &v.logging}, true, true
	sources, err := v.openAll(args)
	if err != nil {
		return err
	}
	progress, finish := v.screen.Progress("indexing")
	v.options.Progress, v.options.HeldGame = progress, v.heldGame
	shown, err := viewer.Open(ctx, v.options, sources...)
	finish()
	if err != nil {
		return err
	}
	return v.serve(ctx, shown, sources[0].Name)
}

// openAll opens what the arguments name.
func (v *viewServer) openAll(args []string) (sources []viewer.Source, err error) {
	v.opener.OnInput = v.addInput
	if len(args) == 0 {
		args, v.opener.Scene = []string{v.opener.Scene}, "" // with no argument, --scene names the one to play
	}
	v.args = args
	if err := v.opener.CheckRecordingNamed(args); err != nil {
		return nil, err
	}
	for _, argument := range args {
		if kind, _ := open.Sniff(argument); len(args) > 1 && kind != open.Fixture && kind != open.Recording {
			return nil, misusef("%s is neither a fixture nor a recording, so there is no run to compare; a recording's scene goes after --scene", argument)
		}
		source, err := v.openOne(argument)
		if err != nil {
			return nil, err
		}
		sources, v.opener.OnInput = append(sources, source), nil
	}
	if v.trace != "" && (len(sources) > 1 || sources[0].Fixture == nil) {
		return nil, misusef("--trace-file goes with one fixture")
	}
	v.options.Root, v.options.Folder = v.onDisk().Root()
	if first := v.runs[0]; first.Kind == open.Fixture {
		sources[0].Trace, err = first.ReadCompanions(v.trace)
	}
	return sources, err
}

// addInput watches a file from now on.
func (v *viewServer) addInput(file string) {
	if !slices.Contains(v.inputs, file) {
		v.inputs = append(v.inputs, file)
	}
	v.files.Add(file)
}

func (v *viewServer) openOne(argument string) (viewer.Source, error) {
	run, err := v.opener.Open(argument, open.Scene, open.Fixture, open.Recording)
	if err != nil {
		return viewer.Source{}, err
	}
	v.runs = append(v.runs, run)
	if err := run.LoadGame(); err != nil {
		return viewer.Source{}, err
	}
	source := viewer.Source{Name: argument, Game: v.viewed(run.Game), Recording: run.Recording, Speak: v.logging.Store}
	if run.Edited != nil {
		source.Edited = new(v.viewed(*run.Edited))
	}
	if v.players > 0 {
		source.Match.Seats = lockstep.Seats(v.players)
		if run.Kind != open.Scene {
			return source, misusef("%s has its own seats; --players goes with a SCENE", argument)
		}
		if as := v.options.Player; as != "" && !slices.Contains(source.Match.Seats, as) {
			return source, misusef("--as: %w", bots.NoSuchSeat(as, source.Match.Seats))
		}
	}
	if run.Kind == open.Scene {
		source.Name, source.Match.Seed = cmp.Or(run.Game.SceneFile, "the game"), v.opener.Seed
	} else {
		source.Fixture = run.Fixture
	}
	if run.Kind == open.Fixture {
		source.Assertions = assertionsOf(argument)
		v.watchFixture(argument)
	}
	return source, nil
}

// onDisk returns the game whose files are watched. It is zero if the only one is inside a recording.
func (v *viewServer) onDisk() open.Game {
	switch first := v.runs[0]; {
	case first.Edited != nil:
		return *first.Edited
	case first.Game.SceneFile != "":
		return first.Game
	}
	return open.Game{}
}

func (v *viewServer) heldGame(recording *replay.Recording) (viewer.Game, error) {
	g, err := v.opener.HeldGame(recording)
	return v.viewed(g), err
}

func (v *viewServer) viewed(g open.Game) viewer.Game {
	shown := viewer.Game{Build: g.Build, Quiet: g.Quiet(), Camera: g.Camera, Input: g.Input, Notes: g.Notes}
	if g.Scene == nil {
		return shown
	}
	shown.Reload, shown.Files, shown.HUD = g.Scene.Reload, filesOf(g), g.Scene.HUD()
	shown.Hold, shown.Art = v.opener.Pack(g), art.OfScene(g.Scene)
	shown.Tiles, shown.TilesProblem = terrainTiles(g)
	if g.SceneFile == "" {
		return shown
	}
	shown.Scene = absolute(g.SceneFile)
	shown.CheckFixture = func(file string) error {
		_, _, err := v.opener.Paths(file, g)
		return err
	}
	for _, overlay := range g.Overlays {
		overlay = absolute(overlay)
		shown.Overlays = append(shown.Overlays, overlay)
	}
	return shown
}

// watch loads the scene again whenever one of its files is saved.
func (v *viewServer) watch(ctx context.Context, shown *viewer.Viewer) {
	for {
		var next *watch.Set
		err := v.files.Wait(ctx, watchQuiet)
		if err == nil {
			next, err = watch.NewSet()
		}
		if err != nil {
			if ctx.Err() == nil {
				shown.SetProblem(viewer.ProblemWatching, "Hot reload has stopped: "+err.Error()+"\nStart molen view again to have it back.")
			}
			return
		}
		_ = v.files.Close()
		v.files = next
		for _, file := range v.inputs { // a load that fails early names only some
			v.files.Add(file)
		}
		if err := v.reload(ctx, shown); err == nil {
			shown.SetProblem(viewer.ProblemLoading, "")
		} else if ctx.Err() == nil {
			v.printError(err)
			shown.SetProblem(viewer.ProblemLoading, viewer.NotReloaded(err))
		}
	}
}

func (v *viewServer) reload(ctx context.Context, shown *viewer.Viewer) error {
	replaced, err := v.recheck(ctx, shown)
	if replaced || err != nil {
		return err
	}
	g, err := v.opener.Load(v.onDisk().Source)
	if err == nil {
		shown.Reload(ctx, v.viewed(g))
	}
	return err
}

// A switchedWriter drops what is written while it is off.
type switchedWriter struct {
	out io.Writer
	on  *atomic.Bool
}

func (w switchedWriter) Write(data []byte) (int, error) {
	if !w.on.Load() {
		return len(data), nil
	}
	return w.out.Write(data)
}

// absolute also corrects the letter case of the working folder, which is as the user typed it.
func absolute(file string) string {
	file, _ = filepath.Abs(file) // the file has been read
	return disk.Spelled(file)
}
