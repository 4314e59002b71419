package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/format/typings"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/scene"
)

func (s *session) types() *cobra.Command {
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
			text, file, err := s.typings(args, out)
			if err != nil {
				return err
			}
			return s.writeTypings(file, text, check)
		}),
	}
	takes(c, 0, unlimited, sceneExtensions...)
	outFileFlag(c, &out, " (default: the project's codegen.out, or "+typings.DefaultFile+")", "ts")
	c.Flags().BoolVar(&check, "check", false, "write nothing, and fail if the file is out of date")
	s.projectFlags(c)
	return c
}

// typings returns the declarations of some scenes, and the file they belong in.
func (s *session) typings(args []string, out string) (text, file string, err error) {
	v, here, err := locate(".")
	if err != nil {
		return "", "", err
	}
	opts, err := s.sceneOptions(v)
	if err != nil {
		return "", "", err
	}
	scenes, err := scenesMeant(v, here, args, opts)
	if err == nil && slices.ContainsFunc(scenes, isBundle) {
		if len(scenes) > 1 || out == "" {
			return "", "", misuse{errors.New("a bundle goes alone, and needs --out FILE")}
		}
		v, scenes[0], opts, err = s.unbundle(v, scenes[0], opts)
	}
	if err != nil {
		return "", "", err
	}
	if text, err = scene.Typings(v, scenes, opts); err != nil || out != "" {
		return text, out, err
	}
	folder := path.Dir(scenes[0])
	project, err := scene.FindProject(v, folder, opts)
	if err != nil || project == nil {
		return text, v.display(path.Join(folder, typings.DefaultFile)), err
	}
	file, err = project.TypingsFile(v)
	return text, v.display(file), inFile(v.display(project.Path()), err)
}

// scenesMeant returns the files of the scenes that the arguments name. A folder,
// by default this one, stands for its project's scenes or else its scene.json.
func scenesMeant(v volume, here string, args []string, opts scene.Options) (files []string, err error) {
	if len(args) == 0 {
		args = []string{"."}
	}
	for _, argument := range args {
		_, name, err := locate(argument)
		if err != nil {
			return nil, err
		}
		info, err := fs.Stat(v, name)
		isFolder, from := err == nil && info.IsDir(), here
		if isFolder {
			from = name
		}
		project, err := scene.FindProject(v, from, opts)
		if err != nil {
			return nil, err
		}
		switch listed, ok := project.Scene(argument); {
		case ok:
			files = append(files, listed)
		case !isFolder:
			files = append(files, name)
		case len(project.Scenes()) == 0:
			files = append(files, path.Join(name, "scene.json"))
		default:
			for _, each := range project.Scenes() {
				listed, _ = project.Scene(each)
				files = append(files, listed)
			}
		}
	}
	return files, nil
}

func (s *session) writeTypings(file, text string, check bool) error {
	old, err := readText(file)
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
