package navigation

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	maxSide       = 512
	maxCost       = 9
	defaultRadius = 0.5
)

// The components.
var (
	Grids     = kernel.Define[Grid]("navGrid")
	Obstacles = kernel.Define[Obstacle]("navObstacle")
	Agents    = kernel.Define[Agent]("navAgent")
)

// The events that end an agent's walk.
var (
	Arrivals  = kernel.DefineEvent[Ending]("nav-arrived")
	Blockages = kernel.DefineEvent[Ending]("nav-blocked")
)

// An Ending says that an agent has come as near as it will.
type Ending struct {
	Entity kernel.ID             `json:"entity"`
	Target kernel.Opt[kernel.ID] `json:"target"` // what it follows, if anything
}

// A Grid divides the ground into cells. A world has at most one.
type Grid struct {
	Size      [2]int32               `json:"size"`                         // cells along x and z
	Origin    kernel.Opt[dmath.Vec2] `json:"origin"`                       // the corner with the least x and z
	CellSize  kernel.Opt[float64]    `json:"cellSize" molen:"positive"`    // 1 if absent
	Rows      kernel.Opt[[]string]   `json:"rows"`                         // "#" is a wall, "." costs 1, and a digit costs that
	Colliders kernel.Opt[uint32]     `json:"colliders"`                    // the layers whose static colliders are walls
	MaxSlope  kernel.Opt[float64]    `json:"maxSlope" molen:"min=0,max=1"` // steeper terrain is wall
	Clearance kernel.Opt[float64]    `json:"clearance" molen:"min=0"`      // widens obstacles and colliders
}

// Validate refuses a size past the limit, and rows that do not fit it.
func (g Grid) Validate() error {
	refuse := func(found any, expected string, path ...string) error {
		return &value.Error{Path: path, Message: fmt.Sprintf("found %v; expected %s", found, expected)}
	}
	if min(g.Size[0], g.Size[1]) < 1 || max(g.Size[0], g.Size[1]) > maxSide {
		return refuse(g.Size, fmt.Sprintf("1 to %d cells each way", maxSide), "size")
	}
	if side := g.CellSize.Or(1); side < 1e-6 || side > 1e6 {
		return refuse(side, "0.000001 to 1000000", "cellSize")
	}
	rows, given := g.Rows.Get()
	if given && len(rows) != int(g.Size[1]) {
		return refuse(len(rows), fmt.Sprintf("%d rows, as size says", g.Size[1]), "rows")
	}
	for z, row := range rows {
		if rest := strings.TrimLeft(row, "#.123456789"); rest != "" {
			return refuse(fmt.Sprintf("%.1q", rest), `"#", "." or a digit from 1 to 9`, "rows", strconv.Itoa(z))
		}
		if len(row) != int(g.Size[0]) {
			return refuse(len(row), fmt.Sprintf("%d cells, as size says", g.Size[0]), "rows", strconv.Itoa(z))
		}
	}
	return nil
}

// An Obstacle is a circle, or a box along the axes, around an entity's position.
type Obstacle struct {
	Radius      kernel.Opt[float64]    `json:"radius" molen:"positive"`
	HalfExtents kernel.Opt[dmath.Vec2] `json:"halfExtents" molen:"positive"`
	Cost        kernel.Opt[uint8]      `json:"cost" molen:"min=1,max=9"` // a wall if absent
}

// Validate asks for one shape.
func (o Obstacle) Validate() error {
	if o.Radius.Present() == o.HalfExtents.Present() {
		return &value.Error{Message: `expected exactly one of "radius" and "halfExtents"`}
	}
	return nil
}

// A Status is what an [Agent] did in the last tick.
type Status uint8

// The statuses.
const (
	Idle Status = iota
	Moving
	Arrived
	Blocked // as near as it can get
	Waiting // for others to pass, or for a flow field, of which a tick has only so many
)

// Names returns the statuses as documents spell them.
func (Status) Names() []string { return []string{"idle", "moving", "arrived", "blocked", "waiting"} }

// An Agent walks after an entity, or else to a goal. The system keeps Status and Reached.
type Agent struct {
	Speed    float64                `json:"speed" molen:"min=0"`
	Radius   kernel.Opt[float64]    `json:"radius" molen:"positive"` // 0.5 if absent
	Goal     kernel.Opt[dmath.Vec2] `json:"goal"`                    // removed when the walk ends
	StopAt   kernel.Opt[float64]    `json:"stopAt" molen:"min=0"`    // the radius if absent
	Follow   kernel.Opt[kernel.ID]  `json:"follow"`                  // removed when that entity is gone
	FollowAt kernel.Opt[float64]    `json:"followAt" molen:"min=0"`  // three radii if absent
	Status   kernel.Opt[Status]     `json:"status"`
	Reached  kernel.Opt[dmath.Vec2] `json:"reached"` // the goal of the walk that last ended
}

func ground(t *kernel.Transform) dmath.Vec2 { return dmath.Vec2{t.Pos[0], t.Pos[2]} }
