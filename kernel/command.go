package kernel

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// A Command is input from outside the world. Those of one tick run source by
// source, in the world's [CommandOrder], and then in the order of Seq.
type Command struct {
	Source       string
	Seq          int64      // counts up within one source
	Tick         int64      // when the sender wants it to run
	TickExecuted Opt[int64] // when it runs; the world fills it in
	Type         string
	Payload      value.Value // null if it has nothing to say
}

// envelope is a command as JSON has it.
type envelope struct {
	Kind         string       `json:"kind" molen:"oneof=command"`
	Seq          float64      `json:"seq" molen:"integer,min=0"`
	Source       string       `json:"source" molen:"nonempty"`
	Tick         float64      `json:"tick" molen:"integer,min=0"`
	TickExecuted Opt[float64] `json:"tickExecuted" molen:"integer,min=0"`
	Type         string       `json:"type" molen:"nonempty"`
	Payload      value.Value  `json:"payload"`
}

var envelopeShape = mustDescribe[envelope]("type", "command")

func (c Command) envelope() *envelope {
	e := &envelope{"command", float64(c.Seq), c.Source, float64(c.Tick), Opt[float64]{}, c.Type, c.Payload}
	if tick, ok := c.TickExecuted.Get(); ok {
		e.TickExecuted = Some(float64(tick))
	}
	return e
}

func (e *envelope) check() error {
	if !e.Payload.Defined() {
		return value.Within(value.Mismatch("a value; null will do", e.Payload), "payload")
	}
	if err := envelopeShape.Check(unsafe.Pointer(e)); err != nil {
		return err
	}
	return envelopeShape.CheckStorable(unsafe.Pointer(e))
}

// JSON returns the command as files hold it.
func (c Command) JSON() value.Value { return envelopeShape.Encode(unsafe.Pointer(c.envelope()), nil) }

// CommandFromJSON is the inverse of [Command.JSON]. An error is a *value.Error.
func CommandFromJSON(v value.Value) (Command, error) {
	var e envelope
	err := envelopeShape.Decode(unsafe.Pointer(&e), v, nil)
	if err == nil {
		err = e.check()
	}
	if err != nil {
		return Command{}, err
	}
	c := Command{Source: e.Source, Type: e.Type, Payload: e.Payload}
	c.Seq, _ = v.Get("seq").Int()
	c.Tick, _ = v.Get("tick").Int()
	if tick, ok := v.Get("tickExecuted").Int(); ok {
		c.TickExecuted = Some(tick)
	}
	return c, nil
}

func (c Command) label() string {
	return fmt.Sprintf("command %q (source %q, seq %d)", c.Type, c.Source, c.Seq)
}

// A CommandType is a [CommandOf] any Go type, as a [Plugin] lists it.
type CommandType interface {
	Name() string
	Schema() value.Value
	checkPayload(w *World, payload value.Value) error
}

// A CommandOf is a type of command whose payload is a T.
type CommandOf[T any] struct {
	name  string
	shape *shape.Shape
	check func(value.Value) error

	schema value.Value // if undefined, the shape's
}

// DefineCommand describes a command. T is described as for [Define], and its
// rules judge each payload on submission.
func DefineCommand[T any](name string) *CommandOf[T] {
	return &CommandOf[T]{name: name, shape: mustDescribe[T]("command", name)}
}

// DefineCommandJSON describes a command with any payload that check accepts.
// Check may be nil.
func DefineCommandJSON(name string, check func(payload value.Value) error) *CommandOf[value.Value] {
	return &CommandOf[value.Value]{name: name, shape: jsonShape, check: check}
}

// Name returns the command's type.
func (t *CommandOf[T]) Name() string { return t.name }

// WithSchema returns the command with a JSON Schema that tells tools what its
// check accepts. The schema itself judges no payload.
func (t *CommandOf[T]) WithSchema(schema value.Value) *CommandOf[T] {
	described := *t
	described.schema = schema
	return &described
}

// Schema returns the payload's JSON Schema: the one given, or else that of T.
// An [ID] is a string of the format "entity-id".
func (t *CommandOf[T]) Schema() value.Value {
	if t.schema.Defined() {
		return t.schema
	}
	return t.shape.Schema()
}

func (t *CommandOf[T]) checkPayload(w *World, payload value.Value) error {
	if t.check != nil {
		return t.check(payload)
	}
	var data T
	if err := t.shape.Decode(unsafe.Pointer(&data), payload, storage.AnyName{NameTable: &w.storage.Names}); err != nil {
		return err
	}
	return t.shape.Check(unsafe.Pointer(&data))
}

// Payload returns data as the payload of a [Command].
func (t *CommandOf[T]) Payload(w *World, data T) value.Value {
	return t.shape.Encode(unsafe.Pointer(&data), &w.storage.Names)
}

// On is [World.OnCommand] with the payload as a T. Later handlers see what
// handle changes in it.
func (t *CommandOf[T]) On(w *World, handle func(t *Tick, c Command, payload *T) error) (stop func(), err error) {
	return w.OnCommand(t.name, func(tick *Tick, d *Delivery) error {
		return useAs(w, t.shape, &d.Payload, func(payload *T) error { return handle(tick, d.Command, payload) })
	})
}

// A Delivery is what the handlers of one command share.
type Delivery struct {
	Command Command // as it was submitted, with TickExecuted
	Payload Payload // the command's, to be treated as an [Event]'s is
}

type handler struct{ handle func(*Tick, *Delivery) error }

type commandType struct {
	CommandType
	handlers []*handler // replaced, never changed
}

// commandState is the queue, and the types of command with their handlers.
type commandState struct {
	queue
	types map[string]*commandType
	due   []*queued // this tick's
}

func (s *commandState) declare(c CommandType) error {
	if known := s.types[c.Name()]; known != nil && known.CommandType != c {
		return fmt.Errorf("command %q is already defined", c.Name())
	}
	s.types[c.Name()] = &commandType{CommandType: c}
	return nil
}

func (s *commandState) typeNamed(name string) (*commandType, error) {
	if t := s.types[name]; t != nil {
		return t, nil
	}
	known := slices.Sorted(maps.Keys(s.types))
	if !strings.HasPrefix(name, "$") {
		known = slices.DeleteFunc(known, func(other string) bool { return other == Join || other == Leave })
	}
	return nil, fmt.Errorf("command type %q is not declared%s", name, spell.Suffix(name, known))
}

// CommandTypes returns the declared types of command, in order of name. [Join]
// and [Leave] are not among them.
func (w *World) CommandTypes() []CommandType {
	var types []CommandType
	for _, name := range slices.SortedFunc(maps.Keys(w.commands.types), value.Compare) {
		if name != Join && name != Leave {
			types = append(types, w.commands.types[name].CommandType)
		}
	}
	return types
}

// OnCommand adds a handler for a declared type of command, after the others. It
// returns the function that removes it.
func (w *World) OnCommand(commandType string, handle func(t *Tick, d *Delivery) error) (stop func(), err error) {
	var markRun func()
	stop, err = w.commands.addHandler(commandType, func(t *Tick, d *Delivery) error {
		markRun()
		return handle(t, d)
	}, w.config.Audit)
	if err == nil {
		markRun = w.diagnostics.coverHandler(tooldata.Handler{Plugin: w.diagnostics.settingUp, Command: commandType}, &w.dryRun)
	}
	return stop, err
}

func (s *commandState) addHandler(commandType string, handle func(*Tick, *Delivery) error, audit *Audit) (stop func(), err error) {
	t, err := s.typeNamed(commandType)
	if err != nil {
		return nil, err
	}
	audit.note(commandHandled, commandType)
	h := &handler{handle}
	t.handlers = append(t.handlers, h)
	return func() {
		t.handlers = slices.DeleteFunc(slices.Clone(t.handlers), func(other *handler) bool { return other == h })
	}, nil
}

// CheckCommand says whether a command is well formed, of a declared type, and
// has a payload that the type accepts.
func (w *World) CheckCommand(c Command) error {
	if err := c.envelope().check(); err != nil {
		return err
	}
	t, err := w.commands.typeNamed(c.Type)
	if err != nil {
		return err
	}
	err = t.checkPayload(w, c.Payload)
	if _, whole := errors.AsType[tooldata.Reason](err); whole {
		return err
	}
	return value.Within(err, "payload")
}

// runCommands is the first stage of a step.
func runCommands(tick *Tick) error {
	w := tick.World
	w.diagnostics.auditCommands(w)
	state := &w.commands
	due := withoutRepeats(state.takeDue(state.due, tick.Number))
	if w.config.CommandOrder == RotatingOrder {
		rotate(due, w.tick, w.rand.state)
	}
	state.due = due[:0]
	defer clear(due)
	for _, c := range due {
		if c.handed {
			state.raise(c.Source, c.Seq)
		}
		t := state.types[c.Type]
		if t == nil { // it came in a keyframe of another scene
			continue
		}
		for _, o := range w.observers.list {
			if o.Command != nil {
				o.Command(c.Command)
			}
		}
		w.dryRun.running = c
		if err := t.deliver(tick, c.Command); err != nil {
			return fmt.Errorf("%s: %w", c.label(), err)
		}
	}
	w.dryRun.running = nil
	return nil
}

func (t *commandType) deliver(tick *Tick, c Command) error {
	delivery := &Delivery{c, JSONPayload(c.Payload)}
	for _, h := range t.handlers {
		if err := h.handle(tick, delivery); err != nil {
			return err
		}
	}
	if tick.World.config.Match.RejectFaults { // a bad write must show while its command is known
		return tick.World.storage.EndBorrows()
	}
	return nil
}
