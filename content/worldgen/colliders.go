package worldgen

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

// maxColliders is the most entities that a batch's colliders may take.
const maxColliders = 50_000

// obstacles adds the colliders of an output to a scene, and keeps the first error.
type obstacles struct {
	to    kernel.SceneEntities
	count int
	err   error
}

// hidden keeps a collider from being drawn over what it stands for.
var hidden = value.M("renderable", value.MustParse(`{"visible": false}`))

func (c *obstacles) add(name string, at dmath.Vec3, yaw float64, collider value.Member) {
	if c.count++; c.err == nil && c.count > maxColliders {
		c.err = fmt.Errorf("with those of %q, there are more than %d colliders", name, maxColliders)
	} else if c.err == nil {
		rot := dmath.Yaw(yaw)
		transform := value.Object(value.M("pos", value.Numbers(at[:]...)), value.M("rot", value.Numbers(rot[:]...)))
		c.err = c.to.Add("worldgen:"+name, value.Object(value.M("transform", transform), collider, hidden))
	}
}

func rigidCollider(shape rigid.Shape) value.Member {
	return value.M("collider3d", value.Object(value.M("shape", shape.JSON)))
}

var staticCollider = value.MustParse(`{"layer": 1, "mask": 4294967295, "isStatic": true}`)

func planarCollider(shape string, size value.Member) value.Member {
	return value.M("collider", staticCollider.With(value.M("shape", value.String(shape)), size))
}

// addColliders makes the buildings and the trunks of trees solid.
func (o *Output) addColliders(to kernel.SceneEntities, isRigid bool) error {
	c := &obstacles{to: to}
	for _, b := range o.buildings {
		if isRigid {
			c.addRigid(b)
		} else if b.bottom <= b.Base { // one can walk under the rest
			c.addPlanar(b)
		}
	}
	for _, set := range o.sets {
		for i, in := range set.instances {
			name, radius, half := fmt.Sprint(set.id, ":", i), mul(trunkRadius, in.scale()[0]), mul(1.5, in.scale()[1])
			switch {
			case !strings.HasPrefix(set.model, treePrefix) || radius == 0 || half == 0:
			case isRigid:
				c.add(name, in.position().Add(up.Scale(half)), 0, rigidCollider(rigid.Capsule(half, radius)))
			default:
				c.add(name, in.position(), 0, planarCollider("circle", value.M("radius", value.Number(radius))))
			}
		}
	}
	return c.err
}

func (c *obstacles) addRigid(b solid) {
	half := div(b.eaves-b.bottom, 2)
	for i, w := range b.wings {
		c.add(fmt.Sprint(b.Identity, ":", i), lift(w.centre, b.bottom+half), dmath.Atan2(-w.axis[1], w.axis[0]), rigidCollider(rigid.Cuboid(w.half[0], half, w.half[1])))
	}
	if b.wings == nil {
		var s surfaces
		s.prism(paint{}, b.rings, b.bottom, b.eaves)
		m := s.merged()
		c.add(b.Identity+":0", dmath.Vec3{}, 0, rigidCollider(rigid.Trimesh(m.points, m.indices)))
	}
}

// addPlanar fills the wings with boxes. Those cannot turn, so a slanting wall takes a row of small ones.
func (c *obstacles) addPlanar(b solid) {
	n := 0
	box := func(r ring) {
		around := boundsOf(r)
		half := around.high.Sub(around.low).Scale(0.5)
		c.add(fmt.Sprint(b.Identity, ":", n), lift(around.low.Add(half), b.Base), 0, planarCollider("aabb", value.M("halfExtents", value.Numbers(max(half[0], 0.1), max(half[1], 0.1)))))
		n++
	}
	if b.wings != nil && dmath.Abs(mul(b.box.axis[0], b.box.axis[1])) < slack {
		for _, w := range b.wings {
			box(w.grown(0))
		}
		return
	}
	for _, r := range b.rings {
		for i, from := range r {
			along := r.at(i + 1).Sub(from)
			steps := dmath.ClampInt(dmath.Ceil(mul(2, min(dmath.Abs(along[0]), dmath.Abs(along[1])))), 1, maxColliders+1)
			for k := 0; k < steps && c.err == nil; k++ {
				start := from.Add(along.Scale(div(float64(k), float64(steps))))
				box(ring{start, start.Add(along.Scale(div(1, float64(steps))))})
			}
		}
	}
}
