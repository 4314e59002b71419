package kernel

import (
	"cmp"
	"fmt"
	"slices"
)

// A CommandOrder says whose commands run first in a tick. Those of one source
// always run together, in the order of their Seq.
type CommandOrder string

// The orders.
const (
	FixedOrder CommandOrder = "fixed" // by the name of the source
	// RotatingOrder deals the sources a new order in every tick. Of any two, each
	// is first in about half the ticks, whoever else sends.
	RotatingOrder CommandOrder = "rotate"
)

func (o CommandOrder) check() error {
	if o != "" && o != FixedOrder && o != RotatingOrder {
		return fmt.Errorf("the order of commands must be %q or %q, not %q", FixedOrder, RotatingOrder, o)
	}
	return nil
}

// rotate reorders a tick's commands, which come by source and seq. A shift by the
// tick would not be fair: of four seats the first would precede the second three
// times in four, and ties on a regular beat would always go one way.
//
// The generator is read, and not drawn from, so that each seed has its own orders.
func (w *World) rotate(due []*queued) {
	if w.commands.order != RotatingOrder || len(due) < 2 {
		return
	}
	deal := scramble(uint64(w.tick))
	for _, word := range w.rand.state {
		deal = scramble(deal ^ uint64(word))
	}
	slices.SortStableFunc(due, func(a, b *queued) int {
		return cmp.Compare(place(deal, a.Source), place(deal, b.Source))
	})
}

func place(deal uint64, source string) uint64 {
	for i := range len(source) {
		deal = scramble(deal ^ uint64(source[i]))
	}
	return deal
}

// scramble is one step of SplitMix64.
func scramble(x uint64) uint64 {
	x += 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}
