package replay

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// maxFixtureTicks keeps a fixture, with a hash for each tick, small enough to read.
const maxFixtureTicks = 5_000_000

// A Fixture is a run to repeat, with what it should give.
type Fixture struct {
	Engine   string       // what wrote it, and "+checksums" if those must lie beside its file
	Scene    string       // relative to the file; "" if a Go host builds the world
	Overlays []string     // to merge over the scene, in order; relative to the file
	Seed     value.Value  // replaces the world's own, if defined
	Match    kernel.Match // if it is zero, the keyframe's; Seed replaces its seed
	Keyframe *keyframe.Keyframe
	Ticks    int64
	Commands []kernel.Command
	// Rejections are those of the recording that the fixture was made from.
	Rejections []Rejection
	Expected   *Expected // nil until it is recorded
	Content    keyframe.Content

	assertions *assertion.Set
}

// A Rejection is the Event, command-rejected, that comes before the step of a Tick.
type Rejection = playback.Rejection

// Expected is the result of a recorded run.
type Expected struct {
	StateHash  string
	EventCount kernel.Opt[int64]
	TickHashes []string // after each step; may be empty
	// Checksums are kept in a file of their own. Without them, events are only counted.
	Checksums *Checksums
}

// FixtureFromJSON checks and reads a fixture's document.
func FixtureFromJSON(doc value.Value) (*Fixture, error) {
	if err := document.Check("replay", doc); err != nil {
		return nil, err
	}
	f := &Fixture{Engine: doc.Get("engine").Text(), Scene: doc.Get("scene").Text(), Seed: doc.Get("seed")}
	f.Ticks, _ = doc.Get("ticks").Int()
	if expected := doc.Get("expected"); expected.Defined() {
		f.Expected = readExpected(expected)
	}
	if err := f.read(doc); err != nil {
		return nil, document.NewReport("replay", doc, []*value.Error{document.IssueAt(err)})
	}
	return f, nil
}

func readExpected(doc value.Value) *Expected {
	e := &Expected{StateHash: doc.Get("stateHash").Text()}
	if count, ok := doc.Get("eventCount").Int(); ok {
		e.EventCount = kernel.Some(count)
	}
	for _, hash := range doc.Get("tickHashes").Elements() {
		e.TickHashes = append(e.TickHashes, hash.Text())
	}
	return e
}

func (f *Fixture) read(doc value.Value) (err error) {
	if f.Ticks > maxFixtureTicks {
		return value.Within(value.Mismatch(fmt.Sprintf("at most the limit of %d ticks", maxFixtureTicks), doc.Get("ticks")), "ticks")
	}
	for _, overlay := range doc.Get("overlays").Elements() {
		f.Overlays = append(f.Overlays, overlay.Text())
	}
	if len(f.Overlays) > 0 && f.Scene == "" {
		return value.Within(errors.New(`overlays need a "scene" to go over`), "overlays")
	}
	if f.Match, err = kernel.MatchFromJSON(doc.Get("match")); err != nil {
		return value.Within(err, "match")
	}
	if f.Commands, err = readCommands(doc.Get("commands")); err != nil {
		return value.Within(err, "commands")
	}
	for _, r := range doc.Get("rejections").Elements() {
		tick, _ := r.Get("tick").Int()
		f.Rejections = append(f.Rejections, Rejection{Tick: tick, Event: r.Get("event")})
	}
	if f.Content, err = keyframe.ContentFromJSON(doc.Get("content")); err != nil {
		return value.Within(err, "content")
	}
	if !doc.Get("initialKeyframe").Defined() {
		return nil
	}
	if f.Keyframe, err = keyframe.FromJSON(doc.Get("initialKeyframe")); err != nil {
		return value.Within(document.FirstIssue(err), "initialKeyframe")
	}
	if saved, seed := f.Keyframe.Config().Seed, f.run().WorldMatch().Seed; seed.Defined() && !value.Equal(seed, saved) {
		return value.Within(value.Mismatch("the initial keyframe's seed, "+saved.Brief(), seed), "seed")
	}
	return nil
}

// run returns what there is to play in the fixture.
func (f *Fixture) run() *playback.Fixture {
	return &playback.Fixture{Seed: f.Seed, Match: f.Match, Keyframe: f.Keyframe, Ticks: f.Ticks, Commands: f.Commands, Rejections: f.Rejections}
}

// CommandsFromJSON checks and reads a file of commands: an array of them, or an
// object with one under "commands".
func CommandsFromJSON(doc value.Value) ([]kernel.Command, error) {
	if err := document.Check("commands", doc); err != nil {
		return nil, err
	}
	if doc.Kind() == value.KindObject {
		doc = doc.Get("commands")
	}
	return readCommands(doc)
}

func readCommands(list value.Value) ([]kernel.Command, error) {
	commands := make([]kernel.Command, list.Len())
	for i, doc := range list.Elements() {
		var err error
		if commands[i], err = kernel.CommandFromJSON(doc); err != nil {
			return nil, value.Within(err, strconv.Itoa(i))
		}
	}
	return commands, nil
}

// JSON returns the fixture's document.
func (f *Fixture) JSON() value.Value {
	var scene, overlays, match, initial, rejections, expected value.Value
	if len(f.Rejections) > 0 {
		rejections = list(f.Rejections, func(r Rejection) value.Value {
			return value.Object(value.M("tick", value.Int(r.Tick)), value.M("event", r.Event))
		})
	}
	if doc := f.Match.JSON(); doc.Len() > 0 {
		match = doc
	}
	if f.Scene != "" {
		scene = value.String(f.Scene)
	}
	if len(f.Overlays) > 0 {
		overlays = list(f.Overlays, value.String)
	}
	if f.Keyframe != nil {
		initial = f.Keyframe.JSON()
	}
	if f.Expected != nil {
		expected = f.Expected.json()
	}
	return value.Object(
		value.M("format", value.String("molen/replay@1")),
		value.M("engine", value.String(cmp.Or(f.Engine, version.Engine))),
		value.M("scene", scene),
		value.M("overlays", overlays),
		value.M("seed", f.Seed),
		value.M("match", match),
		value.M("initialKeyframe", initial),
		value.M("ticks", value.Int(f.Ticks)),
		value.M("commands", value.ArrayOf(len(f.Commands), func(i int) value.Value { return f.Commands[i].JSON() })),
		value.M("rejections", rejections),
		value.M("content", f.Content.JSON()),
		value.M("expected", expected),
	)
}

func (e *Expected) json() value.Value {
	var events, hashes value.Value
	if count, ok := e.EventCount.Get(); ok {
		events = value.Int(count)
	}
	if len(e.TickHashes) > 0 {
		hashes = value.ArrayOf(len(e.TickHashes), func(i int) value.Value { return value.String(e.TickHashes[i]) })
	}
	return value.Object(value.M("stateHash", value.String(e.StateHash)), value.M("eventCount", events), value.M("tickHashes", hashes))
}
