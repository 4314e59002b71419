package terraintiles

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// maxGridSide keeps a tile's indices within an int on every platform.
const maxGridSide = 1 << 30

// A tile is a place in the grid: i along x, and j along z.
type tile struct{ i, j int }

// A descriptor is what a terrain's document says about its tiles.
type descriptor struct {
	origin               dmath.Vec2
	chunkSize            float64
	columns, rows        int
	minHeight, maxHeight float64
	heightURL            string
	resolution           int

	levels int
	bands  []float64
	skirts bool

	loadRadius, unloadRadius float64
	maxLoads, maxResident    int
}

func readDescriptor(doc value.Value) (*descriptor, error) {
	if err := document.Check("terrain", doc); err != nil {
		return nil, document.FirstIssue(err)
	}
	// The members of a block get their defaults only if the block is there.
	doc = document.WithAllDefaults("terrain", value.Merge(value.MustParse(`{"lod": {}, "streaming": {}}`), doc))
	whole := func(v value.Value) int { return dmath.ClampInt(v.Float(), 1, maxGridSide) }
	lod, streaming := doc.Get("lod"), doc.Get("streaming")
	d := &descriptor{
		origin:    dmath.Vec2{doc.Get("origin").At(0).Float(), doc.Get("origin").At(1).Float()},
		chunkSize: doc.Get("chunkSize").Float(),
		columns:   whole(doc.Get("gridSize").At(0)), rows: whole(doc.Get("gridSize").At(1)),
		minHeight: doc.Get("height").Get("min").Float(), maxHeight: doc.Get("height").Get("max").Float(),
		heightURL: doc.Get("tiles").Get("heightUrl").Text(), resolution: whole(doc.Get("tileResolution")),
		levels: whole(lod.Get("levels")), skirts: lod.Get("skirts").Bool(),
		loadRadius: streaming.Get("loadRadius").Float(), unloadRadius: streaming.Get("unloadRadius").Float(),
		maxLoads: whole(streaming.Get("maxConcurrentLoads")), maxResident: whole(streaming.Get("maxResidentTiles")),
	}
	for _, band := range lod.Get("distanceBands").Elements() {
		d.bands = append(d.bands, band.Float())
	}
	return d, nil
}

// notRelative matches a URL, and a path from a drive or the top of a disk.
var notRelative = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*:|[/\\])`)

func (d *descriptor) checkPath() error {
	const advice = `save the tiles in the project, and give their path from the descriptor, such as "tiles/{x}_{z}.png"`
	if notRelative.MatchString(d.heightURL) {
		return fmt.Errorf("tiles.heightUrl is %.80q, but molen downloads nothing and takes only relative paths; %s", d.heightURL, advice)
	}
	if strings.Contains(d.heightURL, `\`) {
		return errors.New(`tiles.heightUrl has a backslash; write "/" between folders`)
	}
	return nil
}

// numbered reports whether the tiles' path depends on the tile.
func (d *descriptor) numbered() bool { return d.path(tile{}) != d.heightURL }

func (d *descriptor) path(t tile) string {
	return strings.NewReplacer("{x}", strconv.Itoa(t.i), "{z}", strconv.Itoa(t.j)).Replace(d.heightURL)
}

// inTiles returns a point's x and z in tiles from the origin.
func (d *descriptor) inTiles(p dmath.Vec3) dmath.Vec2 {
	return dmath.Vec2{float64((p[0] - d.origin[0]) / d.chunkSize), float64((p[2] - d.origin[1]) / d.chunkSize)}
}

// distance is from the tile's centre to a point, in tiles.
func (t tile) distance(at dmath.Vec2) float64 {
	return dmath.Vec2{float64(t.i) + 0.5, float64(t.j) + 0.5}.Sub(at).Norm()
}

// level returns the level of detail at a distance in tiles. Each halves the points along a side.
func (d *descriptor) level(distance float64) int {
	level := 0
	for level < min(len(d.bands), d.levels-1) && d.bands[level] < float64(distance*d.chunkSize) {
		level++
	}
	return level
}
