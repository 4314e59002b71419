package solver

import (
	"cmp"
	"container/heap"
	"slices"
)

// A body that more blocks than this act on is a hub.
const maxBlocksOnBody = 8

// jointScratch holds the mechanisms. Their layout follows from the outline alone, so it is
// kept for as long as that stays the same, and keeping it changes no result.
type jointScratch struct {
	mechanisms    []mechanism
	outline, next []jointOutline
	numbers       []int32 // by body: from 1, in the order that joints name them; all zero between steps
	touched       []bool  // by body: it has a contact
	pass          jointPass
	dt            float64
}

// A jointOutline is all of a joint that decides the layout.
type jointOutline struct {
	ends                     [2]int32 // the bodies' numbers; 0 for one that cannot move
	rowed, framed, unturning bool     // its linear block has rows; it has an angular block; a moving body cannot turn
}

// arrangeJoints sorts the joints into mechanisms.
func (s *Solver) arrangeJoints(dt float64) {
	k := &s.joints
	k.dt, k.next, k.numbers = dt, k.next[:0], resize(k.numbers, len(s.Bodies))
	count := int32(0)
	for i := range s.Joints {
		j := &s.Joints[i]
		o := jointOutline{rowed: j.Kind == Prismatic || j.Kind == Distance, framed: j.HasFrames()}
		for side, body := range [...]int32{j.A, j.B} {
			b := &s.Bodies[body]
			if b.InvMass > 0 && k.numbers[body] == 0 {
				count++
				k.numbers[body] = count
			}
			o.ends[side], o.unturning = k.numbers[body], o.unturning || b.InvMass > 0 && b.InvInertia.X.X == 0
		}
		k.next = append(k.next, o)
	}
	if len(s.Joints) > 0 {
		clear(k.numbers)
		k.touched = resize(k.touched, len(s.Bodies))
		clear(k.touched)
		for i := range s.Contacts {
			if c := &s.Contacts[i]; c.Count > 0 {
				k.touched[c.A], k.touched[c.B] = true, true
			}
		}
	}
	if !slices.Equal(k.outline, k.next) {
		k.outline, k.next = k.next, k.outline
		k.layOut(count)
	}
}

func (k *jointScratch) layOut(bodies int32) {
	sets := make([]int32, bodies+1) // a union-find: toward the body that stands for the mechanism, or 0
	root := func(n int32) int32 {
		for sets[n] != 0 {
			up := cmp.Or(sets[sets[n]], sets[n])
			sets[n], n = up, up
		}
		return n
	}
	for _, o := range k.outline {
		if a, b := root(o.ends[0]), root(o.ends[1]); a != b && a != 0 && b != 0 {
			sets[max(a, b)] = min(a, b)
		}
	}
	joints := make([][]int32, bodies+1)
	for i, o := range k.outline {
		if o.ends[0] != o.ends[1] {
			at := root(max(o.ends[0], o.ends[1]))
			joints[at] = append(joints[at], int32(i))
		}
	}
	clear(k.mechanisms)
	k.mechanisms = k.mechanisms[:0]
	nodeOf := make([]*node, bodies+1)
	for _, some := range joints {
		if len(some) > 0 {
			k.mechanisms = append(k.mechanisms, newMechanism(k.outline, some, nodeOf))
		}
	}
}

func newMechanism(outline []jointOutline, joints []int32, nodeOf []*node) mechanism {
	// Being connected, it has no more nodes than this, so pointers to them stay good.
	m := mechanism{nodes: make([]node, 0, len(joints)+1), links: make([]link, len(joints))}
	moving, anchors := 0, 0
	for i, index := range joints {
		o, l := &outline[index], &m.links[i]
		for side, number := range o.ends {
			if number == 0 {
				anchors++
			} else if nodeOf[number] == nil {
				moving++
			}
			if number == 0 || nodeOf[number] == nil {
				m.nodes = append(m.nodes, node{})
				nodeOf[number] = &m.nodes[len(m.nodes)-1]
			}
			l.linear.nodes[side] = nodeOf[number]
		}
		l.index, m.blocks, m.loops = index, append(m.blocks, &l.linear), m.loops || o.unturning
		if o.rowed {
			l.linear.rows, m.ruled = new(rows), append(m.ruled, &l.linear)
		}
		if o.framed {
			l.angular = &block{nodes: l.linear.nodes, rows: &rows{angular: true}}
			m.blocks, m.ruled = append(m.blocks, l.angular), append(m.ruled, l.angular)
		}
	}
	m.loops = m.loops || anchors > 1 || len(joints)-anchors >= moving
	m.couple()
	m.order()
	return m
}

// couple lists the pairs of blocks that share a body, and makes the hubs.
func (m *mechanism) couple() {
	type end struct {
		block *block
		side  uint8
	}
	ends := make(map[*node][]end, len(m.nodes))
	for _, b := range m.blocks {
		for side, n := range b.nodes {
			ends[n] = append(ends[n], end{b, uint8(side)})
		}
	}
	for i := range m.nodes {
		n := &m.nodes[i]
		on := ends[n]
		if len(on) > maxBlocksOnBody {
			n.hub = &hub{node: n}
			n.hub.linear.ofHub, n.hub.angular.ofHub = true, true
			m.hubs, m.blocks = append(m.hubs, n.hub), append(m.blocks, &n.hub.linear, &n.hub.angular)
		}
		for k, e := range on {
			others := on[:k]
			if n.hub != nil {
				others = []end{{block: &n.hub.linear}, {block: &n.hub.angular}}
			}
			for _, other := range others {
				m.couplings = append(m.couplings, coupling{nil, other.block, e.block, other.side, e.side})
			}
		}
	}
}

// order chooses the order of elimination, and makes room for the factors.
func (m *mechanism) order() {
	number, neighbours := make(map[*block]int32, len(m.blocks)), make([][]int32, len(m.blocks))
	for i, b := range m.blocks {
		number[b] = int32(i)
	}
	for _, c := range m.couplings {
		a, b := number[c.earlier], number[c.later]
		neighbours[a], neighbours[b] = inserted(neighbours[a], b), inserted(neighbours[b], a)
	}
	order, rank, total := eliminationOrder(neighbours), make([]int, len(m.blocks)), 0
	for i, at := range order {
		rank[at], total = i, total+len(neighbours[at])
	}
	entries, blocks := make([]entry, 0, total), make([]*block, len(order))
	for i, at := range order {
		// With the last first, an entry's fills with those before it are in its own block.
		slices.SortFunc(neighbours[at], func(a, b int32) int { return rank[b] - rank[a] })
		for _, later := range neighbours[at] {
			entries = append(entries, entry{later: m.blocks[later]})
		}
		blocks[i] = m.blocks[at]
		blocks[i].entries = entries[len(entries)-len(neighbours[at]):]
	}
	m.blocks = blocks
	for _, b := range blocks {
		for i, e := range b.entries {
			for _, other := range b.entries[:i] {
				b.fills = append(b.fills, &e.later.entryFor(other.later).m)
			}
		}
	}
	for i := range m.couplings {
		c := &m.couplings[i]
		if rank[number[c.earlier]] > rank[number[c.later]] {
			*c = coupling{nil, c.later, c.earlier, c.laterSide, c.earlierSide}
		}
		c.into = &c.earlier.entryFor(c.later).m
	}
}

func (b *block) entryFor(later *block) *entry {
	return &b.entries[slices.IndexFunc(b.entries, func(e entry) bool { return e.later == later })]
}

// eliminationOrder always takes the block with the fewest neighbours, which then become
// each other's. It leaves each block with the neighbours that come after it. A body owns
// at most one joint, so a mechanism has at most one loop of moving bodies, and those stay few.
// Ties go to the one that has waited longest, so the two ends of a chain take turns, and
// the processor works on both at once.
func eliminationOrder(neighbours [][]int32) (order []int32) {
	var queue candidates
	for i := range neighbours {
		heap.Push(&queue, candidate{int32(len(neighbours[i])), 0, int32(i)})
	}
	done := make([]bool, len(neighbours))
	for len(order) < len(neighbours) {
		c := heap.Pop(&queue).(candidate)
		if done[c.block] || int(c.degree) != len(neighbours[c.block]) {
			continue
		}
		done[c.block], order = true, append(order, c.block)
		for _, at := range neighbours[c.block] {
			place, _ := slices.BinarySearch(neighbours[at], c.block)
			neighbours[at] = slices.Delete(neighbours[at], place, place+1)
			for _, other := range neighbours[c.block] {
				if other != at {
					neighbours[at] = inserted(neighbours[at], other)
				}
			}
			heap.Push(&queue, candidate{int32(len(neighbours[at])), int32(len(order)), at})
		}
	}
	return order
}

func inserted(sorted []int32, n int32) []int32 {
	place, found := slices.BinarySearch(sorted, n)
	if found {
		return sorted
	}
	return slices.Insert(sorted, place, n)
}

type (
	candidate  struct{ degree, since, block int32 }
	candidates []candidate
)

func (q candidates) Len() int      { return len(q) }
func (q candidates) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q candidates) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[i].degree, q[j].degree), cmp.Compare(q[i].since, q[j].since), cmp.Compare(q[i].block, q[j].block)) < 0
}
func (q *candidates) Push(c any) { *q = append(*q, c.(candidate)) }
func (q *candidates) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
