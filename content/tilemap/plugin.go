package tilemap

import (
	"fmt"
	"maps"
	"slices"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// ForScenes returns the plugin as package scene takes it. It has no name, and so
// is left out, unless the scene has a tilemap.
func ForScenes() kernel.Plugin {
	return kernel.Plugin{Settings: settingsSchema, Configure: configure}
}

func configure(s kernel.Scene, p *kernel.Plugin) error {
	if !s.Get("tilemap").Defined() {
		return nil
	}
	return s.ReadFiles(func(file kernel.File) error {
		m, err := tiled.Read(file)
		if err != nil {
			return err
		}
		l, err := newLevel(m, settingsOf(s))
		if err != nil {
			return err
		}
		if len(l.walls)+len(l.rules.walls)+len(l.rules.oneWay) == 0 && !l.Get("walls").Defined() {
			s.Warn(`the tilemap has no walls; name their layers in tilemap.walls, or give it "walls": [] if there are none`)
		}
		if l.Get("navigation").Defined() && !l.navigated {
			s.Warn(`tilemap.navigation has no effect: it needs the view "top", and "navigation" in "uses"`)
		}
		if names := slices.Sorted(maps.Keys(l.lostShapes)); len(names) > 0 {
			s.Warn(fmt.Sprintf("the tile %q fills its cell, though its collision shape does not (%d such in all); give it the property %q to say whether it is a wall",
				names[0], len(names), l.rules.wallProperty))
		}
		l.readImages(s)
		s.AddEntities(file, l.addEntities)
		*p = Probed()
		p.Setup = l.setup
		return nil
	}, "tilemap", "map")
}

// Probed returns the plugin with no map, for tools that run its probe or list what it defines.
func Probed() kernel.Plugin {
	return kernel.Plugin{
		Name: "tilemap", Components: []kernel.Component{Objects}, Verbs: verbs,
		Probe: kernel.Probe{Setup: probe, Ticks: 4, Digest: "sha256:47ca8791a8a663e932393c03e2f80843328248bc9a1e3b570f706d00ad78a6fe"},
	}
}

func (l *level) setup(w *kernel.World) error {
	m, own := &Map{level: l, world: w, changes: noChanges()}, w.ID(l.id())
	kernel.Provide(w, m)
	m.provideCollider(own)
	drawing.Add(w, m.drawer(own))

	b := l.bounds
	w.Identify("the map (size)", value.Digest(value.Numbers(
		float64(b.least[0]), float64(b.least[1]), float64(b.end[0]), float64(b.end[1]), l.corner[0], l.corner[1], l.cellSize[0], l.cellSize[1])))
	w.Identify("the map (walls)", l.digests.walls)
	w.Identify("the map (layers that scripts read)", l.digests.layers)
	w.Identify("the map (objects)", l.digests.objects)
	w.Identify("the map (properties)", value.Digest(l.properties))
	return w.AddProvider(m.provider())
}

// Validate reads a map with its tilesets and templates, but not its images.
func Validate(file kernel.File) error {
	_, err := tiled.Read(file)
	return err
}
