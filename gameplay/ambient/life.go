package ambient

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/boxtree"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

// life is what one world derives from its components. None of it is state.
type life struct {
	Options
	world *kernel.World
	id    kernel.ID
	seed  uint32

	inMatch, hasVehicles bool

	agents    *kernel.Rows2[Agent, kernel.Transform]
	observers *kernel.Rows2[Observer, kernel.Transform]
	riders    *kernel.Rows1[figures.Rider]
	setAgent  *kernel.Amender[Agent]
	setState  *kernel.Amender[State]
	setPose   *kernel.Amender[kernel.Transform]

	shape           lanes.Options
	graph           *lanes.Graph
	laneTree        *boxtree.Tree // of the graph's lanes; nil until a search needs it
	policy          policy
	ways, overrides value.Value // from which those two were made
	rebuilds        kernel.RebuildCharge[int]
	scenery         drawing.Model

	// The rest is filled in again by each system, and is kept only for its memory.
	actors     []actor
	traffic    []traffic // by lane
	busy       []*lanes.Lane
	passing    [][]*lanes.Move // by node: the movements that are under way or granted
	busyNodes  []int
	closed     []bool // by crossing
	watchers   []watcher
	obstacles  []obstacle
	applicants []*actor
	extra      []*actor
	overflowed *actor // one that has written a number that is not finite
	sites      [kinds]sites
	cars       []kernel.ID
}

// An actor is an agent during one system.
type actor struct {
	*Agent
	id      kernel.ID
	pose    *kernel.Transform
	lane    *lanes.Lane
	in, out *lanes.Move // into its lane and out of it, or nil
	ahead   *actor      // on its lane

	speed, s float64 // what it has decided on
	state    Activity
	arrived  *lanes.Stop
	gone     bool
	application
}

// traffic is who is on one lane.
type traffic struct {
	actors  []*actor // from its start to its end
	leaving []*actor // cars that have left it, and are not clear of the node
	load    float64  // the length of queue that its cars, and those bound for it, would make
	listed  bool
}

func newLife(w *kernel.World, o Options) *life {
	salt := value.String("ambient")
	if own := o.Block.Get("seedSalt"); own.Defined() {
		salt = own
	}
	l := &life{
		Options: o, world: w, id: w.ID(StateID), seed: lanes.Mix(kernel.SeedWord(w.Seed()), kernel.SeedWord(salt)),
		agents:    kernel.Query2(w, Agents.Read(), kernel.Transforms.Read()),
		observers: kernel.Query2(w, Observers.Read(), kernel.Transforms.Read()),
		riders:    kernel.Query1(w, figures.Riders.Read()),
		setAgent:  Agents.Amender(w), setPose: kernel.Transforms.Amender(w),
		setState: States.Amender(w), policy: newPolicy(o.Block, value.Value{}), inMatch: len(w.Match().Seats) > 0,
		hasVehicles: slices.ContainsFunc(w.Plugins(), func(p kernel.Plugin) bool { return p.Name == "vehicle" }),
	}
	on, largest := &l.policy.classes, l.dress(Car, pools[Car][3])
	l.shape = lanes.Options{
		Classes:  [3]bool{lanes.Road: on[Car].enabled, lanes.Rail: on[Train].enabled, lanes.Walk: on[Pedestrian].enabled},
		LeftHand: o.Block.Get("drivingSide").Text() == "left", Car: dmath.Vec2{largest.length, largest.width},
	}
	if terrain, ok := kernel.Lookup[*physics.Terrain](w); ok {
		l.shape.Ground = terrain.HeightAt
	}
	return l
}

func lifeOf(w *kernel.World) *life {
	l, _ := kernel.Lookup[*life](w)
	return l
}

// state returns the zero state if a script has destroyed its entity.
func (l *life) state() *State {
	if s := States.View(l.world, l.id); s != nil {
		return s
	}
	return &noState
}

var noState State

// refresh brings the policy and the graph up to date with the state.
func (l *life) refresh() error {
	s := l.state()
	if !value.Same(s.Policy, l.overrides) || !value.Same(s.Ways, l.ways) {
		if err := s.Validate(); err != nil { // loading a save does not check ranges
			return fmt.Errorf("the ambientState of %q: %w", StateID, err)
		}
	}
	if !value.Same(s.Policy, l.overrides) {
		l.policy, l.overrides = newPolicy(l.Block, s.Policy), s.Policy
	}
	if l.graph == nil || !value.Same(s.Ways, l.ways) && !value.Identical(s.Ways, l.ways) {
		g, err := lanes.Build(l.Block.Get("network"), s.Ways, l.shape)
		if err != nil {
			return fmt.Errorf("/ambient/network: %w", err)
		}
		l.graph, l.scenery, l.laneTree = g, sceneryOf(g), nil
		l.traffic, l.passing, l.closed = make([]traffic, len(g.Lanes)), make([][]*lanes.Move, len(g.Nodes)), make([]bool, len(g.Crossings))
		l.actors, l.busy, l.busyNodes = nil, nil, nil
	}
	l.ways = s.Ways
	return nil
}

// gather lists the agents in creation order. An actor's lanes are mostly those that it had last time.
func (l *life) gather() {
	n := l.agents.Count()
	l.actors = slices.Grow(l.actors[:0], n)[:n]
	i := 0
	for row := range l.agents.All() {
		a := &l.actors[i]
		i++
		a.Agent, a.id, a.pose, a.gone = row.A, row.ID, row.B, false
		l.locate(a)
	}
}

// classOf has the lanes that each kind but aircraft uses.
var classOf = [kinds]lanes.Class{Car: lanes.Road, Pedestrian: lanes.Walk, Train: lanes.Rail}

func (l *life) locate(a *actor) {
	if a.lane == nil || a.lane.ID != a.Lane {
		a.lane = l.graph.ByID[a.Lane]
	}
	if a.lane == nil || a.Kind == Aircraft || a.lane.Class != classOf[a.Kind] {
		a.lane, a.in, a.out = nil, nil, nil
		return
	}
	if next := a.Next.Or(""); a.out == nil || a.out.From != a.lane || a.out.To.ID != next {
		a.out = a.lane.MoveTo(next)
	}
	if prev := a.Prev.Or(""); a.in == nil || a.in.To != a.lane || a.in.From.ID != prev {
		a.in = nil
		for _, m := range a.lane.Entries {
			if m.From.ID == prev {
				a.in = m
			}
		}
	}
}

// on returns a lane's traffic, to add to it.
func (l *life) on(lane *lanes.Lane) *traffic {
	t := &l.traffic[lane.Index]
	if !t.listed {
		t.listed, l.busy = true, append(l.busy, lane)
	}
	return t
}

// occupy puts the actors on their lanes, in order.
func (l *life) occupy() {
	for _, lane := range l.busy {
		t := &l.traffic[lane.Index]
		*t = traffic{actors: t.actors[:0], leaving: t.leaving[:0]}
	}
	l.busy = l.busy[:0]
	for i := range l.actors {
		if a := &l.actors[i]; a.lane != nil && !a.gone {
			t := l.on(a.lane)
			t.actors, t.load = append(t.actors, a), t.load+l.room(a.Length)
		}
	}
	for _, lane := range l.busy {
		list := l.traffic[lane.Index].actors
		if len(list) > 1 {
			slices.SortStableFunc(list, func(a, b *actor) int { return cmp.Compare(a.S, b.S) })
		}
		var ahead *actor
		for _, a := range slices.Backward(list) {
			a.ahead, ahead = ahead, a
		}
	}
}

func (a *actor) half() float64 { return float64(a.Length / 2) }

// follows reports whether it is a train's car other than the lead.
func (a *Agent) follows() bool { return a.CarIndex.Present() }

// at returns the place at a distance along the actor's lane, which may be on the way into it or beyond it.
func (a *actor) at(s float64) lanes.Sample {
	past := s - a.lane.Length
	switch {
	case s < 0 && a.in != nil && a.in.Length > 0:
		return a.in.At(a.in.Length + s)
	case past <= 0 || a.out == nil:
		return a.lane.At(s)
	case past < a.out.Length:
		return a.out.At(past)
	}
	return a.out.To.At(past - a.out.Length)
}

// The purposes of an agent's draws.
const (
	forPace uint32 = iota
	forRoute
	forPause
	forDuration
	forStop
	forLook
)

// personal returns a number in a range that never changes for an agent.
func (a *Agent) personal(low, high float64) float64 {
	return dmath.Lerp(low, high, lanes.Draw(a.Seed, forPace))
}

// draw returns a number from 0 up to 1 that changes with each lane.
func (a *Agent) draw(purpose uint32) float64 { return lanes.Draw(lanes.Mix(a.Seed, a.Hops), purpose) }

// spent returns the seconds since the agent's state began.
func (l *life) spent(a *Agent) float64 {
	return float64((float64(l.world.Tick()) - a.Since) / float64(l.world.TickRate()))
}

func (l *life) seconds() float64 {
	return float64(float64(l.world.Tick()) / float64(l.world.TickRate()))
}

// pick returns the item at a fraction of the total weight. There must be one.
func pick[T any](items []T, fraction float64, weight func(T) float64) T {
	total := 0.0
	for _, item := range items {
		total += weight(item)
	}
	left := float64(fraction * total)
	for _, item := range items {
		if left -= weight(item); left < 0 {
			return item
		}
	}
	return items[len(items)-1]
}
