package road

import "math"

// A tyre is one wheel during a sub-step.
//
// Its tread is a spring that slip stretches and rolling relaxes. At speed that gives
// a force in proportion to the slip angle, and at rest it holds without creeping, with
// no switch between the two. Both directions share one circle of grip.
type tyre struct {
	along, across float64 // the hub's velocity over the ground
	limit         float64 // the circle's radius
	spare         float64 // what cornering leaves of it, for the assists
	keep          float64 // the part of the stretch that rolling leaves
	base, slope   float64 // the unsaturated force along it, as base + slope × the wheel's speed
	side          float64 // and across it
	soft          float64 // what saturation leaves of both
	push, brake   float64 // the wheel's momentum and drive, as a force; and what opposes any spin
	rim, give     float64 // newtons for each m/s of the free wheel; m/s for each newton, on the road
}

const (
	peakStretch = 2    // the unsaturated force, in limits, at which all the grip is used
	assistGrip  = 0.96 // the part of the grip that the assists use
	// How much cornering comes before braking and drive. The rear keeps more, or the car would spin.
	frontPriority, rearPriority = 0.6, 0.98
	handbrakeGrip               = 2.5 // in the wheel's own weights
)

// saturate returns the part of an unsaturated force that the road bears.
func saturate(x, y, limit float64) float64 {
	force := math.Sqrt(square(x) + square(y))
	switch {
	case limit <= 0:
		return 0
	case force >= float64(peakStretch*limit):
		return float64(limit / force)
	}
	return 1 - float64(force/float64(peakStretch*peakStretch*limit))
}

// prepare makes the tyre's force a straight line in the wheel's next speed.
func (t *tyre) prepare(k *corner, w *Wheel, relaxing, h, rate float64) {
	t.keep = float64(1 / (1 + float64(float64(relaxing*k.perMetre)*math.Abs(t.along))))
	hush := float64(k.hush * rate)
	stiff := float64((k.tread + hush) * t.keep)
	t.slope = float64(stiff * h)
	t.base = float64(stiff*w.Along) - float64(t.slope*t.along) - float64(hush*w.Along)
	t.side = float64(stiff*w.Across) - float64(t.slope*t.across) - float64(hush*w.Across)
	t.soft = saturate(t.base+float64(t.slope*w.Speed), t.side, t.limit)
	t.rim = float64(k.rim * rate)
	t.push = float64(t.rim*w.Speed) - float64(t.soft*t.base)
	t.give = float64(1 / (t.rim + float64(t.soft*t.slope)))

	// Judged as if the wheel rolled freely, or wheelspin would seem to free more grip.
	cornering, priority := float64(t.side*saturate(0, t.side, t.limit)), rearPriority
	if k.front {
		priority = frontPriority
	}
	t.spare = float64(assistGrip * math.Sqrt(max(0, square(t.limit)-float64(priority*square(cornering)))))
}

// spin returns the wheel's next speed, under the forces so far.
func (t *tyre) spin() float64 { return float64((t.push - within(t.push, t.brake)) * t.give) }

// finish turns the wheel, and returns the road's force along and across it.
func (t *tyre) finish(k *corner, w *Wheel, h float64) (x, y float64) {
	w.Speed = t.spin()
	x, y = float64(t.soft*(t.base+float64(t.slope*w.Speed))), float64(t.soft*t.side)
	if force := square(x) + square(y); force > square(t.limit) {
		part := float64(t.limit / math.Sqrt(force))
		x, y = float64(x*part), float64(y*part)
		push := t.push + float64(t.soft*t.base) - x
		w.Speed = float64((push - within(push, t.brake)) / t.rim)
	}
	slip := w.Speed - t.along
	w.Along, w.Across, w.Skid = float64((w.Along+float64(h*slip))*t.keep), float64((w.Across-float64(h*t.across))*t.keep), 0
	most := float64(float64(peakStretch*t.limit) / k.tread)
	if stretch := square(w.Along) + square(w.Across); stretch > square(most) {
		part := float64(most / math.Sqrt(stretch))
		w.Along, w.Across = float64(w.Along*part), float64(w.Across*part)
		if t.limit > 0 {
			w.Skid = math.Sqrt(square(slip) + square(t.across))
		}
	}
	w.Along, w.Across, w.Speed = settled(w.Along), settled(w.Across), settled(w.Speed)
	return x, y
}

// settled ends a decay before it reaches the subnormal numbers, which are slow.
func settled(x float64) float64 {
	if math.Abs(x) < 1e-30 {
		return 0
	}
	return x
}
