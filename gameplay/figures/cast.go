package figures

import (
	"maps"

	"github.com/molen-sim/molen/internal/grouping"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Failure is something wrong with a figure or an attachment. Each is emitted once.
type Failure struct {
	Entity kernel.ID `json:"entity"`
	Code   string    `json:"code"` // "invalid-descriptor", "parent-not-figure" or "unknown-socket"
}

// Failures is the event "figures-error".
var Failures = kernel.DefineEvent[Failure]("figures-error")

// A cast is what one world knows of its figures, beyond their components.
type cast struct {
	world     *kernel.World
	actors    map[kernel.ID]*actor
	skeletons map[shape]*Skeleton
	riders    *kernel.Rows1[Rider]
	seated    *grouping.Index[Rider]
	stances   [2]stance // scratch

	reported map[report]bool
	posed    []*actor // those whose pose is fixed, if posedAt is the world's tick
	posedAt  int64
}

type report struct{ entity, code string }

// An actor is what follows from an entity's figure, and its pose in this tick.
type actor struct {
	name     string
	revision uint64    // of Figures, when the fields below were read
	skeleton *Skeleton // nil if the preset is unknown
	seed     uint32

	manual               bool
	speedSource          string
	turnRate, blendTicks float64
	speed, strideRate    float64 // the last that were worked out
	heading              heading

	posed bool
	pose  pose
}

// maxSkeletons bounds the shared skeletons, since a tweened height makes one a tick.
const maxSkeletons = 4096

// peek returns nil for an entity with no figure.
func (c *cast) peek(id kernel.ID) *actor {
	a, revision := c.actors[id], Figures.Revision(c.world)
	if a != nil && revision != 0 && a.revision == revision {
		return a
	}
	f := Figures.View(c.world, id)
	if f == nil {
		return nil
	}
	if a == nil {
		c.forgetFormerFigures()
		a = c.actor(id, c.world.Name(id))
	}
	if skeleton := c.skeletonOf(f); skeleton != a.skeleton {
		a.skeleton, a.speed, a.strideRate = skeleton, 0, 0
	}
	a.revision, a.seed = revision, kernel.SeedWord(value.String(f.Seed.Or(a.name)))
	a.manual, a.speedSource = f.Facing.Or("") == "manual", f.SpeedSource.Or("auto")
	a.turnRate, a.blendTicks = f.TurnRate.Or(10), f.BlendTicks.Or(12)
	return a
}

func (c *cast) actor(id kernel.ID, name string) *actor {
	if c.actors[id] == nil {
		c.actors[id] = &actor{name: name}
	}
	return c.actors[id]
}

func (c *cast) forgetFormerFigures() {
	if len(c.actors) > 2*Figures.Count(c.world)+len(c.posed)+64 {
		maps.DeleteFunc(c.actors, func(id kernel.ID, a *actor) bool { return !a.posed && !Figures.Has(c.world, id) })
	}
}

func (c *cast) skeletonOf(f *Figure) *Skeleton {
	s, known := f.shape()
	if !known {
		return nil
	}
	skeleton := c.skeletons[s]
	if skeleton == nil {
		if len(c.skeletons) >= max(maxSkeletons, 2*len(c.actors)) {
			clear(c.skeletons)
		}
		skeleton = s.skeleton()
		c.skeletons[s] = skeleton
	}
	return skeleton
}

// find returns nil for an entity that is no valid figure, and reports one that is invalid.
func (c *cast) find(id kernel.ID) (*actor, error) {
	a := c.peek(id)
	if a != nil && a.skeleton == nil {
		return nil, c.report(id, "invalid-descriptor")
	}
	return a, nil
}

func (c *cast) report(id kernel.ID, code string) error {
	key := report{c.world.Name(id), code}
	if c.reported[key] {
		return nil
	}
	c.reported[key] = true
	return Failures.Emit(c.world, Failure{id, code})
}

// fixPose returns the pose of a valid figure, which stays the same for the rest of the tick.
func (c *cast) fixPose(id kernel.ID, a *actor) *pose {
	if c.posedAt != c.world.Tick() {
		c.releasePoses()
	}
	if !a.posed || a.pose.jointCount() != len(a.skeleton.Joints) {
		a.pose.read(c.world, id, a)
		c.hold(a)
	}
	return &a.pose
}

func (p *pose) jointCount() int {
	if p.loaded != nil {
		return len(p.loaded)
	}
	return len(p.skeleton.Joints)
}

func (c *cast) hold(a *actor) {
	if !a.posed {
		a.posed, c.posed = true, append(c.posed, a)
	}
}

func (c *cast) releasePoses() {
	for _, a := range c.posed {
		a.posed = false
	}
	c.posed, c.posedAt = c.posed[:0], c.world.Tick()
}

// socket fixes the pose of a valid figure, and returns the frame of a socket if it has it.
func (c *cast) socket(id kernel.ID, a *actor, name string) (Frame, bool) {
	p, socket := c.fixPose(id, a), a.skeleton.socket(name)
	if socket == nil {
		return Frame{}, false
	}
	var posed frames
	p.evaluate(a.skeleton.Joints[socket.Joint].chain, &c.stances, &posed)
	return posed.at(socket), true
}
