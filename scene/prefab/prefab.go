// Package prefab spawns a scene's prefabs and entity types from Go, as molen.spawn and
// molen.spawnType do from a script. A plugin may call it in its Setup, systems and handlers.
package prefab

import (
	"fmt"

	"github.com/molen-sim/molen/internal/handover"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Spawn spawns the named prefab, with an object of components merged deeply over its own.
// Those may be undefined. The zero id takes the next free one, as in [kernel.World.SpawnJSON].
func Spawn(w *kernel.World, name string, components value.Value, id kernel.ID) (kernel.ID, error) {
	scene, ok := kernel.Lookup[*handover.Scene](w)
	if !ok {
		return kernel.ID{}, fmt.Errorf("unknown prefab %q: this world was not built from a scene", name)
	}
	return spawn(w, scene.Prefab, name, components, id)
}

// SpawnType is [Spawn] for one of the project's types.
func SpawnType(w *kernel.World, name string, components value.Value, id kernel.ID) (kernel.ID, error) {
	scene, ok := kernel.Lookup[*handover.Scene](w)
	if !ok {
		return kernel.ID{}, fmt.Errorf("unknown type %q: this world was not built from a scene", name)
	}
	return spawn(w, scene.Type, name, components, id)
}

func spawn(w *kernel.World, resolve func(string) (value.Value, error), name string, over value.Value, id kernel.ID) (kernel.ID, error) {
	components, err := resolve(name)
	if err != nil {
		return kernel.ID{}, err
	}
	if over.Defined() && over.Kind() != value.KindNull {
		components = value.Merge(components, over)
	}
	if id, err = w.SpawnJSON(id, components); err != nil {
		return kernel.ID{}, fmt.Errorf("spawning %q: %w", name, err)
	}
	return id, nil
}
