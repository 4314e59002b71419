package space

import (
	"cmp"

	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
	"github.com/molen-sim/molen/value"
)

type jointMemory struct {
	Other     string               `json:"other"`
	Kind      uint8                `json:"kind"`
	Digest    uint64               `json:"digest"`
	Holding   bool                 `json:"holding"`   // both bodies exist
	Reference geom.Quat            `json:"reference"` // of A in B's frame, when it took hold
	Impulses  solver.JointImpulses `json:"impulses"`
}

// jointReadings are the part of a joint's memory that a save may lack. It is left out while it is zero.
type jointReadings struct {
	Angle  float64  `json:"angle"`  // of a hinge that counts its turns
	Length float64  `json:"length"` // between the anchors of a distance joint, when it took hold
	Force  geom.Vec `json:"force"`
	Torque geom.Vec `json:"torque"`
}

var readingsShape = formOf[jointReadings]()

func (j *joint) appendMemory(b []byte) []byte {
	if b = jointShape.append(b, &j.memory); j.readings == (jointReadings{}) {
		return b
	}
	return readingsShape.append(b, &j.readings)
}

func (j *joint) saveMemory() value.Value {
	if j.readings == (jointReadings{}) {
		return jointShape.json(&j.memory)
	}
	return jointShape.json(&j.memory).With(value.M("readings", readingsShape.json(&j.readings)))
}

func (j *joint) loadMemory(doc value.Value) error {
	readings := doc.Get("readings")
	if !readings.Defined() {
		return jointShape.read(&j.memory, doc)
	}
	return cmp.Or(jointShape.read(&j.memory, doc.With(value.M("readings", value.Value{}))), value.Within(readingsShape.read(&j.readings, readings), "readings"))
}
