package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/value"
)

// ErrRejected is wrapped by the error for a live command that is not queued.
var ErrRejected = errors.New("command rejected")

// A LatePolicy says what becomes of a live command whose tick is not after the
// world's.
type LatePolicy string

// The policies.
const (
	RewriteLate LatePolicy = "rewrite" // run it in the tick after the world's
	RejectLate  LatePolicy = "reject"
)

func (p LatePolicy) check() error {
	if p != "" && p != RewriteLate && p != RejectLate {
		return fmt.Errorf("the policy for late commands must be %q or %q, not %q", RewriteLate, RejectLate, p)
	}
	return nil
}

// Submit queues a live command. Its Seq must be above all earlier ones of its
// source. A command that is not queued gives [ErrRejected], and the event
// "command-rejected"; if a listener of that fails, the world faults.
func (w *World) Submit(c Command) error {
	if w.storage.Deferring {
		return errStepping // a recording would give the command a second time
	}
	c.TickExecuted = Opt[int64]{}
	if _, reason := w.enqueue(c); reason != nil {
		return w.refuse(c.JSON(), reason)
	}
	return nil
}

// enqueue queues a live command and returns the tick in which it will run, or why it will not.
func (w *World) enqueue(c Command) (tick int64, err error) {
	err = w.CheckCommand(c)
	if highest, ok := w.commands.highest(c.Source); err == nil && ok && c.Seq <= highest {
		err = fmt.Errorf("seq %d is not above %d, the highest so far", c.Seq, highest)
	}
	if err == nil && c.Tick <= w.tick && w.commands.late == RejectLate {
		err = fmt.Errorf("it is late: tick %d is not after %d", c.Tick, w.tick)
	}
	if err != nil {
		return 0, err
	}
	tick = max(c.Tick, w.tick+1)
	c.TickExecuted = Some(tick)
	w.commands.insert(newQueued(c))
	return tick, nil
}

// SubmitJSON is [World.Submit] for a command that may not even be well formed.
func (w *World) SubmitJSON(command value.Value) error {
	c, err := CommandFromJSON(command)
	if err != nil {
		return w.refuse(command, err)
	}
	return w.Submit(c)
}

func (w *World) refuse(command value.Value, reason error) error {
	if err := w.reject(command, reason); err != nil {
		return err
	}
	return fmt.Errorf("%w: %w", ErrRejected, reason)
}

func (w *World) reject(command value.Value, reason error) error {
	return w.Send(Message{Data: rejection(command, reason)})
}

// rejection returns the payload of the event "command-rejected".
func rejection(command value.Value, reason error) value.Value {
	member := func(key string) value.Member { return value.M(key, value.Merge(value.Null(), command.Get(key))) }
	why := value.M("reason", value.String(reason.Error()))
	return value.Object(member("source"), member("seq"), member("type"), why)
}

// SubmitLog queues recorded commands, given in any order, with no rule of
// sequence or lateness. Each runs at its TickExecuted, or else its Tick. If one
// is not valid, or two share a source and seq, it queues none.
func (w *World) SubmitLog(log []Command) error {
	if w.storage.Deferring {
		return errStepping
	}
	batch := make([]*queued, len(log))
	for i, c := range log {
		if err := w.CheckCommand(c); err != nil {
			return fmt.Errorf("%s: %w", c.label(), err)
		}
		c.TickExecuted = Some(c.TickExecuted.Or(c.Tick))
		batch[i] = newQueued(c)
	}
	slices.SortStableFunc(batch, bySender)
	for i := 1; i < len(batch); i++ {
		if bySender(batch[i-1], batch[i]) == 0 {
			return fmt.Errorf("%s: another command has this source and seq", batch[i].label())
		}
	}
	w.commands.insertAll(batch)
	return nil
}

// admit queues for this tick the commands handed to a step, and rejects those not valid.
func (w *World) admit(handed []Command) error {
	w.commands.due = w.commands.due[:0]
	for _, c := range handed {
		if reason := w.guard(func() error { return w.CheckCommand(c) }); reason != nil {
			if err := w.reject(c.JSON(), reason); err != nil {
				return err
			}
			continue
		}
		c.TickExecuted = Some(w.tick)
		w.commands.due = append(w.commands.due, &queued{Command: c, handed: true})
	}
	if err := w.storage.EndBorrows(); err != nil { // of what was edited between steps
		return w.fail("", err)
	}
	return nil
}

func bySender(a, b *queued) int {
	return cmp.Or(value.Compare(a.Source, b.Source), cmp.Compare(a.Seq, b.Seq))
}

// A CommandOrder says whose commands run first in a tick. Those of one source
// always run together, in the order of their Seq.
type CommandOrder string

// The orders.
const (
	FixedOrder CommandOrder = "fixed" // by the name of the source
	// RotatingOrder gives the sources a new order in every tick. Of any two, each
	// is first in about half the ticks, whoever else sends.
	RotatingOrder CommandOrder = "rotate"
)

func (o CommandOrder) check() error {
	if o != "" && o != FixedOrder && o != RotatingOrder {
		return fmt.Errorf("the order of commands must be %q or %q, not %q", FixedOrder, RotatingOrder, o)
	}
	return nil
}

// rotate reorders a tick's commands, which come by source and seq, by a hash of the
// source, the tick and the generator's state, so that each seed has its own orders.
// A shift by the tick would not be fair: of four seats the first would precede the
// second three times in four, and ties at a regular interval would always go one way.
func rotate(due []*queued, tick int64, rand [4]uint32) {
	if len(due) < 2 {
		return
	}
	salt := scramble(uint64(tick))
	for _, word := range rand {
		salt = scramble(salt ^ uint64(word))
	}
	slices.SortStableFunc(due, func(a, b *queued) int {
		return cmp.Compare(sourceRank(salt, a.Source), sourceRank(salt, b.Source))
	})
}

func sourceRank(salt uint64, source string) uint64 {
	for i := range len(source) {
		salt = scramble(salt ^ uint64(source[i]))
	}
	return salt
}

// scramble is one step of SplitMix64.
func scramble(x uint64) uint64 {
	x += 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}
