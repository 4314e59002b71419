package ambient

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/kernel"
)

const (
	standing    = 0.1 // below this speed an agent waits
	trailLength = 6
	unlimited   = 1e9
)

// advance has every agent decide from the state as it is, and then moves them.
func (l *life) advance(t *kernel.Tick) error {
	if err := l.refresh(); err != nil {
		return err
	}
	l.overflowed = nil
	l.gather()
	l.occupy()
	l.findObstacles()
	l.closeCrossings()
	l.grant()
	for i := range l.actors {
		a := &l.actors[i]
		a.speed, a.s, a.state, a.arrived = a.Speed, a.S, a.State, nil
		switch {
		case a.Kind == Aircraft:
			a.s += float64(a.Speed * t.Dt)
		case a.lane == nil || a.follows():
		case a.Kind == Car:
			l.drive(a, t.Dt)
		case a.Kind == Pedestrian:
			l.walk(a, t.Dt)
		default:
			l.haul(a, t.Dt)
		}
	}
	l.extra = l.extra[:0]
	for i := range l.actors {
		if a := &l.actors[i]; a.follows() {
			l.extra = append(l.extra, a)
		} else if a.lane != nil || a.Air.Present() {
			l.apply(a)
		}
	}
	l.pullCars(l.extra)
	if a := l.overflowed; a != nil {
		return fmt.Errorf("the ambientAgent of %q has moved out of the range of numbers; its speed or its place was too large", l.world.Name(a.id))
	}
	return nil
}

// A driver has the constants of the Intelligent Driver Model.
type driver struct{ accel, brake, gap, headway float64 }

// An outlook gathers what is ahead of a vehicle.
type outlook struct {
	*driver
	v        float64
	pressure float64 // the model's last term, for the most pressing obstacle
	reach    float64 // how far it may go in this tick
}

// follow notes an obstacle at a clear distance, which has a speed and is never approached within margin.
func (o *outlook) follow(clear, speed, margin float64) {
	want := o.gap + max(0, float64(o.v*o.headway)+float64(float64(o.v*(o.v-speed))/(float64(2*dmath.Sqrt(float64(o.accel*o.brake))))))
	ratio := float64(want / max(clear, 0.01))
	o.pressure, o.reach = max(o.pressure, float64(ratio*ratio)), min(o.reach, max(clear-margin, 0))
}

// stopIn aims a little past a line, so that the vehicle comes to rest on it and does not creep toward it for ever.
func (o *outlook) stopIn(distance, overshoot float64) {
	margin := o.gap + overshoot
	o.follow(distance+margin, 0, margin)
}

// decide sets an actor's speed, place and state, for a speed that it wishes for.
func (o *outlook) decide(a *actor, wish, dt float64) {
	ratio := float64(o.v / wish)
	squared := float64(ratio * ratio)
	free := max(1-float64(squared*squared), float64(float64(-2*o.brake)/o.accel)) // a lower limit is no reason to stop dead
	a.proceed(min(max(0, o.v+float64(float64(o.accel*(free-o.pressure))*dt)), max(o.v, wish), float64(o.reach/dt)), dt)
}

func (a *actor) proceed(speed, dt float64) {
	a.speed, a.s, a.state = speed, a.S+float64(speed*dt), Move
	if speed < standing {
		a.state = Wait
	}
}

func round(x float64) float64 { return float64(dmath.Floor(float64(x*1e4)+0.5) / 1e4) }

// apply writes what an actor has decided, if that changes anything.
func (l *life) apply(a *actor) {
	s, speed := round(a.s), round(a.speed)
	lost := a.lane != nil && a.out == nil && len(a.lane.Moves) > 0 // a road was added
	if s == a.S && speed == a.Speed && a.state == a.State && !lost && a.detour == nil && !a.pose.Teleport.Present() {
		return
	}
	a.Agent = l.setAgent.Amend(a.id)
	a.S, a.Speed = s, speed
	if a.detour != nil {
		a.out, a.Next = a.detour, kernel.Some(a.detour.To.ID)
	} else if lost {
		a.route()
	}
	for hops := 0; a.out != nil && a.S > a.lane.Length && hops < trailLength; hops++ {
		a.enter()
	}
	if a.Kind == Train && a.state == Dwell && a.State != Dwell || a.arrived != nil {
		a.Served = kernel.Opt[string]{}
		if a.arrived != nil {
			a.Served = kernel.Some(a.arrived.ID)
		}
	}
	reverses := a.Kind == Train && a.reverses
	if reverses {
		l.reverse(a)
	}
	if a.state != a.State || reverses {
		a.State, a.Since = a.state, float64(l.world.Tick())
	}
	l.place(a, reverses)
}

// enter moves an actor from the end of its lane onto the movement into the next.
func (a *actor) enter() {
	if a.Kind == Train {
		trail := a.Trail.Or(nil)
		a.Trail = kernel.Some(slices.Concat([]string{a.Lane}, trail[:min(len(trail), trailLength-1)]))
	}
	a.S = round(a.S - a.lane.Length - a.out.Length)
	a.Prev, a.Served, a.Hops = kernel.Some(a.Lane), kernel.Opt[string]{}, a.Hops+1
	a.in, a.lane, a.Lane = a.out, a.out.To, a.out.To.ID
	a.route()
}

// route draws the next lane.
func (a *actor) route() {
	a.out, a.Next = nil, kernel.Opt[string]{}
	if len(a.lane.Moves) > 0 {
		a.out = pick(a.lane.Moves, a.draw(forRoute), func(m *lanes.Move) float64 { return m.Weight })
		a.Next = kernel.Some(a.out.To.ID)
	}
}

// place writes the transform of an actor, whose agent is being amended.
func (l *life) place(a *actor, teleport bool) {
	t := l.setPose.Amend(a.id)
	a.stand(t)
	rot := t.Rotation()
	if !dmath.IsFinite(a.S + a.Speed + t.Pos[0] + t.Pos[1] + t.Pos[2] + rot[0] + rot[1] + rot[2] + rot[3]) {
		l.overflowed = a // the kernel does not check what is amended
	}
	t.Teleport = ifSet(teleport || a.SpawnedTick == float64(l.world.Tick()))
}

func ifSet(set bool) (o kernel.Opt[bool]) {
	if set {
		return kernel.Some(true)
	}
	return o
}

// stand gives a transform the actor's position and rotation, and notes whether that is in a tunnel.
func (a *actor) stand(t *kernel.Transform) {
	var at lanes.Sample
	if a.lane != nil {
		at, a.Hidden = a.at(a.S), ifSet(a.lane.Edge.Way.Tunnel)
	} else {
		at = a.Air.Or(Corridor{Length: 1}).at(a.S)
	}
	// Half angles come from square roots, which cost far less than an arctangent and a sine.
	cos := dmath.Clamp(at.Dir[1], -1, 1)
	y, w := dmath.Sqrt(float64((1-cos)/2)), dmath.Sqrt(float64((1+cos)/2))
	if at.Dir[0] < 0 {
		y = -y
	}
	rot := dmath.Quat{0, round(y), 0, round(w)}
	if at.Grade != 0 && a.Kind != Pedestrian {
		level := float64(1 / dmath.Sqrt(1+float64(at.Grade*at.Grade)))
		s, c := float64(-dmath.Sign(at.Grade)*dmath.Sqrt(float64((1-level)/2))), dmath.Sqrt(float64((1+level)/2))
		rot = dmath.Quat{round(float64(w * s)), round(float64(y * c)), round(float64(-y * s)), round(float64(w * c))}
	}
	t.Pos, t.Rot = dmath.Vec3{round(at.Pos[0]), round(at.Pos[1]), round(at.Pos[2])}, kernel.Some(rot)
}
