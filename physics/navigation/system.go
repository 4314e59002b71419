package navigation

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
)

type system struct {
	world      *kernel.World
	gridCache  *gridCache
	rows       *kernel.Rows2[kernel.Transform, Agent]
	transforms *kernel.Amender[kernel.Transform]
	agents     *kernel.Amender[Agent]
	watches    watchList

	// The rest lasts for one step, and is kept for its memory.
	costGrid *costGrid // nil if there is no grid
	walkers  []walker
	crowd    crowd
	rooted   rootedAgents
	gathered map[dmath.Vec2]int32 // how many agents have ended a walk to each goal
	endings  []ending
	dt       float64
	near     []*body
	digest   kernel.Opt[uint32] // see layout
	jams     jams
	detours  detourSearch
	due      []int32 // places in watches
}

// A walker is an agent on its way through one tick.
type walker struct {
	id      kernel.ID
	agent   Agent
	changed bool       // agent is no longer what the world has
	steered Status     // what steer said, whatever its watch made of that
	watch   int32      // 1 + its place in watches, once they are linked; 0 for none
	toward  dmath.Vec2 // where steer sent it
	aim     dmath.Vec2 // the goal, or where the followed entity stood
	refused dmath.Vec2 // a move that it did not make, since the gap was too narrow
}

type ending struct {
	Ending
	event *kernel.EventOf[Ending]
}

func newSystem(w *kernel.World, s *gridCache) *system {
	return &system{
		world: w, gridCache: s, rows: kernel.Query2(w, kernel.Transforms.Read(), Agents.Read()),
		transforms: kernel.Transforms.Amender(w), agents: Agents.Amender(w), gathered: map[dmath.Vec2]int32{},
	}
}

// step moves every agent by where the others stood when it began. Listeners run
// last, so nothing changes under it.
func (s *system) step(t *kernel.Tick) error {
	found, err := s.gridCache.update()
	if err != nil {
		return err
	}
	if s.costGrid = nil; found {
		s.costGrid = &s.gridCache.costGrid
		s.gridCache.fields.beginRound()
	}
	if err := s.muster(); err != nil {
		return err
	}
	terrain, _ := kernel.Lookup[*physics.Terrain](s.world)
	s.endings, s.dt, s.digest = s.endings[:0], t.Dt, kernel.Opt[uint32]{}
	for i := range s.walkers {
		if err := s.move(&s.walkers[i], &s.crowd.bodies[i], terrain); err != nil {
			return err
		}
	}
	s.supervise(t.Number)
	for _, e := range s.endings {
		if err := e.event.Emit(s.world, e.Ending); err != nil {
			return err
		}
	}
	return nil
}

func (s *system) muster() error {
	s.walkers, s.crowd.bodies = s.walkers[:0], s.crowd.bodies[:0]
	clear(s.gathered)
	widest := 1e-9
	for row := range s.rows.All() {
		radius := row.B.Radius.Or(defaultRadius)
		if radius <= 0 {
			return engines.NotPositive(s.world, row.ID, "navAgent.radius", radius)
		}
		if row.B.Speed < 0 {
			return fmt.Errorf("entity %q: navAgent.speed is %v; expected 0 or above", s.world.Name(row.ID), row.B.Speed)
		}
		widest = max(widest, radius)
		s.crowd.bodies = append(s.crowd.bodies, body{at: ground(row.A), radius: radius, place: int32(len(s.walkers))})
		s.walkers = append(s.walkers, walker{})
		k := &s.walkers[len(s.walkers)-1]
		k.id, k.agent = row.ID, *row.B
		k.aim, _ = row.B.Goal.Get()
		if goal, ok := row.B.Reached.Get(); ok {
			s.gathered[goal]++
		}
		if target, ok := row.B.Follow.Get(); ok {
			if at := kernel.Transforms.View(s.world, target); at != nil {
				k.aim = ground(at)
			} else {
				k.agent.Follow, k.agent.Status, k.changed = kernel.Opt[kernel.ID]{}, kernel.Some(Idle), true
			}
		}
	}
	s.crowd.sort(widest)
	s.listRooted()
	return nil
}

// stride returns how far an agent can go in a tick.
func (s *system) stride(k *walker) float64 {
	stride := float64(k.agent.Speed * s.dt)
	if s.costGrid != nil && stride > s.costGrid.side {
		return s.costGrid.side
	}
	return stride
}

func (s *system) move(k *walker, b *body, terrain *physics.Terrain) error {
	stride := s.stride(k)
	push, touches := s.crowd.push(b)
	toward, status := s.steer(k, b, touches)
	k.toward, k.steered = toward, status
	if s.watches.overruling {
		toward, status = s.overrule(k, b, touches)
	}
	if status != Moving || k.agent.Status != kernel.Some(Moving) || k.agent.Reached.Present() {
		s.report(k, status)
	}
	if k.changed {
		*s.agents.Amend(k.id) = k.agent
	}
	walkX, walkZ := shorten(toward[0]-b.at[0], toward[1]-b.at[1], stride)
	x, z := walkX, walkZ
	if pushX, pushZ := push[0], push[1]; touches {
		// Veering to one side lets two that meet head on get past each other.
		if float64(walkX*pushX)+float64(walkZ*pushZ) < 0 {
			pushX, pushZ = pushX-float64(pushZ*0.25), pushZ+float64(pushX*0.25)
		}
		x, z = shorten(walkX+pushX, walkZ+pushZ, stride)
	}
	if x == 0 && z == 0 {
		return nil
	}
	x, z = s.slide(&b.at, b.at[0]+x, b.at[1]+z)
	if len(s.rooted.bodies) > 0 && s.squeezes(k, b.at, dmath.Vec2{x, z}) {
		k.refused, x, z = dmath.Vec2{x, z}.Sub(b.at), b.at[0], b.at[1]
	}
	length := dmath.Sqrt(square(walkX, walkZ))
	if !dmath.IsFinite(x) || !dmath.IsFinite(z) || !dmath.IsFinite(length) {
		return engines.Overflow(s.world, k.id, "position")
	}
	at := s.transforms.Amend(k.id)
	if at.Pos[0], at.Pos[2] = x, z; terrain != nil {
		at.Pos[1] = terrain.HeightAt(x, z)
	}
	if length > 1e-9 {
		at.Rot = kernel.Some(facing(walkX, float64(walkZ/length)))
	}
	return nil
}

// report notes a status, and what follows from the end of a walk.
func (s *system) report(k *walker, status Status) {
	a := &k.agent
	ended, isNew := status == Arrived || status == Blocked, status != a.Status.Or(Idle)
	switch {
	case status == Idle && (a.Status.Or(Idle) == Arrived || a.Status.Or(Idle) == Blocked) && a.Reached.Present():
		return // it goes on showing how its walk ended
	case ended && !a.Follow.Present() && (status == Arrived || k.steered == Blocked): // agents in the way may yet leave
		a.Goal, a.Reached, isNew = kernel.Opt[dmath.Vec2]{}, a.Goal, true
	case status != Idle && a.Reached.Present():
		a.Reached, isNew = kernel.Opt[dmath.Vec2]{}, true
	}
	if !isNew {
		return
	}
	a.Status, k.changed = kernel.Some(status), true
	if ended && k.steered != Moving {
		s.watches.forget(k.id)
	}
	if status == Arrived {
		s.endings = append(s.endings, ending{Ending{k.id, a.Follow}, Arrivals})
	} else if ended {
		s.endings = append(s.endings, ending{Ending{k.id, a.Follow}, Blockages})
	}
}

// facing returns the turn about y whose cosine is given, to the side of x.
func facing(x, cosine float64) dmath.Quat {
	half := float64(min(max(cosine, -1), 1) * 0.5)
	sine := dmath.Sqrt(0.5 - half)
	if x < 0 {
		sine = -sine
	}
	return dmath.Quat{0, sine, 0, dmath.Sqrt(0.5 + half)}
}
