package fuzz

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A Finding is a run that fails, in one of three ways.
type Finding struct {
	Fixture    *replay.Fixture
	Fault      *kernel.Fault
	Assertions []assertion.Result // those that broke at a tick, or else all, of which one failed
	Check      *replay.Report

	// FullTicks, unless it is 0, is the length of a longer run that fails alike. Once the
	// game is fixed, the assertions may need all of it.
	FullTicks int64

	symptoms    []string // what it has in common with other runs that fail alike
	brokenAfter int64    // how many steps it took to break an assertion at a tick, or 0
}

// incidental matches the parts of a fault's message that shrinking changes.
var incidental = regexp.MustCompile(`\(source "[^"]*"|-?[0-9][0-9.e+-]*`)

// try runs a fixture once. Each step also gets the commands that more returns.
func (s *Search) try(ctx context.Context, f *replay.Fixture, more func(*kernel.World) []kernel.Command) (*Finding, error) {
	found, _, err := s.judge(ctx, f, more)
	return found, err
}

// judge is try, and also returns the results of a run that reaches its end. An assertion
// that this run could not judge is no finding, since another run may.
func (s *Search) judge(ctx context.Context, f *replay.Fixture, more func(*kernel.World) []kernel.Command) (*Finding, []assertion.Result, error) {
	run, err := f.Start(s.Build)
	if err != nil {
		return nil, nil, err
	}
	w := run.World
	monitor := s.Assertions.Monitor(w)
	for step := range f.Ticks {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		if err := w.Step(more(w)...); err != nil {
			found, err := faulted(f, err)
			return found, nil, err
		}
		if broken := monitor.Broken(); broken != nil {
			found, results := &Finding{Fixture: f, brokenAfter: step + 1}, monitor.Results()
			for _, i := range broken {
				found.Assertions, found.symptoms = append(found.Assertions, results[i]), append(found.symptoms, "broken "+strconv.Itoa(i))
			}
			return found, nil, nil
		}
	}
	found := &Finding{Fixture: f, Assertions: monitor.Results()}
	for i, result := range found.Assertions {
		if !result.Passed && !result.Unjudged {
			found.symptoms = append(found.symptoms, "assertion "+strconv.Itoa(i))
		}
	}
	if found.symptoms == nil {
		return nil, found.Assertions, nil
	}
	return found, found.Assertions, nil
}

func noCommands(*kernel.World) []kernel.Command { return nil }

func faulted(f *replay.Fixture, err error) (*Finding, error) {
	fault, ok := errors.AsType[*kernel.Fault](err)
	if !ok {
		return nil, err
	}
	return &Finding{Fixture: f, Fault: fault, symptoms: []string{incidental.ReplaceAllString(fault.Error(), "")}}, nil
}

func (s *Search) check(ctx context.Context, f *replay.Fixture) (*Finding, error) {
	report, err := f.Check(ctx, s.Build, replay.Options{})
	if err != nil || report.Passed() {
		return nil, err
	}
	return &Finding{Fixture: f, Check: report, symptoms: []string{"check"}}, nil
}

// A StaleID is the id, in a command, of an entity that has been destroyed.
type StaleID struct {
	ID        string
	Destroyed int64 // the tick
}

// StaleIDs returns those of each command of the finding, which often explain it.
func (s *Search) StaleIDs(ctx context.Context, found *Finding) ([][]StaleID, error) {
	log := found.Fixture.Commands
	stale, destroyed := make([][]StaleID, len(log)), map[string]int64{}
	var entities entityList
	next := 0
	_, err := s.try(ctx, found.Fixture, func(w *kernel.World) []kernel.Command {
		for _, id := range entities.update(w) {
			destroyed[id] = w.Tick() - 1
		}
		for ; next < len(log) && log[next].Tick == w.Tick(); next++ {
			for _, id := range slices.Compact(stringsIn(log[next].Payload)) {
				if tick, ok := destroyed[id]; ok && !w.Exists(w.Find(id)) {
					stale[next] = append(stale[next], StaleID{id, tick})
				}
			}
		}
		return nil
	})
	return stale, err
}

func stringsIn(v value.Value) (all []string) {
	if v.Kind() == value.KindString {
		return []string{v.Text()}
	}
	for i := range v.Len() {
		all = append(all, stringsIn(v.At(i))...)
	}
	return all
}
