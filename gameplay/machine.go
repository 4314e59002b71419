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
	depth    int
	// idle holds, by type of event, a revision of Machines at which it moved none.
	// Without it, each collision of a tick would visit every machine.
	idle map[string]uint64
}

func newMachineListener(w *kernel.World) *machineListener {
	return &machineListener{world: w, machines: kernel.Query1(w, Machines.Read()), idle: map[string]uint64{}}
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
	if revision != 0 && l.idle[event] == revision {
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

func (l *machineListener) offer(event string, id kernel.ID, m *Machine) error {
	from, to := m.State, m.next(event)
	if to == from {
		return nil
	}
	Machines.Edit(l.world, id).State = to
	Machines.Keep(l.world, id)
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
