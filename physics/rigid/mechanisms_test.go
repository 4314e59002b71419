package rigid_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

// mechanicalEnergy is kinetic and potential, with the height of the origin for zero.
func (y yard) mechanicalEnergy(bodies []kernel.ID) (total float64) {
	for _, id := range bodies {
		b, _, err := rigid.BodyOf(y.World, id)
		y.ok(err)
		momentum := dmath.Vec3{b.Inertia[0].Dot(b.Angular), b.Inertia[1].Dot(b.Angular), b.Inertia[2].Dot(b.Angular)}
		total += b.Mass*(b.Linear.Dot(b.Linear)/2+gravity*b.Center[1]) + momentum.Dot(b.Angular)/2
	}
	return total
}

// randomMechanism hangs boxes of any proportions and of masses up to 1,000 to one from a
// hook, as a chain or a tree, and may pin some to more hooks. Nothing in it collides.
func (y yard) randomMechanism(r *rand.Rand, kinds []string) (bodies, jointed []kernel.ID, mass float64) {
	vec := func(size float64) dmath.Vec3 {
		return dmath.Vec3{r.Float64() - 0.5, r.Float64() - 0.5, r.Float64() - 0.5}.Scale(2 * size)
	}
	joint := func() (kind, more string) {
		kind, axis := kinds[r.IntN(len(kinds))], vec(1)
		more = fmt.Sprintf(`, "axis": [%v, %v, %v]`, axis[0], axis[1], axis[2])
		if kind == "prismatic" || r.IntN(3) > 0 {
			more += fmt.Sprintf(`, "limits": [%v, %v]`, -r.Float64()*r.Float64(), r.Float64()*r.Float64())
		}
		return kind, more
	}
	y.put("0", dmath.Vec3{}, `"rigidbody": {"body": %q}`, []string{"fixed", "kinematicPosition"}[r.IntN(2)])
	count, branching, spread := 2+r.IntN(14), r.IntN(3), float64(r.IntN(4))
	for i := 1; i <= count; i++ {
		parent := fmt.Sprint([]int{i - 1, r.IntN(i), min(i-1, 1)}[branching])
		point := y.pos(y.ID(parent)).Add(vec(0.5))
		half, weight := vec(0.22).Add(dmath.Vec3{0.27, 0.27, 0.27}), math.Pow(10, spread*r.Float64())
		body := fmt.Sprintf(moving+`"collider3d": {"shape": {"type": "cuboid", "hx": %v, "hy": %v, "hz": %v}, "density": %v, "mask": 0}`,
			half[0], half[1], half[2], weight/(8*half[0]*half[1]*half[2]))
		kind, more := joint()
		bodies, mass = append(bodies, y.tie(fmt.Sprint(i), point.Add(vec(0.5)), body, kind, parent, point, more)), mass+weight
	}
	jointed = bodies[:count:count]
	for i := range max(r.IntN(5)-2, 0) {
		held := 1 + r.IntN(count)
		at := y.pos(bodies[held-1]).Add(vec(0.5))
		kind, more := joint()
		jointed = append(jointed, y.tie(fmt.Sprint("pin", i), at, `"rigidbody": {"body": "fixed"}`, kind, fmt.Sprint(held), at, more))
	}
	return bodies, jointed, mass
}

func TestRandomMechanismsNeverGainEnergy(t *testing.T) {
	kinds := []string{"revolute", "revolute", "spherical", "spherical", "prismatic", "fixed"}
	for seed := range uint64(48) {
		r := rand.New(rand.NewPCG(seed, 20))
		rate := []int{30, 60, 120, 240}[seed%4]
		y := yardAt(t, rate, rigid.Options{})
		bodies, jointed, mass := y.randomMechanism(r, kinds)
		start := y.mechanicalEnergy(bodies)
		least, most, regained, gap := start, start, 0.0, 0.0
		for range 3 * rate {
			y.run(1)
			now := y.mechanicalEnergy(bodies)
			least, most, regained = min(least, now), max(most, now), max(regained, now-least)
			for _, id := range jointed {
				if rigid.Joints.View(y.World, id).Type != rigid.PrismaticJoint {
					gap = max(gap, y.jointGap(id))
				}
			}
		}
		// Energy is given as the height by which it would lift the whole. A joint that mends
		// its error after a blow gives a little of the blow's loss back.
		if gained, regained := (most-start)/(mass*gravity), regained/(mass*gravity); !(gained < 0.001 && regained < 0.04 && gap < 0.02) {
			t.Errorf("seed %d: it gained %.4f and regained %.4f, and a joint opened by %.4f", seed, gained, regained, gap)
		}
	}
}

const barShape = moving + `"collider3d": {"shape": {"type": "cuboid", "hx": 0.5, "hy": 0.1, "hz": 0.1}, "density": %v}`

func TestArmSagsToItsLimits(t *testing.T) {
	for _, c := range []struct {
		kind        string
		rate, links int
		limit, tip  float64
	}{
		{"revolute", 60, 4, 0.1, 1}, {"revolute", 60, 6, 0.1, 1}, {"revolute", 60, 2, 0.2, 20}, {"revolute", 30, 8, 0.05, 1000},
		{"revolute", 240, 30, 0.01, 1}, {"revolute", 60, 5, 0, 100}, {"spherical", 60, 6, 0.1, 100}, {"spherical", 60, 4, 0, 10},
	} {
		y := yardAt(t, c.rate, rigid.Options{})
		y.hook("0")
		var tip kernel.ID
		more, sag := fmt.Sprintf(`, "axis": [0, 0, 1], "limits": [%v, %v]`, -c.limit, c.limit), 0.0
		if c.kind == "spherical" {
			more = fmt.Sprintf(`, "axis": [1, 0, 0], "limits": [0, %v]`, c.limit)
		}
		for i := range c.links {
			x, density, reach := float64(i), 1.0, 1.0
			if i == c.links-1 {
				density, reach = c.tip, 0.5
			}
			tip = y.tie(fmt.Sprint(i+1), dmath.Vec3{x + 0.5, 0, 0}, fmt.Sprintf(barShape, density), c.kind, fmt.Sprint(i), dmath.Vec3{x, 0, 0}, more)
			sag += reach * math.Sin((x+1)*c.limit)
		}
		low, high := 0.0, 0.0
		for range 6 * c.rate {
			y.run(1)
			low, high = min(low, y.pos(tip)[1]), max(high, y.pos(tip)[1])
		}
		wantNear(t, fmt.Sprintf("%+v: the tip's lowest", c), low, -sag, 0.01)
		wantNear(t, fmt.Sprintf("%+v: its highest", c), high, 0, 0.001)
		if !y.asleep(tip) {
			t.Errorf("%+v: it is still awake", c)
		}
	}
}

// The ball falls from beside the hook, and jerks the slack chain taut.
func TestHeavyBallJerksAChain(t *testing.T) {
	for _, c := range []struct {
		kind        string
		links       int
		ball, slack float64
	}{{"spherical", 20, 100, 0.05}, {"spherical", 20, 4000, 0.05}, {"revolute", 60, 1000, 0.05}, {"distance", 20, 1000, 0.05}, {"rope", 20, 1000, 0.05}} {
		y := yardAt(t, 60, rigid.Options{})
		y.hook("0")
		var parts []kernel.ID
		corner := func(i int) dmath.Vec3 { return dmath.Vec3{0.1 * float64(i), -0.3 * float64(min(i, c.links-i)), 0} }
		for i := range c.links {
			mass, at, point := 1.0, corner(i).Add(corner(i+1)).Scale(0.5), corner(i)
			if i == c.links-1 {
				mass = c.ball
			}
			body := fmt.Sprintf(moving+`"collider3d": {"shape": {"type": "ball", "radius": 0.1}, "density": %v, "mask": 0}`, mass*750/math.Pi)
			if c.kind == "distance" || c.kind == "rope" {
				parts = append(parts, y.put(fmt.Sprint(i+1), corner(i+1), body+jointText, c.kind, fmt.Sprint(i), 0, 0, 0, 0, 0, 0, ""))
				continue
			}
			parts = append(parts, y.tie(fmt.Sprint(i+1), at, body, c.kind, fmt.Sprint(i), point, `, "axis": [0, 0, 1]`))
		}
		start, most, furthest := y.mechanicalEnergy(parts), math.Inf(-1), 0.0
		for range 300 {
			y.run(1)
			most, furthest = max(most, y.mechanicalEnergy(parts)), max(furthest, y.pos(parts[c.links-1]).Norm())
		}
		if length := float64(c.links) * math.Hypot(0.1, 0.3); most > start || furthest > length+c.slack {
			t.Errorf("%+v: its energy went from %.1f to %.1f, and the ball to %.3f on a chain of %.3f", c, start, most, furthest, length)
		}
	}
}

func TestHingeCountsItsTurns(t *testing.T) {
	for _, c := range [][3]float64{{-math.Pi, math.Pi, 9}, {-4.7, 4.7, -9}, {0, 12.5, 9}, {-100, 50, -200}, {0, 2 * math.Pi, 9}} {
		y := newYard(t, 1)
		y.hook("hook")
		wheel := y.tie("wheel", dmath.Vec3{}, moving+unitCube, "revolute", "hook", dmath.Vec3{},
			fmt.Sprintf(`, "limits": [%v, %v], "motor": {"targetVel": %v, "maxForce": 500}`, c[0], c[1], c[2]))
		turned := 0.0
		for tick := range 3 * yardRate {
			if tick == yardRate {
				y = y.loadInto(newYard(t, 1))
			}
			y.run(1)
			q := y.turn(wheel)
			turned += dmath.WrapAngle(2*math.Atan2(q[1], q[3]) - turned)
		}
		wantNear(t, fmt.Sprint(c, ": the angle"), turned, dmath.Clamp(1e3*c[2], c[0], c[1]), 0.002)
		if !y.asleep(wheel) {
			t.Errorf("%v: it is still awake at its limit", c)
		}
	}
}

func TestSlowMotorKeepsItsBodyAwake(t *testing.T) {
	for _, kind := range []string{"revolute", "spherical", "prismatic"} {
		y := newYard(t, 1)
		y.hook("hook")
		hand := y.tie("hand", dmath.Vec3{}, moving+unitCube, kind, "hook", dmath.Vec3{}, `, "motor": {"targetVel": 0.001, "maxForce": 50}`)
		y.run(3 * yardRate)
		wantNear(t, kind+": the way gone", y.pos(hand)[1]+2*y.turn(hand)[1], 0.003, 1e-5)
	}
}

// Forty arms hang from a light ring, which is solved as a hub.
func TestManyJointsOnOneBodyHold(t *testing.T) {
	y := newYard(t, 1)
	y.hook("hook")
	const ghost = moving + `"collider3d": {"shape": {"type": "ball", "radius": 0.3}, "density": %v, "mask": 0}`
	parts := []kernel.ID{y.tie("ring", dmath.Vec3{0.3, -1, 0}, fmt.Sprintf(ghost, 1), "spherical", "hook", dmath.Vec3{}, "")}
	for i := range 40 {
		out, ring := dmath.Vec3{math.Cos(float64(i)), 0, math.Sin(float64(i))}, y.pos(parts[0])
		kind := []string{"spherical", "revolute", "fixed"}[i%3]
		parts = append(parts, y.tie(fmt.Sprint(i), ring.Add(out.Scale(2)), fmt.Sprintf(ghost, 50), kind, "ring", ring.Add(out), `, "limits": [-0.5, 0.5]`))
	}
	start, widest := y.mechanicalEnergy(parts), 0.0
	for range 2 * yardRate {
		y.run(1)
		for _, id := range parts {
			widest = max(widest, y.jointGap(id))
		}
		if now := y.mechanicalEnergy(parts); now > start {
			t.Fatalf("its energy went from %v to %v", start, now)
		}
	}
	wantNear(t, "the widest gap", widest, 0, 0.002)
}

// A deck that is dead straight between its ends is as near as joints come to contradicting each other.
func TestTautBridgeBearsALoad(t *testing.T) {
	for _, c := range []struct {
		kind string
		rate int
		load float64
	}{{"revolute", 60, 1}, {"revolute", 30, 100}, {"revolute", 240, 100}} {
		y := yardAt(t, c.rate, rigid.Options{})
		y.hook("0")
		const planks, plank = 16, moving + `"collider3d": {"shape": {"type": "cuboid", "hx": 0.5, "hy": 0.1, "hz": 1}, "density": 2.5}`
		var parts []kernel.ID
		for i := range planks {
			x := float64(i)
			parts = append(parts, y.tie(fmt.Sprint(i+1), dmath.Vec3{x + 0.5, 0, 0}, plank, c.kind, fmt.Sprint(i), dmath.Vec3{x, 0, 0}, `, "axis": [0, 0, 1]`))
		}
		y.tie("end", dmath.Vec3{planks, 0, 0}, `"rigidbody": {"body": "fixed"}`, c.kind, fmt.Sprint(planks), dmath.Vec3{planks, 0, 0}, `, "axis": [0, 0, 1]`)
		crate := y.put("crate", dmath.Vec3{7.5, 2, 0}, moving+`"collider3d": {"shape": {"type": "cuboid", "hx": 0.5, "hy": 0.5, "hz": 0.5}, "density": %v}`, c.load)
		parts = append(parts, crate)
		start, most := y.mechanicalEnergy(parts), math.Inf(-1)
		for range 4 * c.rate {
			y.run(1)
			most = max(most, y.mechanicalEnergy(parts))
		}
		if height, speed := y.pos(crate)[1], y.motion(crate).Linear.Norm(); most > start || height < 0.2 || speed > 0.1 {
			t.Errorf("%+v: the energy went from %.1f to %.1f, and the crate to %.3f at %.3f m/s", c, start, most, height, speed)
		}
	}
}

func TestChainFollowsAWhirlingAnchor(t *testing.T) {
	for _, rate := range []int{30, 240} {
		y := yardAt(t, rate, rigid.Options{})
		parts := y.chain("spherical", 100)
		y.ok(rigid.Bodies.Set(y.World, y.ID("0"), rigid.Body{Kind: rigid.KinematicPosition}))
		widest := 0.0
		for tick := range 3 * rate {
			angle := 4 * float64(tick) / float64(rate)
			y.ok(kernel.Transforms.Set(y.World, y.ID("0"), kernel.Transform{Pos: dmath.Vec3{math.Cos(angle) - 1, 0, math.Sin(angle)}}))
			y.run(1)
			for _, id := range parts {
				widest = max(widest, y.jointGap(id))
			}
		}
		wantNear(t, fmt.Sprintf("the widest gap at %d Hz", rate), widest, 0, 0.02)
	}
}

// A body that is swept back from the floor tears its joints open, and they mend while it touches.
func TestMechanismsLandWithoutGainingEnergy(t *testing.T) {
	for seed := uint64(60); seed < 84; seed++ {
		rate := []int{30, 60}[seed%2]
		y := yardAt(t, rate, rigid.Options{})
		bodies, jointed, mass := y.randomMechanism(rand.New(rand.NewPCG(seed, 21)), []string{"revolute", "spherical", "revolute", "spherical", "fixed", "prismatic"})
		lowest := 0.0
		for _, id := range bodies {
			lowest = min(lowest, y.pos(id)[1])
			y.ok(y.Patch(id, "collider3d", value.M("layer", value.Int(2)), value.M("mask", value.Int(1))))
		}
		for _, id := range jointed {
			if y.Name(rigid.Joints.View(y.World, id).Other) == "0" || !slices.Contains(bodies, id) {
				rigid.Joints.Remove(y.World, id)
			}
		}
		y.put("floor", dmath.Vec3{0, lowest - 3, 0}, boxShape, 50, 0.5, 50)
		start, most := y.mechanicalEnergy(bodies), math.Inf(-1)
		for range 2 * rate {
			y.run(1)
			most = max(most, y.mechanicalEnergy(bodies))
		}
		if gained := (most - start) / (mass * gravity); !(gained < 0.01) {
			t.Errorf("seed %d: it gained the energy to rise by %.3f", seed, gained)
		}
	}
}

func TestJointThatIsTornOpenClosesCalmly(t *testing.T) {
	for _, kind := range []string{"fixed", "revolute", "spherical"} {
		y := newYard(t, 1)
		y.hook("hook")
		arm := y.put("arm", dmath.Vec3{2, 1, 3}, floating+unitCube+jointText, kind, "hook", 0, 0, 0, -0.5, 0.5, 0, "")
		y.run(yardRate / 2)
		wantNear(t, kind+": the gap", y.jointGap(arm), 0, 1e-4)
		wantNear(t, kind+": the speed that is left", y.motion(arm).Linear.Norm()+y.motion(arm).Angular.Norm(), 0, 0.01)
	}
}

func TestThreadsShareMechanismsAndAgree(t *testing.T) {
	var worlds [2]yard
	for i := range worlds {
		y := newYard(t, 1+2*i)
		y.hook("hook")
		for n := range 300 {
			other, at := fmt.Sprint(n-1), dmath.Vec3{float64(2 * (n % 5)), 0, float64(2 * (n / 5))}
			if n%5 == 0 {
				other = "hook"
			}
			y.tie(fmt.Sprint(n), at, moving+unitCube, "revolute", other, at.Sub(dmath.Vec3{1, 0, 0}), `, "axis": [0, 0.2, 1], "limits": [-0.1, 0.1], "breakForce": 400`)
		}
		worlds[i] = y
	}
	worlds[0].agrees(worlds[1], 40)
}
