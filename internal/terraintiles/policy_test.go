package terraintiles

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
)

func terrainWith(members string) string {
	return `{"format": "molen/terrain@2", "name": "t", "height": {"min": 0, "max": 100}, "tiles": {"heightUrl": "{x}_{z}.png"}, ` + members + `}`
}

func policyWith(streaming string) *policy {
	return newPolicy(must.Get(parseDescriptor([]byte(terrainWith(`"gridSize": [20, 20], "streaming": {` + streaming + `}`)))))
}

// visit loads all that is wanted at a point, and returns it.
func (p *policy) visit(x, z float64) (loads []tile) {
	for start := p.update(dmath.Vec2{x, z}); len(start) > 0; start = p.update(dmath.Vec2{x, z}) {
		for _, t := range start {
			p.loaded(t, &surface{})
		}
		loads = append(loads, start...)
	}
	return loads
}

func expectTiles(t *testing.T, got []tile, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestWantedTilesAreThoseOfAFullSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	p := policyWith("")
	for range 2000 {
		p.loadRadius, p.maxResident = []float64{-1, 0.3, 3, 7.5, 1e9}[random.IntN(5)], 1+random.IntN(40)
		at := dmath.Vec2{float64(random.IntN(160)-40) / 4, float64(random.IntN(160)-40) / 4}
		var want []tile
		for n := range 400 {
			c := tile{n % 20, n / 20}
			if c.distance(at) <= p.loadRadius || c == (tile{int(math.Floor(at[0])), int(math.Floor(at[1]))}) {
				want = append(want, c)
			}
		}
		slices.SortFunc(want, nearestTo(at))
		if got := p.wanted(at); !slices.Equal(got, want[:min(len(want), p.maxResident)]) {
			t.Fatalf("at %v within %v, at most %d: got %v, want %v", at, p.loadRadius, p.maxResident, got, want)
		}
	}
}

func TestCrossingABorderToAndFroReloadsNothing(t *testing.T) {
	p := policyWith("")
	if n := len(p.visit(10.5, 10.5)); n != 29 {
		t.Errorf("%d tiles are within the default radius, want 29", n)
	}
	p.visit(11.5, 10.5)
	for range 3 {
		expectTiles(t, append(p.visit(10.5, 10.5), p.visit(11.5, 10.5)...), "[]")
	}
	p.visit(100, 100)
	expectTiles(t, p.resident(), "[]")
}

func TestLoadsHolesAndRetries(t *testing.T) {
	p, at := policyWith(`"loadRadius": 1, "maxConcurrentLoads": 2`), dmath.Vec2{5.5, 5.5}
	expectTiles(t, p.update(at), "[{5 5} {5 4}]")
	expectTiles(t, p.update(at), "[]")
	p.absent(tile{5, 5})
	p.failed(tile{5, 4})
	expectTiles(t, p.update(at), "[{4 5} {6 5}]")
	p.loaded(tile{4, 5}, &surface{})
	expectTiles(t, p.update(at), "[{5 4}]")

	expectTiles(t, p.update(dmath.Vec2{15.5, 15.5}), "[]") // both loads are dropped, but still under way
	p.loaded(tile{5, 4}, &surface{})
	p.loaded(tile{6, 5}, &surface{})
	expectTiles(t, p.resident(), "[]")
	expectTiles(t, p.visit(5.5, 5.5), "[{5 4} {4 5} {6 5} {5 6}]")
}

func TestTheLimitDropsWhatWasWantedLongestAgo(t *testing.T) {
	p := policyWith(`"loadRadius": 0, "unloadRadius": 50, "maxResidentTiles": 3`)
	for _, x := range []float64{0, 1, 2, 0, 3} {
		p.visit(x, 0)
	}
	expectTiles(t, p.resident(), "[{0 0} {2 0} {3 0}]")
}
