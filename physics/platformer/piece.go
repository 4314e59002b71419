package platformer

import (
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A piece is a solid or a tile: a box whose top may slope.
type piece struct {
	id                  kernel.ID
	left, right, bottom float64
	topLeft, topRight   float64
	layer               uint32
	moved               dmath.Vec2 // how far a platform has just come to be here
	cell                [2]int     // column and row, if isTile
	isTile              bool
}

// newPiece returns a box, cut down to a slope's heights, which are fractions of its own.
func newPiece(id kernel.ID, lo, hi, slope dmath.Vec2, layer uint32) piece {
	p := piece{id: id, left: lo[0], right: hi[0], bottom: lo[1], topLeft: hi[1], topRight: hi[1], layer: layer}
	if slope != flat {
		p.topLeft, p.topRight = dmath.Lerp(lo[1], hi[1], slope[0]), dmath.Lerp(lo[1], hi[1], slope[1])
	}
	return p
}

// flat is the slope of a whole box.
var flat = dmath.Vec2{1, 1}

func (p *piece) top() float64 { return max(p.topLeft, p.topRight) }

// gradient returns the top's rise for each unit of x.
func (p *piece) gradient() float64 {
	if p.topLeft == p.topRight || p.left == p.right {
		return 0
	}
	return float64((p.topRight - p.topLeft) / (p.right - p.left))
}

// corner returns the x of the lower corner of b that a slope can touch.
func (p *piece) corner(b *box) float64 {
	if p.topRight > p.topLeft {
		return b.x + b.halfWidth
	}
	return b.x - b.halfWidth
}

// lineAt returns the height of the top, continued beyond its ends.
func (p *piece) lineAt(x float64) float64 { return p.topLeft + float64(p.gradient()*(x-p.left)) }

// floor returns the height of b's feet when it stands on p.
func (p *piece) floor(b *box) float64 {
	return dmath.Clamp(p.lineAt(p.corner(b)), min(p.topLeft, p.topRight), p.top())
}

// before returns a platform where it was before it moved.
func (p *piece) before() piece {
	q, dx, dy := *p, p.moved[0], p.moved[1]
	q.left, q.right, q.bottom, q.topLeft, q.topRight = p.left-dx, p.right-dx, p.bottom-dy, p.topLeft-dy, p.topRight-dy
	return q
}

// offCentre returns how far b's centre is from p along an axis.
func (p *piece) offCentre(b *box, axis int) float64 {
	if axis == 0 {
		return max(p.left-b.x, b.x-p.right, 0)
	}
	return max(p.bottom-b.y, b.y-p.top(), 0)
}

// A face is a side of a piece.
type face uint8

const (
	topFace face = iota // level with the highest point
	slopeFace
	leftFace
	rightFace
	bottomFace
	faces
)

func (f face) isFloor() bool { return f <= slopeFace }

// axis returns the axis along which a face pushes.
func (f face) axis() int {
	if f == leftFace || f == rightFace {
		return 0
	}
	return 1
}

// tolerance returns the overlap with b that counts as touching.
func (b *box) tolerance() float64 {
	magnitude := dmath.Abs(b.x) + b.halfWidth + dmath.Abs(b.y) + b.halfHeight
	return max(min(footing, float64(min(b.halfWidth, b.halfHeight)*0x1p-10)), float64(magnitude*0x1p-46))
}

// steepness scales a tolerance to a height over p, where an error in x counts too.
func (p *piece) steepness() float64 { return 1 + dmath.Abs(p.gradient()) }

// gaps returns how far b is outside each face. It overlaps p if all are negative.
func (p *piece) gaps(b *box) [faces]float64 {
	feet := b.y - b.halfHeight
	return [faces]float64{
		topFace:    feet - p.top(),
		slopeFace:  float64((feet - p.lineAt(p.corner(b))) / p.steepness()),
		leftFace:   p.left - (b.x + b.halfWidth),
		rightFace:  (b.x - b.halfWidth) - p.right,
		bottomFace: p.bottom - (b.y + b.halfHeight),
	}
}

// overlaps reports whether b is inside p by more than rounding.
func (p *piece) overlaps(b *box) bool {
	g := p.gaps(b)
	return max(g[0], g[1], g[2], g[3], g[4]) < -b.tolerance()
}

// holds reports whether b's feet are level with p's floor.
func (p *piece) holds(b *box) bool {
	return dmath.Abs((b.y-b.halfHeight)-p.floor(b)) <= float64(float64(4*b.tolerance())*p.steepness())
}

// entry returns the fraction of a move at which b runs into p, and the face. Only a line
// that goes on deeper than rounding counts, so seams stop nothing. Nor does a piece
// that b already overlaps.
func (p *piece) entry(b *box, move dmath.Vec2) (t float64, f face, ok bool) {
	gaps, tolerance := p.gaps(b), b.tolerance()
	rates := [faces]float64{move[1], float64((move[1] - float64(p.gradient()*move[0])) / p.steepness()), -move[0], move[0], -move[1]}
	in, out := -1.0, math.Inf(1)
	for i, rate := range rates {
		switch gap := gaps[i] + tolerance; {
		case gap >= 0 && rate >= 0:
			return 0, 0, false
		case gap >= 0:
			if at := float64(gap / -rate); at > in {
				in, f = at, face(i)
			}
		case rate > 0:
			out = min(out, float64(-gap/rate))
		}
	}
	if in < 0 || in >= out || gaps[f]+rates[f] > 0 {
		return 0, 0, false
	}
	t = max(float64(gaps[f]/-rates[f]), 0)
	if there := b.shifted(move.Scale(t)); f.axis() == 0 && rates[slopeFace] < 0 && p.gradient() != 0 && p.holds(&there) {
		f = slopeFace // the foot of a slope is no wall
	}
	return t, f, true
}

// stops is entry for a piece that may be one-way.
func (p *piece) stops(b *box, move dmath.Vec2) (t float64, f face, ok bool) {
	t, f, ok = p.entry(b, move)
	return t, f, ok && (p.layer&blocking != 0 || f.isFloor())
}

// against returns the coordinate, on the face's axis, at which b touches that face.
func (p *piece) against(b *box, f face) float64 {
	switch f {
	case leftFace:
		return p.left - b.halfWidth
	case rightFace:
		return p.right + b.halfWidth
	case bottomFace:
		return p.bottom - b.halfHeight
	default:
		return p.floor(b) + b.halfHeight
	}
}

func (p *piece) normal(f face) dmath.Vec3 {
	if k := p.gradient(); f == slopeFace && k != 0 {
		return dmath.Vec3{-k, 1, 0}.Div(dmath.Hypot(k, 1, 0))
	}
	return [faces]dmath.Vec3{{0, 1, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}}[f]
}

func (b *box) centre() dmath.Vec2 { return dmath.Vec2{b.x, b.y} }

func (b *box) shifted(by dmath.Vec2) box {
	return box{b.id, b.x + by[0], b.y + by[1], b.halfWidth, b.halfHeight}
}

// bounds returns the corners of all that b covers in a move.
func (b *box) bounds(move dmath.Vec2) (lo, hi dmath.Vec2) {
	return dmath.Vec2{(b.x - b.halfWidth) + min(move[0], 0), (b.y - b.halfHeight) + min(move[1], 0)},
		dmath.Vec2{(b.x + b.halfWidth) + max(move[0], 0), (b.y + b.halfHeight) + max(move[1], 0)}
}
