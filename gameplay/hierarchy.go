package gameplay

import "github.com/molen-sim/molen/kernel"

// An outcome is what one pass has found out about a node.
type outcome uint8

const (
	unvisited outcome = iota
	climbing          // on the way from a child to its root
	posed
	unplaced // its root has no transform
	cyclic   // on a cycle, or below one
)

const noNode = -1

// A node is an entity that has a parent, or is one.
type node struct {
	id     kernel.ID
	parent Parent
	up     int32 // the parent's node, or noNode

	// These last for one pass.
	root    bool // it has no parent, or none that exists
	outcome outcome
	repeat  int32 // if cyclic: the first node that a walk up from here meets twice
	pose    kernel.Transform
}

type hierarchySystem struct {
	world    *kernel.World
	query    *kernel.Rows1[Parent]
	nodes    []node // the children in creation order, then their other parents
	children int
	revision uint64 // of Parents, when nodes was made
	index    map[kernel.ID]int32
	chain    []int32
}

func newHierarchySystem(w *kernel.World) *hierarchySystem {
	return &hierarchySystem{world: w, query: kernel.Query1(w, Parents.Read()), index: map[kernel.ID]int32{}}
}

func (s *hierarchySystem) run(*kernel.Tick) error {
	if revision := Parents.Revision(s.world); revision == 0 || revision != s.revision {
		s.link()
		s.revision = revision
	}
	s.findRoots()
	for i := range int32(s.children) {
		if !s.nodes[i].root {
			s.resolve(i)
			if err := s.place(&s.nodes[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// link makes the nodes.
func (s *hierarchySystem) link() {
	s.nodes = s.nodes[:0]
	clear(s.index)
	for row := range s.query.All() {
		s.add(row.ID, *row.A)
	}
	s.children = len(s.nodes)
	for i := range s.children {
		parent := s.nodes[i].parent.ID
		up, known := s.index[parent]
		if !known {
			up = s.add(parent, Parent{})
		}
		s.nodes[i].up = up
	}
}

func (s *hierarchySystem) add(id kernel.ID, parent Parent) int32 {
	i := int32(len(s.nodes))
	s.nodes, s.index[id] = append(s.nodes, node{id: id, parent: parent, up: noNode}), i
	return i
}

// findRoots begins a pass, and sees to the orphans.
func (s *hierarchySystem) findRoots() {
	w := s.world
	for i := range s.nodes {
		n := &s.nodes[i]
		n.outcome, n.root = unvisited, n.up == noNode
		if n.root || w.Exists(n.parent.ID) {
			continue
		}
		n.root = true
		if n.parent.OnParentDestroyed.Or(DestroyOrphan) == DetachOrphan {
			Parents.Remove(w, n.id)
		} else {
			w.Destroy(n.id)
		}
	}
}

// resolve gives an outcome to a node and all above it. It climbs to the first
// that has one and comes back down, so a pass visits each node once.
func (s *hierarchySystem) resolve(at int32) {
	s.chain = s.chain[:0]
	for ; s.nodes[at].outcome == unvisited && !s.nodes[at].root; at = s.nodes[at].up {
		s.nodes[at].outcome, s.chain = climbing, append(s.chain, at)
	}
	switch top := &s.nodes[at]; top.outcome {
	case unvisited:
		top.outcome = unplaced
		if t := kernel.Transforms.View(s.world, top.id); t != nil {
			top.outcome, top.pose = posed, *t
		}
	case climbing:
		for ; s.nodes[at].outcome == climbing; at = s.nodes[at].up {
			s.nodes[at].outcome, s.nodes[at].repeat = cyclic, at
		}
	}
	for i := len(s.chain) - 1; i >= 0; i-- {
		if n := &s.nodes[s.chain[i]]; n.outcome == climbing {
			s.inherit(n, &s.nodes[n.up])
		}
	}
}

func (s *hierarchySystem) inherit(n, parent *node) {
	if n.outcome, n.repeat = parent.outcome, parent.repeat; n.outcome != posed {
		return
	}
	var local kernel.Transform
	if t := LocalTransforms.View(s.world, n.id); t != nil {
		local = *t
	}
	n.pose = parent.pose.Compose(local)
}

func (s *hierarchySystem) place(n *node) error {
	switch n.outcome {
	case cyclic:
		return HierarchyFailures.Emit(s.world, HierarchyFailure{s.nodes[n.repeat].id, "cycle"})
	case posed:
		// Like the JSON text that Molen JS compares, != is blind to the sign of zero.
		if t := kernel.Transforms.View(s.world, n.id); t == nil || *t != n.pose {
			return kernel.Transforms.Set(s.world, n.id, n.pose)
		}
	}
	return nil
}
