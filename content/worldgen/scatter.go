package worldgen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

const (
	// maxScatterCells is the most places that one batch's rules may try.
	maxScatterCells = 20_000_000

	maxOfRule, maxOfBatch, maxModels = 4000, 8000, 4
)

type candidate struct {
	rank  float64 // limits keep the least
	rule  int
	i, j  int64
	model string
	instance
}

type scatterer struct {
	request  value.Value
	ground   ground
	tier     int
	grid     grid
	polygons []polygon
	owners   []int32 // for each square, its polygon's index plus 1
	cells    float64
}

// scatter returns the sets of a batch's scatter, with at most room instances.
func (o *Output) scatter(request, set value.Value, room int) ([]propSet, error) {
	b := request.Get("emitBounds")
	s := &scatterer{request: request, ground: o.ground, tier: o.tier, grid: newGrid(bounds{vec2(b), dmath.Vec2{b.At(2).Float(), b.At(3).Float()}})}
	s.owners = make([]int32, s.grid.size[0]*s.grid.size[1])
	for k, p := range request.Get("polygons").Elements() {
		s.polygons = append(s.polygons, polygonOf(p.Get("ring"), p.Get("holes")))
		s.grid.fill(s.polygons[k], func(square int) { s.owners[square] = int32(k + 1) })
	}
	var all []candidate
	for k, rule := range set.Get("rules").Elements() {
		found, err := s.apply(k, value.Merge(set.Get("defaults"), rule), seedOf("p", o.library.name(), versioned(set), rule.Get("id").Text()))
		if err != nil {
			return nil, err
		}
		all = least(append(all, found...), room)
	}
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.j, b.j), cmp.Compare(a.i, b.i), cmp.Compare(a.rank, b.rank), a.rule-b.rule)
	})
	byModel := map[string][]instance{}
	for _, c := range all {
		byModel[c.model] = append(byModel[c.model], c.instance)
	}
	models := slices.Sorted(maps.Keys(byModel))
	slices.SortStableFunc(models, func(a, b string) int { return len(byModel[b]) - len(byModel[a]) })
	for _, rare := range models[min(maxModels, len(models)):] {
		delete(byModel, rare)
	}
	return setsOf("scatter:", byModel), nil
}

func least(all []candidate, n int) []candidate {
	if len(all) <= n {
		return all
	}
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), a.rule-b.rule, cmp.Compare(a.j, b.j), cmp.Compare(a.i, b.i))
	})
	return all[:n]
}

// matching returns which polygons a rule is for, and the corners of their boxes.
func (s *scatterer) matching(rule value.Value) (matched []bool, corners ring) {
	for k, p := range s.request.Get("polygons").Elements() {
		label := p.Get("label").Text()
		matched = append(matched, matches(rule.Get("classes"), label) && !matches(rule.Get("notClasses"), label))
		if box := boundsOf(s.polygons[k][0]); matched[k] {
			corners = append(corners, box.low, box.high)
		}
	}
	return matched, corners
}

// apply returns the instances of one rule, which has the set's defaults merged in.
func (s *scatterer) apply(index int, rule value.Value, ruleSeed seed) (found []candidate, err error) {
	matched, corners := s.matching(rule)
	density := rule.Get("densityPerHectare").Float()
	if density == 0 || corners == nil {
		return nil, nil
	}
	frame, g, box := s.request.Get("frame"), &s.grid, boundsOf(corners)
	units, origin := frame.Get("unitsPerMeter").Float(), dmath.Vec2{frame.Get("originX").Float(), frame.Get("originZ").Float()}
	side := mul(max(0.5, dmath.Sqrt(div(10000, density)), div(rule.Get("minSpacing").Float(), 0.3)), units)
	var from, to [2]int64
	for axis := range 2 {
		column := func(x float64) int64 { return dmath.Int64(dmath.Floor(div(mul(x-origin[axis], units), side))) }
		from[axis], to[axis] = column(max(box.low[axis], g.low[axis])), column(min(box.high[axis], g.high[axis]))
		if from[axis] > to[axis] {
			return nil, nil
		}
	}
	if s.cells += mul(float64(to[0]-from[0]+1), float64(to[1]-from[1]+1)); s.cells > maxScatterCells {
		return nil, &value.Error{Path: []string{"scatter", "emitBounds"}, Hint: "take a smaller area, or a lower density",
			Message: fmt.Sprintf("with the rule %q, scatter would try more than %d places", rule.Get("id").Text(), maxScatterCells)}
	}
	barred, tiers := g.barred(s.request.Get("exclusions"), rule.Get("avoid")), rule.Get("lod").Get("keepByTier")
	keep := mul(tiers.At(min(s.tier, tiers.Len()-1)).Float(), s.request.Get("keep").Float())
	limit := dmath.ClampInt(rule.Get("lod").Get("maxInstancesPerBatch").Float(), 0, maxOfRule)
	polygons, clustering, worst := s.request.Get("polygons"), rule.Get("clustering"), 1.0
	for j := from[1]; j <= to[1] && limit > 0; j++ {
		for i := from[0]; i <= to[0]; i++ {
			h := cell(i, j, ruleSeed, ruleSeed*0x27D4EB2F)
			inFrame := dmath.Vec2{float64(i) + 0.5 + mul(h.draw(0)-0.5, 0.7), float64(j) + 0.5 + mul(h.draw(1)-0.5, 0.7)}.Scale(side)
			p := dmath.Vec2{div(inFrame[0], units), div(inFrame[1], units)}.Add(origin)
			square := g.square(p)
			owner := int(s.owners[square]) - 1
			if p[0] < g.low[0] || p[1] < g.low[1] || p[0] >= g.high[0] || p[1] >= g.high[1] || barred[square] || owner < 0 || !matched[owner] {
				continue
			}
			if own := polygons.At(owner).Get("seed"); own.Defined() {
				if !s.polygons[owner].holds(p) {
					continue
				}
				h = mix(h ^ seed(dmath.Uint32(own.Float())))
			}
			c := candidate{rank: h.draw(2), rule: index, i: i, j: j}
			if c.rank > worst || c.rank >= mul(mul(polygons.At(owner).Get("density").Float(), cluster(clustering, inFrame, units, ruleSeed)), keep) {
				continue
			}
			if c.model, c.instance = s.place(rule, p, h); c.model != "" {
				found = append(found, c)
			}
			if len(found) > 2*limit {
				found = least(found, limit)
				worst = found[limit-1].rank
			}
		}
	}
	return least(found, limit), nil
}

// cluster returns the share of a rule's density that is left at a point.
func cluster(c value.Value, p dmath.Vec2, units float64, s seed) float64 {
	if !c.Defined() {
		return 1
	}
	scale, threshold := mul(c.Get("scale").Float(), units), c.Get("threshold").Float()
	n := noise(div(p[0], scale), div(p[1], scale), s+seed(dmath.Uint32(c.Get("seedOffset").Float())))
	return sat(div(mul(n-threshold, c.Get("contrast").Float()), 1-threshold))
}

// place returns what stands at a point, or no model if the ground does not suit it.
func (s *scatterer) place(rule value.Value, p dmath.Vec2, h seed) (model string, _ instance) {
	population, y := pick(rule.Get("populations"), h.draw(3)), s.ground.at(p)
	altitude := first(population.Get("altitude"), rule.Get("altitude"))
	low, high := altitude.Get("min"), altitude.Get("max")
	if s.ground.steepness() > first(population.Get("slopeMax"), rule.Get("slopeMax")).Float() || low.Defined() && y < low.Float() || high.Defined() && y > high.Float() {
		return "", instance{}
	}
	scale, width, yaw, colour := within(population.Get("scale"), h.draw(4)), 1.0, 0.0, white
	if r := population.Get("widthScale"); r.Defined() {
		width = within(r, h.draw(9))
	}
	if population.Get("yaw").Text() == "random" {
		yaw = mul(h.draw(5), 2*dmath.Pi)
	}
	if tint := population.Get("tint"); tint.Defined() {
		l := 1 - mul(tint.Get("lightness").Float(), h.draw(6))
		a, b := mul(h.draw(7)-0.5, tint.Get("saturation").Float()), mul(h.draw(8)-0.5, tint.Get("hue").Float())
		colour = dmath.Vec3{sat(mul(l, 1+a+b)), sat(l), sat(mul(l, 1-a-b))}
	}
	return population.Get("model").Text(), newInstance(lift(p, y-0.15), yaw, dmath.Vec3{mul(scale, width), scale, mul(scale, width)}, colour)
}
