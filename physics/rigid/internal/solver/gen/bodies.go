package main

type motion struct{ linear, angular vec }

func (k *kernel) readMotion(indices string) motion {
	r := k.aim("velocities", "velocity", indices, false)
	return motion{r.readVec("velocity", "linear"), r.readVec("velocity", "angular")}
}

func (k *kernel) writeMotion(indices string, m motion) {
	r := k.aim("velocities", "velocity", indices, true)
	r.writeVec("velocity", "linear", m.linear)
	r.writeVec("velocity", "angular", m.angular)
	r.done()
}

func (k *kernel) readShift(indices string) (r records, moved, axis vec, w *node) {
	r = k.aim("shifts", "shift", indices, false)
	moved = r.readVec("shift", "moved")
	turn := r.read("shift_axis", xyz("axis", "w")...)
	return r, moved, vec(turn[:3]), turn[3]
}

// accelerate integrates velocities over a sub-step.
func accelerate(k *kernel) {
	m := k.readMotion("bodies")
	integrate := func(v vec, name, most string) vec {
		v = v.add(k.field(name + "Gain").vec())
		v = v.subScaled(v, k.field(name+"Loss").get()).limit(k.setting(most))
		// This rounds away what would decay into subnormal numbers, which are slow.
		tiny := k.number(0x1p-30)
		return each(func(i int) *node { return v[i].add(tiny).sub(tiny) })
	}
	k.writeMotion("movable", motion{integrate(m.linear, "linear", "maxSpeed"), integrate(m.angular, "angular", "maxSpin")})
}

// advance integrates positions over a sub-step.
func advance(k *kernel) {
	m, h := k.readMotion("bodies"), k.setting("h")
	step := m.linear.limit(k.setting("maxSpeed")).scale(h)
	half := m.angular.limit(k.setting("maxSpin")).scale(h.times(0.5))
	// The turn is (tan of half the angle, 1), by its series, and is normalised below.
	square := half.dot(half)
	half = half.scale(square.times(2.0 / 15).plus(1.0 / 3).mul(square).plus(1))

	r, moved, axis, w := k.readShift("bodies")
	r.writeVec("shift", "moved", moved.add(step))
	axis, w = axis.addScaled(half, w).add(half.cross(axis)), w.sub(half.dot(axis))
	unit := k.number(1).div(axis.dot(axis).add(w.mul(w)).sqrt())
	axis = axis.scale(unit)
	r.write("shift_axis", append(axis[:], w.mul(unit)), xyz("axis", "w")...)
}
