package main

// A pair is the two bodies of each contact of a batch, while a kernel works on them.
type pair struct {
	k    *kernel
	a, b motion
}

func readPair(k *kernel) *pair { return &pair{k, k.readMotion("a"), k.readMotion("b")} }

func (p *pair) write() {
	p.k.writeMotion("movableA", p.a)
	p.k.writeMotion("movableB", p.b)
}

// shove applies the linear part of an impulse.
func (p *pair) shove(impulse vec) {
	p.a.linear = p.a.linear.subScaled(impulse, p.k.field("invMassA").get())
	p.b.linear = p.b.linear.addScaled(impulse, p.k.field("invMassB").get())
}

// press applies to each point in turn the impulse that solve returns, given the speed
// at which the bodies part there.
func (p *pair) press(solve func(r row, speed *node) *node, carried ...**node) {
	k := p.k
	normal := k.field("normal").vec()
	invMass := k.field("invMassA").get().add(k.field("invMassB").get())
	parting, total := p.b.linear.sub(p.a.linear).dot(normal), k.number(0)
	k.eachPoint(carry(&p.a.angular, &p.b.angular, append(carried, &total)...), func() {
		r := readRow(k.pointField("row"))
		impulse := solve(r, parting.add(total.mul(invMass)).add(r.speed(p.a.angular, p.b.angular)))
		r.apply(&p.a, &p.b, impulse)
		total = total.add(impulse)
	})
	p.shove(normal.scale(total))
}

func (p *pair) twist(impulse *node) {
	row{spinA: p.k.field("twistA").vec(), spinB: p.k.field("twistB").vec()}.apply(&p.a, &p.b, impulse)
}

func (p *pair) slide(u, v *node) {
	k := p.k
	readRow(k.field(tangentRows[0])).apply(&p.a, &p.b, u)
	readRow(k.field(tangentRows[1])).apply(&p.a, &p.b, v)
	p.shove(k.field("tangents").at(0).vec().scale(u).addScaled(k.field("tangents").at(1).vec(), v))
}

// warm applies the impulses of the last sub-step again.
func warm(k *kernel) {
	p := readPair(k)
	p.press(func(row, *node) *node { return k.pointField("impulse").get() })
	p.twist(k.field("twist").get())
	p.slide(k.field("slide").at(0).get(), k.field("slide").at(1).get())
	p.write()
}

// settle records a point's new impulse, which cannot pull.
func settle(k *kernel, impulse *node) *node {
	impulse = impulse.max(k.number(0))
	k.pointField("impulse").set(impulse)
	k.pointField("peak").set(impulse.max(k.pointField("peak").get()))
	return impulse
}

// push solves the normals, with springs where bodies overlap. Where they are apart,
// they may close the gap and no more.
func push(k *kernel) {
	p := readPair(k)
	invH, fastest := k.setting("invH"), k.setting("maxPush").neg()
	p.press(func(_ row, speed *node) *node {
		separation, old := k.pointField("separation").get(), k.pointField("impulse").get()
		apart := k.number(0).less(separation)
		bias := apart.pick(separation.mul(invH), separation.mul(k.field("rate").get()).max(fastest))
		rigid := old.sub(speed.add(bias).mul(k.pointField("mass").get()))
		return settle(k, rigid.sub(rigid.mul(apart.pick(k.number(0), k.field("give").get())))).sub(old)
	})
	p.write()
}

// relax measures the separations anew, and solves the normals without springs, and
// then friction.
func relax(k *kernel) {
	_, movedA, axisA, _ := k.readShift("a")
	_, movedB, axisB, _ := k.readShift("b")
	parted := movedB.sub(movedA).dot(k.field("normal").vec())
	p := readPair(k)
	invH, load, leverage := k.setting("invH"), k.number(0), k.number(0)
	p.press(func(r row, speed *node) *node {
		// To first order in the turn, which is exact for a ball however it rolls.
		turned := r.speed(axisA, axisB)
		separation := turned.add(turned).add(parted).add(k.pointField("start").get())
		k.pointField("separation").set(separation)
		bias, old := separation.max(k.number(0)).mul(invH), k.pointField("impulse").get()
		impulse := settle(k, old.sub(speed.add(bias).mul(k.pointField("mass").get())))
		load, leverage = load.add(impulse), leverage.add(impulse.mul(k.pointField("lever").get()))
		return impulse.sub(old)
	}, &load, &leverage)
	p.resistTwist(leverage.mul(k.field("friction").get()))
	p.resistSlide(load.mul(k.field("friction").get()))
	p.write()
}

func (p *pair) resistTwist(most *node) {
	k := p.k
	speed, old := p.b.angular.sub(p.a.angular).dot(k.field("normal").vec()), k.field("twist").get()
	impulse := old.sub(speed.mul(k.field("twistMass").get())).min(most).max(most.neg())
	k.field("twist").set(impulse)
	p.twist(impulse.sub(old))
}

func (p *pair) resistSlide(most *node) {
	k := p.k
	relative, mass := p.b.linear.sub(p.a.linear), k.field("slideMass").vec()
	var speed, old, impulse [2]*node
	for i, name := range tangentRows {
		speed[i] = relative.dot(k.field("tangents").at(i).vec()).add(readRow(k.field(name)).speed(p.a.angular, p.b.angular))
	}
	for i := range impulse {
		old[i] = k.field("slide").at(i).get()
		impulse[i] = old[i].sub(speed[0].mul(mass[i]).add(speed[1].mul(mass[i+1])))
	}
	size := impulse[0].mul(impulse[0]).add(impulse[1].mul(impulse[1])).sqrt()
	scale := most.less(size).pick(most.div(size), k.number(1))
	for i := range impulse {
		impulse[i] = impulse[i].mul(scale)
		k.field("slide").at(i).set(impulse[i])
	}
	p.slide(impulse[0].sub(old[0]), impulse[1].sub(old[1]))
}

// bounce gives points that were hit their speed of rebound. Its impulses are kept
// apart, since the next step must not start from them.
func bounce(k *kernel) {
	p := readPair(k)
	p.press(func(_ row, speed *node) *node {
		zero, rebound, old := k.number(0), k.pointField("rebound").get(), k.pointField("bounced").get()
		impulse := old.add(rebound.sub(speed).mul(k.pointField("mass").get())).max(zero)
		impulse = zero.less(rebound.min(k.pointField("peak").get())).pick(impulse, zero)
		k.pointField("bounced").set(impulse)
		return impulse.sub(old)
	})
	p.write()
}
