package rigid

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// assets turns a shape of the type "asset" into a convexHull or a trimesh.
type assets struct {
	resolve func(shape value.Value) (value.Value, error) // nil in a world with no scene
	digest  string                                       // of all that it can return; "" if that is nothing
}

// addAssets gives the plugin's worlds the shapes in the project's assets.
func addAssets(s kernel.Scene, p *kernel.Plugin) {
	project, ok := s.(interface {
		AssetShapes() (func(value.Value) (value.Value, error), string)
	})
	if !ok {
		return
	}
	var a assets
	a.resolve, a.digest = project.AssetShapes()
	setup := p.Setup
	p.Setup = func(w *kernel.World) error {
		kernel.Provide(w, a)
		if a.digest != "" {
			w.Identify("the shapes of assets", a.digest)
		}
		return setup(w)
	}
}

func assetsOf(w *kernel.World) assets {
	a, _ := kernel.Lookup[assets](w)
	return a
}

// resolveAsset returns any other shape as it is.
func resolveAsset(w *kernel.World, s Shape) (Shape, error) {
	if s.JSON.Get("type").Text() != "asset" {
		return s, nil
	}
	resolved, err := value.Value{}, errors.New("only a scene's project has assets")
	if a := assetsOf(w); a.resolve != nil {
		resolved, err = a.resolve(s.JSON)
	}
	if err != nil {
		return s, fmt.Errorf("asset %s: %s", s.JSON.Get("assetId").Brief(), err.Error()) // as text, or a report would drop the name
	}
	return Shape{resolved}, nil
}
