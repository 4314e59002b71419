package worldgen

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/content/pack"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const name = "worldgen"

// ForScenes returns the plugin as package scene takes it. It has no name, and so is left
// out, unless the scene has a worldgen block or its project a style pack.
func ForScenes() kernel.Plugin {
	return kernel.Plugin{Configure: configure, Settings: `{"worldgen": {"type": "object", "required": ["batch"], "properties": {
		"batch": {"type": "string", "format": "path", "minLength": 1}, "colliders": {"type": "boolean"}, "ground": {"type": "boolean"}}}}`}
}

func configure(s kernel.Scene, p *kernel.Plugin) error {
	block, packs := s.Get(name), pack.Of(s)
	if !block.Defined() && len(packs.Role("stylepack")) == 0 {
		return nil
	}
	l, err := Load(packs)
	if err != nil && !block.Defined() {
		s.Warn(fmt.Sprintf("no %s is drawn: %v", component, err))
		return nil
	} else if err != nil {
		return err
	}
	s.WarnIdle(kernel.IdleRule{Component: component, Message: "is not drawn: its style is unknown, or its outline or another member is not valid",
		When: func(components value.Value) bool { return l.checkComponent(components.Get(component)) != nil }})
	if !block.Defined() {
		*p = kernel.Plugin{Name: name, Setup: func(w *kernel.World) error {
			drawing.Add(w, drawing.Drawer{Entity: l.buildingDrawer(w)})
			return nil
		}}
		return nil
	}
	return s.ReadFiles(func(file kernel.File) error {
		batch, _, err := value.ParseDocument(file.Text)
		if err != nil {
			return err
		}
		o, err := l.Generate(batch)
		if err != nil {
			return err
		}
		for _, warning := range o.Warnings() {
			s.Warn(warning)
		}
		for _, material := range o.Materials() {
			drawing.UseMaterial(s, material)
		}
		if block.Get("colliders").Bool() {
			isRigid := slices.Contains([]string{"rigid", "rapier"}, s.Get("physics").Get("engine").Text())
			s.AddEntities(file, func(to kernel.SceneEntities) error { return o.addColliders(to, isRigid) })
		}
		*p = o.Plugin(block.Get("ground").Bool())
		return nil
	}, name, "batch")
}

// Materials returns the references of the materials that the buildings are drawn with.
func (o *Output) Materials() (references []string) {
	for _, m := range o.surfaces.meshes {
		if m.material != "" {
			references = append(references, m.material)
		}
	}
	return references
}

// Plugin attaches the output to a world, which then draws it, with its ground if asked,
// and gives scripts molen.worldgen.
func (o *Output) Plugin(withGround bool) kernel.Plugin {
	scenery, buildings, props := o.scenery(), o.buildingsDigest(), o.propsDigest()
	if withGround {
		scenery = append(scenery, o.groundModel())
	}
	return kernel.Plugin{Name: name, Verbs: verbs, Setup: func(w *kernel.World) error {
		kernel.Provide(w, o)
		drawing.Add(w, drawing.Drawer{Entity: o.library.buildingDrawer(w), SceneryName: name, MoreScenery: scenery})
		w.Identify("the generated buildings", buildings)
		w.Identify("the generated props", props)
		return nil
	}}
}

// buildingsDigest covers all that queries and colliders take from the buildings, and no colour.
func (o *Output) buildingsDigest() string {
	return value.Digest(value.ArrayOf(len(o.buildings), func(i int) value.Value {
		b := o.buildings[i]
		parts := []value.Value{value.String(b.Identity), value.String(b.StyleID), value.String(b.Roof),
			value.Numbers(b.Base, b.Height, b.Area, b.Centroid[0], b.Centroid[1], b.bottom, b.eaves, float64(b.Tier))}
		for _, r := range b.rings {
			parts = append(parts, value.ArrayOf(len(r), func(k int) value.Value { return value.Numbers(r[k][:]...) }))
		}
		return value.Array(parts...)
	}))
}

// propsDigest does the same for the props.
func (o *Output) propsDigest() string {
	var plain Output
	for _, set := range o.sets {
		set.instances = slices.Clone(set.instances)
		for i := range set.instances {
			clear(set.instances[i][7:])
		}
		plain.sets = append(plain.sets, set)
	}
	return plain.digest(nil)
}
