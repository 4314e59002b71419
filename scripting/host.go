package scripting

import (
	"cmp"
	"container/list"
	"fmt"
	"io"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// A host runs a program's scripts in one world. It has all that does not depend on the engine.
type host struct {
	*engine.Budget
	world    *kernel.World
	tools    tooling.World
	program  *Program // that the world was built with
	bindings bindings
	console  io.Writer

	scripts []*script
	running *script // whose top level or handler is innermost; nil if none
	loading *script // whose top level is running; nil if none
	acted   bool    // the script that is loading has called a verb that may change something

	module         *module // nil without a setup module, which is otherwise the first script
	builtInSystems []string

	keepers   []keeper // one for each engine
	reloading bool

	crossings  []*crossing // that are open, innermost last
	dataCounts engine.CountSchedule

	subscriptions
	history history
	states  states
	watch   watchers

	// What belongs to one tick; see beginTick.
	tick          int64
	plays         int // calls of audio.play
	playsAtLaunch int // those made while loading, which count as tick 0's
}

// A script is a compiled script as loaded into one world.
type script struct {
	*compiledScript
	engine binding // nil for one in Go
	scope  engine.Scope
	state  *scriptState // which all its versions share

	handlers      int       // registered so far
	subscriptions list.List // of *subscription
	laterCount    int       // of those, how many are in the host's later

	variables *keptVariables // nil without a checkpoint, and until it has loaded
}

// Plugin returns the plugin that loads the scripts into a world and runs their
// handlers. List it after the plugins that scripts rely on. What scripts log is
// written to console, which may be nil. A program of no scripts installs nothing.
func (p *Program) Plugin(console io.Writer) kernel.Plugin {
	if len(p.scripts) == 0 {
		return kernel.Plugin{Name: "scripts"}
	}
	return kernel.Plugin{Name: "scripts", Probe: probe(), Receive: receive, Setup: func(w *kernel.World) error {
		defer p.identify(w)
		return p.install(w, console)
	}}
}

// hostOf returns the world's host. The first call makes it, and runs the setup module's top level.
func (p *Program) hostOf(w *kernel.World, console io.Writer) (*host, error) {
	if h, ok := kernel.Lookup[*host](w); ok && h.program == p {
		return h, nil
	}
	if console == nil {
		console = io.Discard
	}
	meter, _ := kernel.Lookup[*work.Meter](w)
	h := &host{Budget: engine.NewBudget(engine.Limits(p.options.Limits), meter), world: w, tools: tooling.Of(w), program: p, console: console}
	for i := range p.scripts {
		h.scripts = append(h.scripts, &script{compiledScript: &p.scripts[i], state: &scriptState{}})
	}
	h.EachHolding, h.AdoptThrown = h.eachHolding, h.adoptThrown
	h.beginTick()
	w.OnRestore(h.beginTick)
	w.OnRestore(func() { h.history.repeated = h.history.reached })
	kernel.Provide(w, h)
	if p.options.Setup == nil {
		return h, nil
	}
	return h, h.runModule(h.scripts[0])
}

func (p *Program) install(w *kernel.World, console io.Writer) error {
	h, err := p.hostOf(w, console)
	if err != nil {
		return err
	}
	h.tools.KeepVariables(hostVariables{h})
	kernel.Provide[tooling.Scripts](w, h)
	scripts := h.scripts
	if h.module != nil {
		scripts, h.builtInSystems = scripts[1:], append(w.Systems(), "scripts")
		if err := h.module.callSetup(); err != nil {
			return err
		}
	}
	if len(scripts) > 0 { // a setup module alone leaves no trace in the hash
		if err := w.AddProvider(kernel.Provider{Name: kernel.ScriptsProvider, Unsaved: p.unsaved(), Save: h.saveStates, Load: h.loadStates}); err != nil {
			return err
		}
	}
	h.tools.AddSystem(kernel.PhaseUpdate, 0, "scripts", false, h.runTickHandlers)
	for _, s := range scripts {
		if err := h.loadScript(s); err != nil {
			return err
		}
	}
	h.playsAtLaunch = h.plays
	h.beginTick()
	return h.goLive()
}

func (h *host) loadScript(s *script) error {
	if load := portOf(h.world, s.ID); load != nil {
		if err := load(slot{h, s}); err != nil {
			return fmt.Errorf("script %q, in Go: %w", s.ID, err)
		}
		return nil
	}
	verbs, err := h.bindingFor(s)
	if err != nil {
		return err
	}
	h.loading, h.acted = s, false
	defer func() { h.loading = nil }()
	if err := verbs.evaluate(s); err != nil {
		return err
	}
	if s.code.IdleSetup != "" {
		h.warn(s, "%s: function setup is never called; run its code at the top level, or assign it to globalThis.setup", s.code.IdleSetup)
	} else if s.handlers == 0 && !h.acted {
		h.warn(s, "it registers no handler and changes nothing while loading, so it has no effect")
	}
	return nil
}

// enter runs task as s. It may be called again from inside task.
func (h *host) enter(s *script, task func()) (err error) {
	outer, open := h.running, len(h.crossings)
	if open > 0 {
		if err := h.syncCrossings(outer); err != nil {
			return err
		}
	}
	defer func() {
		h.running = outer
		if len(h.crossings) > 0 { // also after a panic, so that none stays open
			err = cmp.Or(err, h.closeCrossings(s, open))
		}
	}()
	h.running = s
	return s.scope.Enter(task)
}

func (h *host) warn(s *script, format string, arguments ...any) {
	h.world.Warn(fmt.Sprintf("script %q: ", s.ID) + fmt.Sprintf(format, arguments...))
}

// beginTick runs before the first handler of a tick, and after a restore.
func (h *host) beginTick() {
	h.tick, h.plays = h.world.Tick(), 0
	h.Tick = h.tick
	h.Fill()
	if h.tick == 0 {
		h.plays = h.playsAtLaunch
	}
	for _, b := range h.bindings.all {
		b.beginTick()
	}
}
