package planar

import "slices"

// What building the grid and the tree cost, in scans of the whole list. Neither
// is built until scanning has cost as much, so a list that is searched only a
// few times between changes pays for neither.
const (
	gridPrice = 3
	treePrice = 32
)

// shortList is the length up to which a scan beats any structure.
const shortList = 12

// An Index is a list of shapes that can be searched quickly. It reuses its
// memory from one list to the next. The zero value is an empty list.
type Index struct {
	shapes  []Shape
	scanned int64 // shapes visited by scans since the list last changed
	lookups int64 // calls of Next, likewise
	wasBusy bool  // the list before this one repaid its grid, so this one will

	grid             grid
	tree             tree
	hasGrid, hasTree bool
}

// Len returns the number of shapes.
func (x *Index) Len() int { return len(x.shapes) }

// At returns shape i, which the caller must not change.
func (x *Index) At(i int) *Shape { return &x.shapes[i] }

// Edit returns the list with its length set to n, for the caller to fill in
// before the next search. Shapes within the old length keep their values.
func (x *Index) Edit(n int) []Shape {
	x.shapes = resize(x.shapes, n)
	x.wasBusy = x.hasGrid && x.lookups > 8*gridPrice && n > shortList
	x.scanned, x.lookups, x.hasGrid, x.hasTree = 0, 0, false, false
	return x.shapes
}

// Next returns the first shape after the given place that p finds, or None.
func (x *Index) Next(p *Probe, after int) int {
	x.lookups++
	if !x.hasGrid && (x.wasBusy || x.hasPaid(gridPrice)) {
		x.grid.build(x.shapes)
		x.hasGrid = true
	}
	if x.hasGrid {
		if i, ok := x.grid.next(x.shapes, p, after); ok {
			return x.orNone(i)
		}
	}
	if x.useTree() {
		return x.orNone(x.tree.next(0, p, after, len(x.shapes)))
	}
	i := after + 1
	for i < len(x.shapes) && !p.finds(&x.shapes[i], i) {
		i++
	}
	x.scanned += int64(i - after)
	return x.orNone(i)
}

// AppendAll appends every shape that p finds, in list order.
func (x *Index) AppendAll(found []int, p *Probe) []int {
	if x.useTree() {
		start := len(found)
		found = x.tree.appendAll(found, 0, p)
		slices.Sort(found[start:])
		return found
	}
	for i := range x.shapes {
		if p.finds(&x.shapes[i], i) {
			found = append(found, i)
		}
	}
	x.scanned += int64(len(x.shapes))
	return found
}

// Cast returns the nearest shape that r hits, and of equals the earliest.
func (x *Index) Cast(r *Ray) Hit {
	best := Hit{None, r.Length}
	if r.IsUnit() && x.useTree() {
		x.tree.cast(0, r, &best)
		return best
	}
	for i := range x.shapes {
		r.try(&x.shapes[i], i, &best)
	}
	x.scanned += int64(len(x.shapes))
	return best
}

func (x *Index) hasPaid(price int64) bool {
	return len(x.shapes) > shortList && x.scanned >= price*int64(len(x.shapes))
}

func (x *Index) useTree() bool {
	if !x.hasTree && x.hasPaid(treePrice) {
		x.tree.reset(len(x.shapes))
		for i := range x.shapes {
			x.tree.add(&x.shapes[i], i)
		}
		x.tree.build()
		x.hasTree = true
	}
	return x.hasTree
}

// orNone turns the end of the list, where a fruitless search stops, into None.
func (x *Index) orNone(i int) int {
	if i >= len(x.shapes) {
		return None
	}
	return i
}

// resize sets the length of s, keeping its elements. New ones hold anything.
func resize[T any](s []T, n int) []T {
	return slices.Grow(s, max(n-len(s), 0))[:n]
}
