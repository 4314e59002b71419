package kernel

import "fmt"

// A Migration turns a save of one version of a game into a save of the next.
type Migration struct {
	From, To string // From is "" for saves that have no version
	// Run changes a copy of the saved state. It must depend on nothing else.
	Run func(s *State) error
}

// Version returns the game's own version, or "" if no plugin declares one.
func (w *World) Version() string { return w.version }

func (w *World) declareVersion(p Plugin) error {
	if p.Version != "" {
		if w.version != "" && w.version != p.Version {
			return fmt.Errorf("it declares version %q, and the game already has version %q", p.Version, w.version)
		}
		w.version = p.Version
	}
	w.migrations = append(w.migrations, p.Migrations...)
	return nil
}

func versionName(version string) string {
	if version == "" {
		return "no version"
	}
	return fmt.Sprintf("version %q", version)
}
