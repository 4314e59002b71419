package figures

import (
	"errors"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

// Plugin returns figures, attachments and seats. It goes after [gameplay.Plugin] and
// [physics.Plugin]. Its systems run only while there is something for them to do.
func Plugin() kernel.Plugin {
	return kernel.Plugin{
		Name:       "figures",
		Components: []kernel.Component{Figures, Intents, States, Attachments, Mountables, Riders},
		Verbs:      verbs,
		Events:     []string{Failures.Name(), Mountings.Name(), Unmountings.Name()},
		Setup:      setup,
		Probe: kernel.Probe{
			With: []kernel.Plugin{gameplay.Plugin(), physics.Plugin()}, Start: startProbe, Ticks: 6,
			Digest: "sha256:87701eaeee827bcf86e8680a92a5e6e4d47046779210cf853fc262b15f764674",
		},
	}
}

// Absent returns a plugin with nothing but what [Plugin] adds to the hash of a world
// with no figure. It is for a game that has its own use for one of the names.
func Absent() kernel.Plugin {
	return kernel.Plugin{Name: "figures", Setup: func(w *kernel.World) error { return w.AddProvider(newPositions(w).provider()) }}
}

func newPositions(w *kernel.World) *positions {
	return &positions{world: w, index: map[kernel.ID]int{}}
}

func setup(w *kernel.World) error {
	c := &cast{
		world: w, riders: kernel.Query1(w, Riders.Read()), seated: newSeatIndex(w),
		actors: map[kernel.ID]*actor{}, skeletons: map[shape]*Skeleton{}, reported: map[report]bool{},
	}
	kernel.Provide(w, c)
	addDrawer(c)
	remembered := newPositions(w)
	walk, attach := newLocomotion(c, remembered), newAttacher(c)
	return errors.Join(
		w.AddProvider(remembered.provider()),
		w.AddProvider(c.provider()),
		w.AddSystemWhen(walk.needed, kernel.PhaseLate, -20, "figures-locomotion", walk.run),
		w.AddSystemWhen(attach.needed, kernel.PhaseLate, -10, "figures-attach", attach.run),
		w.AddSystemWhen(c.hasRiders, kernel.PhaseLate, 100, "mounted-seats", c.carryRiders),
		w.AddSystemWhen(c.hasRiders, kernel.PhaseLate, 110, "figures-riders", c.swayRiders),
	)
}

// probeEntities run, gallop, blend, reach, look, carry and ride.
const probeEntities = `{
	"runner": {"transform": {"pos": [0.1, 0, 0.3]}, "figure": {"preset": "human.elder", "blendTicks": 4},
		"kinematicBody": {"vel": [2.7, 0, -1.3], "slide": true},
		"figureState": {"mode": "idle", "speed": 0, "strideRate": 0, "phaseAt": 0.3, "phaseAtTick": 0, "modeAtTick": 0},
		"figureIntent": {"lookAt": {"entity": "horse"}, "ik": {"hand.r": [-0.3, 1.1, 0.3]}}},
	"horse": {"transform": {"pos": [3.1, 0, 1.7]}, "figure": {"preset": "horse"}, "kinematicBody": {"vel": [-5.3, 0, 4.1], "slide": true},
		"mountable": {"seats": [{"id": "saddle", "role": "driver", "position": [0.1, 1.5, 0.3]}], "exits": [[1, 0, 0]], "reach": 2}},
	"rider": {"transform": {"pos": [0, 0, 0]}, "mounted": {"vehicle": "horse", "seat": "saddle"}},
	"torch": {"parent": {"id": "runner"}, "figureAttachment": {"socket": "hand.r", "offset": {"pos": [0.1, 0.3, 0.7]}}},
	"hat": {"parent": {"id": "runner"}, "figureAttachment": {"socket": "head.top"}}
}`

func startProbe(w *kernel.World) error {
	for name, components := range value.MustParse(probeEntities).Members() {
		if _, err := w.SpawnJSON(w.ID(name), components); err != nil {
			return err
		}
	}
	return nil
}
