package platformer

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics"
)

// rebound returns the velocity with which a body leaves a floor or a ceiling that it met
// after moving dy, unless that is too slow to take it anywhere.
func rebound(body *physics.PlatformBody, vel dmath.Vec2, dy float64, normal dmath.Vec3, dt float64) (_ dmath.Vec2, ok bool) {
	if body.Grounded.Or(false) && vel[1] <= 0 {
		return vel, false // it is running, perhaps uphill
	}
	// A stored velocity is that of half a tick before. Using the one at the moment of
	// contact keeps a bounce of 1 at its height for ever.
	gravity := body.Gravity.Or(defaultGravity)
	lag := float64(float64(gravity*dt) * 0.5)
	start := vel[1] + lag
	speed := dmath.Sqrt(max(float64(start*start)-float64(float64(2*gravity)*dy), 0))
	vel[1] = float64(-against(vel[1]) * speed)

	n, bounce := dmath.Vec2{normal[0], normal[1]}, min(body.Bounce.Or(0), 1)
	into := -vel.Dot(n)
	if float64(into*bounce) <= float64(2*lag) {
		return vel, false
	}
	vel = vel.Add(n.Scale(float64(into * (1 + bounce))))
	vel[1] += lag
	return vel, true
}
