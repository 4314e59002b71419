package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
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
	if len(extensions) > 0 {
		takesFiles(c)
	}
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
		if !c.Flags().Changed(flag) {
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

// refuseEmptyValues adds to a command, and to those below it, the rule that no flag
// or argument is empty. That is what a shell makes of "$UNSET", and to take it for
// the default would turn off a token, a seat or a check.
func refuseEmptyValues(c *cobra.Command) {
	for _, sub := range c.Commands() {
		refuseEmptyValues(sub)
	}
	if c.HasSubCommands() {
		return
	}
	others := c.Args
	c.Args = func(c *cobra.Command, args []string) (err error) {
		if i := slices.Index(args, ""); i >= 0 {
			err = fmt.Errorf("argument %d is empty", i+1)
		}
		c.Flags().Visit(func(f *pflag.Flag) {
			if isEmpty(f.Value) {
				err = fmt.Errorf("--%s is empty; give it a value, or leave the flag out", f.Name)
			}
		})
		return err
	}
	if others != nil {
		require(c, others)
	}
}

// isEmpty looks at flags of plain text. The other types refuse "" as they parse it.
func isEmpty(flag pflag.Value) bool {
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	if list, ok := flag.(pflag.SliceValue); ok {
		return len(list.GetSlice()) == 0 || slices.ContainsFunc(list.GetSlice(), blank)
	}
	return flag.Type() == "string" && blank(flag.String())
}

// require adds a rule that a command line must keep, before any work starts.
func require(c *cobra.Command, rule cobra.PositionalArgs) {
	if c.Args != nil {
		rule = cobra.MatchAll(c.Args, rule)
	}
	c.Args = rule
}

// optional returns a command's optional argument, or "".
func optional(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
