// Package ambient adds cars, pedestrians, trains and aircraft, which appear round an observer
// and follow a transport network. See docs/systems/ambient.md.
//
// All that lasts from tick to tick is in components. The lane graph is derived from the network,
// and who is on which lane, who may enter a junction and what the signals show are worked out
// again in every tick. Nothing draws from the world's generator.
package ambient

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

// Options say what lives in a world.
type Options struct {
	// Block is what a scene has under "ambient", with the network itself and not its path.
	Block value.Value
	// Templates has, for each kind, the components that its agents get, or undefined.
	Templates [kinds]value.Value
}

// Plugin returns ambient life. It goes after [figures.Plugin], and after the terrain if there is one.
func Plugin(o Options) kernel.Plugin {
	return kernel.Plugin{
		Name:       "ambient",
		Components: []kernel.Component{Agents, Observers, Roles, States},
		Commands:   []kernel.CommandType{observerCommand, policyCommand},
		Verbs:      verbs,
		Setup:      o.setup,
		Probe: kernel.Probe{
			With: []kernel.Plugin{gameplay.Plugin(), physics.Plugin(), figures.Plugin()}, Setup: setupProbe, Ticks: 40,
			Start: func(w *kernel.World) error {
				return setObserver(w, "", &Viewpoint{Pos: kernel.Some(dmath.Vec3{9, 0, 170})})
			},
			Digest: "sha256:ebddf3ee2412d12dbfb34fd6a436c9c92847ce8fc67e36a85ccfb87b47eb435d",
		},
	}
}

func setupProbe(w *kernel.World) error {
	return Options{Block: value.MustParse(`{"classes": ["car", "pedestrian", "train", "aircraft"], "density": {"car": 60, "aircraft": 1},
		"network": {"format": "molen/transport-network@1", "sidewalks": true, "ways": [
			{"class": "road", "subclass": "secondary", "points": [[-41, 73], [3, 81], [47, 70]]},
			{"class": "road", "points": [[-7, 0, 43], [11, 2, 117]]},
			{"class": "rail", "points": [[-190, -31], [230, -57]]}]}}`)}.setup(w)
}

// ForScenes becomes [Plugin] in a scene that has the block.
func ForScenes() kernel.Plugin { return kernel.Plugin{Configure: configure} }

func configure(s kernel.Scene, p *kernel.Plugin) error {
	o := &Options{Block: s.Get("ambient")}
	if !o.Block.Defined() {
		return nil
	}
	if o.Block.Get("network").Kind() == value.KindString {
		network, err := s.ReadDocument("transport-network", "ambient", "network")
		if err != nil {
			return err
		}
		o.Block = o.Block.With(value.M("network", network))
	}
	for kind, name := range kindNames {
		if prefab := o.Block.Get("templates").Get(name); prefab.Defined() {
			s.AddEntities(kernel.File{Name: "/ambient/templates/" + name}, func(entities kernel.SceneEntities) (err error) {
				if o.Templates[kind], err = entities.Prefab(prefab.Text()); err != nil {
					return err
				}
				return entities.Check(o.Templates[kind].With(value.M("transform", atOrigin)))
			})
		}
	}
	*p = Plugin(Options{})
	p.Setup = func(w *kernel.World) error { return o.setup(w) } // the templates are known only later
	return nil
}

var atOrigin = value.MustParse(`{"pos": [0, 0, 0]}`)

func (o Options) setup(w *kernel.World) error {
	if !o.Block.Defined() {
		o.Block = value.Object()
	}
	if err := document.Ambient.Check(o.Block); err != nil {
		return value.Within(err, "ambient")
	}
	network := o.Block.Get("network")
	if network.Kind() == value.KindString {
		return fmt.Errorf("ambient: the network is the path %s, which only a scene can read", network)
	}
	if network.Defined() {
		w.Identify("ambient", value.Digest(network))
	}
	l := newLife(w, o)
	kernel.Provide(w, l)
	addDrawer(l)
	var state State
	if name := o.Block.Get("observer"); name.Defined() {
		state.Observer = kernel.Some(Viewpoint{Entity: kernel.Some(w.ID(name.Text()))})
	}
	_, err := w.SpawnAs(l.id, States.With(state))
	return errors.Join(err, l.refresh(), handleCommands(w),
		w.AddSystemAt(kernel.PhasePhysics, -10, "ambient-spawn", l.populate),
		w.AddSystemAt(kernel.PhasePhysics, 0, "ambient-agents", l.advance))
}
