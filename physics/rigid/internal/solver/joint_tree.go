package solver

import (
	"slices"

	"github.com/molen-sim/molen/physics/internal/geom"
)

// jointScratch holds the joints in the order in which they are eliminated.
//
// Joints solved one at a time let a heavy body stretch a light chain. So the locks of
// all joints that form trees are solved together and exactly, in linear time, from the
// leaves inward and back. What cannot move is no part of a tree, so a bridge is one.
// A joint that closes a loop of moving bodies is solved by itself.
type jointScratch struct {
	h, rate float64 // a sub-step, and its inverse
	nodes   []node
	nodeOf  []int32 // by body: one more than its node; all zero between steps
	links   []link
	loops   int     // the links that close a loop come first
	later   []int32 // joints
}

// A node is a body that has a joint.
type node struct {
	body    int32
	set     int32 // toward the node that stands for its tree
	degree  int32 // joints to moving bodies, not yet ordered
	joints  int32 // and their numbers, xored: the last one left can be read
	invMass float64

	load       float64 // the sum of impulse times arm
	invInertia geom.Mat
	mobility   mobility // with the links so far locked
	velocity   spatial
	impulse    spatial
}

// order lists loops, then joints to what cannot move, then the trees from their leaves.
func (s *Solver) order() {
	k := &s.joints
	k.nodes, k.links, k.later = k.nodes[:0], k.links[:0], k.later[:0]
	k.nodeOf = slices.Grow(k.nodeOf[:0], len(s.Bodies))[:len(s.Bodies)]
	for i := range int32(len(s.Joints)) {
		j := &s.Joints[i]
		a, b := s.nodeFor(j.A), s.nodeFor(j.B)
		switch moves := [2]bool{k.nodes[a].invMass > 0, k.nodes[b].invMass > 0}; {
		case a == b || !moves[0] && !moves[1]:
			j.Impulses = JointImpulses{}
		case moves[0] != moves[1]:
			k.later = append(k.later, i)
		case k.unite(a, b):
			k.nodes[a].count(i, 1)
			k.nodes[b].count(i, 1)
		default:
			k.link(j, 0)
		}
	}
	k.loops = len(k.links)
	for _, i := range k.later {
		if j := &s.Joints[i]; s.Bodies[j.A].InvMass > 0 {
			k.link(j, 0)
		} else {
			k.link(j, 1)
		}
	}
	for i := range k.nodes {
		s.prune(&k.nodes[i])
	}
	for i := range k.nodes {
		k.nodeOf[k.nodes[i].body] = 0
	}
}

// prune lists the joint of a leaf, and goes on inward while that leaves a leaf.
func (s *Solver) prune(leaf *node) {
	for k := &s.joints; leaf.degree == 1; {
		i, inner := leaf.joints, 0
		if s.Joints[i].A == leaf.body {
			inner = 1
		}
		leaf.count(i, -1)
		leaf = &k.nodes[k.link(&s.Joints[i], inner).nodes[inner]]
		leaf.count(i, -1)
	}
}

func (n *node) count(joint, by int32) { n.degree, n.joints = n.degree+by, n.joints^joint }

func (s *Solver) nodeFor(body int32) int32 {
	k := &s.joints
	if k.nodeOf[body] == 0 {
		k.nodes = append(k.nodes, node{body: body, set: int32(len(k.nodes)), invMass: s.Bodies[body].InvMass})
		k.nodeOf[body] = int32(len(k.nodes))
	}
	return k.nodeOf[body] - 1
}

// unite makes one tree of two, and reports whether they were two.
func (k *jointScratch) unite(a, b int32) bool {
	a, b = k.root(a), k.root(b)
	k.nodes[max(a, b)].set = min(a, b)
	return a != b
}

func (k *jointScratch) root(n int32) int32 {
	for k.nodes[n].set != n {
		up := k.nodes[k.nodes[n].set].set
		k.nodes[n].set, n = up, up
	}
	return n
}

func (k *jointScratch) link(j *Joint, inner int) *link {
	k.links = slices.Grow(k.links, 1)[:len(k.links)+1]
	l := &k.links[len(k.links)-1]
	l.joint, l.inner, l.nodes = j, inner, [2]int32{k.nodeOf[j.A] - 1, k.nodeOf[j.B] - 1}
	return l
}

func (k *jointScratch) ends(l *link) (a, b *node) { return &k.nodes[l.nodes[0]], &k.nodes[l.nodes[1]] }

// factor finds the response and mass of each row, given that the locks before it hold.
func (k *jointScratch) factor(links []link) {
	for i := range links {
		for _, at := range links[i].nodes {
			n := &k.nodes[at]
			n.mobility = mobility{linear: geom.Diagonal(geom.V(n.invMass, n.invMass, n.invMass)), angular: n.invInertia}
		}
	}
	for i := range links {
		l := &links[i]
		a, b := k.ends(l)
		for at := range l.count {
			l.factorRow(at, a, b)
		}
		inner := &k.nodes[l.nodes[l.inner]]
		for at := 0; at < l.count && l.rows[at].kind == lockRow; at++ {
			inner.mobility.restrain(&l.rows[at].response[l.inner], l.rows[at].mass)
		}
	}
}

func (l *link) factorRow(at int, a, b *node) {
	r := &l.rows[at]
	turning := r.angular[0].Dot(a.invInertia.Apply(r.angular[0])) + r.angular[1].Dot(b.invInertia.Apply(r.angular[1]))
	if r.give = float64(angularGive * turning); r.linear != (geom.Vec{}) {
		r.give = float64(linearGive*(a.invMass+b.invMass)) + float64(leastGive*turning)
	}
	r.response[0], r.response[1] = a.mobility.apply(r.at(0)), b.mobility.apply(r.at(1))
	for i := 0; i < at && l.rows[i].kind == lockRow; i++ {
		lock := &l.rows[i]
		share := float64(-lock.mass * r.speed(&lock.response[0], &lock.response[1]))
		r.response[0].add(&lock.response[0], share)
		r.response[1].add(&lock.response[1], share)
	}
	if r.mass = 0; r.give > 1e-100 {
		r.mass = float64(1 / (max(r.speed(&r.response[0], &r.response[1]), 0) + r.give))
	} else {
		*r.impulse = 0
	}
}
