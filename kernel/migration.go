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
	route, err := w.identity.route(version)
	if err != nil {
		return err
	}
	if len(route) == 0 {
		return w.Load(s)
	}
	if err := w.checkNotStepping(); err != nil {
		return err
	}
	migrated := *s
	migrated.Entities, migrated.Pending, migrated.Senders = slices.Clone(s.Entities), slices.Clone(s.Pending), slices.Clone(s.Senders)
	for _, m := range route {
		if err := w.guard(func() error { return m.apply(&migrated, s) }); err != nil {
			return fmt.Errorf("the migration from %s to %s failed: %w", versionName(m.From), versionName(m.To), err)
		}
	}
	if err = w.guard(func() error { return checkMigrated(w, &migrated, s) }); err == nil {
		err = w.Load(&migrated)
	}
	if err != nil {
		return fmt.Errorf("after migrating from %s, the save does not fit %s: %w", versionName(version), versionName(w.identity.version), err)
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
func checkMigrated(w *World, s, saved *State) error {
	before := make(map[string]value.Value, len(saved.Entities))
	for _, e := range saved.Entities {
		before[e.ID] = e.Components
	}
	for _, e := range s.Entities {
		for _, issue := range w.CheckEntity(e.Components) {
			if !excused(w, issue, before[e.ID], e.Components) {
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
		if !saved.Providers.Get(name).Defined() && !strings.HasPrefix(name, "$") && !w.providers.has(name) {
			return fmt.Errorf("a migration added state for the provider %q, and the game has only %q", name, w.providers.names())
		}
	}
	return nil
}

// excused reports whether an issue is in data that no migration touched, and that
// a Go system may have written past the rules. The load holds that to its type.
func excused(w *World, issue *value.Error, before, after value.Value) bool {
	if len(issue.Path) == 0 {
		return value.Equal(before, after)
	}
	name := issue.Path[0]
	s := w.storage.ByName[name]
	return s != nil && s.Shape != jsonShape && value.Equal(before.Get(name), after.Get(name))
}

// ErrOtherVersion is wrapped by the error for state that another version of the
// game made, and that no migration brings to this one.
var ErrOtherVersion = errors.New("another version of the game made it")

// versions is the game's version, and the migrations that lead to it.
type versions struct {
	version    string
	migrations []Migration
}

// Version returns the game's own version, or "" if no plugin declares one.
func (w *World) Version() string { return w.identity.version }

func (v *versions) check(version string) error {
	if version == v.version {
		return nil
	}
	return fmt.Errorf("%w: it has %s, and the game has %s", ErrOtherVersion, versionName(version), versionName(v.version))
}

func (v *versions) declare(p Plugin) error {
	if p.Version != "" {
		if v.version != "" && v.version != p.Version {
			return fmt.Errorf("it declares version %q, and the game already has version %q", p.Version, v.version)
		}
		v.version = p.Version
	}
	for _, m := range p.Migrations {
		if m.To == "" || m.To == m.From {
			return fmt.Errorf("the migration from %s needs another version to lead to", versionName(m.From))
		}
		if _, taken := v.migrationFrom(m.From); taken {
			return fmt.Errorf("there is already a migration from %s", versionName(m.From))
		}
		v.migrations = append(v.migrations, m)
	}
	return nil
}

func (v *versions) migrationFrom(version string) (Migration, bool) {
	if i := slices.IndexFunc(v.migrations, func(m Migration) bool { return m.From == version }); i >= 0 {
		return v.migrations[i], true
	}
	return Migration{}, false
}

// route returns the migrations that lead from a version to the world's.
func (v *versions) route(from string) (route []Migration, err error) {
	for at := from; at != v.version; at = route[len(route)-1].To {
		m, ok := v.migrationFrom(at)
		switch {
		case !ok:
			return nil, fmt.Errorf("%w; there is no migration from %s", v.check(from), versionName(at))
		case len(route) == len(v.migrations):
			return nil, fmt.Errorf("%w; the migrations lead in a circle through %s", v.check(from), versionName(at))
		}
		route = append(route, m)
	}
	return route, nil
}

func versionName(version string) string {
	if version == "" {
		return "no version"
	}
	return fmt.Sprintf("version %q", version)
}
