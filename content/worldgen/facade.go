package worldgen

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
)

// raiseWalls adds the foundation, the walls up to the eaves, and their windows.
func (b *builder) raiseWalls(base, bottom float64, details []string) {
	rings, wall, plinth := b.footprint.rings, b.paint("wall"), b.floor
	if b.floor == base {
		plinth = min(base+b.plinth, lerp(base, b.eaves, 0.25))
		b.walls(b.paint("foundation"), rings, bottom, plinth)
	} else {
		b.cover(wall, rings, up.Scale(-1), ground{height: b.floor})
	}
	b.walls(wall, rings, plinth, b.eaves)
	if slices.Contains(details, "facade-texture") {
		b.addWindows()
	}
}

// An opening is the size of a floor's windows, and the chance that a bay has one.
type opening struct{ width, sill, height, chance float64 }

func (b *builder) opening(groundFloor bool, bay, storey float64) opening {
	windows, s := b.style.Get("facade").Get("windows"), b.seed("facade")
	o := opening{min(within(windows.Get("width"), s.draw(1)), bay-0.3), within(windows.Get("sill"), s.draw(3)),
		within(windows.Get("height"), s.draw(2)), windows.Get("probabilityPerBay").Float()}
	style := windows.Get("style").Text()
	if own := windows.Get("groundFloor").Text(); groundFloor && own != "same" {
		style = own
	}
	switch style {
	case "none":
		return opening{}
	case "ribbon":
		o.width = bay - 0.2
	case "grid":
		o.width, o.sill, o.height = bay-0.2, 0.3, storey
	case "storefront":
		o = opening{bay - 0.5, 0.5, 2.8, 1}
	}
	o.height = min(o.height, storey-o.sill-0.3)
	return o
}

func (b *builder) addWindows() {
	bays, s := b.style.Get("facade").Get("bays"), b.seed("facade")
	bay, margin := within(bays.Get("width"), s.draw(0)), bays.Get("cornerMargin").Float()
	glass, trim := b.paint("window"), b.paint("trim")
	for level, y, storey := int64(0), b.floor, b.groundStorey; y < b.eaves; level, y, storey = level+1, y+storey, b.storey {
		o := b.opening(level == 0, bay, min(storey, b.eaves-y))
		if o.height < 0.4 || o.width <= 0 || o.chance == 0 {
			continue
		}
		number := int64(0)
		for _, r := range b.footprint.rings {
			for i, from := range r {
				to := r.at(i + 1)
				length, along, out := to.Sub(from).Norm(), direction(from, to), outward(from, to)
				count := dmath.ClampInt(dmath.Floor(div(length-mul(2, margin)+slack, bay)), 0, 1000)
				for k := 0; k < count && !b.full(); k++ {
					if number++; cell(number, level, s, 0).unit() >= o.chance {
						continue
					}
					middle := from.Add(along.Scale(lerp(margin, length-margin, div(float64(k)+0.5, float64(count)))))
					pane := func(p paint, border, proud float64) {
						at, half := middle.Add(out.Scale(proud)), along.Scale(div(o.width, 2)+border)
						b.wall(p, at.Sub(half), at.Add(half), y+o.sill-border, y+o.sill+o.height+border)
					}
					pane(trim, 0.1, 0.03)
					pane(glass, 0, 0.06)
				}
			}
		}
	}
}
