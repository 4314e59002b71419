package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/bundle"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

func (s *session) bundle() *cobra.Command {
	var out string
	c := &cobra.Command{
		Use:   "bundle SCENE --out DIR",
		Short: "Keep a scene and all that it reads as one zip file",
		Long: "Writes a scene with its project, scripts, overlays and terrain, as the same bytes every time, and\n" +
			"names the file by its identity. Any command takes a bundle for a scene, and --bundles DIR finds\n" +
			"the one that a recording was made with.",
		Example: `  molen bundle scene.json --out releases
  molen replay run.mrec --bundles releases`,
		RunE: work(func(_ context.Context, args []string) error { return s.writeBundle(args[0], out) }),
	}
	takes(c, 1, 1, sceneExtensions...)
	outDirFlag(c, &out)
	needs(c, "out")
	s.projectFlags(c)
	return c
}

func (s *session) writeBundle(argument, folder string) error {
	v, file, opts, err := s.openScene(argument)
	if err != nil {
		return err
	}
	b, err := bundle.Pack(v, projectFolder(v, file, opts), file, opts)
	if err != nil {
		return err
	}
	data, err := b.Bytes()
	if err != nil {
		return err
	}
	file = filepath.Join(folder, b.FileName())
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
	return fmt.Errorf("%s is already there with other contents, and was kept: the two differ only in what an identity leaves out, such as a migration\n"+
		`  → raise the project's "version", or delete that file if it never shipped`, file)
}

func isBundle(file string) bool { return strings.EqualFold(path.Ext(file), bundle.Extension) }

// namesBundle reports whether a file is a fixture whose scene is a bundle.
func namesBundle(file string) bool {
	if isBundle(file) || isFolder(file) {
		return false
	}
	text, _ := readText(file)
	doc, _, _ := value.ParseDocument(text)
	return isBundle(doc.Get("scene").Text())
}

// openScene is findScene for a command that reads the scene's files itself.
func (s *session) openScene(argument string) (volume, string, scene.Options, error) {
	v, file, opts, err := s.findScene(argument)
	if err != nil {
		return v, file, opts, err
	}
	return s.unbundle(v, file, opts)
}

// unbundle returns the scene inside a bundle, and any other as it is.
func (s *session) unbundle(v volume, file string, opts scene.Options) (volume, string, scene.Options, error) {
	if !isBundle(file) {
		return v, file, opts, nil
	}
	if s.project != "" {
		return v, file, opts, misuse{errors.New("--project does not go with a bundle, which holds its own")}
	}
	if opts.OnFile != nil {
		opts.OnFile(file)
	}
	b, err := bundle.Read(v, file)
	if err != nil {
		return v, file, opts, inFile(v.display(file), err)
	}
	v.FS, file, opts = b.Mount(v.FS, file, opts)
	return v, file, opts, nil
}
