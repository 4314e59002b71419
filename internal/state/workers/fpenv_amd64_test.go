package workers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/state/fpenv/fpenvtest"
)

func TestAWorkerThatRoundsOtherwiseDoesNoJob(t *testing.T) {
	for name, setting := range fpenvtest.Settings {
		s := &parallelRun{jobs: jobFunc(func(int) { t.Error("a job ran under", name) }), n: 1, share: 1}
		if fpenvtest.With(setting, s.help); !strings.Contains(fmt.Sprint(s.failure.value), name) {
			t.Errorf("%s: the failure is %v", name, s.failure.value)
		}
	}
}
