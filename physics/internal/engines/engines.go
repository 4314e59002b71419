// Package engines is what the physics engines share and no game needs: lists of entities
// with their shapes, common errors, and the reading of a scene's "physics".
package engines

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/planar"
	"github.com/molen-sim/molen/value"
)

// A List holds entities in creation order, and their shapes at the same places.
type List struct {
	planar.Index
	IDs    []kernel.ID
	Static []bool // of colliders only
	Sensor []bool // likewise
}

// Colliders fills a list with a world's colliders. The physics plugin provides it.
type Colliders func(*List) error

// ErrNoPhysics is the error for a world that lacks the shared components.
var ErrNoPhysics = errors.New("this needs physics.Plugin, listed before it")

// CollidersOf returns what the physics plugin provides.
func CollidersOf(w *kernel.World) (Colliders, error) {
	fill, ok := kernel.Lookup[Colliders](w)
	if !ok {
		return nil, ErrNoPhysics
	}
	return fill, nil
}

// NotPositive is the error for a size or a rate that an unvalidated write, such
// as a tween's, has taken to zero or below.
func NotPositive(w *kernel.World, id kernel.ID, field string, found any) error {
	return fmt.Errorf("entity %q: %s is %v; expected above 0", w.Name(id), field, found)
}

// Overflow is the error for motion that has left the finite numbers.
func Overflow(w *kernel.World, id kernel.ID, what string) error {
	return fmt.Errorf("entity %q: its %s is too large to be a finite number", w.Name(id), what)
}

// A Walks reports whether a physics engine walks a character, so that package
// character must not. The engine offers it with kernel.Provide.
type Walks func(kernel.ID) bool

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
