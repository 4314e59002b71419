package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/selftest"
)

func (s *session) selftest() *cobra.Command {
	return &cobra.Command{
		Use:     "selftest",
		Short:   "Check that this machine computes what every other does",
		Example: "  molen selftest",
		Args:    cobra.NoArgs,
		RunE: work(func(context.Context, []string) error {
			report := selftest.Run(s.Plugins)
			if _, err := fmt.Fprint(s.stdout, report); err != nil || report.Agrees() {
				return err
			}
			return errReported
		}),
	}
}
