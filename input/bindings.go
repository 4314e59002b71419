package input

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// A Device is a gamepad, joystick or wheel, as the host knows it.
type Device struct {
	ID    string // its name
	Index int    // its place among those connected
}

// matches reports whether a binding's "device" admits d.
func (d Device) matches(filter value.Value) bool {
	id, index := filter.Get("id"), filter.Get("index")
	return (!id.Defined() || id.Text() == d.ID) && (!index.Defined() || index.Float() == float64(d.Index))
}

// A reading is where one axis or button of a device last stood.
type reading struct {
	device Device
	kind   string // "axis" or "button", as in a binding
	number int
	raw    float64
}

func (r reading) feeds(binding value.Value) bool {
	return binding.Get(r.kind).Float() == float64(r.number) && r.device.matches(binding.Get("device"))
}

// action returns the value of an action: that of the control furthest from rest
// among those bound to it. Keys win a tie, and then the earlier binding.
func (m *Mapper) action(name string) (strongest float64) {
	for _, code := range m.keys {
		if action := m.set.Get("bindings").Get(code); action.Defined() && action.Text() == name {
			return 1
		}
	}
	offer := func(list, kind string, shape func(value.Value, float64) float64) {
		for _, binding := range m.set.Get(list).Elements() {
			if binding.Get("action").Text() != name {
				continue
			}
			for _, r := range m.readings {
				if r.kind != kind || !r.feeds(binding) {
					continue
				}
				if v := shape(binding, r.raw); dmath.Abs(v) > dmath.Abs(strongest) {
					strongest = v
				}
			}
		}
	}
	offer("buttons", "button", buttonValue)
	offer("axes", "axis", axisValue)
	return strongest
}

func buttonValue(binding value.Value, raw float64) float64 {
	if raw >= numberOr(binding, "threshold", 0.5) {
		return 1
	}
	return 0
}

func axisValue(binding value.Value, raw float64) float64 {
	v := travel(binding, raw)
	deadZone := numberOr(binding, "deadZone", 0)
	if !(dmath.Abs(v) > deadZone) { // also if a vast range overflowed to NaN
		return 0
	}
	size := float64((dmath.Abs(v) - deadZone) / (1 - deadZone))
	return float64(dmath.Sign(v) * dmath.Pow(size, numberOr(binding, "curve", 1)))
}

// travel returns how far an axis is from rest, after calibration, inversion and mode.
func travel(binding value.Value, raw float64) float64 {
	low, center, high := numberOr(binding, "min", -1), numberOr(binding, "center", 0), numberOr(binding, "max", 1)
	raw = dmath.Clamp(raw, low, high)
	mode := binding.Get("mode").Text()
	var v float64
	switch {
	case mode == "unit":
		v = float64(((raw - low) - (high - raw)) / (high - low))
	case raw < center:
		v = float64((raw - center) / (center - low))
	default:
		v = float64((raw - center) / (high - center))
	}
	if binding.Get("invert").Bool() {
		v = -v
	}
	switch mode {
	case "positive":
		return max(v, 0)
	case "negative":
		return max(-v, 0)
	case "unit":
		return float64((v + 1) / 2)
	}
	return v
}

func numberOr(object value.Value, key string, fallback float64) float64 {
	if v := object.Get(key); v.Defined() {
		return v.Float()
	}
	return fallback
}
