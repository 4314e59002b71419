package platformer

import (
	"github.com/molen-sim/molen/dmath"
)

// Platforms move all at once, so that a lift built of several solids acts as one. A body
// first follows the one that it stands on, and is then pushed by each that its path has
// entered, as seen from that platform. Only fixed pieces stop either move.

// pushRounds is how often each platform may push a body. One that still has to after
// that is pressing it against another.
const pushRounds = 3

// ride moves b with the platforms, and returns the one that crushes it, if any.
func (l *level) ride(b *box, rising bool) (crush contact) {
	if !l.anyMoved {
		return contact{}
	}
	start := *b
	if !rising {
		l.follow(b, l.carrier(b))
	}
	for round := 0; round <= pushRounds; round++ {
		l.pushers = append(l.pushers[:0], l.near(&start, b.centre().Sub(start.centre()), moving)...)
		pushed := false
		for i := range l.pushers {
			p := &l.pushers[i]
			if p.layer&oneWay != 0 && round >= pushRounds-1 {
				continue // it gives way, and the body drops through
			}
			f, distance := p.push(&start, b)
			switch {
			case distance == 0:
				continue
			case round == pushRounds:
				return contact{*p, f, true}
			case f.axis() == 0:
				l.walk(b, distance, false, true)
			default:
				l.fall(b, distance, true)
			}
			pushed = true
		}
		if !pushed {
			break
		}
	}
	return contact{}
}

// carrier returns the move of what b stood on: of several, the one that rises most, and
// then the one nearest its middle.
func (l *level) carrier(b *box) (move dmath.Vec2) {
	found, nearest, tolerance := false, 0.0, b.tolerance()
	near := l.near(b, dmath.Vec2{}, blocking|oneWay)
	for i := range near {
		p := near[i].before()
		if gaps := p.gaps(b); max(gaps[leftFace], gaps[rightFace]) >= -tolerance || !p.holds(b) {
			continue
		}
		off, higher := p.offCentre(b, 0), p.moved[1]-move[1]
		if !found || higher > tolerance || higher >= -tolerance && off < nearest {
			found, nearest, move = true, off, p.moved
		}
	}
	return move
}

// follow takes the upper way round, so that a rider clears the ledge that it is leaving
// or coming to.
func (l *level) follow(b *box, move dmath.Vec2) {
	if move[1] > 0 {
		l.fall(b, move[1], true)
	}
	l.walk(b, move[0], false, true)
	if move[1] < 0 {
		l.fall(b, move[1], true)
	}
}

// push returns the face of a platform that a body has crossed since start, and how far
// along that face's axis the body must go to be outside it again.
func (p *piece) push(start, b *box) (f face, distance float64) {
	old := p.before()
	_, f, ok := old.stops(start, b.centre().Sub(start.centre()).Sub(p.moved))
	if !ok {
		return 0, 0
	}
	gaps, tolerance := p.gaps(b), b.tolerance()
	depth, aside := gaps[f], max(gaps[leftFace], gaps[rightFace])
	switch {
	case f.isFloor():
		depth = max(gaps[topFace], gaps[slopeFace])
	case f.axis() == 0:
		aside = max(gaps[topFace], gaps[bottomFace])
	}
	if depth >= -tolerance || aside >= -tolerance {
		return 0, 0
	}
	at, _ := b.along(f.axis())
	return f, p.against(b, f) - at
}
