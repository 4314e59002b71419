package compiled

import (
	"slices"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/value"
)

// A machine runs the compiled scripts of one world. Its exported methods are those of
// [engine.Engine], which describes them.
type machine struct {
	*engine.Budget

	slots    []Value   // the value stack
	top      int       // the first free slot
	outgrown [][]Value // earlier stacks that still hold frames, oldest first
	at       place     // of the operation in progress, if that can fail
	calls    []place   // where each running function was called
	maxCalls int
	nesting  int     // built-ins that are running
	joining  []Value // the lists that join is working on
	lent     loans
	spares   spares
	pool     arrayPool

	running *scope // whose top level or handler is innermost; nil if none
	subject Value  // the id that it last named or was given by a query
	thrown  *exception
	refused refusal // the latest

	builtins
	scopes []*scope
	files  int // compiled so far
	names  names
	heap   heap

	noKeys       *shape
	sharedShapes int
	dataShapes   map[*dataKeys]*shape
	longStrings  longStrings
	toGoja       *bridge // made when first needed

	hooks engine.Hooks // kept, so that entering a script allocates nothing
}

// New returns an engine whose scripts take their steps from the budget. It can run only
// those that [Check] has passed.
func New(budget *engine.Budget) engine.Engine[Value] { return newMachine(budget) }

func newMachine(budget *engine.Budget) *machine {
	m := &machine{
		Budget: budget, slots: make([]Value, stackSlots), maxCalls: budget.Limits.CallDepth,
		noKeys: &shape{shared: true},
	}
	m.hooks = engine.Hooks{Halt: m.halt, Pay: m.spend, Poll: m.checkMemoryOften, Unwinding: m.isUnwinding}
	m.installBuiltins()
	return m
}

// A scope is one script in a machine.
type scope struct {
	m         *machine
	id        string
	code      *source.File
	globals   map[string]Value
	units     []*unit // for each of code.Files
	firstFile int     // the number of its first unit in the machine
	setup     *cell   // globalThis.setup
	roots     []*cell

	owner          uint32 // what its objects have in that field
	changed        bool   // one that it had after loading has been written to
	readsOriginals bool   // see AsLoaded
}

func (m *machine) NewScope(id string, code *source.File, globals ...engine.Member[Value]) engine.Scope {
	s := &scope{m: m, id: id, code: code, globals: map[string]Value{}, firstFile: m.files, owner: uint32(len(m.scopes) + 1)}
	m.scopes = append(m.scopes, s)
	for _, global := range globals {
		s.globals[global.Name] = global.Value
	}
	s.setup = s.newRoot(empty)
	for _, file := range code.Files() {
		u := &unit{file: file}
		if !file.Data.Defined() {
			u = s.compileFile(file, m.files)
		}
		s.units = append(s.units, u)
		m.files++
	}
	return s
}

func (m *machine) Global(name string) Value {
	if name == "setup" {
		return m.running.setup.held.orUndefined()
	}
	return m.running.globals[name]
}

func (s *scope) Enter(task func()) error {
	m := s.m
	if m.Halted != nil {
		return m.Halted
	}
	if !m.Running() {
		m.freePool()
	}
	outer, subject, entry := m.running, m.subject, m.Begin(&m.hooks)
	defer func() {
		m.running, m.subject = outer, subject
		m.End(entry)
		if outer == nil && m.outgrown != nil {
			m.slots, m.outgrown = m.outgrown[0], nil
		}
	}()
	m.running, m.subject = s, undefined
	if caught := m.guard(task); caught != nil && m.Halted == nil {
		return m.explain(caught)
	}
	if outer == nil && m.Halted == nil && m.holdsTooMuch() {
		m.markHalted(m.MemoryError())
	}
	if m.Halted != nil {
		return m.Halted
	}
	return nil
}

// locate returns file:line:column, or "" if the place is not in this script.
func (s *scope) locate(at place) string {
	if i := at.file() - s.firstFile; i >= 0 && i < len(s.units) && !s.units[i].file.BuiltIn {
		return s.units[i].file.Place(at.offset())
	}
	return ""
}

func (s *scope) Place() string {
	where := s.locate(s.m.at)
	for i := len(s.m.calls) - 1; where == "" && i >= 0; i-- {
		where = s.locate(s.m.calls[i])
	}
	return where
}

func (s *scope) RunTopLevel() {
	for _, u := range s.units[1:] {
		if u.file.Data.Defined() {
			u.links = s.newRoot(undefined)
			s.m.setCell(u.links, s.m.dataExports(u.file.Data))
			u.exports = u.links.held
		} else {
			s.run(u)
		}
	}
	s.run(s.units[0])
}

// run runs the top level of one file.
func (s *scope) run(u *unit) {
	m, links := s.m, s.m.newArray(0)
	for _, target := range u.file.Requested() {
		var exports Value
		if i := slices.IndexFunc(s.units, func(other *unit) bool { return other.file == target }); i >= 0 {
			exports = s.units[i].exports
		}
		links.elements = append(links.elements, exports)
	}
	m.add(&links.object, "exports", m.noExports().value(), 0)
	m.setCell(u.links, links.value())
	top := m.top
	m.calls = append(m.calls, m.at)
	u.top.body(m.newFrame(u.top, undefined, undefined))
	m.top, m.at, m.calls = top, m.calls[len(m.calls)-1], m.calls[:len(m.calls)-1]
	u.exports = m.get(links.value(), "exports")
	if u.file.BuiltIn { // its exports never change, so reading one need not call a getter
		fixed := m.noExports()
		m.eachMember(u.exports, func(key string, member Value) { m.add(fixed, key, member, 0) })
		u.exports = fixed.fix().value()
	}
}

// noExports returns the exports of a module that has none.
func (m *machine) noExports() *object {
	o := m.newPlain()
	m.add(o, "__esModule", boolean(true), hidden|readOnly)
	return o
}

func (m *machine) dataExports(data value.Value) Value {
	exports, whole := m.noExports(), m.Copy(data)
	if data.Kind() == value.KindObject {
		m.eachMember(whole, func(key string, member Value) {
			if key != "__esModule" {
				m.add(exports, key, member, 0)
			}
		})
	}
	m.define(exports, "default", whole, 0)
	return exports.value()
}

func (m *machine) String(s string) Value { return text(wtf8.Clean(s)) }

func (m *machine) Function(name string, f engine.Func[Value]) Value {
	return m.newNative(&native{name: name, verb: f}).value()
}

func (m *machine) Object(members ...engine.Member[Value]) Value {
	o := m.newPlain()
	for _, member := range members {
		if member.Get == nil {
			m.add(o, member.Name, member.Value, 0)
			continue
		}
		var set Value
		if member.Set != nil {
			set = m.Function(member.Name, member.Set)
		}
		m.add(o, member.Name, m.newAccessor(m.Function(member.Name, member.Get), set), accessor)
	}
	return o.fix().value()
}

// fix freezes a new object for good, so that sites may remember even a dictionary.
func (o *object) fix() *object {
	o.lock, o.shape.shared = frozen, true
	return o
}

func (m *machine) Query(q engine.Query[Value]) Value {
	return (&query{m.header(classQuery, m.queryProto), q}).value()
}

func (m *machine) Math(kind engine.MathKind) Value { return m.newMath(kind).value() }

func (m *machine) Member(object Value, key string) Value {
	if object.isPrimitive() {
		return undefined
	}
	if object.isObject() { // a handle has its name first
		if s := object.object().shape; len(s.keys) > 0 && s.keys[0] == key && s.attributes[0]&(removed|accessor) == 0 {
			return object.object().values[0]
		}
	}
	return m.get(object, key)
}

func (m *machine) IsNullish(v Value) bool { return v.isNullish() }
func (m *machine) Number(v Value) float64 { return m.toNumber(v) }
func (m *machine) SetSubject(id Value)    { m.subject = id }

func (m *machine) Text(v Value) (string, bool) {
	if !v.isString() {
		return "", false
	}
	return v.text(), true
}

func (m *machine) Callback(v Value) (call func(arguments ...Value), ok bool) {
	if !v.isFunction() {
		return nil, false
	}
	if m.running != nil { // otherwise it is from a save, and is kept already
		m.keep(v, m.running.owner)
	}
	return func(arguments ...Value) { m.call(v, undefined, arguments...) }, true
}

func (m *machine) Call(function Value, arguments ...Value) Value {
	return m.call(function, undefined, arguments...)
}
