package open

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A Run is what an argument names.
type Run struct {
	Kind Kind   // Scene, Fixture, Recording or Keyframe
	File string // the argument; "" for the default scene, or the program's own game
	Game Game   // zero for a keyframe, and for a recording until [Run.LoadGame]
	// Edited is the scene as its files now are, if Game is the older one that a recording holds. It may be nil.
	Edited *Game

	// A scene's Fixture is made of --commands and --from. The command gives it its Ticks.
	Fixture   *replay.Fixture
	Recording *replay.Recording
	Keyframe  *keyframe.Keyframe

	// The file of a fixture or a keyframe, as it is written and as JSON.
	Text string
	Doc  value.Value

	opener  *Opener
	closer  io.Closer // of the recording, or of the fixture's trace; may be nil
	drifted bool      // WarnOfDrift has warned of the fixture
}

// Open opens an argument as one of the kinds that a command takes. [Scene] stands for
// anything that a SCENE argument may be, which includes "". A file of another kind
// goes to the likeliest reader, which says what is wrong with it. A run that may be a
// recording needs [Run.Close].
func (o *Opener) Open(argument string, kinds ...Kind) (*Run, error) {
	r := &Run{File: argument, opener: o}
	takes := func(kind Kind) bool { return slices.Contains(kinds, kind) }
	isFixture := func() bool {
		kind, _ := Sniff(argument)
		return kind == Fixture
	}
	var err error
	switch isRecording := takes(Recording) && (len(kinds) == 1 || IsRecording(argument)); {
	case !isRecording && takes(Scene) && (!takes(Fixture) || !isFixture()):
		err = r.readScene()
	case o.Commands != "" || o.From != "":
		err = Misusef("%s has its own ticks and commands; --commands and --from go with a SCENE", argument)
	case isRecording:
		r.Kind = Recording
		r.Recording, err = r.openRecording(argument)
	default:
		err = r.readDocument(takes(Fixture), takes(Keyframe))
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close closes the file of a recording or a trace.
func (r *Run) Close() {
	if r.closer != nil {
		_ = r.closer.Close()
	}
}

// LoadGame gives a recording its game. Open leaves that for later, since a recording
// can be summarised and compared without one. For other runs it does nothing.
func (r *Run) LoadGame() (err error) {
	if r.Kind != Recording || r.Game.Build != nil {
		return nil
	}
	if err := r.opener.checkSeed(r.Recording.Summary().Seed, "the recording"); err != nil {
		return err
	}
	if r.HoldsGame() {
		return r.loadHeld()
	}
	r.Game, err = r.opener.gameOf(r)
	r.warnOfHeld()
	return err
}

// openRecording warns if the recording was cut short.
func (r *Run) openRecording(file string) (recording *replay.Recording, err error) {
	if recording, r.closer, err = readRecording(file); err != nil {
		return nil, InFile(file, textfile.WithoutPath(err))
	}
	if summary := recording.Summary(); !summary.Complete {
		r.opener.Warn(fmt.Sprintf("%s was cut short, or is still being written; its first %d ticks are whole", file, summary.Steps))
	}
	return recording, nil
}

func (r *Run) readDocument(takesFixture, takesKeyframe bool) (err error) {
	if r.Text, r.Doc, err = r.opener.JSON(r.File); err != nil {
		return err
	}
	switch kind := documentKind(r.File, r.Doc); {
	case !takesKeyframe, takesFixture && kind == Fixture:
		return r.readFixture()
	case takesFixture && kind != Keyframe:
		return fmt.Errorf("%s: expected a fixture, a recording or a keyframe, but its kind is %q", r.File, kind)
	}
	r.Kind = Keyframe
	r.Keyframe, err = keyframe.FromJSON(r.Doc)
	return InFile(r.File, err)
}

// readFixture also reads the fixture's scene, and any assertions beside it.
func (r *Run) readFixture() (err error) {
	o := r.opener
	f, err := replay.FixtureFromJSON(r.Doc)
	if err == nil && f.Keyframe != nil {
		err = o.checkSeed(f.Keyframe.Config().Seed, "its keyframe")
	}
	if err != nil {
		return InFile(r.File, err)
	}
	r.Kind, r.Fixture, f.Seed = Fixture, f, value.Merge(f.Seed, o.Seed)
	if r.Game, err = o.gameOf(r); err != nil {
		return err
	}
	file, err := r.companion(corpus.Assertions)
	if file != "" {
		_, err = Document(o, file, func(doc value.Value) (any, error) { return nil, f.Assert(doc) })
	}
	return err
}

// companion returns a file that goes with the fixture, or "" if it is not there or may
// not be read.
func (r *Run) companion(find func(fixture string) (string, bool)) (string, error) {
	file, there := find(r.File)
	if !there {
		return "", nil
	}
	if r.opener.Confined {
		root, _ := r.Game.Root()
		if err := checkWithin(file, root, filepath.Dir(file)); err != nil {
			return "", InFile(file, err)
		}
	}
	return file, nil
}

// ReadCompanions gives a fixture the checksums beside it, and returns its trace: the one
// in a file, or for "" the one beside it. The trace is nil if there is none, and open
// until [Run.Close].
func (r *Run) ReadCompanions(traceFile string) (*replay.Recording, error) {
	if _, err := r.companion(corpus.Checksums); err != nil {
		return nil, err
	}
	if err := corpus.ReadChecksums(r.File, r.Fixture); err != nil {
		return nil, err
	}
	if traceFile != "" {
		return r.openRecording(traceFile)
	}
	traceFile, err := r.companion(corpus.Trace)
	if traceFile == "" {
		return nil, err
	}
	trace, err := r.openRecording(traceFile)
	if err != nil {
		return nil, fmt.Errorf("%w\n  → restore the trace or delete it; molen replay --record writes a new one", err)
	}
	return trace, nil
}

// readScene also reads the files of --commands and --from.
func (r *Run) readScene() (err error) {
	o := r.opener
	if o.Scene != "" || o.Bundles != "" {
		return o.noRecording()
	}
	r.Kind, r.Fixture = Scene, &replay.Fixture{}
	if r.Game, err = o.gameOf(r); err != nil {
		if IsRecording(r.File) && !IsMissing(r.File) { // asked last, as a scene's name in the project comes before a file's
			return fmt.Errorf("%s is a recording; expected a scene", r.File)
		}
		return err
	}
	var recorded value.Value // the seed of a fixture that gives the commands
	if o.Commands != "" {
		r.Fixture, err = Document(o, o.Commands, func(doc value.Value) (*replay.Fixture, error) {
			recorded = doc.Get("seed")
			return o.parseCommands(doc)
		})
	}
	if err == nil && o.From != "" {
		err = o.startFromKeyframe(r.Fixture)
	}
	if err == nil && recorded.Defined() && !o.Seed.Defined() && !value.Equal(recorded, r.seed()) {
		o.Warn(fmt.Sprintf("only the commands of %s are used; give its seed, %s, with %s", o.Commands, recorded.Brief(), cmp.Or(o.SeedFlag, "--seed")))
	}
	return err
}

// seed returns the seed of a scene's run, without --seed.
func (r *Run) seed() value.Value {
	own := value.Merge(value.Int(0), r.opener.Config.Seed)
	if r.Game.Scene != nil {
		own = r.Game.Scene.Seed()
	}
	return value.Merge(value.Merge(own, r.Fixture.Match.Seed), r.Fixture.Seed)
}

// CheckRecordingNamed refuses --scene and --bundles if no argument is a recording. It is
// for a command that also takes other files. Of one that is missing, it is more use to say that.
func (o *Opener) CheckRecordingNamed(arguments []string) error {
	if o.Scene+o.Bundles == "" || slices.ContainsFunc(arguments, IsRecording) || slices.ContainsFunc(arguments, IsMissing) {
		return nil
	}
	return o.noRecording()
}

func (o *Opener) noRecording() error {
	flag := "--scene"
	if o.Bundles != "" {
		flag = "--bundles"
	}
	return Misusef(`%s is for recordings, and none is named; a fixture has its own "scene", which may be a bundle`, flag)
}

// parseCommands reads a file of commands, and the match that they were given in, for
// which there is no flag. It warns if the file is a fixture whose run the commands
// cannot repeat by themselves.
func (o *Opener) parseCommands(doc value.Value) (f *replay.Fixture, err error) {
	f = &replay.Fixture{}
	if overlays := doc.Get("overlays"); overlays.Len() > 0 && len(o.Overlays) == 0 {
		o.Warn(fmt.Sprintf("only the commands of %s are used; give its overlays, %s, with --with", o.Commands, overlays.Brief()))
	}
	if doc.Get("rejections").Len() > 0 {
		whole, err := replay.FixtureFromJSON(doc)
		if err != nil {
			return nil, err
		}
		f.Rejections = whole.Rejections
	}
	if o.From == "" { // a keyframe has its own
		if f.Match, err = kernel.MatchFromJSON(doc.Get("match")); err != nil {
			return nil, value.Within(err, "match")
		}
		f.Match.Seed = value.Merge(f.Match.Seed, o.Seed)
	}
	f.Commands, err = replay.CommandsFromJSON(doc)
	return f, err
}

// startFromKeyframe makes a run begin with the keyframe of --from.
func (o *Opener) startFromKeyframe(f *replay.Fixture) (err error) {
	if f.Keyframe, err = o.Keyframe(o.From); err != nil {
		return err
	}
	f.Seed = f.Keyframe.Config().Seed
	if err := o.checkSeed(f.Seed, o.From); err != nil {
		return err
	}
	if len(f.Commands) > 0 {
		f.Commands = withoutQueued(f.Commands, f.Keyframe)
	}
	return nil
}

// withoutQueued drops the commands that a saved run was given already, so that none runs twice.
func withoutQueued(log []kernel.Command, k *keyframe.Keyframe) []kernel.Command {
	queued, senders := k.Queue()
	highest := map[string]int64{}
	for _, sender := range senders {
		highest[sender.Source] = sender.HighestSeq
	}
	identify := func(c kernel.Command) string {
		c.TickExecuted = kernel.Some(c.TickExecuted.Or(c.Tick))
		return string(c.JSON().AppendCanonical(nil))
	}
	pending := map[string]bool{}
	for _, c := range queued {
		pending[identify(c)] = true
	}
	return slices.DeleteFunc(log, func(c kernel.Command) bool {
		seq, known := highest[c.Source]
		return known && c.Seq <= seq && (c.TickExecuted.Or(c.Tick) < k.Tick() || pending[identify(c)])
	})
}

// Start is [replay.Fixture.Start] for a scene, with errors that name the file at fault.
func (r *Run) Start() (*replay.Run, error) {
	var unbuilt error
	run, err := r.Fixture.Start(func(match kernel.Match) (w *kernel.World, _ error) {
		w, unbuilt = r.Game.Build(match)
		return w, unbuilt
	})
	if run == nil {
		return nil, cmp.Or(unbuilt, InFile(r.opener.From, err))
	}
	return run, InFile(r.opener.Commands, err)
}
