package scripting

import (
	"fmt"
	"io"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
)

// An engine runs a program's scripts in one world.
type engine struct {
	*realm
	world   *kernel.World
	tools   tooling.World
	options Options
	program *Program // that the world was built with
	scripts []*script
	molen   *goja.Object
	console io.Writer
	acted   bool // the script that is loading has called a verb that may change something

	subscriptions
	history    history
	states     states
	components componentViews
	queries    *goja.Object // their prototype
	rng        *goja.Object

	// What belongs to one tick; see beginTick.
	tick          int64
	context       *goja.Object
	plays         int // calls of audio.play
	playsAtLaunch int // those made while loading, which count as tick 0's
}

// Plugin returns the plugin that loads the scripts into a world and runs their
// handlers. List it after the plugins that scripts rely on. What scripts log is
// written to console, which may be nil. A program of no scripts installs nothing.
func (p *Program) Plugin(console io.Writer) kernel.Plugin {
	if console == nil {
		console = io.Discard
	}
	if len(p.scripts) == 0 {
		return kernel.Plugin{Name: "scripts"}
	}
	return kernel.Plugin{Name: "scripts", Probe: probe(), Receive: receive, Setup: func(w *kernel.World) error {
		defer p.identify(w)
		return p.install(w, console)
	}}
}

func (p *Program) install(w *kernel.World, console io.Writer) error {
	e, err := newEngine(p, w)
	if err != nil {
		return err
	}
	return e.load(console)
}

func newEngine(p *Program, w *kernel.World) (*engine, error) {
	r, err := newRealm(p)
	if err != nil {
		return nil, err
	}
	r.meter, _ = kernel.Lookup[*work.Meter](w)
	e := &engine{realm: r, world: w, tools: tooling.Of(w), options: p.options, program: p}
	for i := range p.scripts {
		e.scripts = append(e.scripts, &script{compiledScript: &p.scripts[i], memory: &memory{}})
	}
	e.components.byName = map[string]viewsByEntity{}
	e.queries, e.rng = e.newQueryPrototype(), e.newRNG()
	e.states.unwritten = e.frozen(e.object())
	e.beginTick()
	w.OnRestore(e.beginTick)
	w.OnRestore(func() { e.history.repeated = e.history.reached })
	if err := w.AddProvider(kernel.Provider{Name: kernel.ScriptsProvider, Unsaved: p.unsaved(), Save: e.saveStates, Load: e.loadStates}); err != nil {
		return nil, err
	}
	return e, w.AddSystem("scripts", e.runTickHandlers)
}

func (e *engine) load(console io.Writer) error {
	molen, err := e.newMolen()
	if err != nil {
		return err
	}
	e.molen, e.console = molen, console
	kernel.Provide(e.world, e)
	for _, s := range e.scripts {
		if err := e.loadScript(s); err != nil {
			return err
		}
	}
	e.playsAtLaunch = e.plays
	e.beginTick()
	return e.goLive()
}

func (e *engine) loadScript(s *script) error {
	e.acted = false
	if err := e.evaluate(s, e.molen, e.newConsole(s.ID, e.console)); err != nil {
		return err
	}
	if s.idleSetup != nil {
		e.warn(s, "%s: function setup is never called; run its code at the top level, or assign it to globalThis.setup", s.locate(*s.idleSetup))
	} else if s.handlers == 0 && !e.acted {
		e.warn(s, "it registers no handler and changes nothing while loading, so it has no effect")
	}
	return nil
}

func (e *engine) warn(s *script, format string, arguments ...any) {
	e.world.Warn(fmt.Sprintf("script %q: ", s.ID) + fmt.Sprintf(format, arguments...))
}

// beginTick runs before the first handler of a tick, and after a restore.
func (e *engine) beginTick() {
	e.tick, e.context, e.plays = e.world.Tick(), nil, 0
	e.fillBudget()
	if e.tick == 0 {
		e.plays = e.playsAtLaunch
	}
	e.components.sweep(e.world)
}
