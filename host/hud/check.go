package hud

import (
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/kernel"
)

// Check reports each selector of a new block that names what the game lacks, with its place in
// the block. Package scene calls it before the block is shared, with a world to which it has
// given the game's names. With any other world it does nothing.
func (b *Block) Check(names *kernel.World, report func(place []string, problem string, certain bool)) {
	checker, ok := kernel.Lookup[*assertion.Checker](names)
	if !ok {
		return
	}
	for _, s := range b.selectors {
		resolved, problem, certain := checker.Check(*s.Selector)
		*s.Selector = resolved
		if problem != "" {
			report(s.place, problem, certain)
		}
	}
}
