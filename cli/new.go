package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/scaffold"
	"github.com/molen-sim/molen/internal/text/document"
)

func newCommand(s *session) *cobra.Command {
	var template, checkout string
	c := &cobra.Command{
		Use:   "new DIR",
		Short: "Start a project from a template",
		Long: "The project is a small game with typings, editor settings, a fixture and a CI workflow.\n" +
			"DIR may exist. If any file would be replaced, none is written.\n\nTemplates:",
		Example: "  molen new mygame\n  molen new mygame --template arena\n  molen new mygame --template go --molen ../molen",
		RunE:    work(func(_ context.Context, args []string) error { return startProject(s, args[0], template, checkout) }),
	}
	takes(c, 1, 1)
	c.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	var names []cobra.Completion
	for _, t := range scaffold.Templates {
		c.Long += fmt.Sprintf("\n  %-12s%s", t.Name, t.Summary)
		names = append(names, cobra.CompletionWithDesc(t.Name, t.Summary))
	}
	c.Flags().StringVar(&template, "template", scaffold.Templates[0].Name, "the `NAME` of the game to start from")
	c.Flags().Var((*fileName)(&checkout), "molen", "with --template go, the `CHECKOUT` of molen that the game builds with")
	// These fail only for a flag that does not exist.
	_ = c.RegisterFlagCompletionFunc("template", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	_ = c.MarkFlagDirname("molen")
	return c
}

func startProject(s *session, dir, template, checkout string) error {
	t, err := scaffold.Find(template)
	switch {
	case err != nil:
		return misuse(err)
	case t.InGo() && checkout == "":
		return misusef("--template go needs --molen CHECKOUT, the folder of molen's source")
	case !t.InGo() && checkout != "":
		return misusef("--molen goes with --template go; the other games need no checkout")
	}
	files, err := t.Create(dir, checkout)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(s.stdout, "wrote %s to %s\nin that folder, read README.md, and try:\n  %[3]s view .\n  %[3]s replay .\n",
		counted(files, "file"), document.Escape(filepath.Clean(dir)), t.Command())
	return err
}
