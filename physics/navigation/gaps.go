package navigation

import "github.com/molen-sim/molen/dmath"

// Pushes are soft, so a crowd or a long stride could force an agent past one that has no speed.
// A gap beside such an agent is therefore closed, by a line across its narrowest place, to all
// who are too wide for it.

// rootedAgents are those with no speed, which nothing moves.
type rootedAgents struct {
	crowd
	near, partners []*body
}

func (s *system) listRooted() {
	r, widest := &s.rooted, 1e-9
	r.bodies = r.bodies[:0]
	for i := range s.crowd.bodies {
		if b := &s.crowd.bodies[i]; s.isRooted(b) {
			r.bodies, widest = append(r.bodies, *b), max(widest, b.radius)
		}
	}
	if len(r.bodies) > 0 {
		r.sort(widest)
	}
}

// leastRadius returns an agent's radius, less the overlap that it can push through.
func (s *system) leastRadius(k *walker) float64 {
	radius := k.agent.Radius.Or(defaultRadius)
	return radius - min(float64(s.stride(k)*0.5), float64(radius*0.125))
}

// backOut returns where an agent that is wedged in a gap would be clear of it.
func (s *system) backOut(k *walker, b body) *body {
	const maxSteps = 64
	step := float64(b.radius / 3)
	if s.costGrid != nil {
		step = min(step, s.costGrid.side)
	}
	back := k.refused.Scale(float64(-step / k.refused.Norm()))
	for range maxSteps {
		r := &s.rooted
		if r.near, _ = r.appendNear(r.near[:0], b.at, b.radius); len(r.near) == 0 {
			break
		}
		move := back
		for _, other := range r.near[:min(len(r.near), maxTested)] {
			move = move.Add(wayOut(b.at.Sub(other.at), b.radius+other.radius, b.place, other.place))
		}
		x, z := shorten(move[0], move[1], step)
		x, z = s.slide(&b.at, b.at[0]+x, b.at[1]+z)
		if s.squeezes(k, b.at, dmath.Vec2{x, z}) {
			break
		}
		b.at = dmath.Vec2{x, z}
	}
	return &b
}

// squeezes reports whether a move takes an agent through a gap that is too narrow for it,
// between a rooted agent and another, or a wall.
func (s *system) squeezes(k *walker, from, to dmath.Vec2) bool {
	r, move, b := &s.rooted, to.Sub(from).Norm(), &body{at: from, radius: s.leastRadius(k)}
	r.near, _ = r.appendNear(r.near[:0], b.at, b.radius+move)
	if len(r.near) == 0 {
		return false
	}
	// Where it crosses such a line, it overlaps the agent at one end, and the other is near that one.
	r.partners, _ = r.appendNear(r.partners[:0], b.at, float64(2*b.radius)+move+r.widest)
	for _, one := range r.near[:min(len(r.near), maxTested)] {
		for _, other := range r.partners[:min(len(r.partners), maxTested)] {
			needed := one.radius + other.radius + float64(2*b.radius) - slack
			if isWithin(one.at, other.at, needed) && crosses(b.at, to, one.at, other.at) {
				return true
			}
		}
		if s.costGrid != nil && s.costGrid.squeezes(b, to, one) {
			return true
		}
	}
	return false
}

// squeezes is the same between one rooted agent and the walls, which stop only an agent's centre.
func (g *costGrid) squeezes(b *body, to dmath.Vec2, rooted *body) bool {
	needed := rooted.radius + b.radius - slack
	reach := needed - b.at.Sub(rooted.at).Norm() + float64(2*to.Sub(b.at).Norm())
	firstColumn, firstRow := g.locateAt(b.at[0]-reach, b.at[1]-reach)
	lastColumn, lastRow := g.locateAt(b.at[0]+reach, b.at[1]+reach)
	ownColumn, ownRow := g.locate(rooted.at)
	half := float64(g.side * 0.5)
	for row := firstRow; row <= lastRow; row++ {
		for column := firstColumn; column <= lastColumn; column++ {
			cell := row*g.width + column
			// A wall is narrowest at the cell that has no wall next to it on the agent's side.
			nearerX, nearerZ := cell+min(max(ownColumn-column, -1), 1), cell+min(max(ownRow-row, -1), 1)*g.width
			if g.costs[cell] != 0 || nearerX != cell && g.costs[nearerX] == 0 || nearerZ != cell && g.costs[nearerZ] == 0 {
				continue
			}
			c := g.centre(cell)
			edge := dmath.Vec2{dmath.Clamp(rooted.at[0], c[0]-half, c[0]+half), dmath.Clamp(rooted.at[1], c[1]-half, c[1]+half)}
			// The line goes on into the wall, so that no move can cut a corner behind its end.
			if isWithin(edge, rooted.at, needed) && edge != rooted.at && (crosses(b.at, to, rooted.at, edge) || crosses(b.at, to, edge, c)) {
				return true
			}
		}
	}
	return false
}

// crosses reports whether a move crosses the line between two points. A place on the line counts
// as on one side of it, the same whichever end is named first.
func crosses(from, to, p, q dmath.Vec2) bool {
	if q[0] < p[0] || q[0] == p[0] && q[1] < p[1] {
		p, q = q, p
	}
	side := func(a, b, point dmath.Vec2) float64 {
		return float64((b[0]-a[0])*(point[1]-a[1])) - float64((b[1]-a[1])*(point[0]-a[0]))
	}
	return (side(p, q, from) > 0) != (side(p, q, to) > 0) && float64(side(from, to, p)*side(from, to, q)) <= 0
}
