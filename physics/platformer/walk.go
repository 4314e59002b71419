package platformer

import (
	"github.com/molen-sim/molen/dmath"
)

// A contact is the face of a piece that stopped a move, if hit is set.
type contact struct {
	piece
	face face
	hit  bool
}

// sweep moves b in a line until a piece stops it. Platforms that have just moved are
// left out if fixedOnly is set.
func (l *level) sweep(b *box, move dmath.Vec2, fixedOnly bool) (c contact) {
	first, tie := 1.0, float64(b.tolerance()/(dmath.Abs(move[0])+dmath.Abs(move[1])))
	near := l.near(b, move, blocking|oneWay)
	for i := range near {
		p := &near[i]
		if fixedOnly && p.layer&moving != 0 {
			continue
		}
		t, f, ok := p.stops(b, move)
		if !ok || t > first+tie {
			continue
		}
		// Of pieces that are met together, the one nearest the body's middle is reported.
		if across := 1 - f.axis(); !c.hit || t < first-tie || p.offCentre(b, across) < c.offCentre(b, across) {
			first, c = min(first, t), contact{*p, f, true}
		}
	}
	from := *b
	*b = b.shifted(move.Scale(first))
	// The face gives the place exactly, however long the move was.
	switch {
	case !c.hit:
	case c.face.axis() == 0:
		b.x = c.against(b, c.face)
	default:
		b.y = c.against(b, c.face)
	}
	if *b != from {
		l.path = append(l.path, b.centre())
	}
	return c
}

// ground returns how the floor under b rises for each unit that b goes in a direction,
// 1 or -1, and for how far at most. Both are 0 in the air.
func (l *level) ground(b *box, direction float64, fixedOnly bool) (rise, length float64) {
	tolerance := b.tolerance()
	near := l.near(b, dmath.Vec2{}, blocking|oneWay)
	for i := range near {
		p := &near[i]
		gaps := p.gaps(b)
		ahead, left := gaps[leftFace], -gaps[rightFace]
		if direction < 0 {
			ahead, left = gaps[rightFace], -gaps[leftFace]
		}
		if ahead > tolerance || left <= tolerance || !p.holds(b) || fixedOnly && p.layer&moving != 0 {
			continue
		}
		// A box stays level while it straddles a slope's highest point.
		k, width := float64(p.gradient()*direction), p.right-p.left
		switch {
		case k > 0 && width+ahead > tolerance:
			left = width + ahead
		case k < 0 && left-width > tolerance:
			k, left = 0, left-width
		case k > 0:
			k = 0
		}
		if length == 0 || k > rise || k == rise && left > length {
			rise, length = k, left
		}
	}
	return rise, length
}

// maxStalls is how many sweeps in a row may get nowhere before a walk ends.
const maxStalls = 4

// walk moves b along x, up any slope in its way, and down slopes too if it is to keep
// to the ground. It returns the wall or the ceiling that stopped it.
func (l *level) walk(b *box, dx float64, keepDown, fixedOnly bool) contact {
	direction, left := -against(dx), dmath.Abs(dx)
	for stalls := 0; left > 0 && stalls < maxStalls; {
		stride := left
		rise, length := l.ground(b, direction, fixedOnly)
		if rise < 0 && !keepDown {
			rise = 0
		} else if length > 0 {
			stride = min(stride, length)
		}
		from, had := b.x, left
		c := l.sweep(b, dmath.Vec2{float64(stride * direction), float64(stride * rise)}, fixedOnly)
		switch {
		case !c.hit:
			left -= stride
		case c.face.isFloor():
			left -= dmath.Abs(b.x - from)
		default:
			return c
		}
		if stalls++; left < had && b.x != from {
			stalls = 0
		}
	}
	return contact{}
}

// fall moves b along y. A move of 0 still finds the floor.
func (l *level) fall(b *box, dy float64, fixedOnly bool) contact {
	if dy > 0 {
		return l.sweep(b, dmath.Vec2{0, dy}, fixedOnly)
	}
	if least := float64(4 * b.tolerance()); dy > -least {
		probe := *b
		if c := l.sweep(&probe, dmath.Vec2{0, -least}, fixedOnly); c.hit {
			*b = probe
			return c
		}
		b.y += dy
		return contact{}
	}
	return l.sweep(b, dmath.Vec2{0, dy}, fixedOnly)
}

// free takes b out of the tiles, slopes and platforms that it was put a little way into,
// by the shortest way along an axis. A slope leaves no exact place to put a box, and a
// body left inside one tile would catch on the next.
func (l *level) free(b *box) {
	var ways [faces]float64
	near := l.near(b, dmath.Vec2{}, blocking)
	for i := range near {
		p := &near[i]
		if p.layer&expels == 0 || !p.overlaps(b) {
			continue
		}
		for f := slopeFace; f < faces; f++ {
			at, _ := b.along(f.axis())
			ways[f] = max(ways[f], dmath.Abs(p.against(b, f)-at))
		}
	}
	if ways[slopeFace] == 0 {
		return
	}
	best, shortest, recorded := *b, float64(2*max(b.halfWidth, b.halfHeight)), len(l.path)
	for f, direction := range [faces]dmath.Vec2{slopeFace: {0, 1}, leftFace: {-1, 0}, rightFace: {1, 0}, bottomFace: {0, -1}} {
		if ways[f] == 0 || ways[f] >= shortest {
			continue
		}
		out := *b
		l.sweep(&out, direction.Scale(ways[f]), false)
		if !l.inside(&out) {
			best, shortest = out, ways[f]
		}
	}
	*b, l.path = best, append(l.path[:recorded], best.centre())
}

// inside reports whether b overlaps a piece that expels it.
func (l *level) inside(b *box) bool {
	near := l.near(b, dmath.Vec2{}, blocking)
	for i := range near {
		if near[i].layer&expels != 0 && near[i].overlaps(b) {
			return true
		}
	}
	return false
}
