// Package rules is the game: knock out every brick before the last ball is lost.
// The scene places the bat, the ball and the bricks, seen from above: x runs to
// the right, and z down the screen.
//
// All state is in components, so the game can be saved or rolled back at any
// tick. Each product of floats is wrapped in float64(), or some CPUs would fuse
// it with a sum and get other bits.
package rules

import "github.com/molen-sim/molen/kernel"

// The field reaches this far from its centre. It is open at the bottom.
const halfWidth, halfHeight = 8, 9

// A Brick gives points when the ball breaks it.
type Brick struct {
	Points int32 `json:"points"`
}

// Progress is how the player is doing.
type Progress struct {
	Score int32 `json:"score"`
	Lives int32 `json:"lives" molen:"min=0"`
}

var (
	bats     = kernel.Define[Bat]("bat")
	balls    = kernel.Define[Ball]("ball")
	bricks   = kernel.Define[Brick]("brick")
	progress = kernel.Define[Progress]("progress")

	move  = kernel.DefineCommand[Move]("move")
	serve = kernel.DefineCommand[struct{}]("serve")

	brickBroken = kernel.DefineEvent[Brick]("brick-broken")
	ballLost    = kernel.DefineEvent[Progress]("ball-lost")
	gameWon     = kernel.DefineEvent[Progress]("game-won")
	gameLost    = kernel.DefineEvent[Progress]("game-lost")
)

// Plugin is the game. A scene names it under "uses".
var Plugin = kernel.Plugin{
	Name:       "bricks",
	Events:     []string{brickBroken.Name(), ballLost.Name(), gameWon.Name(), gameLost.Name()},
	Components: []kernel.Component{bats, balls, bricks, progress},
	Commands:   []kernel.CommandType{move, serve},
	Setup: func(w *kernel.World) error {
		if err := addBat(w); err != nil {
			return err
		}
		return addBall(w) // systems run in the order they were added
	},
}
