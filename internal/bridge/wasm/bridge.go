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
	open      map[int]handle
	last      int // numbers are never used twice
}

// A handle is a solo world or a match. It answers in JSON; nil means null.
type handle interface {
	call(method string, argument value.Value) ([]byte, error)
	free()
}

func newBridge(plugins []kernel.Plugin, log, warn func(string)) *bridge {
	return &bridge{plugins: plugins, log: log, warn: warn, open: map[int]handle{}}
}

// call runs a method of a handle, or with 0 of the bridge. A panic that got out
// would end the runtime, and every other world with it.
func (b *bridge) call(method string, number int, argument string) (answer []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			answer, err = nil, fmt.Errorf("%s panicked: %v", method, cause)
		} else if answer == nil {
			answer = []byte("null")
		}
	}()
	if number == 0 {
		return b.own(method, argument)
	}
	h := b.open[number]
	switch {
	case method == "free" && h != nil:
		delete(b.open, number)
		h.free()
		return nil, nil
	case method == "free":
		return nil, nil
	case h == nil:
		return nil, errors.New("this world has been freed")
	}
	parsed, err := value.Parse(argument)
	if err != nil {
		return nil, err
	}
	return h.call(method, parsed)
}

func (b *bridge) own(method, argument string) ([]byte, error) {
	switch method {
	case "load":
		return create(b, argument, newSolo)
	case "join":
		return create(b, argument, newMatch)
	case "selftest":
		return json.Marshal(runSelftest())
	case "replay":
		return b.replay(argument)
	}
	return nil, fmt.Errorf("this wasm file has no call %q", method)
}

// create loads a game, and gives it to a new handle whose options are an O.
func create[O any](b *bridge, argument string, build func(*view, O) (handle, error)) ([]byte, error) {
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
	h, err := build(newView(s, request.Game.Seed, b.warn), request.Options)
	if err != nil {
		return nil, err
	}
	b.last++
	b.open[b.last] = h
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
