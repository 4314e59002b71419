package planar

// manyFound is how many shapes a Cursor finds one by one before it lists the rest.
const manyFound = 16

// A Cursor calls [Index.Next] for a pass over the list. Where thousands of shapes
// overlap, each such call may visit most of them, so a long pass lists them once.
type Cursor struct {
	calls  int
	listed Probe // what places was found with
	places []int
	at     int // the first of places that the pass has not reached
}

// Next is x.Next. A pass begins with None, and goes on from each result. Between
// calls only the probe's Lo and Hi may change.
func (c *Cursor) Next(x *Index, p *Probe, after int) int {
	if after == None {
		c.calls = 0
	}
	c.calls++
	if c.calls <= manyFound {
		return x.Next(p, after)
	}
	lo, hi := &c.listed.Lo, &c.listed.Hi
	if c.calls == manyFound+1 || p.Lo[0] < lo[0] || p.Lo[1] < lo[1] || p.Hi[0] > hi[0] || p.Hi[1] > hi[1] {
		c.listed, c.places, c.at = *p, x.AppendAll(c.places[:0], p), 0
	}
	for ; c.at < len(c.places); c.at++ {
		if i := c.places[c.at]; i > after && p.touches(&x.shapes[i]) {
			return i
		}
	}
	return None
}
