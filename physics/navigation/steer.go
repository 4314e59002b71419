package navigation

import "github.com/molen-sim/molen/dmath"

const (
	// sightCells is how near its goal an agent looks for a straight way past walls.
	sightCells = 16
	// packing times a radius, times the root of their number, holds a crowd of agents.
	packing = 1.3
	// slack lets a walk end on a point that rounding cannot quite reach.
	slack = 1e-9
)

// steer returns the point that an agent walks toward in this tick.
func (s *system) steer(k *walker, b *body, touches bool) (toward dmath.Vec2, status Status) {
	a, g := &k.agent, s.costGrid
	var cell, column, row int32
	stay := b.at
	if g != nil {
		column, row = g.locate(b.at)
		if cell = row*g.width + column; g.costs[cell] == 0 && g.exit(cell) != 0 {
			stay = g.centre(g.exit(cell))
		}
	}
	if !a.Follow.Present() && !a.Goal.Present() {
		return stay, Idle
	}
	near := s.nearEnough(a, b, touches)
	switch {
	case isWithin(b.at, k.aim, near):
		return stay, Arrived
	case g == nil:
		return k.aim, Moving
	case g.exit(cell) == 0:
		return stay, Blocked
	case g.costs[cell] == 0:
		return stay, Moving
	}

	aimColumn, aimRow := g.locate(k.aim)
	goal := aimRow*g.width + aimColumn
	isClose := max(column-aimColumn, aimColumn-column, row-aimRow, aimRow-row) <= sightCells
	if g.costs[goal] != 0 && (cell == goal || g.isPlain(column, row, aimColumn, aimRow) || isClose && g.isClear(b.at, k.aim, 1)) {
		return k.aim, Moving
	}
	f := s.gridCache.fields.get(g, goal, g.region(cell))
	switch {
	case f == nil:
		return stay, Waiting
	case f.end != goal && (cell == f.end || touches && !a.Follow.Present() && isWithin(b.at, g.centre(f.end), near)):
		return stay, Blocked
	}
	h := headings[f.heading(g, cell)]
	return dmath.Vec2{g.origin[0] + float64((float64(column+h[0])-0.5)*g.side), g.origin[1] + float64((float64(row+h[1])-0.5)*g.side)}, Moving
}

// nearEnough returns the distance at which a walk ends. For one who is jostled,
// it grows with the crowd that has already gathered at the goal.
func (s *system) nearEnough(a *Agent, b *body, touches bool) float64 {
	if a.Follow.Present() {
		return a.FollowAt.Or(float64(3*b.radius)) + slack
	}
	near := a.StopAt.Or(b.radius) + slack
	if touches && len(s.gathered) > 0 {
		goal, _ := a.Goal.Get()
		near += float64(float64(packing*b.radius) * dmath.Sqrt(float64(s.gathered[goal])))
	}
	return near
}

// slide moves along one axis and then the other, as far as walls allow. One who
// is inside a wall moves freely, to get out.
func (s *system) slide(from *dmath.Vec2, x, z float64) (float64, float64) {
	g := s.costGrid
	if g == nil {
		return x, z
	}
	column, row := g.locate(*from)
	toColumn, toRow := g.locateAt(x, z)
	if g.costs[row*g.width+column] == 0 {
		return x, z
	}
	if g.costs[row*g.width+toColumn] == 0 {
		if g.costs[toRow*g.width+column] != 0 && g.costs[toRow*g.width+toColumn] != 0 {
			return x, z // around the corner the other way
		}
		x, toColumn = from[0], column
	}
	if g.costs[toRow*g.width+toColumn] == 0 {
		z = from[1]
	}
	return x, z
}

func isWithin(a, b dmath.Vec2, distance float64) bool {
	return square(a[0]-b[0], a[1]-b[1]) <= float64(distance*distance)
}

func square(x, z float64) float64 { return float64(x*x) + float64(z*z) }

// shorten takes two numbers, which stay in registers as an array would not.
func shorten(x, z, longest float64) (float64, float64) {
	if s := square(x, z); s > float64(longest*longest) {
		scale := float64(longest / dmath.Sqrt(s))
		return float64(x * scale), float64(z * scale)
	}
	return x, z
}
