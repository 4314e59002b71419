package kernel

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/value"
)

// A Migration turns a save of one version of a game into a save of another.
type Migration struct {
	From, To string // From is "" for saves that have no version
	// Run changes a copy of the saved state, and must depend on nothing else. It
	// leaves Tick and Senders alone. An entity that it adds with no ID gets the
	// next automatic one. Nil means that saves need no change.
	Run func(s *State) error
}

// LoadVersion is [World.Load] for state that some version of the game saved. If
// that is not the world's, the migrations that lead from it run in turn, and what
// they leave must also keep the rules of the world's components and commands.
// It never changes s, and after an error the world is as it was.
func (w *World) LoadVersion(version string, s *State) error {
	route, err := w.route(version)
	if err != nil {
		return err
	}
	if len(route) == 0 {
		return w.Load(s)
	}
	if w.mustBeUnsealed(); w.stepping {
		return errStepping
	}
	migrated := *s
	migrated.Entities, migrated.Pending, migrated.Senders = slices.Clone(s.Entities), slices.Clone(s.Pending), slices.Clone(s.Senders)
	for _, m := range route {
		if err := w.guard(func() error { return m.apply(&migrated, s) }); err != nil {
			return fmt.Errorf("the migration from %s to %s failed: %w", versionName(m.From), versionName(m.To), err)
		}
	}
	if err = w.guard(func() error { return w.checkMigrated(&migrated, s) }); err == nil {
		err = w.Load(&migrated)
	}
	if err != nil {
		return fmt.Errorf("after migrating from %s, the save does not fit %s: %w", versionName(version), versionName(w.version), err)
	}
	return nil
}

func (m Migration) apply(s, saved *State) error {
	if m.Run == nil {
		return nil
	}
	if err := m.Run(s); err != nil {
		return err
	}
	// Hosts go on counting from the saved ones.
	if s.Tick != saved.Tick || !slices.Equal(s.Senders, saved.Senders) {
		return errors.New("it changed the tick or the senders")
	}
	for i := range s.Entities {
		if s.Entities[i].ID == "" {
			s.Entities[i].ID = "e" + strconv.FormatInt(s.NextEntity, 10)
			s.NextEntity++
		}
	}
	return nil
}

// checkMigrated is stricter than a load, so that a field which a migration forgot
// is found now and not in some later tick.
func (w *World) checkMigrated(s, saved *State) error {
	before := make(map[string]value.Value, len(saved.Entities))
	for _, e := range saved.Entities {
		before[e.ID] = e.Components
	}
	for _, e := range s.Entities {
		for _, issue := range w.CheckEntity(e.Components) {
			if !w.excused(issue, before[e.ID], e.Components) {
				return fmt.Errorf("entity %q: %w", e.ID, issue)
			}
		}
	}
	for _, c := range s.Pending {
		if err := w.CheckCommand(c); err != nil {
			return fmt.Errorf("pending %s: %w", c.label(), err)
		}
	}
	// Nothing would ever read it. The engine's own, named with a "$", may be absent.
	for name := range s.Providers.Members() {
		if !saved.Providers.Get(name).Defined() && !strings.HasPrefix(name, "$") && !w.hasProvider(name) {
			return fmt.Errorf("a migration added state for the provider %q, and the game has only %q", name, w.providerNames())
		}
	}
	return nil
}

// excused reports whether an issue is in data that no migration touched, and that
// a Go system may have written past the rules. The load holds that to its type.
func (w *World) excused(issue *value.Error, before, after value.Value) bool {
	if len(issue.Path) == 0 {
		return value.Equal(before, after)
	}
	name := issue.Path[0]
	s := w.byName[name]
	return s != nil && s.shape != jsonShape && value.Equal(before.Get(name), after.Get(name))
}
