package ambient

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// A policy is the defaults, under the scene's block, under the state's overrides.
type policy struct {
	classes                 [kinds]class
	spawnEvery, spawnBudget int64
	coneCos, coneReach      float64
	stuck, deadlock         float64 // in seconds
	driver, rail            driver
}

type class struct {
	ranges
	enabled        bool
	perLaneKm, max float64
}

// Agents appear between near and far, and go beyond keep.
type ranges struct{ near, far, keep float64 }

// with applies a radius and a despawn radius, of which 0 is none.
func (r ranges) with(radius, despawn float64) ranges {
	if radius > 0 {
		r = ranges{min(60, float64(0.2*radius)), radius, float64(1.3 * radius)}
	}
	if despawn > 0 {
		r.keep = despawn
	}
	return r
}

func newPolicy(block, overrides value.Value) policy {
	p := policy{
		classes: [kinds]class{
			{ranges{60, 350, 450}, !block.Get("classes").Defined(), 12, 200},
			{ranges{25, 140, 180}, false, 25, 60},
			{ranges{150, 1200, 1500}, false, 0.4, 2},
			{ranges{800, 5000, 6000}, false, 0, 4},
		},
		coneCos: 0.82, coneReach: 150, stuck: 90, deadlock: 20,
		driver: driver{1.6, 2.8, 2, 1.3}, rail: driver{0.5, 0.9, 8, 6},
	}
	p.classes[Car].ranges = p.classes[Car].with(block.Get("radius").Float(), block.Get("despawnRadius").Float())
	read := func(from value.Value, keys []string, into ...*float64) {
		for i, key := range keys {
			if v := from.Get(key); v.Defined() {
				*into[i] = v.Float()
			}
		}
	}
	for kind, name := range kindNames {
		c, own := &p.classes[kind], overrides.Get(name)
		for _, listed := range block.Get("classes").Elements() {
			c.enabled = c.enabled || listed.Text() == name
		}
		density := &c.perLaneKm
		if Kind(kind) == Aircraft {
			density = &c.max
		}
		read(block.Get("density"), []string{name}, density)
		read(own, []string{"near", "far", "keep", "perLaneKm", "max"}, &c.near, &c.far, &c.keep, &c.perLaneKm, &c.max)
		if own.Get("enabled").Defined() {
			c.enabled = own.Get("enabled").Bool()
		}
		c.max = dmath.Floor(c.max)
	}
	every, budget := 6.0, 4.0
	read(overrides, []string{"spawnEveryTicks", "spawnBudget", "forwardConeCos", "forwardConeReach", "stuckSeconds", "deadlockSeconds"},
		&every, &budget, &p.coneCos, &p.coneReach, &p.stuck, &p.deadlock)
	p.spawnEvery, p.spawnBudget = dmath.Int64(every), dmath.Int64(budget)
	for i, d := range []*driver{&p.driver, &p.rail} {
		read(overrides.Get([]string{"driver", "rail"}[i]), []string{"accel", "brake", "gap", "headway"}, &d.accel, &d.brake, &d.gap, &d.headway)
	}
	return p
}
