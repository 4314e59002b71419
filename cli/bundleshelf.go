package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/molen-sim/molen/cli/internal/bundle"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
)

// sceneFor returns the bundle in --bundles that has a recording's identity, or
// without that flag the SCENE argument.
func (s *session) sceneFor(argument string, id kernel.Identity) (string, error) {
	if s.bundles == "" {
		return argument, nil
	}
	if id.StateFormat == 0 {
		return "", errors.New("the recording does not say what it was made with, so name its bundle with --scene")
	}
	v, folder, err := locate(s.bundles)
	if err != nil {
		return "", err
	}
	entries, err := fs.ReadDir(v, folder)
	if err != nil {
		return "", inFile(s.bundles, textfile.WithoutPath(err))
	}
	wanted := bundle.Digest(id)
	var others []string
	for _, entry := range entries {
		file := path.Join(folder, entry.Name())
		if !isBundle(file) {
			continue
		}
		switch m, err := bundle.ReadManifest(v, file); {
		case err != nil:
			s.warn(inFile(v.display(file), err).Error())
		case m.Identity == wanted:
			return v.display(file), inFile(v.display(file), s.checkBundle(v, file))
		default:
			others = append(others, m.Version)
		}
	}
	return "", missingBundle(s.bundles, id, others)
}

// checkBundle keeps an edited bundle from passing for the one that was released.
func (s *session) checkBundle(v volume, file string) error {
	opts, err := s.sceneOptions(v)
	if err != nil {
		return err
	}
	b, err := bundle.Read(v.FS, file)
	if err != nil {
		return err
	}
	return b.Check(opts)
}

func missingBundle(folder string, id kernel.Identity, versions []string) error {
	needed := "a game with no version"
	if id.Version != "" {
		needed = fmt.Sprintf("version %q", id.Version)
	}
	found := "it holds no bundles"
	if slices.Contains(versions, id.Version) {
		found = "those there of that version have another scene, script or overlay"
	} else if len(versions) > 0 {
		slices.Sort(versions)
		found = strings.ReplaceAll(fmt.Sprintf("it holds the versions %q", slices.Compact(versions)), `""`, "(none)")
	}
	return fmt.Errorf("the recording needs %s, with the identity %s, and %s has no such bundle: %s\n"+
		"  → check out that version, and run \"molen bundle\" with the recording's overlays", needed, bundle.Digest(id), folder, found)
}
