package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/version"
)

func rootCommand(s *session) *cobra.Command {
	root := group(&cobra.Command{
		Use:   s.programName(),
		Short: "Run deterministic game simulations, and replay them",
		Long: "A SCENE is a scene's file, folder or bundle, or its name in the project. Inside a project, it\n" +
			"may be left out. Start with \"molen new\", which makes a small game with a test.",
		Example: `  molen new game
  molen replay game
  molen view game`,
		Version: version.Number, SilenceErrors: true, SilenceUsage: true,
	})
	help := helpCommand()
	task := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
			refuseEmptyValues(c)
			expandPatterns(c)
		}
		root.AddCommand(commands...)
	}
	task("Make a game", newCommand(s), viewCommand(s), simCommand(s), validateCommand(s), worldgenCommand(s))
	task("Test it", replayCommand(s), fixtureCommand(s), checkCommand(s), fuzzCommand(s))
	task("Look into a run", inspectCommand(s), diffCommand(s), shotCommand(s))
	task("Play together", matchCommand(s), relayCommand(s), ticketCommand(s), botCommand(s), refereeCommand(s))
	task("Ship it", bundleCommand(s), exportCommand(s), packCommand(s), materialCommand(s))
	task("Set up your tools", typesCommand(s), schemaCommand(s), completionCommand(), selftestCommand(s), help)
	root.SetHelpCommand(help)
	root.SetHelpFunc(func(c *cobra.Command, _ []string) { fmt.Fprint(s.stdout, helpText(c)) })
	root.SetVersionTemplate("molen {{.Version}}\n")
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.SetOut(s.stdout)
	root.SetErr(s.stderr)
	if len(s.opener.Plugins) > 0 {
		describeOwnGame(root)
	}
	return root
}

// programName is what the user types: only a game's own program has its systems.
func (s *session) programName() string {
	if len(s.opener.Plugins) == 0 {
		return "molen"
	}
	return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
}

// group makes of a command one that only holds others.
func group(g *cobra.Command) *cobra.Command {
	g.Args, g.SuggestionsMinimumDistance = cobra.ArbitraryArgs, 2
	g.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("a command is needed")
		}
		return unknownCommand(g, args[0])
	}
	return g
}

func unknownCommand(parent *cobra.Command, name string) error {
	if near := parent.SuggestionsFor(name); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %q?", name, near[0])
	}
	return fmt.Errorf("unknown command %q", name)
}
