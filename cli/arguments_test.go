package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// What a shell makes of "$UNSET" must never stand for a default.
func TestNoFlagOrArgumentMayBeEmpty(t *testing.T) {
	for _, c := range everyCommand(Program{}) {
		if c.HasSubCommands() {
			continue
		}
		path := strings.Fields(c.CommandPath())[1:]
		if _, err := parse(Program{}, slices.Concat(path, []string{""})); err == nil {
			t.Errorf("%s takes an empty argument", c.CommandPath())
		}
		c.Flags().VisitAll(func(f *pflag.Flag) {
			blanks := []string{""}
			if f.Value.Type() == "string" {
				blanks = append(blanks, " \r\n")
			}
			for _, blank := range blanks {
				_, err := parse(Program{}, slices.Concat(path, []string{"--" + f.Name + "=" + blank}))
				if err == nil || !strings.Contains(err.Error(), "--"+f.Name) || strings.Contains(err.Error(), "is needed") {
					t.Errorf("%s --%s=%q gave %v", c.CommandPath(), f.Name, blank, err)
				}
			}
		})
	}
}
