package open

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/open/bundle"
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

// recordedScene returns the scene of nearest's project that has the name in a recording's
// identity, or else nearest. Of several with that name, it prefers one that is unchanged.
func (o *Opener) recordedScene(nearest Source, summary replay.Summary) Source {
	project, err := scene.FindProject(nearest.Volume, path.Dir(nearest.File), nearest.Options)
	if err != nil || len(project.Scenes()) == 0 {
		return nearest
	}
	files := []string{nearest.File}
	for _, name := range project.Scenes() {
		if file, _ := project.Scene(name); file != nearest.File {
			files = append(files, file)
		}
	}
	var changed []Source
	for _, file := range files {
		s := nearest
		s.File = file
		switch named, unchanged := o.compareWithRecorded(s, summary); {
		case unchanged:
			return s
		case named:
			changed = append(changed, s)
		}
	}
	return append(changed, nearest)[0]
}

// compareWithRecorded reports whether a scene has the name that a recording's had, and whether it
// also has the same content. It prints nothing, and a scene that does not load has neither.
func (o *Opener) compareWithRecorded(s Source, summary replay.Summary) (named, unchanged bool) {
	silent := &Opener{Overlays: o.Overlays, Confined: o.Confined, Untrusted: o.Untrusted}
	s.Options.Warn, s.Options.Console, s.Options.OnFile = func(string) {}, io.Discard, nil
	if overlaid, err := silent.withRecordedOverlays(s, summary); err == nil { // else opening it says why
		s = overlaid
	}
	g, err := silent.Load(s)
	if err != nil {
		return false, false
	}
	part := fmt.Sprintf("scene %q", g.Scene.Name())
	digest, named := summary.Identity.Parts[part]
	if !named {
		return false, false
	}
	w, err := g.Build(summary.Match)
	return true, err == nil && w.Identity().Parts[part] == digest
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
