package navigation

// floodLimit is how many cells are searched for a way round a new wall, before all the
// regions are taken to be stale.
const floodLimit = 256

// nearExit is how far a search for an open cell goes before it needs the table of exits.
const nearExit = 4

// region returns a number that is equal where a path joins two cells, and 0 for a wall. Which
// number it is depends on the grid's history, so only its equality may decide a result.
func (b *costGrid) region(cell int32) int32 {
	if !b.hasRegions {
		b.findRegions()
	}
	return b.regions[cell]
}

func (b *costGrid) findRegions() {
	b.regions, b.hasRegions = zeroed(b.regions, len(b.costs)), true
	for first, cost := range b.costs {
		if cost == 0 || b.regions[first] != 0 {
			continue
		}
		b.regions[first], b.queue = int32(first), append(b.queue[:0], int32(first))
		for i := 0; i < len(b.queue); i++ {
			for _, offset := range b.offsets[:4] {
				if next := b.queue[i] + offset; b.costs[next] != 0 && b.regions[next] == 0 {
					b.regions[next], b.queue = int32(first), append(b.queue, next)
				}
			}
		}
	}
}

// joinRegion gives a cell that has opened its neighbours' region. It reports false unless they have just one.
func (b *costGrid) joinRegion(cell int32) bool {
	for _, offset := range b.offsets[:4] {
		switch region := b.regions[cell+offset]; {
		case b.regions[cell] == 0:
			b.regions[cell] = region
		case region != 0 && region != b.regions[cell]:
			return false
		}
	}
	return b.regions[cell] != 0
}

// leaveRegion takes out a cell that has closed. It reports whether its neighbours are surely still joined.
func (b *costGrid) leaveRegion(cell int32) bool {
	b.regions[cell], b.queue = 0, b.queue[:0]
	// The search marks a cell by negating its region.
	visit := func(next int32) {
		if b.regions[next] > 0 {
			b.regions[next], b.queue = -b.regions[next], append(b.queue, next)
		}
	}
	unreached := func() int32 {
		for _, offset := range b.offsets[:4] {
			if b.regions[cell+offset] > 0 {
				return cell + offset
			}
		}
		return 0
	}
	visit(unreached())
	for i := 0; i < min(len(b.queue), floodLimit) && unreached() != 0; i++ {
		for _, offset := range b.offsets[:4] {
			visit(b.queue[i] + offset)
		}
	}
	joined := unreached() == 0
	for _, marked := range b.queue {
		b.regions[marked] = -b.regions[marked]
	}
	return joined
}

// exit returns the open cell that is fewest straight moves away, the first of equals, or 0 if there is none.
func (b *costGrid) exit(cell int32) int32 {
	if b.costs[cell] != 0 {
		return cell
	}
	return b.exitOfWall(cell)
}

func (b *costGrid) exitOfWall(cell int32) int32 {
	if b.hasExits {
		return b.exits[cell]
	}
	column, row := cell%b.width, cell/b.width
	for moves := int32(1); moves <= nearExit; moves++ {
		for z := max(row-moves, 0); z <= min(row+moves, b.height-1); z++ {
			aside := moves - max(z-row, row-z)
			for _, x := range [2]int32{column - aside, column + aside} {
				if x >= 0 && x < b.width && b.costs[z*b.width+x] != 0 {
					return z*b.width + x
				}
			}
		}
	}
	b.findExits()
	return b.exits[cell]
}

// findExits spreads from the open cells into the walls, so nearness is counted
// in straight moves.
func (b *costGrid) findExits() {
	b.exits, b.queue, b.hasExits = zeroed(b.exits, len(b.costs)), b.queue[:0], true
	for cell, cost := range b.costs {
		if cost == 0 {
			continue
		}
		if b.exits[cell] = int32(cell); b.moves[cell]&15 != 15 {
			b.queue = append(b.queue, int32(cell))
		}
	}
	for i := 0; i < len(b.queue); i++ {
		cell := b.queue[i]
		for _, h := range headings[:4] {
			column, row := cell%b.width+h[0], cell/b.width+h[1]
			if next := row*b.width + column; column >= 0 && column < b.width && row >= 0 && row < b.height && b.exits[next] == 0 {
				b.exits[next], b.queue = b.exits[cell], append(b.queue, next)
			}
		}
	}
}

// closest returns the cell of a region that is nearest to goal, the first of equals.
func (b *costGrid) closest(goal, region int32) (best int32) {
	if b.region(goal) == region {
		return goal
	}
	column, row, least := goal%b.width, goal/b.width, int32(1<<30)
	for z := range b.height {
		for x, r := range b.regions[z*b.width:][:b.width] {
			if dx, dz := int32(x)-column, z-row; r == region && dx*dx+dz*dz < least {
				best, least = z*b.width+int32(x), dx*dx+dz*dz
			}
		}
	}
	return best
}
