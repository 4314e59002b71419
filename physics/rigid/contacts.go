package rigid

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A Contact is where a body touches a collider, along one normal.
type Contact struct {
	ID     kernel.ID    `json:"id"`     // of the collider that is touched
	Body   kernel.ID    `json:"body"`   // that it is part of
	Own    kernel.ID    `json:"own"`    // the collider that touches it
	Normal dmath.Vec3   `json:"normal"` // out of the one that is touched
	Points []dmath.Vec3 `json:"points"` // on that one
	// Force is what that one put on Own as the last step ended, friction included. It is
	// zero for a touch that is newer, and if neither body is dynamic.
	Force dmath.Vec3 `json:"force"`
}

// ContactsOf returns what touches a body now, awake or asleep, or what touches one collider
// of an ancestor's body. The order is that of the creation of Own, and then of ID. Sensors
// touch nothing, and nor do two fixed colliders or two that cannot collide.
func ContactsOf(w *kernel.World, id kernel.ID) ([]Contact, error) {
	e, err := engineOf(w)
	if err != nil {
		return nil, err
	}
	f := e.filter(Filter{SkipSensors: true})
	var contacts []Contact
	for _, c := range e.space.Contacts(id, w.Dt(), &f) {
		points := make([]dmath.Vec3, len(c.Points))
		for i, p := range c.Points {
			points[i] = p.Array()
		}
		contacts = append(contacts, Contact{c.Collider, c.Body, c.Own, c.Normal.Array(), points, c.Force.Array()})
	}
	return contacts, e.chargeQuery(&f)
}
