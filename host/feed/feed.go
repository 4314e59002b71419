package feed

import (
	"cmp"
	"slices"
	"time"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const defaultEase = 40 * time.Millisecond

// maxEvents bounds the events that wait for a frame.
const maxEvents = 100_000

// Options say what frames hold. The zero Options are valid.
type Options struct {
	// Events lists the types of event to report, or has "*" for all. Converting a payload
	// allocates, so name only those that you use.
	Events []string
	// Ease is the time in which half of a rollback's correction is made up. 0 means 40 ms,
	// and less than 0 shows each correction at once.
	Ease time.Duration
}

// A Feed follows one world. Its methods must be called between that world's steps, and one
// at a time.
type Feed struct {
	options Options

	world      *kernel.World
	tools      tooling.World
	transforms tooldata.Column[kernel.ID]
	confirmed  func() int64 // nil offline
	stop       func()

	depth    int    // of the scopes that are open
	revision uint64 // of the world, when it was last looked at
	restored bool   // since then

	roster
	fields []*field
	hud    *hudFeed   // nil until it is asked for
	joints *jointFeed // likewise
	frame  Frame
	shown  []int32             // the entities of the frame
	byID   map[kernel.ID]int32 // those again
	frames uint64              // that have been read with other entities than the one before
	time   float64             // of the last, in ticks

	events        []Event // since the last frame
	droppedEvents int
	stepEvents    int // how many of events came before the step that is running
	lastEvent     int64
	begun         bool // the world has started a step
}

// New returns a feed that follows no world yet, and whose frames are empty.
func New(opts Options) *Feed {
	opts.Events, opts.Ease = slices.Clone(opts.Events), cmp.Or(opts.Ease, defaultEase)
	return &Feed{options: opts, byID: map[kernel.ID]int32{}, stop: func() {}}
}

// Follow makes the feed follow a world, in place of any other. All its entities appear in the
// next frame. The same happens whenever it is loaded or restored.
func (f *Feed) Follow(w *kernel.World) { f.FollowMatch(w, nil) }

// FollowMatch is Follow for a world that predicts: restoring it is taken for a rollback.
// Confirmed gives the first tick that may yet be run again. Events come through [Feed.Report].
func (f *Feed) FollowMatch(w *kernel.World, confirmed func() int64) {
	f.stop()
	f.world, f.tools, f.confirmed = w, tooling.Of(w), confirmed
	f.transforms = f.tools.Column(kernel.Transforms.Name())
	o := kernel.Observer{Enter: f.enter, Leave: f.leave, Spawned: func(id kernel.ID) { f.spawned = append(f.spawned, id) }}
	if confirmed == nil && len(f.options.Events) > 0 {
		o.Event = f.collect
	}
	following, stop := true, w.Observe(o)
	f.stop = func() {
		following = false
		stop()
	}
	w.OnRestore(func() {
		// Inside a scope, or in a rehearsal, the world is only undoing what it has just tried.
		f.restored = f.restored || following && f.depth == 0 && !f.tools.Undoing()
	})
	for _, field := range f.fields {
		field.read, field.tried = nil, 0
	}
	f.depth, f.begun = 0, false
	f.startAfresh()
}

func (f *Feed) enter(s kernel.Scope) {
	if f.depth == 0 && s.Kind == kernel.ScopeStep {
		f.catchUp()
		f.stepEvents = len(f.events)
		if !f.begun || f.confirmed == nil { // a match may run tick 0 many times
			f.collectSetupEvents()
		}
		f.begun = true
	}
	f.depth++
}

// collectSetupEvents reports with tick 0 what scripts emitted as they loaded, such as the first music.
func (f *Feed) collectSetupEvents() {
	events := f.tools.SetupEvents()
	for i := range events {
		f.collect(&events[i])
	}
}

func (f *Feed) leave(s kernel.Scope) {
	f.depth--
	switch {
	case s.Kind != kernel.ScopeStep:
	case f.world.Fault() == nil:
		f.look(true)
	case f.confirmed == nil:
		f.events = f.events[:f.stepEvents] // the tick never happened
	}
}

// catchUp takes note of what has been done to the world since its last step.
func (f *Feed) catchUp() {
	switch {
	case f.world.Fault() != nil:
	case f.restored:
		if !f.rollBack() {
			f.startAfresh()
		}
	case f.revision != f.tools.Revision() || f.revision == 0:
		f.look(false)
	}
}

// look compares the world with the roster. Stepped says that a tick has passed.
func (f *Feed) look(stepped bool) {
	f.update(stepped)
	f.notePoses(stepped)
	f.noteJoints(stepped)
	if f.correcting && f.tick >= f.correctedTick {
		f.noteCorrections()
	}
	f.noteHUD()
	f.revision, f.restored = f.tools.Revision(), false
}

// An EventStatus says how sure an [Event] is. Offline every event is confirmed at once. In a
// match one may first be predicted, and is then reported again as confirmed or withdrawn.
type EventStatus uint8

// The statuses.
const (
	Predicted EventStatus = iota
	Confirmed
	Withdrawn
)

// An Event is one that the world emitted.
type Event struct {
	Status  EventStatus
	First   bool  // it was not reported before: the time to play its sound
	ID      int64 // the same each time that it is reported
	Tick    int64
	Type    string
	Payload value.Value // undefined if there is none
	// Entity is the one that the payload's member "entity" names, if this frame or the one
	// before has it, and otherwise 0.
	Entity Handle
}

// Wants reports whether frames are to hold events of a type, or with "" of any.
func (f *Feed) Wants(eventType string) bool {
	return slices.ContainsFunc(f.options.Events, func(t string) bool { return t == eventType || t == "*" || eventType == "" })
}

// Report adds an event to the next frame, if its type is wanted.
func (f *Feed) Report(e Event) {
	switch {
	case !f.Wants(e.Type):
	case len(f.events) == maxEvents:
		f.droppedEvents++
	default:
		f.events = append(f.events, e)
	}
}

func (f *Feed) collect(e *kernel.Event) {
	if f.Wants(e.Type) {
		payload, _ := e.JSON() // one that cannot be JSON counts as absent
		f.lastEvent++
		id := f.lastEvent
		if f.confirmed != nil { // the session numbers its own from 1
			id = -id
		}
		f.Report(Event{Status: Confirmed, First: true, ID: id, Tick: f.world.Tick(), Type: e.Type, Payload: payload})
	}
}
