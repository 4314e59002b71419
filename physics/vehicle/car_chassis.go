package vehicle

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

// A chassis is the box of a four-wheel car: its width, height and length, and the height of its centre.
type chassis [4]float64

func (d design) chassis() chassis { return chassis{d.Size[0], d.Size[1], d.Size[2], d.CenterHeight} }

// shaped returns a collider with the chassis' shape and place, and a density that gives it the mass.
func (b chassis) shaped(collider rigid.Collider, mass float64) rigid.Collider {
	half := dmath.Vec3(b[:3]).Scale(0.5)
	collider.Shape, collider.Offset = rigid.Cuboid(half[0], half[1], half[2]), kernel.Some(dmath.Vec3{0, b[3], 0})
	collider.Density = kernel.Some(float64(mass / float64(float64(b[0]*b[1])*b[2])))
	return collider
}

// isColliderOf tells the box that the plugin made from a collider that the game chose.
func (b chassis) isColliderOf(w *kernel.World, id kernel.ID) bool {
	collider, made := rigid.Colliders.View(w, id), b.shaped(rigid.Collider{}, 1)
	return collider != nil && collider.Offset == made.Offset && value.Equal(collider.Shape.JSON, made.Shape.JSON)
}

// checkBody refuses a body that would move against the car's model.
func checkBody(w *kernel.World, id kernel.ID, d design) error {
	body := rigid.Bodies.View(w, id)
	switch {
	case body == nil || d.hosted || d.onBody() == (body.Kind == rigid.Dynamic):
		return nil
	case d.onBody():
		return fmt.Errorf(`rigidbody.body is %q; expected "dynamic" for a fourWheel car`, body.Kind.Names()[body.Kind])
	}
	return errors.New(`rigidbody.body is "dynamic"; expected "kinematicPosition" or none, since a singleTrack car moves itself`)
}

// fitFleet brings every car's body and collider into line with its definition.
func (s *carSystem) fitFleet() error {
	onBodies := 0
	for i := range s.fleet {
		c := &s.fleet[i]
		if err := s.fit(c); err != nil {
			return blame(s.world, c.id, err)
		}
		if c.onBody() {
			onBodies++
		}
	}
	if len(s.fitted) > onBodies {
		maps.DeleteFunc(s.fitted, func(id kernel.ID, _ chassis) bool {
			i, listed := s.places[id]
			return !listed || !s.fleet[i].onBody()
		})
	}
	return nil
}

func (s *carSystem) fit(c *listedCar) error {
	w := s.world
	was, wasOnBody := s.fitted[c.id]
	if wasOnBody && !c.onBody() && CarStates.Has(w, c.id) {
		if body := rigid.Bodies.View(w, c.id); body != nil && body.Kind == rigid.Dynamic {
			s.removeBody(c, was)
			return nil
		}
	}
	if err := checkBody(w, c.id, c.design); err != nil || !c.onBody() {
		return err
	}
	if !rigid.Bodies.Has(w, c.id) {
		if err := s.addBody(c); err != nil {
			return err
		}
	}
	now := c.chassis()
	if now != was {
		s.fitted[c.id] = now
	}
	switch {
	case !rigid.Colliders.Has(w, c.id):
		slippery := rigid.Collider{Friction: kernel.Some(0.1)} // so that it glances off walls
		return rigid.Colliders.Set(w, c.id, now.shaped(slippery, c.Mass))
	case wasOnBody && now != was && was.isColliderOf(w, c.id):
		return rigid.Colliders.Set(w, c.id, now.shaped(*rigid.Colliders.View(w, c.id), c.Mass))
	}
	return nil
}

// addBody keeps the speed of a car that was moving under another model.
func (s *carSystem) addBody(c *listedCar) error {
	w := s.world
	state, running := CarStates.Get(w, c.id)
	if err := rigid.Bodies.Set(w, c.id, rigid.Body{}); err != nil || !running || state.Linear == (dmath.Vec3{}) || rigid.Motions.Has(w, c.id) {
		return err
	}
	s.rollWheels(c)
	return rigid.Motions.Set(w, c.id, rigid.Motion{Linear: state.Linear, Angular: state.Angular})
}

// removeBody takes away what moved a car that the rigid engine is no longer to move.
func (s *carSystem) removeBody(c *listedCar, was chassis) {
	w := s.world
	if was.isColliderOf(w, c.id) {
		w.Remove(c.id, rigid.Colliders.Name())
	}
	for _, name := range []string{rigid.Bodies.Name(), rigid.Forces.Name(), rigid.Motions.Name()} {
		w.Remove(c.id, name)
	}
	s.rollWheels(c)
}

// rollWheels starts the wheels afresh at the car's speed, since each model numbers them in its own way.
func (s *carSystem) rollWheels(c *listedCar) {
	state := s.newState.Amend(c.id)
	state.Wheels = c.Coasting(state.Speed).Wheels
}

// fittedChassis has the chassis of each car that was on a rigid body in the last tick.
type fittedChassis map[kernel.ID]chassis

func (f fittedChassis) replace(with fittedChassis) {
	clear(f)
	maps.Copy(f, with)
}

// provider is Unchecked, so that it changes no hash of a car whose definition stays the same.
func (f fittedChassis) provider(w *kernel.World) kernel.Provider {
	return kernel.Provider{
		Name: "$chassis", Unchecked: true,
		Save: func() value.Value { return f.save(w) },
		Load: func(saved value.Value) (commit func(), err error) { return f.load(w, saved) },
		Copy: func(reuse any) any {
			copied, ok := reuse.(fittedChassis)
			if !ok {
				copied = fittedChassis{}
			}
			copied.replace(f)
			return copied
		},
		Restore: func(copied any) { f.replace(copied.(fittedChassis)) },
	}
}

func (f fittedChassis) save(w *kernel.World) value.Value {
	if len(f) == 0 {
		return value.Value{}
	}
	members := make([]value.Member, 0, len(f))
	for id, box := range f { //dmath:allow they are sorted below
		members = append(members, value.M(w.Name(id), value.Numbers(box[:]...)))
	}
	slices.SortFunc(members, func(a, b value.Member) int { return cmp.Compare(a.Key, b.Key) })
	return value.Object(members...)
}

func (f fittedChassis) load(w *kernel.World, saved value.Value) (commit func(), err error) {
	if saved.Defined() && saved.Kind() != value.KindObject {
		return nil, value.Mismatch("an object", saved)
	}
	boxes := make([]chassis, saved.Len())
	for i := range boxes {
		numbers := saved.At(i)
		for k := range boxes[i] {
			if numbers.Kind() != value.KindArray || numbers.Len() != len(boxes[i]) || numbers.At(k).Kind() != value.KindNumber {
				return nil, value.Within(value.Mismatch("an array of 4 numbers", numbers), saved.Key(i))
			}
			boxes[i][k] = numbers.At(k).Float()
		}
	}
	return func() {
		clear(f)
		for i, box := range boxes {
			f[w.ID(saved.Key(i))] = box
		}
	}, nil
}
