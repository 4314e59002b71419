package tilemap

import (
	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// probeMap has tiles that are not square, an offset, a flipped slope and turned objects.
const probeMap = `<map width="3" height="2" tilewidth="12" tileheight="7">
<tileset firstgid="1" name="t" tilewidth="12" tileheight="7" tilecount="3"><image source="t.png"/>
<tile id="1" type="ramp"><properties><property name="slope" value="0.1, 0.7"/></properties></tile></tileset>
<group offsetx="-13.1" offsety="2.5">
<layer name="Walls" width="3" height="2"><data encoding="csv">0,2147483650,0,1,1,3</data></layer>
<objectgroup>
<object id="1" name="a" gid="3" x="10.1234567" y="5.3" rotation="33"/>
<object id="2" name="b" x="3" y="4" rotation="-100"><polyline points="0,0 7.7,-2.1"/></object>
</objectgroup></group></map>`

// probeScene spawns what it is given.
type probeScene struct {
	kernel.SceneEntities
	world *kernel.World
}

func (s probeScene) Add(id string, components value.Value) error {
	_, err := s.world.SpawnJSON(s.world.ID(id), components)
	return err
}

func probe(w *kernel.World) error {
	source, err := tiled.Read(kernel.File{Text: probeMap})
	if err != nil {
		return err
	}
	l, err := newLevel(source, settings{Value: value.MustParse(`{"tileSize": 0.7, "origin": [0.3, 1.1], "layers": ["Walls"]}`), side: true})
	if err == nil {
		err = l.addEntities(probeScene{world: w})
	}
	if err == nil {
		err = l.setup(w)
	}
	if err != nil {
		return err
	}
	return w.AddSystem("probe", func(*kernel.Tick) error {
		m, column := in(w), int32(w.Tick()%3)-1
		center := m.Center(column, 0)
		x, y := m.CellAt(center)
		if err := w.Emit("survey", value.Array(value.Numbers(center[0], center[1], float64(x), float64(y)), m.wallAt(cell{x, y}).json())); err != nil {
			return err
		}
		return m.Set("Walls", column, 0, "ramp", "")
	})
}
