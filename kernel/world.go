package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/molen-sim/molen/internal/state/fpenv"
	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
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

	// Warn hears of what is legal but probably a mistake, once for each message.
	Warn func(message string)
	// OnUndeclared hears of each component name in use that no plugin defines.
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

// ErrLimit is wrapped by the error for work past a limit. Scripts cannot catch it.
var ErrLimit = errors.New("limit exceeded")

const (
	defaultTickRate   = 30
	maxTickRate       = 240
	defaultEntities   = 10_000_000
	defaultEventDepth = 256
	maxWarnings       = 100
)

// A World holds all the state of one simulation.
type World struct {
	seed     value.Value
	match    Match
	tickRate int
	dt       float64
	limits   Limits
	threads  int
	plugins  []Plugin
	parts    map[string]string             // of the identity
	details  map[string]func() value.Value // by part

	version    string
	migrations []Migration

	tick       int64
	nextEntity int64
	rand       Rand
	roster
	names nameTable

	arche      ecs.World
	tables     []*table
	tableByKey map[string]*table
	stores     []*store // in the order they were made
	flatStores []*store
	sorted     []*store // see storesByName
	byName     map[string]*store
	recent     [recentStores]*store
	vocabulary []string
	rules      []EntityRule

	// What waits for the flush.
	staged    []staged
	nurseries []*table // those with unborn rows
	changes   []change
	strays    map[ID][]*store
	holders   []*store

	// Stamps: of any structural change, of one to the entities that exist, and
	// of one to what slot numbers mean.
	clock, layout, population, numbering uint64

	systems   []system // replaced, never changed, so that a step can keep its list
	stepping  bool
	fault     error // a *Fault, or an interrupt
	current   Tick
	events    dispatcher
	commands  commandState
	rehearsal rehearsal
	providers []*provider // by name
	carried   value.Value // the loaded state of providers that the world lacks, by name
	restored  []func()
	observers []*Observer
	verbs     []*Verb
	objects   map[reflect.Type]any

	meter       work.Meter
	interrupt   func() error // may be nil
	interrupted error        // what it said in this step

	warn         func(string)
	warned       map[string]bool
	onUndeclared func(*World, string)
	audit        *Audit // may be nil

	hasher   hasher
	checksum checksummer
	coverage coverage

	// Buffers kept between calls.
	spareSets        []bitset
	spawning, listed []*store
	archeIDs         []ecs.ID
	moved            []int32
	columnPass       columnPass
}

// New makes a world. It registers what all the plugins define, and then runs
// their setups in order.
func New(config Config, plugins ...Plugin) (*World, error) {
	if err := errors.Join(config.check(), checkPluginNames(plugins), fpenv.Check()); err != nil {
		return nil, err
	}
	config.Seed, config.Match.Seats = value.Merge(config.Seed, config.Match.Seed), slices.Clone(config.Match.Seats)
	w := newWorld(config)
	w.plugins = slices.Clone(plugins)
	for _, p := range append([]Plugin{{Components: []Component{Transforms}, Commands: presenceCommands}}, plugins...) {
		if err := w.declare(p); err != nil {
			return nil, fmt.Errorf("plugin %q: %w", p.Name, err)
		}
	}
	for _, p := range plugins {
		if p.Setup == nil {
			continue
		}
		w.coverage.plugin = p.Name
		if err := w.guard(func() error { return p.Setup(w) }); err != nil {
			return nil, err
		}
	}
	w.coverage.plugin = ""
	if err := cmp.Or(w.release(), w.checkUndoable()); err != nil {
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
	w := &World{
		seed:     value.Merge(value.Number(0), c.Seed),
		match:    c.Match,
		tickRate: cmp.Or(c.TickRate, defaultTickRate),
		threads:  max(c.Threads, 1),
		limits: Limits{
			Entities:   cmp.Or(c.Limits.Entities, defaultEntities),
			EventDepth: cmp.Or(c.Limits.EventDepth, defaultEventDepth),
		},
		rand:         seededRand(c.Seed),
		names:        nameTable{text: map[uint64]string{}, pinned: map[uint64]bool{}},
		arche:        ecs.NewWorld(firstTableRows),
		tableByKey:   map[string]*table{},
		byName:       map[string]*store{},
		strays:       map[ID][]*store{},
		events:       dispatcher{byType: map[string]*listenerList{}, boxes: map[*eventDefinition][]Payload{}},
		commands:     commandState{types: map[string]*commandType{}, order: c.CommandOrder, queue: queue{late: cmp.Or(c.LateCommands, RewriteLate)}},
		parts:        map[string]string{},
		details:      map[string]func() value.Value{},
		objects:      map[reflect.Type]any{},
		warn:         c.Warn,
		warned:       map[string]bool{},
		onUndeclared: c.OnUndeclared,
		audit:        c.Audit,
		interrupt:    c.Interrupt,
	}
	w.dt = float64(1 / float64(w.tickRate))
	Provide(w, tooldata.Handle{World: tooling{w}})
	w.meter.Interrupted, w.meter.Entities = w.pollInterrupt, func() int { return w.taken }
	Provide(w, &w.meter)
	w.addTable("", nil)
	w.renumbered()
	return w
}

// Tick returns the number of the running tick, or between steps of the next.
func (w *World) Tick() int64 { return w.tick }

// TickRate returns the number of ticks in a second.
func (w *World) TickRate() int { return w.tickRate }

// Dt returns the length of a tick in seconds.
func (w *World) Dt() float64 { return w.dt }

// Threads returns how many threads the world's work may use, which must never
// decide a result.
func (w *World) Threads() int { return w.threads }

// Seed returns the seed that the world was made with.
func (w *World) Seed() value.Value { return w.seed }

// Rand returns the world's generator.
func (w *World) Rand() *Rand { return &w.rand }

// Plugins returns the plugins that the world was made with.
func (w *World) Plugins() []Plugin { return slices.Clone(w.plugins) }

// Warn passes a message to [Config].Warn, unless it has before. It does so in a
// rehearsal too, since the cause may show only the first time that code runs.
func (w *World) Warn(message string) {
	w.mustBeUnsealed()
	if w.warn != nil && !w.warned[message] && len(w.warned) < maxWarnings {
		w.warned[message] = true
		w.warn(message)
	}
}
