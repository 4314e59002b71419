package vehicle

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/vehicle/internal/road"
	"github.com/molen-sim/molen/value"
)

// A Car defines a car: a preset, and what differs from it. With no preset it needs
// Mass, Torque and Gears, and the rest is the hatchback's. docs/systems/vehicles.md gives each
// field's meaning and range.
type Car struct {
	Preset kernel.Opt[string]   `json:"preset" molen:"oneof=kart|hatchback|sports|rally|truck|openWheeler"`
	Model  kernel.Opt[CarModel] `json:"model"`
	Hosted kernel.Opt[bool]     `json:"hosted"` // the host's own physics moves the chassis: see [Contacts]

	Mass         kernel.Opt[float64]    `json:"mass"`
	Size         kernel.Opt[dmath.Vec3] `json:"size"` // of the box about the centre of mass
	Wheelbase    kernel.Opt[float64]    `json:"wheelbase"`
	Track        kernel.Opt[float64]    `json:"track"`
	CenterHeight kernel.Opt[float64]    `json:"centerHeight"`
	FrontWeight  kernel.Opt[float64]    `json:"frontWeight"`

	WheelRadius kernel.Opt[float64] `json:"wheelRadius"`
	Grip        kernel.Opt[float64] `json:"grip"`
	RearGrip    kernel.Opt[float64] `json:"rearGrip"` // as a multiple of Grip
	Rolling     kernel.Opt[float64] `json:"rolling"`
	SpringRate  kernel.Opt[float64] `json:"springRate"` // in bounces a second
	Damping     kernel.Opt[float64] `json:"damping"`
	AntiRoll    kernel.Opt[float64] `json:"antiRoll"`

	MaxSteer  kernel.Opt[float64] `json:"maxSteer"`
	SteerTime kernel.Opt[float64] `json:"steerTime"`
	Brakes    kernel.Opt[float64] `json:"brakes"` // in multiples of 9.81 m/s²
	BrakeBias kernel.Opt[float64] `json:"brakeBias"`

	Torque        kernel.Opt[[]dmath.Vec2] `json:"torque"` // rpm and newton metres, from idle to the redline
	EngineInertia kernel.Opt[float64]      `json:"engineInertia"`
	Gears         kernel.Opt[[]float64]    `json:"gears"`
	Reverse       kernel.Opt[float64]      `json:"reverse"`
	FinalDrive    kernel.Opt[float64]      `json:"finalDrive"`
	ShiftTime     kernel.Opt[float64]      `json:"shiftTime"`
	FrontDrive    kernel.Opt[float64]      `json:"frontDrive"` // the front axle's part of the drive
	DiffLock      kernel.Opt[float64]      `json:"diffLock"`
	CenterLock    kernel.Opt[float64]      `json:"centerLock"`

	Drag      kernel.Opt[float64] `json:"drag"` // newtons at 1 m/s, like Downforce
	Downforce kernel.Opt[float64] `json:"downforce"`
	Gravity   kernel.Opt[float64] `json:"gravity"`

	ABS             kernel.Opt[bool] `json:"abs"`
	TractionControl kernel.Opt[bool] `json:"tractionControl"`
	SteerAssist     kernel.Opt[bool] `json:"steerAssist"`
}

// A CarModel is a way to simulate a car.
type CarModel uint8

// The models.
const (
	FourWheel   CarModel = iota // a rigid body on four springs
	SingleTrack                 // a wheel for each axle, held to level ground or the terrain
)

// Names returns the models as documents write them.
func (CarModel) Names() []string { return []string{"fourWheel", "singleTrack"} }

// Validate says whether the definition can work. The error names the field.
func (c Car) Validate() error {
	_, err := c.complete()
	return err
}

// Complete returns the definition with every field filled in from its preset.
func (c Car) Complete() (Car, error) {
	_, err := c.complete()
	c.Torque, c.Gears = kernel.Some(slices.Clone(c.Torque.Or(nil))), kernel.Some(slices.Clone(c.Gears.Or(nil)))
	return c, err
}

const maxGears, maxTorquePoints = 24, 64

func wrong(found any, expected string, path ...string) error {
	return &value.Error{Path: path, Message: fmt.Sprintf("is %v; expected %s", found, expected)}
}

// outOfRange says so when the number is a preset's, since the user never wrote it.
func outOfRange(given bool, x, least, most float64, path ...string) error {
	expected := fmt.Sprintf("%.6g to %.6g", least, most)
	if given {
		return wrong(x, expected, path...)
	}
	return wrong(fmt.Sprintf("%.6g in the preset", x), expected+" to suit the keys that you changed, so set it too", path...)
}

// fill settles a field between the definition and the preset, and leaves it in both.
func fill[T any](given *kernel.Opt[T], preset *T) {
	*preset = given.Or(*preset)
	*given = kernel.Some(*preset)
}

// complete fills in the definition, checks it, and returns it as the mechanics take it.
func (c *Car) complete() (*road.Spec, error) {
	s, err := c.preset()
	if err != nil {
		return nil, err
	}
	check := func(given bool, x, least, most float64, path ...string) {
		if err == nil && !(x >= least && x <= most) {
			err = outOfRange(given, x, least, most, path...)
		}
	}
	take := func(name string, given *kernel.Opt[float64], to *float64, least, most float64) {
		check(given.Present(), given.Or(*to), least, most, name)
		fill(given, to)
	}
	take("mass", &c.Mass, &s.Mass, 1, 1e6)
	take("wheelbase", &c.Wheelbase, &s.Wheelbase, 0.2, 20)
	take("track", &c.Track, &s.Track, 0.1, 10)
	take("centerHeight", &c.CenterHeight, &s.CenterHeight, 0.05, 5)
	take("frontWeight", &c.FrontWeight, &s.FrontWeight, 0.2, 0.8)
	take("wheelRadius", &c.WheelRadius, &s.WheelRadius, 0.02, 3)
	take("grip", &c.Grip, &s.Grip, 0.05, 5)
	take("rearGrip", &c.RearGrip, &s.RearGrip, 0.2, 3)
	take("rolling", &c.Rolling, &s.Rolling, 0, 1)
	take("springRate", &c.SpringRate, &s.SpringRate, 0.5, 4)
	take("damping", &c.Damping, &s.Damping, 0.1, 1)
	take("antiRoll", &c.AntiRoll, &s.AntiRoll, 0, 1)
	take("maxSteer", &c.MaxSteer, &s.MaxSteer, 0, 1)
	take("steerTime", &c.SteerTime, &s.SteerTime, 0, 10)
	take("brakes", &c.Brakes, &s.Brakes, 0, 20)
	take("brakeBias", &c.BrakeBias, &s.BrakeBias, 0, 1)
	take("engineInertia", &c.EngineInertia, &s.EngineInertia, 1e-6, 1000)
	take("reverse", &c.Reverse, &s.Reverse, 0.01, 100)
	take("finalDrive", &c.FinalDrive, &s.FinalDrive, 0.01, 100)
	take("shiftTime", &c.ShiftTime, &s.ShiftTime, 0, 10)
	take("frontDrive", &c.FrontDrive, &s.FrontDrive, 0, 1)
	take("diffLock", &c.DiffLock, &s.DiffLock, 0, 1)
	take("centerLock", &c.CenterLock, &s.CenterLock, 0, 1)
	take("drag", &c.Drag, &s.Drag, 0, s.Mass)
	take("downforce", &c.Downforce, &s.Downforce, 0, float64(s.Mass/10))
	take("gravity", &c.Gravity, &s.Gravity, 1, 30)
	sized := c.Size.Present()
	if !sized { // a preset's box keeps clear of the ground under a lower centre
		s.Size[1] = min(s.Size[1], float64(1.2*s.CenterHeight))
	}
	fill(&c.Size, &s.Size)
	check(sized, s.Size[0], float64(s.Track/2), 50, "size", "0")
	check(sized, s.Size[1], 0.01, float64(1.8*s.CenterHeight), "size", "1")
	check(sized, s.Size[2], float64(s.Wheelbase/2), 50, "size", "2")
	fill(&c.Torque, &s.Torque)
	fill(&c.Gears, &s.Gears)
	fill(&c.ABS, &s.ABS)
	fill(&c.TractionControl, &s.TractionControl)
	fill(&c.SteerAssist, &s.SteerAssist)
	c.Model, c.Hosted = kernel.Some(c.Model.Or(FourWheel)), kernel.Some(c.Hosted.Or(false))
	if err == nil {
		err = checkDrivetrain(&s)
	}
	return &s, err
}

func (c *Car) preset() (road.Spec, error) {
	const needed = "one, or a preset"
	switch {
	case c.Preset.Present():
	case !c.Mass.Present():
		return road.Spec{}, wrong("missing", needed, "mass")
	case !c.Torque.Present():
		return road.Spec{}, wrong("missing", needed, "torque")
	case !c.Gears.Present():
		return road.Spec{}, wrong("missing", needed, "gears")
	}
	var names []string
	for _, p := range road.Presets {
		if names = append(names, p.Name); p.Name == c.Preset.Or("hatchback") {
			return p.Spec, nil
		}
	}
	return road.Spec{}, wrong(strconv.Quote(c.Preset.Or("")), "one of "+strings.Join(names, ", "), "preset")
}

func checkDrivetrain(s *road.Spec) error {
	if n := len(s.Gears); n < 1 || n > maxGears {
		return wrong(fmt.Sprint("a list of ", n), fmt.Sprint("1 to ", maxGears, " ratios"), "gears")
	}
	for i, ratio := range s.Gears {
		if !(ratio >= 0.01 && ratio <= 100) || i > 0 && ratio >= s.Gears[i-1] {
			return wrong(ratio, "0.01 to 100, and less than the gear before", "gears", strconv.Itoa(i))
		}
	}
	if n := len(s.Torque); n < 2 || n > maxTorquePoints {
		return wrong(fmt.Sprint("a list of ", n), fmt.Sprint("2 to ", maxTorquePoints, " points, from idle to the redline"), "torque")
	}
	last, pulls := 0.0, false
	for i, point := range s.Torque {
		if !(point[0] >= last+1 && point[0] <= 1e5) {
			return wrong(point[0], fmt.Sprintf("%v to 100000 rpm, since the points go up in order", last+1), "torque", strconv.Itoa(i), "0")
		}
		if !(point[1] >= 0 && point[1] <= 1e6) {
			return wrong(point[1], "0 to 1000000 newton metres", "torque", strconv.Itoa(i), "1")
		}
		last, pulls = point[0], pulls || point[1] > 0
	}
	if !pulls {
		return wrong("0 throughout", "some torque", "torque")
	}
	return nil
}

// A design is a definition made ready to run.
type design struct {
	*road.Car
	hosted bool
}

func (c Car) design() (design, error) {
	c, err := c.Complete() // with lists of its own
	if err != nil {
		return design{}, err
	}
	spec, err := c.complete()
	wheels := 4
	if c.Model == kernel.Some(SingleTrack) {
		wheels = 2
	}
	return design{road.New(spec, wheels), c.Hosted.Or(false)}, err
}

// onBody reports whether the rigid engine moves the car.
func (d design) onBody() bool { return d.Wheels == 4 && !d.hosted }
