package rules

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// The ball touches a brick or the bat when their centres are this close.
const brickReachX, reachZ = 1.25, 0.75

// A Ball flies along Dir. Until it is served, Dir is zero.
type Ball struct {
	Dir   dmath.Vec3 `json:"dir"`
	Speed float64    `json:"speed" molen:"positive"`
}

// A field holds one world's queries, which are made once and walked in every tick.
type field struct {
	*kernel.World
	balls  *kernel.Rows3[kernel.Transform, Ball, Progress]
	bats   *kernel.Rows2[kernel.Transform, Bat]
	bricks *kernel.Rows2[kernel.Transform, Brick]
}

func addBall(w *kernel.World) error {
	f := field{
		World:  w,
		balls:  kernel.Query3(w, kernel.Transforms.Write(), balls.Write(), progress.Write()),
		bats:   kernel.Query2(w, kernel.Transforms.Read(), bats.Read()),
		bricks: kernel.Query2(w, kernel.Transforms.Read(), bricks.Read()),
	}
	if _, err := serve.On(w, f.serve); err != nil {
		return err
	}
	return w.AddSystem("fly", f.fly)
}

// serve draws its angle from the world's generator, so the scene's seed decides it.
func (f field) serve(t *kernel.Tick, _ kernel.Command, _ *struct{}) error {
	for row := range f.balls.All() {
		if row.B.Dir == (dmath.Vec3{}) && row.C.Lives > 0 && f.bricks.Count() > 0 {
			row.B.Dir = upward(t.Rand.Range(-0.5, 0.5))
		}
	}
	return nil
}

func (f field) fly(t *kernel.Tick) error {
	for row := range f.balls.All() {
		pos, ball := &row.A.Pos, row.B
		if ball.Dir == (dmath.Vec3{}) {
			f.restOnBat(pos)
			continue
		}
		*pos = pos.Add(ball.Dir.Scale(float64(ball.Speed * t.Dt)))
		f.bounce(*pos, ball)
		if err := f.breakBrick(*pos, ball, row.C); err != nil {
			return err
		}
		if pos[2] > halfHeight {
			if err := f.lose(ball, row.C); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f field) restOnBat(pos *dmath.Vec3) {
	for bat := range f.bats.All() {
		*pos = bat.A.Pos.Sub(dmath.Vec3{0, 0, reachZ})
	}
}

func (f field) bounce(pos dmath.Vec3, ball *Ball) {
	if pos[0] < -halfWidth && ball.Dir[0] < 0 || pos[0] > halfWidth && ball.Dir[0] > 0 {
		ball.Dir[0] = -ball.Dir[0]
	}
	if pos[2] < -halfHeight && ball.Dir[2] < 0 {
		ball.Dir[2] = -ball.Dir[2]
	}
	for bat := range f.bats.All() {
		if ball.Dir[2] > 0 && touches(pos, bat.A.Pos, bat.B.Reach) {
			ball.Dir = upward(float64((pos[0] - bat.A.Pos[0]) / bat.B.Reach)) // the nearer an end, the flatter
		}
	}
}

// breakBrick breaks at most one. Queries go in creation order, so every machine picks the same.
func (f field) breakBrick(pos dmath.Vec3, ball *Ball, p *Progress) error {
	for brick := range f.bricks.All() {
		if !touches(pos, brick.A.Pos, brickReachX) {
			continue
		}
		last := f.bricks.Count() == 1
		f.Destroy(brick.ID)
		p.Score += brick.B.Points
		ball.Dir[2] = -ball.Dir[2]
		if err := brickBroken.Emit(f.World, *brick.B); err != nil || !last {
			return err
		}
		ball.Dir = dmath.Vec3{}
		return gameWon.Emit(f.World, *p)
	}
	return nil
}

func (f field) lose(ball *Ball, p *Progress) error {
	ball.Dir = dmath.Vec3{}
	p.Lives--
	if p.Lives > 0 {
		return ballLost.Emit(f.World, *p)
	}
	return gameLost.Emit(f.World, *p)
}

func touches(ball, centre dmath.Vec3, reachX float64) bool {
	return dmath.Abs(ball[0]-centre[0]) <= reachX && dmath.Abs(ball[2]-centre[2]) <= reachZ
}

// upward returns the direction at an angle from straight up the screen. Package
// math would give other bits on other machines.
func upward(radians float64) dmath.Vec3 {
	return dmath.Vec3{dmath.Sin(radians), 0, -dmath.Cos(radians)}
}
