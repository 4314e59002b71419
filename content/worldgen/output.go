package worldgen

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// maxPoints is the most points that the meshes of one batch's buildings may have.
const maxPoints = 2_000_000

// An Output is what a batch makes. It never changes, so worlds and goroutines may share it.
type Output struct {
	library   *Library
	batch     value.Value
	ground    ground
	tier      int
	buildings []solid
	surfaces  surfaces
	sets      []propSet
	hash      string
	trees     func() *trees // made at the first search
}

// An instance is x, y, z, yaw, three scales, red, green and blue.
type instance [10]float32

func newInstance(at dmath.Vec3, yaw float64, scale, colour dmath.Vec3) (in instance) {
	for k := range 3 {
		in[k], in[4+k], in[7+k] = float32(at[k]), float32(scale[k]), float32(colour[k])
	}
	in[3] = float32(yaw)
	return in
}

func (in *instance) vec(from int) dmath.Vec3 {
	return dmath.Vec3{float64(in[from]), float64(in[from+1]), float64(in[from+2])}
}
func (in *instance) position() dmath.Vec3 { return in.vec(0) }
func (in *instance) yaw() float64         { return float64(in[3]) }
func (in *instance) scale() dmath.Vec3    { return in.vec(4) }
func (in *instance) colour() dmath.Vec3   { return in.vec(7) }

type propSet struct {
	id, model string
	instances []instance
}

func setsOf(prefix string, byModel map[string][]instance) (sets []propSet) {
	for _, model := range slices.Sorted(maps.Keys(byModel)) {
		sets = append(sets, propSet{prefix + model, model, byModel[model]})
	}
	return sets
}

// The ground is a plane.
type ground struct {
	height float64
	slope  dmath.Vec2
}

func (g ground) at(p dmath.Vec2) float64 {
	return g.height + mul(g.slope[0], p[0]) + mul(g.slope[1], p[1])
}

func (g ground) steepness() float64 {
	rise := g.slope.Norm()
	return div(rise, dmath.Sqrt(1+mul(rise, rise)))
}

// Generate checks a document of the format molen/worldgen-batch@1, and makes its output.
func (l *Library) Generate(batch value.Value) (*Output, error) {
	if err := document.Check("worldgen-batch", batch); err != nil {
		return nil, err
	} else if !l.root.Defined() {
		return nil, errNoStyles
	}
	batch = document.WithAllDefaults("worldgen-batch", batch)
	if err := cmp.Or(l.checkRules(batch.Get("rules")), known("style", batch.Get("fallbackStyle"), l.styles, "fallbackStyle"),
		known("scatter set", batch.Get("scatterId"), l.scatters, "scatterId")); err != nil {
		return nil, err
	}
	g := batch.Get("ground")
	o := &Output{library: l, batch: batch, ground: ground{height: g.Get("height").Float()}, tier: dmath.ClampInt(batch.Get("tier").Float(), 0, math.MaxInt32)}
	if g.Get("kind").Text() == "slope" {
		o.ground.slope = dmath.Vec2{g.Get("dx").Float(), g.Get("dz").Float()}
	}
	for i, request := range batch.Get("buildings").Elements() {
		if o.build(request); o.surfaces.full() {
			return nil, &value.Error{Path: []string{"buildings", strconv.Itoa(i)}, Hint: "take fewer buildings, or a higher tier",
				Message: fmt.Sprintf("with this building, the meshes have more than %d points", maxPoints)}
		}
	}
	if err := o.placeProps(); err != nil {
		return nil, err
	}
	if request, set := batch.Get("scatter"), o.scatterSet(); request.Defined() && set.Defined() {
		sets, err := o.scatter(request, set, max(maxOfBatch-o.PropCount(), 0))
		if err != nil {
			return nil, err
		}
		o.sets = append(o.sets, sets...)
	}
	o.hash, o.trees = o.digest(o.surfaces.meshes), sync.OnceValue(o.newTrees)
	return o, nil
}

func (o *Output) scatterSet() value.Value {
	return o.library.scatters.Get(first(o.batch.Get("scatterId"), o.library.root.Get("defaults").Get("scatter")).Text())
}

func (o *Output) placeProps() error {
	byIdentity, byModel := map[string]value.Value{}, map[string][]instance{}
	for i, prop := range o.batch.Get("props").Elements() {
		if err := o.library.checkModel(prop.Get("model"), "props", strconv.Itoa(i), "model"); err != nil {
			return err
		}
		identity := prop.Get("identity").Text()
		byIdentity[identity] = first(byIdentity[identity], prop)
	}
	for _, identity := range slices.SortedFunc(maps.Keys(byIdentity), value.Compare) {
		prop := byIdentity[identity]
		at, model := vec2(prop.Get("at")), prop.Get("model").Text()
		byModel[model] = append(byModel[model], newInstance(lift(at, o.ground.at(at)), prop.Get("yaw").Float(), vec3(prop.Get("scale")), white))
	}
	o.sets = setsOf("mapped:", byModel)
	return nil
}

// Hash returns the content hash.
func (o *Output) Hash() string { return o.hash }

// digest hashes some meshes, as if they were one, and then the props.
func (o *Output) digest(meshes []*mesh) string {
	h := sha256.New()
	var b []byte
	floats := func(xs ...float64) {
		for _, x := range xs {
			b = binary.LittleEndian.AppendUint32(b, math.Float32bits(float32(x)))
		}
	}
	flush := func() { _, _ = h.Write(b); b = b[:0] } // a hash never fails
	for _, write := range []func(m *mesh, i int){
		func(m *mesh, i int) { floats(m.points[i][:]...) },
		func(m *mesh, i int) { floats(m.normals[i][:]...) },
		func(m *mesh, i int) { floats(m.uvs[i][:]...) },
		func(m *mesh, i int) { c := bytesOf(m.colours[i]); b = append(b, c[:]...) },
	} {
		for _, m := range meshes {
			for i := range m.points {
				write(m, i)
			}
			flush()
		}
	}
	offset := 0
	for _, m := range meshes {
		for _, i := range m.indices {
			b = binary.LittleEndian.AppendUint32(b, uint32(offset+i))
		}
		offset += len(m.points)
	}
	for _, set := range o.sets {
		b = fmt.Appendf(b, "%s|%s|%d", set.id, set.model, len(set.instances))
		for _, in := range set.instances {
			for _, x := range in {
				floats(float64(x))
			}
		}
	}
	flush()
	return fmt.Sprintf("sha256:%x", h.Sum(nil))
}

// Warnings tells of what was not made as the batch asked.
func (o *Output) Warnings() (warnings []string) {
	built := map[string]bool{}
	for _, b := range o.buildings {
		built[b.Identity] = true
	}
	for _, request := range o.batch.Get("buildings").Elements() {
		identity := request.Get("identity").Text()
		if err := known("style", request.Get("style"), o.library.styles); !built[identity] {
			warnings = append(warnings, fmt.Sprintf("the building %q is left out: it is under 4 m², or 1.5 m across", identity))
		} else if err != nil {
			warnings = append(warnings, fmt.Sprintf("the building %q takes the fallback style: %v", identity, err))
		}
	}
	if o.batch.Get("scatter").Defined() && !o.scatterSet().Defined() {
		warnings = append(warnings, `nothing is scattered: the batch has no "scatterId", and the style pack no default`)
	}
	for _, set := range o.sets {
		if _, ok := o.library.model(set.model, o.tier); !ok {
			warnings = append(warnings, fmt.Sprintf("the model %q is drawn as a plain box: it is no tree, shrub, rock or landmark of boxes", set.model))
		}
	}
	return warnings
}
