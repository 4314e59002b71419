package roll

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Spawner returns the start of a probe, which spawns a JSON array of entities.
func Spawner(entities string) func(*kernel.World) error {
	return func(w *kernel.World) error {
		for _, components := range value.MustParse(entities).Elements() {
			if _, err := w.SpawnJSON(kernel.ID{}, components); err != nil {
				return err
			}
		}
		return nil
	}
}
