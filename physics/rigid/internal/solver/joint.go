package solver

import (
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

// A JointKind says what motion a joint leaves free.
type JointKind uint8

// The kinds of joint.
const (
	Fixed     JointKind = iota // none
	Revolute                   // turning about the axis
	Spherical                  // all turning
	Prismatic                  // sliding along the axis
)

// A Joint ties two bodies.
type Joint struct {
	Kind           JointKind
	A, B           int32
	FromA, FromB   geom.Vec  // from each centre of mass to its anchor, in the world's frame
	Gap            geom.Vec  // from A's anchor to B's
	FrameA, FrameB geom.Quat // equal in the reference pose; the axis is their +X

	// Limits are on B's angle or travel. A spherical joint's is a cone of half-angle Upper.
	Limited                bool
	Lower, Upper           float64
	MotorSpeed, MotorForce float64 // with no force there is no motor

	Impulses JointImpulses // in and out
}

// JointImpulses are those of one sub-step, from which the next starts.
type JointImpulses struct {
	Linear  geom.Vec `json:"linear"`  // in the world's frame; a prismatic joint's in FrameA
	Angular geom.Vec `json:"angular"` // in FrameA
	Motor   float64  `json:"motor"`
	Lower   float64  `json:"lower"`
	Upper   float64  `json:"upper"`
}

// The share of its bodies' mobility by which a row gives. It keeps joints that repeat
// or contradict each other solvable.
const (
	linearGive  = 1e-4
	angularGive = 1e-5
	leastGive   = 1e-10
)

// maxRows is reached by five locks, a motor and two limits.
const maxRows = 8

type rowKind uint8

const (
	lockRow rowKind = iota
	motorRow
	limitRow
)

// A row is one number that a joint holds: at zero, above zero, or to a speed.
type row struct {
	kind    rowKind
	linear  geom.Vec    // its direction at B, and the opposite at A
	angular [2]geom.Vec // at A and at B
	value   float64
	impulse *float64 // among the joint's Impulses

	give, mass float64
	response   [2]spatial // of each body's velocity to a unit impulse
	change     float64    // of the impulse, in the pass under way
}

// A link is a joint during a step.
type link struct {
	joint *Joint
	nodes [2]int32 // of A and B
	inner int      // which of them is nearer the root of their tree
	arms  [2]geom.Vec
	count int
	rows  [maxRows]row // locks first
}

// measure rebuilds the rows for where the bodies have got to.
func (l *link) measure(a, b *shift) {
	j, turnA, turnB := l.joint, a.turned().Unit(), b.turned().Unit()
	l.count, l.arms = 0, [2]geom.Vec{turnA.Rotate(j.FromA), turnB.Rotate(j.FromB)}
	gap := j.Gap.Add(b.moved.Wide().Sub(a.moved.Wide())).Add(l.arms[1].Sub(j.FromB)).Sub(l.arms[0].Sub(j.FromA))
	frame := turnA.Mul(j.FrameA)
	axes, turn, held := frame.Mat(), frame.Conj().Mul(turnB.Mul(j.FrameB)), &j.Impulses
	if turn.W < 0 {
		turn = geom.Quat{X: -turn.X, Y: -turn.Y, Z: -turn.Z, W: -turn.W}
	}
	if j.Kind == Prismatic {
		l.arms[0] = l.arms[0].Add(gap)
		l.add(lockRow, l.along(axes.Y), gap.Dot(axes.Y), &held.Linear.Y)
		l.add(lockRow, l.along(axes.Z), gap.Dot(axes.Z), &held.Linear.Z)
	} else {
		l.add(lockRow, l.along(geom.Vec{X: 1}), gap.X, &held.Linear.X)
		l.add(lockRow, l.along(geom.Vec{Y: 1}), gap.Y, &held.Linear.Y)
		l.add(lockRow, l.along(geom.Vec{Z: 1}), gap.Z, &held.Linear.Z)
	}
	switch j.Kind {
	case Fixed, Prismatic:
		l.add(lockRow, about(axes.X), turn.X+turn.X, &held.Angular.X)
		l.add(lockRow, about(axes.Y), turn.Y+turn.Y, &held.Angular.Y)
		l.add(lockRow, about(axes.Z), turn.Z+turn.Z, &held.Angular.Z)
		if j.Kind == Prismatic {
			l.drive(l.along(axes.X))
			l.confine(l.along(axes.X), gap.Dot(axes.X))
		}
	case Revolute:
		axisB := turn.Rotate(geom.Vec{X: 1})
		l.add(lockRow, about(axes.Y), -axisB.Z, &held.Angular.Y)
		l.add(lockRow, about(axes.Z), axisB.Y, &held.Angular.Z)
		l.drive(about(axes.X))
		l.confine(about(axes.X), j.angle(turn))
	case Spherical:
		l.drive(about(axes.X))
		l.confineToCone(&axes, turn)
	}
}

// angle returns a hinge's angle, within half a turn of the middle of its limits.
func (j *Joint) angle(turn geom.Quat) float64 {
	if !j.Limited {
		return 0
	}
	middle := float64(j.Lower/2) + float64(j.Upper/2)
	return middle + dmath.WrapAngle(float64(2*dmath.Atan2(turn.X, turn.W))-middle)
}

// A direction is a way in which B can move against A.
type direction struct{ linear, atA, atB geom.Vec }

func (l *link) along(axis geom.Vec) direction {
	return direction{axis, axis.Cross(l.arms[0]), l.arms[1].Cross(axis)}
}

func about(axis geom.Vec) direction { return direction{atA: axis.Neg(), atB: axis} }

func (l *link) add(kind rowKind, d direction, value float64, impulse *float64) {
	r := &l.rows[l.count]
	r.kind, r.linear, r.angular[0], r.angular[1], r.value, r.impulse = kind, d.linear, d.atA, d.atB, value, impulse
	l.count++
}

func (l *link) drive(d direction) {
	if j := l.joint; j.MotorForce > 0 {
		l.add(motorRow, d, min(max(j.MotorSpeed, -MaxSpeed), MaxSpeed), &j.Impulses.Motor)
	}
}

func (l *link) confine(d direction, at float64) {
	if j := l.joint; j.Limited {
		l.add(limitRow, d, at-j.Lower, &j.Impulses.Lower)
		l.add(limitRow, direction{d.linear.Neg(), d.atA.Neg(), d.atB.Neg()}, j.Upper-at, &j.Impulses.Upper)
	}
}

func (l *link) confineToCone(axes *geom.Mat, turn geom.Quat) {
	if j := l.joint; j.Limited && j.Upper < math.Pi {
		axisB := turn.Rotate(geom.Vec{X: 1})
		back := geom.V(0, axisB.Z, -axisB.Y)
		l.add(limitRow, about(axes.Apply(back.Unit(geom.Vec{Y: 1}))), j.Upper-dmath.Atan2(back.Len(), axisB.X), &j.Impulses.Upper)
	}
}

// at returns what a unit impulse of the row does to A (side 0) or B.
func (r *row) at(side int) spatial {
	if side == 0 {
		return spatial{r.linear.Neg(), r.angular[0]}
	}
	return spatial{r.linear, r.angular[1]}
}

// speed returns how fast the row's value changes.
func (r *row) speed(a, b *spatial) float64 {
	return r.linear.Dot(b.linear.Sub(a.linear)) + r.angular[0].Dot(a.angular) + r.angular[1].Dot(b.angular)
}
