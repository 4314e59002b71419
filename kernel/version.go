package kernel

import (
	"errors"
	"fmt"
	"slices"
)

// ErrOtherVersion is wrapped by the error for state that another version of the
// game made, and that no migration brings to this one.
var ErrOtherVersion = errors.New("another version of the game made it")

// Version returns the game's own version, or "" if no plugin declares one.
func (w *World) Version() string { return w.version }

func (w *World) checkVersion(version string) error {
	if version == w.version {
		return nil
	}
	return fmt.Errorf("%w: it has %s, and the game has %s", ErrOtherVersion, versionName(version), versionName(w.version))
}

func (w *World) declareVersion(p Plugin) error {
	if p.Version != "" {
		if w.version != "" && w.version != p.Version {
			return fmt.Errorf("it declares version %q, and the game already has version %q", p.Version, w.version)
		}
		w.version = p.Version
	}
	for _, m := range p.Migrations {
		if m.To == "" || m.To == m.From {
			return fmt.Errorf("the migration from %s needs another version to lead to", versionName(m.From))
		}
		if _, taken := w.migrationFrom(m.From); taken {
			return fmt.Errorf("there is already a migration from %s", versionName(m.From))
		}
		w.migrations = append(w.migrations, m)
	}
	return nil
}

func (w *World) migrationFrom(version string) (Migration, bool) {
	if i := slices.IndexFunc(w.migrations, func(m Migration) bool { return m.From == version }); i >= 0 {
		return w.migrations[i], true
	}
	return Migration{}, false
}

// route returns the migrations that lead from a version to the world's.
func (w *World) route(from string) (route []Migration, err error) {
	for at := from; at != w.version; at = route[len(route)-1].To {
		m, ok := w.migrationFrom(at)
		switch {
		case !ok:
			return nil, fmt.Errorf("%w; there is no migration from %s", w.checkVersion(from), versionName(at))
		case len(route) == len(w.migrations):
			return nil, fmt.Errorf("%w; the migrations lead in a circle through %s", w.checkVersion(from), versionName(at))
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
