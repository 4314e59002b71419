package platformer

import "github.com/molen-sim/molen/dmath"

// sense tells the tracker of each sensor that b, which has come along the path, has been in.
func (s *system) sense(b *box) {
	if !s.hasSensors {
		return
	}
	s.path = append(s.path, b.centre())
	from := *b
	for i, to := range s.path[1:] {
		from.x, from.y = s.path[i][0], s.path[i][1]
		move := to.Sub(s.path[i])
		near := s.near(&from, move, sensorLayer)
		for j := range near {
			if p := &near[j]; p.overlaps(b) {
				s.sensors.Touch(b.id, p.id, true)
			} else if s.crossed(p, &from, move, b) {
				s.sensors.Touch(b.id, p.id, false)
			}
		}
	}
}

// crossed reports whether a stretch of b's path entered a sensor. For a sensor that has
// moved too, the path counts as one line, seen from the sensor.
func (s *system) crossed(sensor *piece, from *box, move dmath.Vec2, b *box) bool {
	p, start := *sensor, *from
	if p.moved != (dmath.Vec2{}) {
		start.x, start.y = s.path[0][0], s.path[0][1]
		p, move = p.before(), b.centre().Sub(s.path[0]).Sub(p.moved)
	}
	// A move that ends against the sensor has not entered it.
	t, f, ok := p.entry(&start, move)
	end := start.shifted(move)
	return ok && t < 1 && p.gaps(&end)[f] < -end.tolerance()
}
