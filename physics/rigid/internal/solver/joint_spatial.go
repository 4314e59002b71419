package solver

import "github.com/molen-sim/molen/physics/internal/geom"

// A spatial is a body's velocity, or an impulse on it.
type spatial struct{ linear, angular geom.Vec }

func (s *spatial) add(t *spatial, scale float64) {
	s.linear, s.angular = s.linear.AddScaled(t.linear, scale), s.angular.AddScaled(t.angular, scale)
}

func (s *spatial) dot(t *spatial) float64 { return s.linear.Dot(t.linear) + s.angular.Dot(t.angular) }

// A mobility is the symmetric 6×6 matrix from an impulse to a change of velocity.
type mobility struct {
	linear, angular geom.Mat
	mixed           geom.Mat // from an angular impulse to a linear velocity
}

func (m *mobility) apply(impulse spatial) spatial {
	return spatial{
		m.linear.Apply(impulse.linear).Add(m.mixed.Apply(impulse.angular)),
		m.mixed.Undo(impulse.linear).Add(m.angular.Apply(impulse.angular)),
	}
}

// restrain takes away the freedom that a row with this response and mass locks.
func (m *mobility) restrain(response *spatial, mass float64) {
	linear, angular := response.linear.Scale(-mass), response.angular.Scale(-mass)
	addOuter(&m.linear, linear, response.linear)
	addOuter(&m.mixed, linear, response.angular)
	addOuter(&m.angular, angular, response.angular)
}

// addOuter adds a·bᵀ.
func addOuter(m *geom.Mat, a, b geom.Vec) {
	m.X, m.Y, m.Z = m.X.AddScaled(a, b.X), m.Y.AddScaled(a, b.Y), m.Z.AddScaled(a, b.Z)
}
