package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"
)

// The extensions of the files that an argument may name, for completion.
var (
	sceneExtensions    = []string{"json", "zip"}
	runExtensions      = []string{"json", "mrec"}
	playableExtensions = []string{"json", "zip", "mrec"}
)

const unlimited = math.MaxInt

// takes says how many arguments a command has, and which files they complete to.
func takes(c *cobra.Command, least, most int, extensions ...string) {
	require(c, func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return errors.New("an argument is missing")
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q", args[most])
		}
		return nil
	})
	c.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= most || len(extensions) == 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return extensions, cobra.ShellCompDirectiveFilterFileExt
	}
}

// needs makes a flag required. With cobra's own mark, completion would offer no
// other flag until that one is given, and take its name for a file extension.
func needs(c *cobra.Command, flag string) {
	require(c, func(*cobra.Command, []string) error {
		if f := c.Flags().Lookup(flag); !f.Changed || f.Value.String() == "" {
			return fmt.Errorf("--%s is needed", flag)
		}
		return nil
	})
}

// apart refuses a flag beside any of the others.
func apart(c *cobra.Command, flag string, others ...string) {
	require(c, func(*cobra.Command, []string) error {
		if i := slices.IndexFunc(others, c.Flags().Changed); i >= 0 && c.Flags().Changed(flag) {
			return fmt.Errorf("--%s does not go with --%s", flag, others[i])
		}
		return nil
	})
}

// require adds a rule that a command line must keep, before any work starts.
func require(c *cobra.Command, rule cobra.PositionalArgs) {
	if c.Args != nil {
		rule = cobra.MatchAll(c.Args, rule)
	}
	c.Args = rule
}
