package figures

import (
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// The components.
var (
	Figures     = kernel.Define[Figure]("figure")
	Intents     = kernel.Define[Intent]("figureIntent")
	States      = kernel.Define[State]("figureState")
	Attachments = kernel.Define[Attachment]("figureAttachment")
	Mountables  = kernel.Define[Mountable]("mountable")
	Riders      = kernel.Define[Rider]("mounted")
)

// A Figure is a person or an animal. What it leaves out comes from its preset.
type Figure struct {
	Preset      string                  `json:"preset" molen:"oneof=human.adult|human.child|human.elder|dog|cat|horse|deer|cow|sheep"`
	Height      kernel.Opt[float64]     `json:"height" molen:"min=0.2,max=4"`
	Build       kernel.Opt[float64]     `json:"build" molen:"min=-1,max=1"`
	Proportions kernel.Opt[Proportions] `json:"proportions"`
	Seed        kernel.Opt[string]      `json:"seed"` // varies how it idles; its id if absent
	Facing      kernel.Opt[string]      `json:"facing" molen:"oneof=velocity|manual"`
	TurnRate    kernel.Opt[float64]     `json:"turnRate" molen:"positive"` // in radians a second; 10 if absent
	SpeedSource kernel.Opt[string]      `json:"speedSource" molen:"oneof=auto|transform|none"`
	BlendTicks  kernel.Opt[float64]     `json:"blendTicks" molen:"integer,min=0"` // 12

	// These are only for drawing.
	Age      kernel.Opt[string]   `json:"age" molen:"oneof=child|adult|elder"`
	Features kernel.Opt[Features] `json:"features"`
	Palette  kernel.Opt[Palette]  `json:"palette"`
}

// Proportions replace those of a preset.
type Proportions struct {
	LegRatio      kernel.Opt[float64] `json:"legRatio" molen:"min=0.5,max=1.6"`
	ArmRatio      kernel.Opt[float64] `json:"armRatio" molen:"min=0.5,max=1.6"`
	TorsoRatio    kernel.Opt[float64] `json:"torsoRatio" molen:"min=0.5,max=1.6"`
	NeckLength    kernel.Opt[float64] `json:"neckLength" molen:"min=0.5,max=1.6"`
	ShoulderWidth kernel.Opt[float64] `json:"shoulderWidth" molen:"min=0.5,max=1.6"`
	HipWidth      kernel.Opt[float64] `json:"hipWidth" molen:"min=0.5,max=1.6"`
	HeadScale     kernel.Opt[float64] `json:"headScale" molen:"min=0.6,max=2"`
	NeckPitch     kernel.Opt[float64] `json:"neckPitch" molen:"min=-1.2,max=1.6"`
	BodyLength    kernel.Opt[float64] `json:"bodyLength" molen:"min=0.8,max=2.5"`
	TailLength    kernel.Opt[float64] `json:"tailLength" molen:"min=0,max=2"`
	EarSize       kernel.Opt[float64] `json:"earSize" molen:"min=0,max=2"`
	SnoutLength   kernel.Opt[float64] `json:"snoutLength" molen:"min=0,max=1.5"`
}

// Features say what a figure looks like.
type Features struct {
	Hair    kernel.Opt[string] `json:"hair" molen:"oneof=none|cap|bob|long"`
	Hands   kernel.Opt[string] `json:"hands" molen:"oneof=mitten|fingers"`
	Sleeves kernel.Opt[string] `json:"sleeves" molen:"oneof=none|short|long"`
	Legs    kernel.Opt[string] `json:"legs" molen:"oneof=shorts|long"`
	Tail    kernel.Opt[string] `json:"tail" molen:"oneof=none|short|long|bushy"`
	Ears    kernel.Opt[string] `json:"ears" molen:"oneof=none|round|pointed|floppy"`
	Horns   kernel.Opt[string] `json:"horns" molen:"oneof=none|short|long|antlers"`
	Feet    kernel.Opt[string] `json:"feet" molen:"oneof=plantigrade|digitigrade|unguligrade"`
	Mane    kernel.Opt[bool]   `json:"mane"`
}

// A Palette has a figure's colours, each as "#rrggbb".
type Palette struct {
	Skin     kernel.Opt[string] `json:"skin"`
	Hair     kernel.Opt[string] `json:"hair"`
	Eyes     kernel.Opt[string] `json:"eyes"`
	Top      kernel.Opt[string] `json:"top"`
	Bottom   kernel.Opt[string] `json:"bottom"`
	Shoes    kernel.Opt[string] `json:"shoes"`
	Accent   kernel.Opt[string] `json:"accent"`
	Markings kernel.Opt[string] `json:"markings"`
}

// Validate checks the form of each colour.
func (p *Palette) Validate() error {
	keys := [...]string{"skin", "hair", "eyes", "top", "bottom", "shoes", "accent", "markings"}
	for i, colour := range [...]kernel.Opt[string]{p.Skin, p.Hair, p.Eyes, p.Top, p.Bottom, p.Shoes, p.Accent, p.Markings} {
		if text, given := colour.Get(); given && !isColour(text) {
			return value.Within(value.Mismatch(`a colour such as "#c08040"`, value.String(text)), keys[i])
		}
	}
	return nil
}

func isColour(text string) bool {
	if len(text) != 7 || text[0] != '#' {
		return false
	}
	_, err := strconv.ParseUint(text[1:], 16, 32)
	return err == nil
}

// A Mode is what a figure is doing.
type Mode uint8

// The modes.
const (
	Idle Mode = iota
	Walk
	Run
	Jump
	Fall
	Sit
	Custom // bends nothing, so that overrides say all
)

// Names returns the modes as documents spell them.
func (Mode) Names() []string {
	return []string{"idle", "walk", "run", "jump", "fall", "sit", "custom"}
}

func (m Mode) moving() bool { return m == Walk || m == Run }

// A Gait is the order in which a quadruped moves its legs.
type Gait uint8

// The gaits.
const (
	Walking Gait = iota
	Trotting
	Galloping
)

// Names returns the gaits as documents spell them.
func (Gait) Names() []string { return []string{"walk", "trot", "gallop"} }

// An Intent is what a game asks of a figure's pose.
type Intent struct {
	Mode      kernel.Opt[Mode]   `json:"mode"`
	LookAt    kernel.Opt[Target] `json:"lookAt"`
	Overrides value.Value        `json:"overrides"` // rotations, by the name of the joint
	IK        kernel.Opt[Goals]  `json:"ik"`
	FootIK    kernel.Opt[bool]   `json:"footIk"` // does nothing
}

// Validate checks the overrides.
func (in *Intent) Validate() error {
	if in.Overrides.Defined() && in.Overrides.Kind() != value.KindObject {
		return value.Within(value.Mismatch("an object", in.Overrides), "overrides")
	}
	for joint, rotation := range in.Overrides.Members() {
		if !readNumbers(rotation, make([]float64, 4)) {
			return value.Within(value.Mismatch("an array of 4 numbers", rotation), "overrides", joint)
		}
	}
	return nil
}

// readNumbers fills into from v, and reports whether that is an array of just so many numbers.
func readNumbers(v value.Value, into []float64) bool {
	if v.Kind() != value.KindArray || v.Len() != len(into) {
		return false
	}
	for i := range into {
		if v.At(i).Kind() != value.KindNumber {
			return false
		}
		into[i] = v.At(i).Float()
	}
	return true
}

// A Target is a point or an entity to look at.
type Target struct {
	Pos    kernel.Opt[dmath.Vec3] `json:"pos"`
	Entity kernel.Opt[kernel.ID]  `json:"entity"`
}

// Validate checks that the target is one or the other.
func (t *Target) Validate() error {
	if t.Pos.Present() == t.Entity.Present() {
		return &value.Error{Message: `needs either "pos" or "entity"`}
	}
	return nil
}

// Goals are points, in a biped's own space, for its hands and feet to reach.
type Goals struct {
	LeftHand  kernel.Opt[dmath.Vec3] `json:"hand.l"`
	RightHand kernel.Opt[dmath.Vec3] `json:"hand.r"`
	LeftFoot  kernel.Opt[dmath.Vec3] `json:"foot.l"`
	RightFoot kernel.Opt[dmath.Vec3] `json:"foot.r"`
}

// A State is what locomotion has made of a figure's motion.
type State struct {
	Mode        Mode                `json:"mode"`
	Speed       float64             `json:"speed" molen:"min=0"`
	StrideRate  float64             `json:"strideRate" molen:"min=0"` // strides a second
	PhaseAt     float64             `json:"phaseAt" molen:"min=0,max=1"`
	PhaseAtTick float64             `json:"phaseAtTick" molen:"integer,min=0"`
	ModeAtTick  float64             `json:"modeAtTick" molen:"integer,min=0"`
	Gait        kernel.Opt[Gait]    `json:"gait"`
	Travel      kernel.Opt[float64] `json:"travel"` // the angle from where it faces to where it goes
	PrevMode    kernel.Opt[Mode]    `json:"prevMode"`
	LookAtTick  kernel.Opt[float64] `json:"lookAtTick" molen:"integer,min=0"`
}

// phase returns how far through its stride the figure is.
func (s *State) phase(tick, tickRate float64) float64 {
	if s.StrideRate <= 0 {
		return s.PhaseAt
	}
	return dmath.Frac(s.PhaseAt + div(mul(s.StrideRate, tick-s.PhaseAtTick), tickRate))
}

// An Attachment keeps its entity at a socket of its parent.
type Attachment struct {
	Socket string             `json:"socket"`
	Offset kernel.Opt[Offset] `json:"offset"`
	Anchor kernel.Opt[Anchor] `json:"anchor"` // the part of an attached figure that goes there
}

// An Offset moves an attachment from its socket.
type Offset struct {
	Pos kernel.Opt[dmath.Vec3] `json:"pos"`
	Rot kernel.Opt[dmath.Quat] `json:"rot"`
}

// An Anchor is the part of a figure that lies at its transform.
type Anchor uint8

// The anchors.
const (
	AtOrigin Anchor = iota
	AtPelvis
	AtEye
)

// Names returns the anchors as documents spell them.
func (Anchor) Names() []string { return []string{"origin", "pelvis", "eye"} }

// A Mountable is anything with seats. Its points are in its own space.
type Mountable struct {
	Seats []Seat       `json:"seats"`
	Exits []dmath.Vec3 `json:"exits"`
	Reach float64      `json:"reach" molen:"positive"` // how near a seat one must be to take it
}

// Validate checks that there is a way on and a way off.
func (m *Mountable) Validate() error {
	if len(m.Seats) == 0 {
		return value.Within(value.Mismatch("at least one seat", value.Array()), "seats")
	}
	if len(m.Exits) == 0 {
		return value.Within(value.Mismatch("at least one exit", value.Array()), "exits")
	}
	return nil
}

// A Seat is a place for one rider.
type Seat struct {
	ID       string     `json:"id"`
	Role     string     `json:"role" molen:"oneof=driver|passenger"`
	Position dmath.Vec3 `json:"position"`
}

// A Rider is an entity in a seat.
type Rider struct {
	Vehicle kernel.ID `json:"vehicle"` // the mount, whatever it is
	Seat    string    `json:"seat"`
}
