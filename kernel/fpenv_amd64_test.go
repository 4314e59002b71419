package kernel_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/state/fpenv/fpenvtest"
	"github.com/molen-sim/molen/kernel"
)

func TestAThreadThatRoundsOtherwiseFaultsTheWorld(t *testing.T) {
	for name, setting := range fpenvtest.Settings {
		w, err := kernel.New(kernel.Config{})
		if err != nil {
			t.Fatal(err)
		}
		var stepping, building error
		fpenvtest.With(setting, func() {
			stepping = w.Step()
			_, building = kernel.New(kernel.Config{})
		})
		if _, faulted := errors.AsType[*kernel.Fault](stepping); !faulted || w.Tick() != 0 {
			t.Errorf("%s: the step gave %v", name, stepping)
		}
		for _, err := range []error{stepping, building} {
			if err == nil || !strings.Contains(err.Error(), "set to "+name+",") {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}
