package main

import (
	"fmt"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

const check2d = "check2d@9.36.4"

// crowdStep gives the same bodies to a collision library, which moves them and pushes them
// apart as crowd does. The contacts in a step show that both have the same work.
func crowdStep() []row {
	const work, settle, rounds = "A step of `crowd`", 30, 24
	library, err := startNode("check2d.cjs", check2d)
	if err != nil {
		return []row{{work: work + ", beside check2d", detail: err.Error()}}
	}
	defer library.stop()
	w := start("crowd")
	addColliders(library, w)
	timed(settle, stepper(w))()
	library.steps(settle)()
	t := takeTurns(rounds, timed(stepsPerTurn, stepper(w)), library.steps(stepsPerTurn))
	detail := fmt.Sprintf("%s; %d contacts a step against %.0f", against(t[0], t[1]), contactsInAStep(w), library.ask("contacts"))
	return []row{{work, ratio(t[1], t[0]), "× check2d's speed, in Node", goal{}, detail}}
}

func addColliders(library *peer, w *kernel.World) {
	for id := range w.Entities() {
		pos, collider := kernel.Transforms.View(w, id).Pos, physics.Colliders.View(w, id)
		if half := w.Get(id, "collider").Get("halfExtents"); half.Defined() {
			library.ask(fmt.Sprintf("box %v %v %v %v", pos[0], pos[2], half.At(0), half.At(1)))
			continue
		}
		vel := physics.KinematicBodies.View(w, id).Vel
		library.ask(fmt.Sprintf("circle %v %v %v %v %v", pos[0], pos[2], collider.Radius.Or(0.5), vel[0], vel[2]))
	}
}

func contactsInAStep(w *kernel.World) (contacts int) {
	stop := w.Observe(kernel.Observer{Event: func(e *kernel.Event) {
		if e.Type == "collision" {
			contacts++
		}
	}})
	defer stop()
	must.Do(w.Step())
	return contacts
}
