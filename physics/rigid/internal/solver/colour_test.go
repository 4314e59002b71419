package solver

import (
	"testing"

	"github.com/molen-sim/molen/internal/state/workers"
)

func TestTheOverflowFillsItsBatchesAndKeepsItsOrder(t *testing.T) {
	const bodies = 200
	s := &Solver{Bodies: make([]Body, 1+bodies)}
	for a := int32(1); a <= bodies; a++ {
		s.Bodies[a].InvMass = 1
		for b := a + 1; b <= bodies; b++ {
			s.Contacts = append(s.Contacts, Contact{A: a, B: b, Count: 1, Normal: F3{Y: 1}})
		}
	}
	var pool workers.Pool
	pool.Start(1)
	defer pool.Stop()
	if s.Step(1.0/60, &pool); len(s.batches) > len(s.Contacts)/(width-2) {
		t.Errorf("%d contacts take %d batches", len(s.Contacts), len(s.batches))
	}
	var last [1 + bodies]struct{ batch, contact int32 }
	for i, b := range s.colours[overflow] {
		for lane, contact := range b.contacts[:b.used] {
			for _, body := range []int32{b.a[lane], b.b[lane]} {
				if last[body].batch > int32(i) || last[body].contact > contact {
					t.Fatalf("body %d meets contact %d out of turn", body, contact)
				}
				last[body].batch, last[body].contact = int32(i+1), contact
			}
		}
	}
}
