package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/molen-sim/molen/internal/state/fpenv"
	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// Config is what a world starts from. The zero Config is valid.
type Config struct {
	Seed         value.Value  // a string or a number; undefined means 0
	TickRate     int          // ticks per second, 1 to 240; 0 means 30
	LateCommands LatePolicy   // "" means RewriteLate
	CommandOrder CommandOrder // "" means FixedOrder
	Limits       Limits
	Match        Match // its Seed, if defined, replaces the one above
	// Threads is the most that a column pass may use; 0 means 1. No result
	// depends on it, but only with one does a [Panic] have the visitor's stack.
	Threads int

	// Warn is told of what is legal but probably a mistake, once for each message.
	Warn func(message string)
	// OnUndeclared is told of each component name in use that no plugin defines.
	OnUndeclared func(w *World, component string)
	// Audit, if not nil, is told of the names that the world uses.
	Audit *Audit
	// Interrupt, if not nil, is asked before each system, and every few milliseconds
	// while scripts run. An error from it ends the step: see [ErrInterrupted]. The
	// Err method of a context fits.
	Interrupt func() error
}

// Limits bound a runaway world. They count work, never time, so a run fails at
// the same tick everywhere. Zero means the default.
type Limits struct {
	Entities   int // 10,000,000
	EventDepth int // events emitted from listeners of events: 256
}

func (l Limits) tooManyEntities() error {
	return fmt.Errorf("%w: a world holds at most %d entities", ErrLimit, l.Entities)
}

// ErrLimit is wrapped by the error for work past a limit. Scripts cannot catch it.
var ErrLimit = storage.ErrLimit

const (
	defaultTickRate   = 30
	maxTickRate       = 240
	defaultEntities   = 10_000_000
	defaultEventDepth = 256
)

// A World holds all the state of one simulation.
type World struct {
	config Config // with its defaults filled in
	dt     float64

	// The state, which hashes and saves cover.
	tick       int64
	nextEntity int64 // the counter behind automatic ids
	rand       Rand
	storage    storage.Storage // entities and components; it defers changes during a step
	commands   commandState
	providers  providerSet

	// What the plugins have declared and set up.
	plugins  pluginSet
	catalog  catalog
	identity identityState
	schedule schedule
	events   dispatcher

	// What watches or measures the above.
	observers   observerList
	diagnostics diagnostics
	meter       work.Meter
	dryRun      dryRun
	hasher      hasher
	checksum    checksummer
}

// New makes a world. It registers what all the plugins define, and then runs
// their setups in order.
func New(config Config, plugins ...Plugin) (*World, error) {
	if err := errors.Join(config.check(), checkPluginNames(plugins), fpenv.Check()); err != nil {
		return nil, err
	}
	w := newWorld(config)
	w.plugins.list = slices.Clone(plugins)
	for _, p := range append([]Plugin{{Components: []Component{Transforms}, Commands: presenceCommands}}, plugins...) {
		if err := w.declare(p); err != nil {
			return nil, fmt.Errorf("plugin %q: %w", p.Name, err)
		}
	}
	stopKeeping := w.Observe(Observer{Event: w.events.keepSetupEvent})
	defer stopKeeping()
	for _, p := range plugins {
		if p.Setup == nil {
			continue
		}
		w.diagnostics.settingUp = p.Name
		if err := w.guard(func() error { return p.Setup(w) }); err != nil {
			return nil, err
		}
	}
	w.diagnostics.settingUp = ""
	if err := cmp.Or(w.storage.EndBorrows(), checkUndoable(w)); err != nil {
		return nil, err
	}
	return w, nil
}

func (c *Config) check() error {
	if seed := value.Merge(c.Seed, c.Match.Seed); !validSeed(seed) {
		return fmt.Errorf("the seed must be a string or a finite number, not %s", seed.Brief())
	}
	if err := c.Match.check(); err != nil {
		return fmt.Errorf("the match: %w", err)
	}
	if c.TickRate < 0 || c.TickRate > maxTickRate {
		return fmt.Errorf("the tick rate must be from 1 to %d, not %d", maxTickRate, c.TickRate)
	}
	if c.Threads < 0 {
		return fmt.Errorf("the number of threads must be 0 or more, not %d", c.Threads)
	}
	return cmp.Or(c.LateCommands.check(), c.CommandOrder.check())
}

func newWorld(c Config) *World {
	c.Seed, c.Match.Seats = value.Merge(value.Merge(value.Number(0), c.Seed), c.Match.Seed), slices.Clone(c.Match.Seats)
	c.TickRate, c.Threads = cmp.Or(c.TickRate, defaultTickRate), max(c.Threads, 1)
	c.Limits = Limits{cmp.Or(c.Limits.Entities, defaultEntities), cmp.Or(c.Limits.EventDepth, defaultEventDepth)}
	w := &World{
		config:      c,
		dt:          float64(1 / float64(c.TickRate)),
		rand:        seededRand(c.Seed),
		commands:    commandState{types: map[string]*commandType{}, queue: queue{late: cmp.Or(c.LateCommands, RewriteLate)}},
		plugins:     pluginSet{objects: map[reflect.Type]any{}},
		identity:    identityState{parts: map[string]string{}, details: map[string]func() value.Value{}},
		events:      dispatcher{byType: map[string]*listenerList{}, boxes: map[*eventDefinition][]Payload{}},
		diagnostics: diagnostics{warned: map[string]bool{}, handlersRun: map[tooldata.Handler]*bool{}},
	}
	w.storage.Init()
	w.catalog.world, w.observers.meter = w, &w.meter
	w.meter.Interrupted, w.meter.Entities = w.pollInterrupt, func() int { return w.storage.Taken }
	Provide(w, &w.meter)
	Provide(w, tooldata.Handle{World: tooling{w}})
	return w
}

// Tick returns the number of the running tick, or between steps of the next.
func (w *World) Tick() int64 { return w.tick }

// TickRate returns the number of ticks in a second.
func (w *World) TickRate() int { return w.config.TickRate }

// Dt returns the length of a tick in seconds.
func (w *World) Dt() float64 { return w.dt }

// Threads returns how many threads the world's work may use, which must never
// decide a result.
func (w *World) Threads() int { return w.config.Threads }

// Seed returns the seed that the world was made with.
func (w *World) Seed() value.Value { return w.config.Seed }

// Rand returns the world's generator.
func (w *World) Rand() *Rand { return &w.rand }

// Plugins returns the plugins that the world was made with.
func (w *World) Plugins() []Plugin { return slices.Clone(w.plugins.list) }

var errStepping = errors.New("this cannot be done inside a step")

// checkNotStepping refuses what only a host may do, between steps.
func (w *World) checkNotStepping() error {
	w.storage.MustBeOutsidePass()
	if w.storage.Deferring {
		return errStepping
	}
	return nil
}
