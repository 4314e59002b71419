package compiled

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dop251/goja/file"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// A place is a position in a script: the number of its file in the machine, and an offset.
// The zero place is in no script.
type place uint64

func (p place) file() int        { return int(p>>32) - 1 }
func (p place) offset() file.Idx { return file.Idx(uint32(p)) }

// An exception is a thrown value on its way up.
type exception struct {
	value Value
	stack []place
}

// unwinding is what the machine panics with, once it has set thrown or Halted.
type unwinding struct{}

// stack returns the present place, and those of the calls that led to it.
func (m *machine) stack() []place {
	stack := append([]place{}, m.calls[max(len(m.calls)-engine.MaxFrames, 0):]...)
	stack = append(stack, m.at)
	slices.Reverse(stack)
	return stack
}

func (m *machine) throw(v Value) {
	if v.is(classError) {
		m.rethrow(&exception{v, v.object().error().stack})
	}
	m.rethrow(&exception{v, m.stack()})
}

func (m *machine) rethrow(e *exception) {
	m.thrown = e
	panic(unwinding{})
}

func (m *machine) newError(proto *object, message Value) *object {
	e := &errorObject{m.header(classError, proto), m.stack()}
	if !message.isUndefined() {
		m.add(&e.object, "message", m.toStringValue(message), hidden)
	}
	return &e.object
}

func (m *machine) throwError(proto *object, format string, arguments ...any) {
	for i, argument := range arguments {
		if s, ok := argument.(string); ok {
			arguments[i] = shown(s)
		}
	}
	m.throw(m.newError(proto, text(fmt.Sprintf(format, arguments...))).value())
}

func (m *machine) throwTypeError(format string, arguments ...any) {
	m.throwError(m.typeErrorProto, format, arguments...)
}

func (m *machine) ThrowTypeError(message string) { m.throwTypeError("%s", message) }

// A refusal is an Error that a verb threw, with the Go error behind it.
type refusal struct {
	thrown Value
	cause  error
}

func (m *machine) Check(verb string, err error) {
	if err != nil {
		m.refuse(verb, err)
	}
}

func (m *machine) refuse(verb string, err error) {
	err = m.VerbError(verb, err)
	if m.Halted != nil {
		m.halt(err)
	}
	m.Charge(1) // of constructing the Error
	thrown := m.newError(m.errorProto, m.String(err.Error()))
	if inner, ok := errors.AsType[*engine.Failure](err); ok {
		thrownBy := engine.ThrownIn(m.Budget, m, inner)
		if m.PassesThrough(inner, m.running.id) {
			m.refused = refusal{thrownBy, err}
			m.throw(thrownBy)
		}
		m.add(thrown, "cause", thrownBy, hidden)
	}
	m.refused = refusal{thrown.value(), err}
	m.throw(thrown.value())
}

// A checkpoint is what a catch puts back.
type checkpoint struct {
	top, calls, nesting int
	loans               loans
}

func (m *machine) checkpoint() checkpoint { return checkpoint{m.top, len(m.calls), m.nesting, m.lent} }

func (m *machine) returnTo(c checkpoint) {
	m.top, m.calls, m.nesting, m.lent = c.top, m.calls[:c.calls], c.nesting, c.loans
}

// try runs a statement, and returns what it throws. A halt passes through.
func (m *machine) try(body statement, f frame) (v Value, next flow, caught *exception) {
	before := m.checkpoint()
	defer func() {
		if m.thrown != nil && m.Halted == nil {
			_ = recover()
			caught, m.thrown = m.thrown, nil
			m.returnTo(before)
		}
	}()
	v, next = body(f)
	return v, next, nil
}

func (m *machine) isUnwinding() bool { return m.thrown != nil || m.Halted != nil }

// guard runs task, and stops an exception or a halt there. It returns the exception.
func (m *machine) guard(task func()) (caught *exception) {
	before, at := m.checkpoint(), m.at
	defer func() {
		m.returnTo(before)
		m.at = at
		if m.isUnwinding() {
			_ = recover()
			caught, m.thrown = m.thrown, nil
		}
	}()
	task()
	return nil
}

// halt unwinds every script on the stack, past all catch and finally blocks.
func (m *machine) halt(cause error) {
	m.markHalted(cause)
	panic(unwinding{})
}

func (m *machine) markHalted(cause error) {
	if m.Halted == nil {
		m.Halted = m.failure(cause, m.stack())
	}
}

// spend charges for Go code, and halts the script whether or not that code passes the error on.
func (m *machine) spend(steps int64) error {
	err := m.Spend(steps)
	if err != nil {
		m.markHalted(err)
	}
	return err
}

func (m *machine) failure(cause error, stack []place) *engine.Failure {
	entity, _ := m.Text(m.subject)
	f := &engine.Failure{Script: m.running.id, Entity: entity, Cause: cause}
	for _, at := range stack {
		if where := m.running.locate(at); where != "" {
			f.AddPlace(where)
		}
	}
	return f
}

// explain turns an exception into a failure of the running script.
func (m *machine) explain(e *exception) *engine.Failure {
	cause := m.refused.cause
	if e.value != m.refused.thrown || cause == nil {
		said := "threw a value that cannot be shown"
		m.guard(func() { said = m.describeThrown(e.value) }) // its getters may throw in turn
		if m.Halted != nil {
			return m.Halted
		}
		cause = errors.New(said + engine.Advice(said, m.running.code, m.ownKeys(m.running.globals["molen"], hidden)))
	}
	f := m.failure(cause, e.stack)
	engine.SetThrown(f, m, e.value)
	return f
}

func (m *machine) describeThrown(thrown Value) string {
	if thrown.is(classError) {
		return document.EscapeControls(m.inspect(thrown, 0))
	}
	return "threw " + document.EscapeControls(m.inspect(thrown, 1))
}
