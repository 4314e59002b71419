package gameplay

import (
	"errors"

	"github.com/molen-sim/molen/kernel"
)

// Plugin returns timers, tweens, state machines, hierarchy and lifetime. It
// belongs first among a world's plugins, since systems of one priority, and
// listeners, run in the order they were added.
func Plugin() kernel.Plugin {
	return kernel.Plugin{
		Name:       "gameplay",
		Components: []kernel.Component{Timers, TimerSequences, Tweens, Machines, Parents, LocalTransforms, Lifetimes},
		Verbs:      verbs,
		Setup:      setup,
		Probe:      kernel.Probe{Start: startProbe, Ticks: probeTicks, Digest: probeDigest},
	}
}

func setup(w *kernel.World) error {
	w.On("*", newMachineListener(w).onEvent)
	return errors.Join(
		w.AddSystem("timers", newTimerSystem(w).run),
		w.AddSystem("tweens", newTweenSystem(w).run),
		w.AddSystemAt(kernel.PhaseLate, 0, "hierarchy", newHierarchySystem(w).run),
		w.AddSystemAt(kernel.PhaseLate, 0, "lifetime", newLifetimeSystem(w)),
	)
}
