package value

// A pile is a stack that grows without copying. A slice would leave five times
// a long array's size behind as garbage.
type pile struct {
	pages [][]Value
	size  int
}

const pageValues = 1 << 12

func (p *pile) push(v Value) {
	page := p.size / pageValues
	if page == len(p.pages) {
		p.pages = append(p.pages, make([]Value, 0, min(16+p.size, pageValues)))
	}
	p.pages[page] = append(p.pages[page][:p.size%pageValues], v)
	p.size++
}

// popFrom removes all but the first n values, and returns them.
func (p *pile) popFrom(n int) []Value {
	top := make([]Value, p.size-n)
	for i := range top {
		top[i] = p.pages[(n+i)/pageValues][(n+i)%pageValues]
	}
	p.size = n
	return top
}
