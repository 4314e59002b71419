package wasm

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/bridge/selftest"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// Release stands in every wasm file, by which "molen export" knows one of its own.
const Release = "molen-browser/" + version.Number + ";"

// A bridge holds the worlds of one JavaScript runtime, by number.
type bridge struct {
	plugins   []kernel.Plugin
	log, warn func(string)
	open      map[int]*world
	last      int // numbers are never used twice

	numbers []float64 // the answer of the last call that gives no JSON
	failure error     // why that gave none
}

func newBridge(plugins []kernel.Plugin, log, warn func(string)) *bridge {
	return &bridge{plugins: plugins, log: log, warn: warn, open: map[int]*world{}}
}

var errFreed = errors.New("this world has been freed")

// survive is deferred. A panic that got out would end the runtime, and every other world with it.
func survive(method string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s panicked: %v", method, cause)
	}
}

// call runs a method of a world, or with 0 of the bridge. It answers in JSON.
func (b *bridge) call(method string, number int, argument string) (answer []byte, err error) {
	defer survive(method, &err)
	if answer, err = b.dispatch(method, number, argument); answer == nil {
		answer = []byte("null")
	}
	return answer, err
}

func (b *bridge) dispatch(method string, number int, argument string) ([]byte, error) {
	if number == 0 {
		return b.own(method, argument)
	}
	w := b.open[number]
	switch {
	case method == "free" && w != nil:
		delete(b.open, number)
		return nil, w.game.Close() //dmath:allow time decides when ticks run, and never what they do
	case method == "free":
		return nil, nil
	case w == nil:
		return nil, errFreed
	}
	parsed, err := value.Parse(argument)
	if err != nil {
		return nil, err
	}
	return w.call(method, parsed)
}

// direct runs one of the calls that a page makes in every frame. It returns the address of
// the answer's numbers, which are good until the next call, or else 0, and then the call
// "failure" gives the error.
func (b *bridge) direct(method string, number int, run func(w *world, into []float64) ([]float64, error)) uintptr {
	defer survive(method, &b.failure)
	w := b.open[number]
	if w == nil {
		b.failure = errFreed
		return 0
	}
	if b.numbers, b.failure = run(w, b.numbers[:0]); b.failure != nil {
		return 0
	}
	return address(b.numbers)
}

func (b *bridge) own(method, argument string) ([]byte, error) {
	switch method {
	case "load":
		return create[loadOptions](b, argument)
	case "join":
		return create[joinOptions](b, argument)
	case "failure":
		return nil, b.failure
	case "selftest":
		return json.Marshal(runSelftest())
	case "replay":
		return b.replay(argument)
	}
	return nil, fmt.Errorf("this wasm file has no call %q", method)
}

// create loads a game, and plays it in a new world whose options are an O.
func create[O options](b *bridge, argument string) ([]byte, error) {
	var request struct {
		Game    Game
		Options O
	}
	if err := decode(argument, &request); err != nil {
		return nil, err
	}
	s, err := request.Game.Load(scene.Options{Plugins: b.plugins, Warn: b.warn, Console: lines(b.log)})
	if err != nil {
		return nil, err
	}
	opts, keepsEvents, err := request.Options.play()
	if err != nil {
		return nil, err
	}
	opts.Seed, opts.Warn = value.Merge(request.Game.Seed, opts.Seed), b.warn
	w, err := newWorld(s, opts, keepsEvents)
	if err != nil {
		return nil, err
	}
	b.last++
	b.open[b.last] = w
	return value.Int(b.last).AppendJSON(nil), nil
}

func (b *bridge) replay(argument string) ([]byte, error) {
	var request struct {
		Files   Files
		Fixture string
	}
	if err := decode(argument, &request); err != nil {
		return nil, err
	}
	r, err := runReplay(request.Files.bundle(), request.Fixture, b.plugins)
	if err != nil {
		return nil, err
	}
	return json.Marshal(r)
}

// A result is whether a command passed, and what the command line would print.
type result struct {
	OK   bool   `json:"ok"`
	Text string `json:"text"`
}

func runSelftest() result {
	report := selftest.Run(nil)
	return result{report.Agrees(), report.String()}
}

func runReplay(files Bundle, fixture string, plugins []kernel.Plugin) (result, error) {
	report, err := files.Replay(fixture, plugins...)
	if err != nil {
		return result{}, fmt.Errorf("%s: %w", document.Escape(fixture), err)
	}
	return result{report.Verdict == replay.Matched, report.String()}, nil
}

// decode refuses unknown members, which are most likely misspelt options.
func decode(text string, into any) error {
	d := json.NewDecoder(strings.NewReader(text))
	d.DisallowUnknownFields()
	err := d.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: expected %s, received %s", strings.ToLower(wrong.Field), wrong.Type.Kind(), wrong.Value)
	}
	return err
}

// lines is a writer for the console, which ends each line itself.
type lines func(string)

func (l lines) Write(text []byte) (int, error) {
	l(strings.TrimSuffix(string(text), "\n"))
	return len(text), nil
}
