package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/bridge/selftest"
)

func selftestCommand(s *session) *cobra.Command {
	c := &cobra.Command{
		Use:   "selftest",
		Short: "Check that this machine computes what every other does",
		Long: "Computes known answers for arithmetic, each maths function, the random generator and both digests,\n" +
			"and runs the probe of every plugin in the program.",
		Example: `  molen selftest`,
		RunE: work(func(context.Context, []string) error {
			report := selftest.Run(s.opener.Plugins)
			if _, err := fmt.Fprint(s.stdout, report); err != nil || report.Agrees() {
				return err
			}
			return errReported
		}),
	}
	takes(c, 0, 0)
	return c
}
