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
	Assertions []assertion.Result // all of them; at least one failed
	Check      *replay.Report

	signs []string // what it has in common with other runs that fail alike
}

// incidental matches the parts of a fault's message that shrinking changes.
var incidental = regexp.MustCompile(`\(source "[^"]*"|-?[0-9][0-9.e+-]*`)

// try runs a fixture straight, with whatever more commands hand gives each step.
func (s *Search) try(ctx context.Context, f *replay.Fixture, hand func(*kernel.World) []kernel.Command) (*Finding, error) {
	run, err := f.Start(s.Build)
	if err != nil {
		return nil, err
	}
	w := run.World
	judge := s.Assertions.Watch(w)
	for range f.Ticks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := w.Step(hand(w)...); err != nil {
			return faulted(f, err)
		}
	}
	found := &Finding{Fixture: f, Assertions: judge()}
	for i, result := range found.Assertions {
		if !result.Passed {
			found.signs = append(found.signs, "assertion "+strconv.Itoa(i))
		}
	}
	if found.signs == nil {
		return nil, nil
	}
	return found, nil
}

func nothing(*kernel.World) []kernel.Command { return nil }

func faulted(f *replay.Fixture, err error) (*Finding, error) {
	fault, ok := errors.AsType[*kernel.Fault](err)
	if !ok {
		return nil, err
	}
	return &Finding{Fixture: f, Fault: fault, signs: []string{incidental.ReplaceAllString(fault.Error(), "")}}, nil
}

func (s *Search) check(ctx context.Context, f *replay.Fixture) (*Finding, error) {
	report, err := f.Check(ctx, s.Build, replay.Options{})
	if err != nil || report.Passed() {
		return nil, err
	}
	return &Finding{Fixture: f, Check: report, signs: []string{"check"}}, nil
}

// A Ghost is an entity that a command names after it has gone.
type Ghost struct {
	ID        string
	Destroyed int64 // the tick
}

// Ghosts returns those of each command of the finding, which often explain it.
func (s *Search) Ghosts(ctx context.Context, found *Finding) ([][]Ghost, error) {
	log := found.Fixture.Commands
	ghosts, destroyed := make([][]Ghost, len(log)), map[string]int64{}
	var entities roll
	next := 0
	_, err := s.try(ctx, found.Fixture, func(w *kernel.World) []kernel.Command {
		for _, id := range entities.call(w) {
			destroyed[id] = w.Tick() - 1
		}
		for ; next < len(log) && log[next].Tick == w.Tick(); next++ {
			for _, id := range slices.Compact(stringsIn(log[next].Payload)) {
				if tick, ok := destroyed[id]; ok && !w.Exists(w.Find(id)) {
					ghosts[next] = append(ghosts[next], Ghost{id, tick})
				}
			}
		}
		return nil
	})
	return ghosts, err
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
