package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
)

var shells = []string{"bash", "zsh", "fish", "powershell"}

// completionCommand stands in for cobra's, which takes a missing or unknown shell for a success.
func completionCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print a script that completes commands, flags and files in a shell",
		Long: "SHELL is bash, zsh, fish or powershell. Put its line from the examples in the shell's start-up file.\n" +
			"Bash needs the package bash-completion, and zsh needs compinit.",
		Example: `  source <(molen completion bash)
  source <(molen completion zsh)
  molen completion fish | source
  molen completion powershell | Out-String | Invoke-Expression`,
	}
	c.RunE = work(func(_ context.Context, args []string) error {
		switch root, out := c.Root(), c.OutOrStdout(); args[0] {
		case "bash":
			return root.GenBashCompletionV2(out, true)
		case "zsh":
			return root.GenZshCompletion(out)
		case "fish":
			return root.GenFishCompletion(out, true)
		case "powershell":
			return root.GenPowerShellCompletionWithDesc(out)
		}
		return misusef("unknown shell %q; expected one of %s", args[0], strings.Join(shells, ", "))
	})
	takes(c, 1, 1)
	c.ValidArgs, c.ValidArgsFunction = shells, nil
	return c
}
