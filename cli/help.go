package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
)

const helpWidth = 100

// helpCommand stands in for cobra's, which takes an unknown command for a success.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Describe a command",
		Long:    "Prints what the command's --help does.",
		Example: "  molen help sim run",
		RunE: func(c *cobra.Command, args []string) error {
			topic, rest, err := c.Root().Find(args)
			if err != nil {
				return err
			}
			if len(rest) > 0 && topic.HasSubCommands() {
				return unknownCommand(topic, rest[0])
			}
			topic.InitDefaultHelpFlag()
			topic.InitDefaultVersionFlag()
			return topic.Help()
		},
		ValidArgsFunction: func(c *cobra.Command, args []string, begun string) (names []string, _ cobra.ShellCompDirective) {
			topic, _, _ := c.Root().Find(args)
			for _, sub := range topic.Commands() {
				if !sub.Hidden && strings.HasPrefix(sub.Name(), begun) {
					names = append(names, cobra.CompletionWithDesc(sub.Name(), sub.Short))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
	}
}

func helpText(c *cobra.Command) string {
	text := fmt.Sprintf("%s.\n\n%s\n\n%s\nExamples:\n%s\n", c.Short, c.Long, usage(c), c.Example)
	text += commandList(c) + "\nFlags:\n" + c.Flags().FlagUsagesWrapped(helpWidth)
	if c.HasSubCommands() {
		text += fmt.Sprintf("\nRun \"%s COMMAND --help\" for a command's flags and examples.\n", c.CommandPath())
	}
	return text
}

// shortUsage follows the message of a misuse, and is short enough to leave that in sight.
func shortUsage(c *cobra.Command) string {
	return fmt.Sprintf("%s%s\nRun \"%s --help\" for more.\n", usage(c), commandList(c), c.CommandPath())
}

func usage(c *cobra.Command) string {
	if c.HasSubCommands() {
		return "Usage:\n  " + c.CommandPath() + " COMMAND\n"
	}
	return "Usage:\n  " + strings.TrimSuffix(c.CommandPath(), c.Name()) + c.Use + "\n"
}

func commandList(c *cobra.Command) string {
	groups := c.Groups()
	if len(groups) == 0 && c.HasSubCommands() {
		groups = []*cobra.Group{{Title: "Commands:"}}
	}
	var b strings.Builder
	for _, g := range groups {
		fmt.Fprintf(&b, "\n%s\n", g.Title)
		for _, sub := range c.Commands() {
			if sub.GroupID == g.ID && !sub.Hidden {
				fmt.Fprintf(&b, "  %-*s %s\n", sub.NamePadding(), sub.Name(), sub.Short)
			}
		}
	}
	return b.String()
}

// optionalScene finds where an example gives a scene that a game in Go does without.
var optionalScene = regexp.MustCompile(`( --scene)? scene\.json`)

// describeOwnGame fits the help to a game's own program, which has another name and needs no scene.
func describeOwnGame(root *cobra.Command) {
	root.Long = "This is molen with a game built in. With no SCENE and no project, a command runs that game. A scene\n" +
		"can list the game's plugins under \"uses\"."
	root.Example = "  molen sim run --ticks 150 --hash\n  molen view"
	name := strings.NewReplacer(" molen ", " "+root.Name()+" ", "(molen ", "("+root.Name()+" ")
	var adapt func(c *cobra.Command)
	adapt = func(c *cobra.Command) {
		if c.HasSubCommands() || c.Flags().Lookup("seed") != nil && !strings.Contains(c.Use, " SCENE ") {
			c.Example = optionalScene.ReplaceAllString(c.Example, "")
		}
		c.Example = name.Replace(c.Example)
		for _, sub := range c.Commands() {
			adapt(sub)
		}
	}
	adapt(root)
}
