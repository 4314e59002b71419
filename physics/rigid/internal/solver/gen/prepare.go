package main

type inertia struct {
	invMass *node
	inverse tensor
}

func (k *kernel) readInertia(indices string) inertia {
	r := k.aim("inertias", "inertia", indices, false)
	p, q := r.read("inertia_invMass", "invMass", "xx", "xy", "xz"), r.read("inertia_yy", "yy", "yz", "zz")
	return inertia{p[0], tensor{{p[1], p[2], p[3]}, {p[2], q[0], q[1]}, {p[3], q[1], q[2]}}}
}

// A row is a direction in which an impulse acts at a point. For each body it has the
// torque of a unit impulse, and the spin that this gives.
type row struct{ armA, armB, spinA, spinB vec }

func rowOf(direction, fromA, fromB vec, a, b inertia) row {
	armA, armB := fromA.cross(direction), fromB.cross(direction)
	return row{armA, armB, a.inverse.apply(armA), b.inverse.apply(armB)}
}

func readRow(f field) row { return row{f.at(0).vec(), f.at(1).vec(), f.at(2).vec(), f.at(3).vec()} }

func (r row) write(f field) {
	for i, v := range []vec{r.armA, r.armB, r.spinA, r.spinB} {
		f.at(i).setVec(v)
	}
}

// coupling is the speed along r that comes of the spin from a unit impulse along s.
func (r row) coupling(s row) *node { return r.armA.dot(s.spinA).add(r.armB.dot(s.spinB)) }

// speed is how fast B's point leaves A's because the bodies turn.
func (r row) speed(a, b vec) *node { return b.dot(r.armB).sub(a.dot(r.armA)) }

func (r row) apply(a, b *motion, impulse *node) {
	a.angular, b.angular = a.angular.subScaled(r.spinA, impulse), b.angular.addScaled(r.spinB, impulse)
}

// readPoint reads the loop's Point of each Contact.
func readPoint(contacts records) (fromA, fromB vec, separation, impulse *node) {
	p := contacts.read("Contact_Points", xyz("Points[k].FromA", "Points[k].FromB.X")...)
	q := contacts.read("Contact_Points+16", "Points[k].FromB.Y", "Points[k].FromB.Z", "Points[k].Separation", "Points[k].Impulse")
	return vec(p[:3]), vec{p[3], q[0], q[1]}, q[2], q[3]
}

// prepare fills a batch from its contacts.
func prepare(k *kernel) {
	a, b := k.readInertia("a"), k.readInertia("b")
	k.field("invMassA").set(a.invMass)
	k.field("invMassB").set(b.invMass)
	zero, invMass := k.number(0), a.invMass.add(b.invMass)
	bothMove := zero.less(a.invMass.min(b.invMass))
	k.field("rate").set(bothMove.pick(k.setting("rate"), k.setting("firmRate")))
	k.field("give").set(bothMove.pick(k.setting("give"), k.setting("firmGive")))

	va, vb := k.readMotion("a"), k.readMotion("b")
	contacts := k.aim("contacts", "Contact", "contacts", false)
	head := contacts.read("Contact_Normal", xyz("Normal", "Friction")...)
	normal, restitution := vec(head[:3]), contacts.read("Contact_Restitution", "Restitution")[0]
	k.field("normal").setVec(normal)
	k.field("friction").set(head[3])

	parting := vb.linear.sub(va.linear).dot(normal)
	centerA, centerB, weights, liveliest := k.zeros(), k.zeros(), zero, zero
	k.eachPoint(carry(&centerA, &centerB, &weights, &liveliest), func() {
		fromA, fromB, separation, impulse := readPoint(contacts)
		k.pointField("start").set(separation)
		k.pointField("separation").set(separation)
		k.pointField("impulse").set(impulse)
		k.pointField("peak").set(zero)
		k.pointField("bounced").set(zero)
		// Points that are well apart count for little in where friction acts.
		weight := separation.times(-200).plus(2).min(k.number(1)).max(k.number(1.0 / 64))
		centerA, centerB, weights = centerA.addScaled(fromA, weight), centerB.addScaled(fromB, weight), weights.add(weight)

		r := rowOf(normal, fromA, fromB, a, b)
		r.write(k.pointField("row"))
		k.pointField("mass").set(invMass.add(r.coupling(r)).inverse())
		closing := parting.add(r.speed(va.angular, vb.angular)).neg()
		rebound := k.setting("minBounce").less(closing).pick(closing.mul(restitution), zero)
		k.pointField("rebound").set(rebound)
		liveliest = liveliest.max(rebound)
	})
	k.field("liveliest").set(liveliest)
	share := k.number(1).div(weights)
	centerA, centerB = centerA.scale(share), centerB.scale(share)
	k.eachPoint(nil, func() {
		// An immovable body's offsets may be left out.
		fromA, fromB, _, _ := readPoint(contacts)
		offA, offB := fromA.sub(centerA), fromB.sub(centerB)
		k.pointField("lever").set(offA.dot(offA).max(offB.dot(offB)).sqrt())
	})
	prepareFriction(k, contacts, normal, centerA, centerB, a, b)
}

func prepareFriction(k *kernel, contacts records, normal, centerA, centerB vec, a, b inertia) {
	last := contacts.read("Contact_Slide", xyz("Slide", "Twist")...)
	k.field("twist").set(last[3])
	spinA, spinB := a.inverse.apply(normal), b.inverse.apply(normal)
	k.field("twistA").setVec(spinA)
	k.field("twistB").setVec(spinB)
	k.field("twistMass").set(spinA.add(spinB).dot(normal).inverse())

	first := normal.perpendicular()
	var rows [2]row
	for i, tangent := range []vec{first, normal.cross(first)} {
		k.field("tangents").at(i).setVec(tangent)
		k.field("slide").at(i).set(tangent.dot(vec(last[:3])))
		rows[i] = rowOf(tangent, centerA, centerB, a, b)
		rows[i].write(k.field(tangentRows[i]))
	}
	// The matrix is divided by its trace first, so that its determinant stays in range.
	invMass := a.invMass.add(b.invMass)
	uu, uv, vv := invMass.add(rows[0].coupling(rows[0])), rows[0].coupling(rows[1]), invMass.add(rows[1].coupling(rows[1]))
	scale := uu.add(vv).inverse()
	uu, uv, vv = uu.mul(scale), uv.mul(scale), vv.mul(scale)
	scale = scale.div(uu.mul(vv).sub(uv.mul(uv)).max(k.number(1e-5)))
	k.field("slideMass").setVec(vec{vv.mul(scale), uv.neg().mul(scale), uu.mul(scale)})
}

var tangentRows = [2]string{"rowU", "rowV"}
