package ambient

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// The components.
var (
	Agents    = kernel.Define[Agent]("ambientAgent")
	Observers = kernel.Define[Observer]("ambientObserver")
	Roles     = kernel.Define[Role]("ambientRole")
	States    = kernel.Define[State]("ambientState")
)

// StateID names the entity that has the [State].
const StateID = "$ambient"

// A Kind is a class of agents.
type Kind uint8

// The kinds.
const (
	Car Kind = iota
	Pedestrian
	Train
	Aircraft
	kinds
)

var kindNames = []string{"car", "pedestrian", "train", "aircraft"}

// Names returns the names of the kinds.
func (Kind) Names() []string { return kindNames }

// An Activity is what an agent is doing.
type Activity uint8

// The activities. Trains dwell, and pedestrians idle.
const (
	Move Activity = iota
	Wait
	Dwell
	Idle
)

// Names returns the names of the activities.
func (Activity) Names() []string { return []string{"move", "wait", "dwell", "idle"} }

// An Agent is a car, a pedestrian, one car of a train, or an aircraft.
type Agent struct {
	Kind        Kind     `json:"kind"`
	Type        string   `json:"type"`
	Lane        string   `json:"lane"`
	S           float64  `json:"s"` // of its middle along the lane; negative on the movement into it
	Speed       float64  `json:"speed" molen:"min=0"`
	Length      float64  `json:"length" molen:"positive"`
	Width       float64  `json:"width" molen:"positive"`
	State       Activity `json:"state"`
	Seed        uint32   `json:"seed"`
	Since       float64  `json:"since" molen:"integer,min=0"` // the tick in which State began
	Hops        uint32   `json:"hops"`                        // lanes entered
	SpawnedTick float64  `json:"spawnedTick" molen:"integer,min=0"`

	Color    kernel.Opt[string]    `json:"color"`
	Prev     kernel.Opt[string]    `json:"prev"`
	Next     kernel.Opt[string]    `json:"next"`
	Served   kernel.Opt[string]    `json:"served"`  // the last stop
	Consist  kernel.Opt[kernel.ID] `json:"consist"` // the lead of its train
	Hidden   kernel.Opt[bool]      `json:"hidden"`  // in a tunnel
	CarIndex kernel.Opt[float64]   `json:"carIndex" molen:"integer,min=1"`
	Trail    kernel.Opt[[]string]  `json:"trail"` // the lanes that a lead has left, newest first
	Air      kernel.Opt[Corridor]  `json:"air"`
}

// A Corridor is the straight line that an aircraft flies.
type Corridor struct {
	X      float64 `json:"x"`
	Z      float64 `json:"z"`
	DX     float64 `json:"dx"`
	DZ     float64 `json:"dz"`
	Y0     float64 `json:"y0"`
	Y1     float64 `json:"y1"`
	Length float64 `json:"length" molen:"positive"`
}

// An Observer marks an entity round which agents appear. The radii are those of cars.
type Observer struct {
	Radius        kernel.Opt[float64] `json:"radius" molen:"positive"`
	DespawnRadius kernel.Opt[float64] `json:"despawnRadius" molen:"positive"`
	Density       kernel.Opt[float64] `json:"density" molen:"min=0,max=1000"` // scales every class but aircraft
}

// A Role describes a vehicle. In a template, it gives the agents their size and colours, and a train its number of cars.
type Role struct {
	Role   string               `json:"role" molen:"oneof=car|bus|rail|aircraft"`
	Length kernel.Opt[float64]  `json:"length" molen:"positive,max=1000"`
	Width  kernel.Opt[float64]  `json:"width" molen:"positive,max=1000"`
	Height kernel.Opt[float64]  `json:"height" molen:"positive"`
	Cruise kernel.Opt[float64]  `json:"cruise" molen:"positive"`
	Max    kernel.Opt[float64]  `json:"max" molen:"positive"`
	Weight kernel.Opt[float64]  `json:"weight" molen:"min=0"`
	Cars   kernel.Opt[float64]  `json:"cars" molen:"integer,min=1,max=100"`
	Colors kernel.Opt[[]string] `json:"colors" molen:"nonempty"`
	Visual kernel.Opt[Visual]   `json:"visual"`
}

// A Visual names the parts of a vehicle's model, for a host that draws it.
type Visual struct {
	WheelNodes      kernel.Opt[[]string] `json:"wheelNodes"`
	FrontWheelNodes kernel.Opt[[]string] `json:"frontWheelNodes"`
	Rotors          kernel.Opt[[]string] `json:"rotors"`
	GearNodes       kernel.Opt[[]string] `json:"gearNodes"`
	PaintMaterial   kernel.Opt[string]   `json:"paintMaterial"`
	WheelRadius     kernel.Opt[float64]  `json:"wheelRadius" molen:"positive"`
	Wheelbase       kernel.Opt[float64]  `json:"wheelbase" molen:"positive"`
}

// A State is all that lasts besides the agents.
type State struct {
	NextSeq   float64                 `json:"nextSeq" molen:"integer,min=0"`
	Spawned   float64                 `json:"spawned" molen:"integer,min=0"`
	Despawned float64                 `json:"despawned" molen:"integer,min=0"`
	Observer  kernel.Opt[Viewpoint]   `json:"observer"`
	Players   kernel.Opt[[]Viewpoint] `json:"players"` // in a match, each seat's own observer
	Policy    value.Value             `json:"policy"`  // overrides
	Ways      value.Value             `json:"ways"`    // those that scripts have added
}

// A Viewpoint is an observer that was set by the scene, a command or a verb.
type Viewpoint struct {
	Pos       kernel.Opt[dmath.Vec3] `json:"pos"`
	Forward   kernel.Opt[dmath.Vec2] `json:"forward"`
	Entity    kernel.Opt[kernel.ID]  `json:"entity"`
	SetAtTick float64                `json:"setAtTick" molen:"integer,min=0"`
	Seat      kernel.Opt[string]     `json:"seat"`
}

// Validate checks the overrides and the ways.
func (s State) Validate() error {
	if s.Policy.Defined() {
		if err := document.AmbientPolicy.Check(s.Policy); err != nil {
			return value.Within(err, "policy")
		}
	}
	if s.Ways.Defined() {
		if err := document.Ways.Check(s.Ways); err != nil {
			return value.Within(err, "ways")
		}
	}
	return nil
}
