package scene

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

type health struct {
	HP   float64     `json:"hp"`
	Rest value.Value `molen:"rest"`
}

type tag struct {
	Name string      `json:"name" molen:"nonempty"`
	Rest value.Value `molen:"rest"`
}

var (
	errFigures = errors.New("figures are not supported")
	errSeats   = errors.New("seats are not supported")
)

// inertComponents are the built-in components that no system reads. A plugin
// of the scene may define one of these names in its own way.
var inertComponents = slices.Concat(
	[]kernel.Component{kernel.Define[health]("health"), kernel.Define[tag]("tag")},
	opaque("renderable", "light", "environment", "weather", "model.signals", "worldgenBuilding"),
	opaque("audioSource", "audioZone", "audioEnvironment"),
	opaque("ambientAgent", "ambientObserver", "ambientRole", "ambientState"),

	// Molen JS simulates these, so to keep them as data would give another hash.
	unsupported(errFigures, "figure", "figureIntent", "figureState", "figureAttachment"),
	unsupported(errSeats, "mounted", "mountable"),
)

func opaque(names ...string) (components []kernel.Component) {
	for _, name := range names {
		components = append(components, kernel.DefineJSON(name, nil))
	}
	return components
}

func unsupported(reason error, names ...string) (components []kernel.Component) {
	for _, name := range names {
		components = append(components, kernel.Unsupported(name, reason))
	}
	return components
}

// profile returns what the tool profile adds. Molen JS's command line hashes
// the state of its figure systems even in a scene with no figure.
func (l *loader) profile() []kernel.Plugin {
	if l.Bare {
		return nil
	}
	idle := value.MustParse(`{"prev":{}}`)
	load := func(saved value.Value) (commit func(), err error) {
		if !value.Equal(saved, idle) {
			return nil, errFigures
		}
		return func() {}, nil
	}
	return []kernel.Plugin{{Name: "figures", Setup: func(w *kernel.World) error {
		return w.AddProvider(kernel.Provider{Name: "figures", Save: func() value.Value { return idle }, Load: load})
	}}}
}
