package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/format/typings"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/scene"
)

func typesCommand(s *session) *cobra.Command {
	var out string
	var check bool
	c := &cobra.Command{
		Use:   "types [SCENE...]",
		Short: "Write TypeScript declarations for a game's scripts",
		Long: "Declares the verbs, and the scenes' own components, commands and prefabs. A folder, by default this\n" +
			"one, stands for the scenes of its project. A file that the command did not write is never replaced.",
		Example: `  molen types
  molen types scene.json --check`,
		RunE: work(func(_ context.Context, args []string) error {
			text, file, hasSetup, err := makeTypings(s, args, out)
			if err == nil {
				err = writeTypings(s, file, text, check)
			}
			if err != nil || !hasSetup {
				return err
			}
			return writeTypings(s, filepath.Join(filepath.Dir(file), typings.PackagesFile), typings.Packages(), check)
		}),
	}
	takes(c, 0, unlimited, sceneExtensions...)
	outFileFlag(c, &out, " (default: the project's codegen.out, or "+typings.DefaultFile+")", "ts")
	c.Flags().BoolVar(&check, "check", false, "write nothing, and fail if the file is out of date")
	s.projectFlags(c)
	return c
}

// makeTypings returns the declarations of some scenes, and the file they belong in. It also
// reports whether they have a setup module.
func makeTypings(s *session, args []string, out string) (text, file string, hasSetup bool, err error) {
	if len(args) == 0 {
		args = []string{"."}
	}
	if slices.ContainsFunc(args, open.IsBundle) && (len(args) > 1 || out == "") {
		return "", "", false, misusef("a bundle goes alone, and needs --out FILE")
	}
	source, scenes, err := s.opener.Scenes(args)
	if err != nil {
		return "", "", false, err
	}
	v, opts := source.Volume, source.Options
	if text, err = scene.Typings(v, scenes, opts); err != nil {
		return "", "", false, err
	}
	folder := path.Dir(scenes[0])
	project, err := scene.FindProject(v, folder, opts)
	hasSetup = project.HasSetup(opts)
	if err != nil || out != "" || project == nil {
		return text, cmp.Or(out, v.Display(path.Join(folder, typings.DefaultFile))), hasSetup, err
	}
	file, err = project.TypingsFile(v)
	return text, v.Display(file), hasSetup, open.InFile(v.Display(project.Path()), err)
}

func writeTypings(s *session, file, text string, check bool) error {
	old, err := open.ReadText(file)
	if _, missing := os.Stat(file); err != nil && !errors.Is(missing, fs.ErrNotExist) {
		return err
	}
	switch {
	case strings.ReplaceAll(old, "\r\n", "\n") == text:
		_, err = fmt.Fprintf(s.stdout, "✓ %s is up to date\n", document.Escape(file))
		return err
	case check:
		return fmt.Errorf("%s is missing or out of date; run the command again without --check", file)
	case old != "" && !strings.HasPrefix(old, typings.Header):
		return fmt.Errorf("%s was not written by `molen types`; delete it, or choose another file with --out", file)
	}
	return s.writeGenerated(file, []byte(text))
}
