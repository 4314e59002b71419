package scene

import (
	"fmt"
	"math"
	"sync"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// warnOfOddities points out valid settings that are unlikely to do what their
// author meant.
func (l *loader) warnOfOddities(doc *source) {
	warn := func(odd bool, text string) {
		if odd {
			l.warn(doc.file, text)
		}
	}
	seed, physics, terrain := doc.Get("seed"), doc.Get("physics"), doc.Get("terrain")
	ground, hasHeights := physics.Get("ground"), terrain.Get("heightmap").Defined()
	warn(math.Abs(seed.Float()) > value.MaxInteger,
		"a seed this large is rounded, here to "+seed.String()+"; write it as a string, in quotes, to keep every digit")
	warn(engine(doc) == "rapier", `the engine "rapier" is run by "rigid", so hashes will not match those of Molen JS`)
	warn(physics.Get("gravity").Defined() && !hasRigidBodies(doc), "physics.gravity has no effect: only rigid bodies read it")
	warn(ground.Defined() && physics.Get("engine").Text() != "kinematics",
		"physics.ground has no effect: only the kinematics engine reads it")
	warn(ground.Text() == "terrain" && !terrain.Defined(), `physics.ground is "terrain" and the scene has none, so the ground is flat`)
	warn(terrain.Defined() && !hasHeights, "the terrain has no heightmap, so the simulation has no terrain")
}

// warnOfInertVehicles points from Molen JS's vehicles, which nothing here moves, to ours.
func (l *loader) warnOfInertVehicles(doc *source, c *cast, v *vocabulary) {
	for _, pair := range [][2]string{{"vehicle", "car"}, {"aircraft", "plane"}} {
		theirs, ours := pair[0], pair[1]
		for _, name := range []string{theirs, theirs + "Input", theirs + "State"} {
			if has(v.inert, name) && c.mentions(name) {
				l.warn(doc.file, fmt.Sprintf(`component %q is plain data here, and moves nothing; `+
					`for that, add "uses": ["vehicle"] and give the entity a %q and a %q`, name, ours, ours+"Input"))
				break
			}
		}
	}
}

// warnOfLaterMeaning hears of an undeclared component.
func warnOfLaterMeaning(w *kernel.World, component string) {
	switch component {
	case "glass", "glassState", "boostMode", "rules", "cues", "path", "mover", "trigger", "controller", "vars":
		w.Warn(fmt.Sprintf("component %q is plain data here, but releases of Molen JS after 0.0.4 act on it; "+
			"declare it if it is your own", component))
	}
}

// maxWarnings bounds what a scene remembers, however many worlds it builds.
const maxWarnings = 100

// warnOnce returns the Warn of every world of the scene in a file, so that a
// thousand runs do not say one thing a thousand times.
func (l *loader) warnOnce(file string) func(string) {
	var mutex sync.Mutex
	said := map[string]bool{}
	return func(text string) {
		mutex.Lock()
		defer mutex.Unlock()
		if !said[text] && len(said) < maxWarnings {
			said[text] = true
			l.warn(file, text)
		}
	}
}
