package gameplay

import "github.com/molen-sim/molen/kernel"

// A Machine is a state machine that events drive. An event whose payload has a
// member "entity" reaches only that entity's; any other reaches all of them.
type Machine struct {
	State       string       `json:"state" molen:"nonempty"`
	Transitions []Transition `json:"transitions"` // the first that fits is taken
}

// A Transition leads from one state to another on an event.
type Transition struct {
	From  string `json:"from" molen:"nonempty"` // "*" for any state
	Event string `json:"event" molen:"nonempty"`
	To    string `json:"to" molen:"nonempty"`
}

// A StateChange says that a machine has left one state for another.
type StateChange struct {
	Entity kernel.ID `json:"entity"`
	From   string    `json:"from"`
	To     string    `json:"to"`
}

// A MachineFailure names an event that the machines did not get.
type MachineFailure struct {
	Code  string `json:"code"` // "cascade-limit"
	Event string `json:"event"`
}

// Machines is the component "fsm".
var Machines = kernel.Define[Machine]("fsm")

// The events "fsm-transition" and "fsm-error".
var (
	StateChanges    = kernel.DefineEvent[StateChange]("fsm-transition")
	MachineFailures = kernel.DefineEvent[MachineFailure]("fsm-error")
)

const (
	maxCascade   = 16  // transitions, each caused by the one before
	maxIdleTypes = 256 // bounds the cache in a game that invents event names
)

type machineListener struct {
	world    *kernel.World
	machines *kernel.Rows1[Machine]
	amender  *kernel.Amender[Machine]
	depth    int
	// idle holds, by type of event, a revision of Machines at which it moved none.
	idle map[string]uint64

	// awaited has the events of all transitions, and of some that are gone. Without it, each
	// collision that follows a transition would visit every machine.
	awaited    map[string]bool
	maxAwaited int // past this it is made anew
	journal    *kernel.Journal
	changes    kernel.Changes
}

func newMachineListener(w *kernel.World) *machineListener {
	return &machineListener{
		world: w, machines: kernel.Query1(w, Machines.Read()), amender: Machines.Amender(w),
		idle: map[string]uint64{}, awaited: map[string]bool{}, journal: w.NewJournal(Machines),
	}
}

func (l *machineListener) onEvent(e *kernel.Event) error {
	w := l.world
	if l.depth >= maxCascade {
		if e.Type == MachineFailures.Name() {
			return nil
		}
		return MachineFailures.Emit(w, MachineFailure{"cascade-limit", e.Type})
	}
	if Machines.Count(w) == 0 {
		return nil
	}
	l.depth++
	defer func() { l.depth-- }()
	switch id, named, err := entityOf(e); {
	case err != nil:
		return err
	case !named:
		return l.broadcast(e.Type)
	case w.Exists(id) && Machines.Has(w, id):
		return l.offer(e.Type, id, Machines.View(w, id))
	}
	return nil
}

func (l *machineListener) broadcast(event string) error {
	revision := Machines.Revision(l.world)
	if revision != 0 && l.idle[event] == revision || !l.mayAwait(event) {
		return nil
	}
	for row := range l.machines.All() {
		if err := l.offer(event, row.ID, row.A); err != nil {
			return err
		}
	}
	if revision != 0 && Machines.Revision(l.world) == revision {
		if len(l.idle) >= maxIdleTypes {
			clear(l.idle)
		}
		l.idle[event] = revision
	}
	return nil
}

// mayAwait reports false only if no machine has a transition on an event.
func (l *machineListener) mayAwait(event string) bool {
	w := l.world
	l.changes = kernel.Changes{IDs: l.changes.IDs[:0]}
	l.journal.Take(&l.changes)
	note := func(m *Machine) {
		for i := 0; m != nil && i < len(m.Transitions); i++ {
			l.awaited[m.Transitions[i].Event] = true
		}
	}
	for _, id := range l.changes.IDs {
		note(Machines.View(w, id))
	}
	if l.changes.Lost || len(l.awaited) > l.maxAwaited {
		clear(l.awaited)
		for row := range l.machines.All() {
			note(row.A)
		}
		l.maxAwaited = maxIdleTypes + 2*len(l.awaited) + Machines.Count(w)
	}
	l.journal.SetLimit(Machines.Count(w))
	return l.awaited[event]
}

func (l *machineListener) offer(event string, id kernel.ID, m *Machine) error {
	from, to := m.State, m.next(event)
	if to == from {
		return nil
	}
	l.amender.Amend(id).State = to
	return StateChanges.Emit(l.world, StateChange{id, from, to})
}

// next returns the state that the event leads to, which may be the present one.
func (m *Machine) next(event string) string {
	for i := range m.Transitions {
		if t := &m.Transitions[i]; t.Event == event && (t.From == "*" || t.From == m.State) {
			return t.To
		}
	}
	return m.State
}
