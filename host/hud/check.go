package hud

import "github.com/molen-sim/molen/internal/format/assertion"

// Check reports each selector of a new block that names what the game lacks, with its place in
// the block. It is for package scene, and must come before the block is shared.
func (b *Block) Check(checker *assertion.Checker, report func(place []string, problem string, certain bool)) {
	for _, s := range b.selectors {
		resolved, problem, certain := checker.Check(*s.Selector)
		*s.Selector = resolved
		if problem != "" {
			report(s.place, problem, certain)
		}
	}
}
