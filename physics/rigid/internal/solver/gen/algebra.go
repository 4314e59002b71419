package main

func (a *node) add(b *node) *node { return a.k.op("add", a, b) }
func (a *node) sub(b *node) *node { return a.k.op("sub", a, b) }
func (a *node) mul(b *node) *node { return a.k.op("mul", a, b) }
func (a *node) div(b *node) *node { return a.k.op("div", a, b) }
func (a *node) sqrt() *node       { return a.k.op("sqrt", a) }
func (a *node) neg() *node        { return a.k.number(0).sub(a) }

// As in AVX2, min and max give b when the two are equal or one is NaN.
func (a *node) min(b *node) *node { return a.k.op("min", a, b) }
func (a *node) max(b *node) *node { return a.k.op("max", a, b) }

// less gives a condition, for pick.
func (a *node) less(b *node) *node       { return a.k.op("less", a, b) }
func (a *node) pick(yes, no *node) *node { return a.k.op("pick", no, yes, a) }

func (a *node) plus(c float32) *node  { return a.add(a.k.number(c)) }
func (a *node) times(c float32) *node { return a.mul(a.k.number(c)) }

// inverse returns 1/a, or 0 unless a is safely positive.
func (a *node) inverse() *node {
	k := a.k
	return k.number(1e-30).less(a).pick(k.number(1).div(a), k.number(0))
}

type vec [3]*node

func each(f func(i int) *node) vec { return vec{f(0), f(1), f(2)} }

func (k *kernel) zeros() vec { return each(func(int) *node { return k.number(0) }) }

func (a vec) add(b vec) vec     { return each(func(i int) *node { return a[i].add(b[i]) }) }
func (a vec) sub(b vec) vec     { return each(func(i int) *node { return a[i].sub(b[i]) }) }
func (a vec) scale(s *node) vec { return each(func(i int) *node { return s.mul(a[i]) }) }
func (a vec) dot(b vec) *node   { return a[0].mul(b[0]).add(a[1].mul(b[1])).add(a[2].mul(b[2])) }

func (a vec) addScaled(b vec, s *node) vec {
	return each(func(i int) *node { return a[i].add(s.mul(b[i])) })
}

func (a vec) subScaled(b vec, s *node) vec {
	return each(func(i int) *node { return a[i].sub(s.mul(b[i])) })
}

func (a vec) cross(b vec) vec {
	return each(func(i int) *node { return a[(i+1)%3].mul(b[(i+2)%3]).sub(a[(i+2)%3].mul(b[(i+1)%3])) })
}

// limit returns a, no longer than most. What is not finite becomes zero.
func (a vec) limit(most *node) vec {
	k := most.k
	length := a.dot(a).sqrt()
	factor, finite := most.div(length.max(most)), length.less(k.number(1e30))
	return each(func(i int) *node { return finite.pick(a[i].mul(factor), k.number(0)) })
}

// perpendicular returns a unit vector at right angles to a unit vector.
func (a vec) perpendicular() vec {
	k := a[0].k
	zero, alongX := k.number(0), k.number(0.25).less(a[0].mul(a[0]))
	v := vec{alongX.pick(a[1], zero), alongX.pick(a[0].neg(), a[2]), alongX.pick(zero, a[1].neg())}
	return v.scale(v.dot(v).sqrt().inverse())
}

// A tensor is a symmetric matrix.
type tensor [3]vec

func (t tensor) apply(v vec) vec { return each(func(i int) *node { return t[i].dot(v) }) }

// carry lists values for eachPoint.
func carry(a, b *vec, more ...**node) []**node {
	return append(more, &a[0], &a[1], &a[2], &b[0], &b[1], &b[2])
}
