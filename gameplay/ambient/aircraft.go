package ambient

import (
	"cmp"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/value"
)

func (c Corridor) at(s float64) lanes.Sample {
	dir := dmath.Vec2{c.DX, c.DZ}
	start := dmath.Vec3{c.X, dmath.Lerp(c.Y0, c.Y1, float64(s/c.Length)), c.Z}
	return lanes.Sample{Pos: lanes.Shift(start, dir.Scale(s)), Dir: dir, Grade: float64((c.Y1 - c.Y0) / c.Length)}
}

func (l *life) ground(p dmath.Vec3) float64 {
	if l.shape.Ground == nil {
		return 0
	}
	return l.shape.Ground(p[0], p[2])
}

// flight draws an approach, a departure or a pass over an observer.
func (l *life) flight(d *dice, w *watcher, cruise float64) (c Corridor, speed float64) {
	corridor := func(through dmath.Vec3, heading, from, length, y0, y1 float64) Corridor {
		dir := dmath.Vec2{dmath.Sin(heading), dmath.Cos(heading)}
		start, ground := lanes.Shift(through, dir.Scale(from)), l.ground(through)
		return Corridor{start[0], start[2], dir[0], dir[1], ground + y0, ground + y1, length}
	}
	var runway value.Value
	reach, centre := 6000.0, dmath.Vec3{w.pos[0], 0, w.pos[1]}
	for _, aerodrome := range l.Block.Get("network").Get("aerodromes").Elements() {
		if distance := lanes.Point(aerodrome.Get("at")).Sub(centre).Norm(); distance <= reach {
			runway, reach = aerodrome, distance
		}
	}
	if runway.Defined() && d.roll() < 0.4 {
		at, heading := lanes.Point(runway.Get("at")), runway.Get("heading").Float()
		threshold := float64(-cmp.Or(runway.Get("length").Float(), 2500) / 2)
		if d.roll() < 0.5 {
			heading += dmath.Pi
		}
		if d.roll() < 0.5 {
			return corridor(at, heading, threshold+300-10_000, 10_000, 524, 4), 70
		}
		return corridor(at, heading, threshold+900, 12_000, 25, 1400), 80
	}
	far, heading := max(w.ranges[Aircraft].far, 1), float64(float64(d.roll()*2)*dmath.Pi)
	aside := dmath.Vec2{dmath.Cos(heading), -dmath.Sin(heading)}.Scale(float64((d.roll() - 0.5) * far))
	height := float64(450 * (1 + dmath.Floor(float64(3*d.roll()))))
	return corridor(lanes.Shift(centre, aside), heading, -far, float64(2*far), height, height), cruise
}
