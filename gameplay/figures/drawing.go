package figures

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/gameplay/figures/internal/body"
	"github.com/molen-sim/molen/kernel"
)

// A drawer gives pictures and the view feed the joints of figures, and their bodies.
type drawer struct {
	*cast
	bodies map[appearance]*drawing.Body
	names  map[bool][]string // by whether it is a quadruped
}

// An appearance is all that a body depends on.
type appearance struct {
	skeleton    *Skeleton
	preset      string
	proportions kernel.Opt[Proportions]
	features    kernel.Opt[Features]
	palette     kernel.Opt[Palette]
	astride     float64
}

func addDrawer(c *cast) {
	d := &drawer{cast: c, bodies: map[appearance]*drawing.Body{}, names: map[bool][]string{}}
	drawing.Add(c.world, drawing.Drawer{Skeletons: &drawing.Skeletons{
		Any:          func() bool { return Figures.Count(c.world) > 0 },
		AppendJoints: d.appendJoints, Names: d.jointNames, Body: d.body,
	}})
}

// valid returns nil for an entity that is no valid figure. Unlike find, it reports nothing.
func (d *drawer) valid(id kernel.ID) *actor {
	if Figures.Count(d.world) == 0 {
		return nil
	}
	if a := d.peek(id); a != nil && a.skeleton != nil {
		return a
	}
	return nil
}

// appendJoints gives the pose of the tick that has just run, since that placed what the figure holds.
func (d *drawer) appendJoints(joints []drawing.Joint, id kernel.ID) []drawing.Joint {
	a := d.valid(id)
	if a == nil {
		return joints
	}
	var p pose
	var posed frames
	p.readAt(d.world, id, a, max(d.world.Tick()-1, 0))
	p.evaluate(a.skeleton.all(), &d.stances, &posed)
	for i := range a.skeleton.Joints {
		at, q := &posed[i].Pos, &posed[i].Rot
		joints = append(joints, drawing.Joint{
			Position: [3]float32{float32(at[0]), float32(at[1]), float32(at[2])},
			Rotation: [4]float32{float32(q[0]), float32(q[1]), float32(q[2]), float32(q[3])},
		})
	}
	return joints
}

func (d *drawer) jointNames(id kernel.ID) []string {
	a := d.valid(id)
	if a == nil {
		return nil
	}
	if d.names[a.skeleton.Quadruped] == nil {
		d.names[a.skeleton.Quadruped] = rigOf(a.skeleton).Names
	}
	return d.names[a.skeleton.Quadruped]
}

func (d *drawer) body(id kernel.ID) *drawing.Body {
	a := d.valid(id)
	if a == nil {
		return nil
	}
	f := Figures.View(d.world, id)
	key := appearance{a.skeleton, f.Preset, f.Proportions, f.Features, f.Palette, d.astride(id)}
	if d.bodies[key] == nil {
		if len(d.bodies) > 2*Figures.Count(d.world)+64 { // a tweened height makes one a tick
			clear(d.bodies)
		}
		d.bodies[key] = body.New(d.world.Get(id, Figures.Name()), rigOf(a.skeleton), key.astride)
	}
	return d.bodies[key]
}

// astride returns the trunk radius of the animal on which a figure sits, or 0. It is also 0 if
// the game has posed the figure's legs itself.
func (d *drawer) astride(id kernel.ID) float64 {
	rider := Riders.View(d.world, id)
	if rider == nil {
		return 0
	}
	if intent := Intents.View(d.world, id); intent != nil {
		goals, _ := intent.IK.Get()
		bent := intent.Overrides.Get("upperLeg.l").Defined() || intent.Overrides.Get("upperLeg.r").Defined()
		if bent || intent.Mode.Or(Sit) != Sit || goals.LeftFoot.Present() || goals.RightFoot.Present() {
			return 0
		}
	}
	if mount := d.valid(rider.Vehicle); mount != nil && mount.skeleton.Quadruped {
		return mount.skeleton.TrunkRadius
	}
	return 0
}

func rigOf(s *Skeleton) body.Rig {
	rig := body.Rig{Socket: func(name string) dmath.Vec3 { return s.socket(name).Pos }}
	for _, j := range s.Joints {
		rig.Names, rig.Parents, rig.Offsets = append(rig.Names, j.Name), append(rig.Parents, j.Parent), append(rig.Offsets, j.Offset)
	}
	return rig
}
