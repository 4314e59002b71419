package bots

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/kernel"
)

// comesOrGoes reports whether the file has a seat join after a match's first tick, or leave
// before its end.
func (p *Plan) comesOrGoes(seat string, first, end int64) bool {
	return p.named(seat) < 0 && slices.ContainsFunc(p.Commands, func(c kernel.Command) bool {
		return c.Source == seat && dueAt(c) < end && (c.Type == kernel.Leave || c.Type == kernel.Join && dueAt(c) > first)
	})
}

// CheckStaying refuses a file in which one of the seats comes or goes, for a peer that stays.
func (p *Plan) CheckStaying(seats []string, first, end int64) error {
	for _, seat := range seats {
		if p.comesOrGoes(seat, first, end) {
			return fmt.Errorf("%s: seat %q joins late or leaves early, and a bot stays in its match until --ticks\n"+
				"  → play the file with molen match, or take that seat's $join and $leave out of it", p.LogFile, seat)
		}
	}
	return nil
}

// AddPresence has the peers of a match come and go as the file's $join and $leave say,
// but for the seats that already have a mishap.
func (p *Plan) AddPresence(m *netsim.Match, tickRate int) error {
	seats, flagged := m.Terms.Match.Seats, slices.Concat(m.Late, m.Drops)
	log := slices.DeleteFunc(slices.Clone(p.Commands), func(c kernel.Command) bool { return dueAt(c) >= m.Ticks })
	slices.SortStableFunc(log, byTick)
	for _, seat := range seats {
		if p.comesOrGoes(seat, 0, m.Ticks) && !slices.ContainsFunc(flagged, func(other netsim.Mishap) bool { return other.Seat == seat }) {
			addPresence(m, seat, log, time.Second/time.Duration(tickRate))
		}
	}
	var err error
	switch len(seats) {
	case len(m.Late):
		err = errors.New("no seat joins in tick 0, so the match would never start")
	case len(m.Leaves):
		last := slices.MaxFunc(m.Leaves, func(a, b netsim.Mishap) int { return cmp.Compare(a.Tick, b.Tick) }).Tick
		err = fmt.Errorf("every seat has left by tick %d, so nobody would finish the match; give --ticks %d or fewer", last, last)
	default:
		return nil
	}
	return fmt.Errorf("%s: %w", p.LogFile, err)
}

func addPresence(m *netsim.Match, seat string, log []kernel.Command, tickLength time.Duration) {
	var (
		seen, away bool
		left, free int64 // the tick of its $leave, and the first after its commands
	)
	for _, c := range log {
		if c.Source != seat {
			continue
		}
		switch tick := dueAt(c); {
		case c.Type == kernel.Leave:
			away, left = true, tick
		case c.Type != kernel.Join:
			free = tick + 1
		case away:
			away = false
			m.Drops = append(m.Drops, netsim.Mishap{Seat: seat, Tick: left, For: time.Duration(tick-left) * tickLength})
		case !seen && tick > 0:
			m.Late = append(m.Late, netsim.Mishap{Seat: seat, Tick: tick})
		}
		seen = true
	}
	if away {
		m.Leaves = append(m.Leaves, netsim.Mishap{Seat: seat, Tick: max(left, free)})
	}
}
