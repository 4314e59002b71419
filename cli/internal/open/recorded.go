package open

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
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
)

// bundleOf returns the bundle in --bundles that has a recording's identity.
func (o *Opener) bundleOf(id kernel.Identity) (Source, error) {
	if id.StateFormat == 0 {
		return Source{}, errors.New("the recording does not say what it was made with, so name its bundle with --scene")
	}
	s, err := o.sourceAt(o.Bundles)
	if err != nil {
		return s, err
	}
	entries, err := fs.ReadDir(s.Volume, s.File)
	if err != nil {
		return s, InFile(o.Bundles, textfile.WithoutPath(err))
	}
	folder, wanted := s.File, bundle.Digest(id)
	var others []string
	for _, entry := range entries {
		if !IsBundle(entry.Name()) {
			continue
		}
		s.File = path.Join(folder, entry.Name())
		switch m, err := bundle.ReadManifest(s.Volume, s.File); {
		case err != nil:
			o.Warn(InFile(s.Name(), err).Error())
		case m.Identity == wanted:
			b, err := bundle.Read(s.Volume.FS, s.File)
			if err == nil { // an edited bundle must not pass for the one that was released
				err = b.Check(s.Options)
			}
			return s, InFile(s.Name(), err)
		default:
			others = append(others, m.Version)
		}
	}
	return s, missingBundle(o.Bundles, id, others)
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

// withRecordedOverlays adds the overlays that a recording names, unless --with names
// others, or the scene is a bundle that holds them.
func (o *Opener) withRecordedOverlays(s Source, summary replay.Summary) (Source, error) {
	noted, held, folder := summary.Notes.Get("overlays"), 0, "."
	if o.Untrusted || len(o.Overlays) > 0 || noted.Len() == 0 {
		return s, nil
	}
	if IsBundle(s.File) {
		m, err := bundle.ReadManifest(s.Volume, s.File)
		if err != nil || m.Identity == bundle.Digest(summary.Identity) {
			return s, InFile(s.Name(), err)
		}
		held, folder = len(m.Overlays), path.Join(path.Base(s.File), path.Dir(m.Scene))
	}
	for i := held; i < noted.Len(); i++ {
		overlay, err := scene.ResolveOverlay(s.Volume, s.File, path.Join(folder, noted.At(i).Text()), s.Options)
		if _, missing := fs.Stat(s.Volume, overlay); err == nil && missing != nil {
			err = fmt.Errorf("there is no %s", noted.At(i).Text())
		}
		if err != nil {
			return s, fmt.Errorf("the recording's overlay: %w\n  → name its overlays with --with", err)
		}
		s.Options = s.Options.With(overlay)
	}
	return s, nil
}
