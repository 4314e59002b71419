package worldgen

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const component = "worldgenBuilding"

func (m *mesh) model() drawing.Model {
	model := drawing.Model{Shape: drawing.Triangles, Size: white, Color: bytesOf(white), Material: m.material, Mesh: drawing.Mesh{
		Key: m, Build: func() ([]dmath.Vec3, []int, []dmath.Vec3) { return m.points, m.indices, m.colours },
	}}
	if m.material != "" {
		model.Mesh.UVs = func() []dmath.Vec2 { return m.uvs }
	}
	return model
}

// scenery returns the models of the buildings and the props.
func (o *Output) scenery() (models []drawing.Model) {
	for _, m := range o.surfaces.meshes {
		models = append(models, m.model())
	}
	for _, set := range o.sets {
		m, _ := o.library.model(set.model, o.tier)
		if m.points == nil { // a landmark with no part in this tier
			continue
		}
		model := m.model()
		for _, in := range set.instances {
			model.Offset, model.Rot, model.Size, model.Color = in.position(), dmath.Yaw(in.yaw()), in.scale(), bytesOf(in.colour())
			models = append(models, model)
		}
	}
	return models
}

// groundModel returns the plane under the output, in the colours of the scatter set.
func (o *Output) groundModel() drawing.Model {
	var corners ring
	for _, b := range o.buildings {
		corners = append(corners, b.box.grown(6)...)
	}
	for _, set := range o.sets {
		for _, in := range set.instances {
			corners = append(corners, dmath.Vec2{in.position()[0] - 3, in.position()[2] - 3}, dmath.Vec2{in.position()[0] + 3, in.position()[2] + 3})
		}
	}
	if corners == nil {
		corners = ring{{-1, -1}, {1, 1}}
	}
	var s surfaces
	box, surface, plane := boundsOf(corners), o.scatterSet().Get("surface"), o.ground
	plane.height -= 0.04
	s.cover(flat(first(surface.Get("default"), value.String("#7d9562")).Text()), polygon{rectangle{axis: dmath.Vec2{1, 0}}.part(box).grown(0)}, up, plane)
	return s.merged().model()
}

// buildingDrawer draws the component, and builds it again when it changes.
func (l *Library) buildingDrawer(w *kernel.World) func(kernel.ID) (drawing.Model, bool) {
	type built struct {
		from value.Value
		mesh *mesh
	}
	cache, sweepAt := map[kernel.ID]built{}, 64
	return func(id kernel.ID) (drawing.Model, bool) {
		data := w.Get(id, component)
		if !data.Defined() {
			return drawing.Model{}, false
		}
		b := cache[id]
		if !b.from.Defined() || !value.Equal(b.from, data) {
			b = built{data, l.buildAlone(data, w.Name(id))}
			if len(cache) >= sweepAt {
				live := map[kernel.ID]built{}
				for _, other := range w.Select([]string{component}, nil) {
					live[other] = cache[other]
				}
				cache, sweepAt = live, 2*len(live)+64
			}
			cache[id] = b
		}
		return b.mesh.model(), b.mesh.points != nil
	}
}

// buildAlone returns the mesh of a component, which is empty if that is not valid.
func (l *Library) buildAlone(data value.Value, name string) *mesh {
	if l.checkComponent(data) != nil {
		return &mesh{}
	}
	o := &Output{library: l, tier: dmath.ClampInt(data.Get("tier").Float(), 0, 1<<30)}
	request := value.Object(value.M("identity", first(data.Get("seed"), value.String(name))), value.M("labels", value.Array(value.String("building"))))
	for _, key := range []string{"style", "outline", "holes", "height", "levels", "labels", "appearance"} {
		if member := data.Get(key); member.Defined() {
			request = request.With(value.M(key, member))
		}
	}
	o.build(request)
	return o.surfaces.merged()
}

func (l *Library) checkComponent(data value.Value) error {
	if err := document.Building.Check(data); err != nil {
		return err
	}
	return known("style", data.Get("style"), l.styles, "style")
}
