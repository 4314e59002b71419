package scene

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/internal/stock"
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
	errFigures = errors.New("figures are not supported in the bare profile, or beside a plugin that uses their names")
	errSeats   = errors.New("seats are not supported in the bare profile, or beside a plugin that uses their names")
)

// inertComponents are the built-in components that no system reads. A plugin
// of the scene may define one of these names in its own way.
var inertComponents = slices.Concat(
	[]kernel.Component{kernel.Define[health]("health"), kernel.Define[tag]("tag")},
	opaque("renderable", "light", "environment", "weather", "model.signals", "worldgenBuilding"),
	opaque("audioSource", "audioZone", "audioEnvironment"),
	opaque("ambientAgent", "ambientObserver", "ambientRole", "ambientState"),

	// Where the plugin of figures is left out, to keep these as data would give another hash.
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

// profile returns what the tool profile adds where figures have given way. Molen JS's
// command line hashes the state of its figure systems even in a scene with no figure.
func (l *loader) profile() []kernel.Plugin {
	if p := stock.Figures(l.Plugins...); !l.Bare && p.Components == nil {
		return []kernel.Plugin{p}
	}
	return nil
}
