package host

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"
)

const (
	minSpeed, maxSpeed = 0.001, 1000

	// tickCost is a tick in the unit of pace.owed, in which whole nanoseconds at
	// any tick rate add up exactly.
	tickCost = float64(time.Second)
)

// pace turns elapsed time into ticks.
type pace struct {
	rate, speed, maxCatchUp float64

	started, paused bool
	last            time.Time // up to which owed is counted
	owed            float64   // nanoseconds × rate × speed not yet stepped
	dropped         int64
}

func (p *pace) accrue(now time.Time) {
	if p.started && !p.paused {
		p.owed += float64(float64(max(now.Sub(p.last), 0)) * float64(p.rate*p.speed))
	}
	p.last = now
}

// take returns how many ticks to run now, and drops the lag beyond them.
func (p *pace) take(now time.Time) int {
	p.accrue(now)
	p.started = true
	if p.paused {
		return 0
	}
	overdue := math.Floor(p.owed / tickCost)
	due := min(overdue, math.Ceil(p.maxCatchUp*max(p.speed, 1)))
	p.owed = math.Mod(p.owed, tickCost)
	p.dropped += int64(overdue - due)
	return int(due)
}

func (p *pace) untilNext(now time.Time) time.Duration {
	p.accrue(now)
	return time.Duration(math.Ceil(max(tickCost-p.owed, 0) / (p.rate * p.speed)))
}

// Run steps the world on time until ctx is done or the host is closed, when it
// returns nil, or until [Host.Advance] fails. It may be called again.
func (h *Host) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := h.Advance(); errors.Is(err, ErrClosed) {
			break
		} else if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-h.wake:
		case <-h.nextTickTimer():
		}
	}
	return nil
}

// nextTickTimer fires when the next tick is due; while paused, never.
func (h *Host) nextTickTimer() <-chan time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.pace.paused {
		return nil
	}
	return h.options.Clock.After(h.pace.untilNext(h.options.Clock.Now()))
}

// Advance runs the ticks that have come due, if any. A fault or a panic is
// returned once, and pauses the host.
func (h *Host) Advance() error {
	return h.drive(false, func() int { return h.pace.take(h.options.Clock.Now()) })
}

// StepOnce pauses the host and runs one tick.
func (h *Host) StepOnce() error {
	h.Pause()
	return h.drive(true, func() int { return 1 })
}

// drive unlocks the world after each step, so that commands and a pause get
// in during a catch-up.
func (h *Host) drive(forced bool, due func() int) error {
	h.driving.Lock()
	defer h.driving.Unlock()
	var ticks int
	err := h.publishing(func() error { ticks = due(); return nil })
	for ; err == nil && ticks > 0; ticks-- {
		err = h.publishing(func() error {
			if h.pace.paused && !forced {
				return nil
			}
			return h.step()
		})
	}
	if err != nil {
		h.Pause()
	}
	return err
}

func (h *Host) step() error {
	if err := h.frames.refresh(h.world); err != nil {
		return err
	}
	if err := h.world.Step(); err != nil {
		return err
	}
	return h.frames.push(h.world)
}

// Pause stops time. Commands are still queued.
func (h *Host) Pause() { h.adjust(func(p *pace) { p.paused = true }) }

// Resume lets time run on from where it stopped. After a fault, first restore
// the world with [Host.Do].
func (h *Host) Resume() { h.adjust(func(p *pace) { p.paused = false }) }

// SetSpeed sets how many seconds of the world pass in one of the clock, from
// 0.001 to 1000. A tick's dt stays the same.
func (h *Host) SetSpeed(speed float64) error {
	if math.IsNaN(speed) || speed < minSpeed || speed > maxSpeed {
		return fmt.Errorf("the speed must be from %v to %v, not %v", minSpeed, maxSpeed, speed)
	}
	h.adjust(func(p *pace) { p.speed = speed })
	return nil
}

// adjust first counts the time that has passed under the old settings.
func (h *Host) adjust(change func(*pace)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pace.accrue(h.options.Clock.Now())
	change(&h.pace)
	h.wakeRun()
}

// Paused reports whether time is stopped, by [Host.Pause], [Host.StepOnce] or a fault.
func (h *Host) Paused() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.pace.paused
}

// Dropped returns how many ticks' worth of lag has been given up. If it keeps
// growing, the machine is too slow for the world.
func (h *Host) Dropped() int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.pace.dropped
}

// A Clock tells a host the time. Only [Host.Run] calls After.
type Clock interface {
	Now() time.Time
	After(d time.Duration) <-chan time.Time
}

type systemClock struct{}

func (systemClock) Now() time.Time                         { return time.Now() }
func (systemClock) After(d time.Duration) <-chan time.Time { return time.After(d) }
