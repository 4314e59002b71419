// Package plot draws how far two runs are apart, tick by tick, as SVG.
//
//   - series.go: [Series] gathers a run of any length in bounded memory
//   - scale.go: from ticks and distances to the page
//   - svg.go: the drawing
package plot

// columns is the most that a series keeps: about one for each unit of width.
const columns = 720

// A Sample is the largest difference after one tick.
type Sample struct {
	Tick     int64
	Name     string  // of the field; "" if nothing differs
	Distance float64 // finite; 0 if the difference has no size
}

// A column sums up neighbouring ticks.
type column struct {
	distance float64 // the largest
	unsized  bool    // at some tick, nothing but a text, a flag or the like differed
}

// A Series gathers samples. The zero Series is empty.
type Series struct {
	started     bool
	from, to    int64
	shift       uint // a column holds 1<<shift ticks
	columns     map[int64]column
	first, peak Sample
}

// Add takes a sample. Ticks are not negative, and may repeat or go back.
func (s *Series) Add(p Sample) {
	if !s.started {
		*s = Series{started: true, from: p.Tick, to: p.Tick, columns: map[int64]column{}}
	}
	s.from, s.to = min(s.from, p.Tick), max(s.to, p.Tick)
	for s.to>>s.shift-s.from>>s.shift >= columns {
		narrow := s.columns
		s.shift, s.columns = s.shift+1, map[int64]column{}
		for at, c := range narrow {
			s.merge(at>>1, c)
		}
	}
	if p.Name == "" {
		return
	}
	s.merge(p.Tick>>s.shift, column{p.Distance, p.Distance == 0})
	if s.first.Name == "" {
		s.first = p
	}
	if p.Distance > s.peak.Distance {
		s.peak = p
	}
}

func (s *Series) merge(at int64, c column) {
	old := s.columns[at]
	s.columns[at] = column{max(old.distance, c.distance), old.unsized || c.unsized}
}

// Peak returns the earliest sample with the greatest distance. It is zero if no
// number differs.
func (s *Series) Peak() Sample { return s.peak }
