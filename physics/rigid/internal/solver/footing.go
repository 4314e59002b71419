package solver

import (
	"slices"

	"github.com/molen-sim/molen/internal/state/workers"
)

// A contact knows only the mass of the body that it touches. If that is a light part under a
// load, as a table's leg is, the contact moves the part alone and the joints pull it back a
// sub-step late, which makes the whole rock and walk. So a mechanism that touches anything is
// solved again between its contacts' push and the move, and those contacts relax both before
// and after its joints do.

// A footing is the mechanisms that touch something in this step, and their contacts.
type footing struct {
	mechanisms []*mechanism
	batches    []*batch // in the order of their colours
	bodies     []bool   // by body: it is in one of the mechanisms
}

func (s *Solver) findFooting() {
	k := &s.footing
	k.mechanisms, k.batches = k.mechanisms[:0], k.batches[:0]
	for i := range s.joints.mechanisms {
		if m := &s.joints.mechanisms[i]; m.touches(s) {
			k.mechanisms = append(k.mechanisms, m)
		}
	}
	if len(k.mechanisms) == 0 {
		return
	}
	k.bodies = resize(k.bodies, len(s.Bodies))
	clear(k.bodies)
	for _, m := range k.mechanisms {
		for i := range m.nodes {
			k.bodies[m.nodes[i].body] = m.nodes[i].invMass > 0
		}
	}
	bears := func(contact int32) bool { return k.bodies[s.Contacts[contact].A] || k.bodies[s.Contacts[contact].B] }
	for i := range s.plans {
		if p := &s.plans[i]; slices.ContainsFunc(p.contacts[:p.used], bears) {
			k.batches = append(k.batches, &s.batches[i])
		}
	}
}

func (m *mechanism) touches(s *Solver) bool {
	for i := range m.nodes {
		if n := &m.nodes[i]; n.invMass > 0 && s.joints.touched[n.body] {
			return true
		}
	}
	return false
}

// sharingPushes is the stage that spreads what contacts did to single parts over their mechanisms.
type sharingPushes Solver

func (j *sharingPushes) Do(job, _ int) {
	s := (*Solver)(j)
	for _, m := range share(s.footing.mechanisms, job, mechanismsPerJob) {
		m.read(s, false)
		m.pass(true)
		m.write(s, true)
	}
}

func (s *Solver) sharePushes(pool *workers.Pool) {
	if n := len(s.footing.mechanisms); n > 0 {
		pool.Run(jobsFor(n, mechanismsPerJob), (*sharingPushes)(s))
	}
}

func (s *Solver) relaxFooting() {
	for _, b := range s.footing.batches {
		s.kernels.relax(b, &s.shared)
	}
}
