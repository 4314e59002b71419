package kernel_test

import (
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

func TestEachPluginNeedsANameOfItsOwn(t *testing.T) {
	_, err := kernel.New(kernel.Config{}, basics, kernel.Plugin{})
	fails(t, err, "plugin 2 of 2 has no name")
	_, err = kernel.New(kernel.Config{}, basics, kernel.Plugin{Name: "other"}, kernel.Plugin{Name: "basics"})
	fails(t, err, `two plugins are named "basics"`)
}

func TestARehearsalDoesNotUseUpAWarning(t *testing.T) {
	var warnings diary
	paint := kernel.DefineCommand[string]("paint")
	config := kernel.Config{Warn: warnings.add, Match: kernel.Match{RejectFaults: true}}
	w := must.Get(kernel.New(config, kernel.Plugin{Name: "paint", Commands: []kernel.CommandType{paint}}))
	id := must.Get(w.Spawn())
	must.Get(paint.On(w, func(_ *kernel.Tick, _ kernel.Command, name *string) error { return w.Set(id, *name, parse(`{}`)) }))
	command := must.Get(kernel.CommandFromJSON(parse(`{"kind":"command","tick":0,"source":"a","seq":0,"type":"paint","payload":"trnsfrm"}`)))
	must.Do(w.SubmitLog([]kernel.Command{command}))
	must.Do(w.Step())
	same(t, warnings.take(), `component "trnsfrm" is not declared, and resembles "transform"; declare it if you mean it`)
}
