package vehicle

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid"
)

// A Place is where a vehicle starts. It faces by Yaw or by Dir, and with neither along +Z.
type Place struct {
	Pos   dmath.Vec3             `json:"pos"`
	Yaw   kernel.Opt[float64]    `json:"yaw"`
	Dir   kernel.Opt[dmath.Vec3] `json:"dir"`
	Speed kernel.Opt[float64]    `json:"speed"` // along its nose; 0
}

func (p *Place) rotation() (dmath.Quat, error) {
	dir, aimed := p.Dir.Get()
	nose := geom.VecOf(dir).Unit(geom.Vec{})
	switch speed := p.Speed.Or(0); {
	case !(geom.VecOf(p.Pos).Len() <= 1e9):
		return dmath.Quat{}, fmt.Errorf("pos is %v; expected a place within 1e9 of the origin", p.Pos)
	case !(speed >= 0 && speed <= maxMotion):
		return dmath.Quat{}, fmt.Errorf("speed is %v; expected 0 to %v", speed, maxMotion)
	case !dmath.IsFinite(p.Yaw.Or(0)):
		return dmath.Quat{}, fmt.Errorf("yaw is %v; expected a finite number", p.Yaw.Or(0))
	case !aimed:
		return dmath.Yaw(p.Yaw.Or(0)), nil
	case p.Yaw.Present():
		return dmath.Quat{}, errors.New("the place has both yaw and dir; expected one")
	case nose == geom.Vec{}:
		return dmath.Quat{}, fmt.Errorf("dir is %v; expected a direction", dir)
	}
	return dmath.LookAlong(nose.Array(), dmath.Vec3{0, 1, 0}), nil
}

// Reset puts a car or an aircraft at a place, with no input and nothing left of its past.
func Reset(w *kernel.World, id kernel.ID, to Place) error {
	if err := w.Charge(stepsPerDefinition); err != nil {
		return err
	}
	if err := checkVehicle(w, id); err != nil {
		return err
	}
	rot, err := to.rotation()
	if err != nil {
		return err
	}
	speed := to.Speed.Or(0)
	velocity := geom.QuatOf(rot).Rotate(geom.V(0, 0, speed)).Array()
	if Cars.Has(w, id) {
		err = resetCar(w, id, speed, velocity)
	} else {
		err = errors.Join(PlaneStates.Set(w, id, PlaneState{Velocity: velocity}), PlaneInputs.Set(w, id, PlaneInput{}))
	}
	if err != nil {
		return err
	}
	return kernel.Transforms.Patch(w, id, func(t *kernel.Transform) { t.Pos, t.Rot = to.Pos, kernel.Some(rot) })
}

func resetCar(w *kernel.World, id kernel.ID, speed float64, velocity dmath.Vec3) error {
	d, err := currentDesign(w, id)
	if err != nil {
		return err
	}
	state := CarState(d.Coasting(speed))
	if state.Linear = velocity; d.onBody() {
		err = rigid.Motions.Set(w, id, rigid.Motion{Linear: velocity})
	}
	return errors.Join(err, CarStates.Set(w, id, state), CarInputs.Set(w, id, CarInput{}))
}

func checkVehicle(w *kernel.World, id kernel.ID) error {
	if !kernel.Transforms.Has(w, id) || Cars.Has(w, id) == Planes.Has(w, id) {
		return fmt.Errorf("entity %q is no vehicle; expected a transform, and either a car or a plane", w.Name(id))
	}
	return nil
}
