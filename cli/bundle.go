package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/open/bundle"
)

func bundleCommand(s *session) *cobra.Command {
	var out string
	c := &cobra.Command{
		Use:   "bundle SCENE --out DIR",
		Short: "Keep a scene and all that it reads as one zip file",
		Long: "Writes a scene with its project, scripts, overlays and terrain, as the same bytes every time, and\n" +
			"names the file by its identity. Any command takes a bundle for a scene, and --bundles DIR finds\n" +
			"the one that a recording was made with.",
		Example: `  molen bundle scene.json --out releases
  molen replay run.mrec --bundles releases`,
		RunE: work(func(_ context.Context, args []string) error { return writeBundle(s, args[0], out) }),
	}
	takes(c, 1, 1, sceneExtensions...)
	outDirFlag(c, &out)
	needs(c, "out")
	s.projectFlags(c)
	return c
}

func writeBundle(s *session, argument, folder string) error {
	source, err := s.opener.Source(argument)
	if err != nil {
		return err
	}
	b, loaded, err := bundle.Pack(source.Volume, source.Root(), source.File, source.Options)
	if err != nil {
		return err
	}
	if tiles, _ := terrainTiles(open.Game{Scene: loaded}); tiles != nil {
		s.warn("a bundle holds no terrain tiles, and draws only the scene's heightmap")
	}
	data, err := b.Bytes()
	if err != nil {
		return err
	}
	file := filepath.Join(folder, b.FileName())
	if err := checkUnreleased(file, data); err != nil {
		return err
	}
	return s.writeGenerated(file, data)
}

// checkUnreleased keeps a release from being replaced. An identity leaves out what
// a running world never reads, so two bundles may differ and have one name.
func checkUnreleased(file string, data []byte) error {
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return atomicfile.CannotWrite(file, err)
	}
	if info.Size() == int64(len(data)) {
		if old, err := os.ReadFile(filepath.Clean(file)); err != nil || bytes.Equal(old, data) {
			return err
		}
	}
	return fmt.Errorf("%s is already there with other contents, and was kept: the two differ only in what an identity leaves out, such as a migration or a map's art\n"+
		`  → raise the project's "version", or delete that file if it never shipped`, file)
}
