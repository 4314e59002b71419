package compiled

import (
	"iter"
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/source"
)

// A jump is a statement that break or continue can name.
type jump struct {
	kind   jumpKind
	labels []unistring.String
	breaks flow
}

type jumpKind uint8

const (
	jumpLoop jumpKind = iota
	jumpSwitch
	jumpLabel
)

func (j *jump) continues() flow { return j.breaks + 1 }

// after returns where to go from the statement, once its body has left it by next.
func (j *jump) after(next flow) flow {
	if next == j.breaks {
		return flowOn
	}
	return next
}

func (c *compiler) openJump(kind jumpKind, labels []unistring.String) *jump {
	j := &jump{kind, labels, firstJump + flow(2*len(c.jumps))}
	c.jumps = append(c.jumps, j)
	return j
}

func (c *compiler) closeJump() { c.jumps = c.jumps[:len(c.jumps)-1] }

func (c *compiler) labelled(n *ast.LabelledStatement, outer []unistring.String) statement {
	labels := append(outer[:len(outer):len(outer)], n.Label.Name)
	j := c.openJump(jumpLabel, labels)
	c.labels = labels
	body := orNothing(c.statement(n.Statement))
	c.closeJump()
	return func(f frame) (Value, flow) {
		v, next := body(f)
		return v, j.after(next)
	}
}

// A turn is the body of a loop.
type turn struct {
	*jump
	m    *machine
	body statement
	at   place
}

func (c *compiler) turn(loop, body ast.Statement, labels []unistring.String) *turn {
	t := &turn{jump: c.openJump(jumpLoop, labels), m: c.m, at: c.mark(loop.Idx0())}
	t.body = orNothing(c.statement(body))
	c.closeJump()
	return t
}

// run counts a step and runs the body. Unless the loop goes on, it returns the loop's result.
func (t *turn) run(f frame) (v Value, next flow, goesOn bool) {
	t.m.at = t.at
	t.m.Charge(1)
	if v, next = t.body(f); next == flowOn || next == t.continues() {
		return undefined, flowOn, true
	}
	return v, t.after(next), false
}

func (c *compiler) loop(node ast.Statement, labels []unistring.String) statement {
	switch n := node.(type) {
	case *ast.ForStatement:
		return c.forLoop(n, labels)
	case *ast.ForOfStatement:
		return c.forOf(n, labels)
	case *ast.ForInStatement:
		return c.forIn(n, labels)
	case *ast.WhileStatement:
		return repeat(c.condition(n.Test), c.turn(n, n.Body, labels), nil)
	case *ast.DoWhileStatement:
		t := c.turn(n, n.Body, labels)
		rest := repeat(c.condition(n.Test), t, nil)
		return func(f frame) (Value, flow) {
			if v, next, goesOn := t.run(f); !goesOn {
				return v, next
			}
			return rest(f)
		}
	}
	c.refuse(node, "this syntax")
	return nil
}

// repeat compiles a loop that tests before each turn. Update may be nil.
func repeat(test condition, t *turn, update expression) statement {
	return func(f frame) (Value, flow) {
		for test(f) {
			if v, next, goesOn := t.run(f); !goesOn {
				return v, next
			}
			if update != nil {
				update(f)
			}
		}
		return undefined, flowOn
	}
}

func (c *compiler) forLoop(n *ast.ForStatement, labels []unistring.String) statement {
	steps := []statement{c.declare(n)}
	switch start := n.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		steps = append(steps, effect(c.expression(start.Expression)))
	case *ast.ForLoopInitializerVarDeclList:
		steps = append(steps, c.bindings(start.List, false))
	case *ast.ForLoopInitializerLexicalDecl:
		steps = append(steps, c.bindings(start.LexicalDeclaration.List, true))
	}
	test := condition(func(frame) bool { return true })
	if n.Test != nil {
		test = c.condition(n.Test)
	}
	t := c.turn(n, n.Body, labels)
	var update expression
	if n.Update != nil {
		update = c.discarded(n.Update)
	}
	if renew := c.renewCells(n); renew != nil {
		steps = append(steps, renew)
		then := update
		update = func(f frame) Value {
			renew(f)
			if then != nil {
				then(f)
			}
			return undefined
		}
	}
	return sequence(append(steps, repeat(test, t, update))...)
}

// renewCells returns what gives the next turn of a loop its own copy of each variable that
// closures share, or nil if there is none.
func (c *compiler) renewCells(n *ast.ForStatement) statement {
	var steps []statement
	for _, v := range c.info.Blocks[n] {
		if isBoxed(v) {
			m, i := c.m, c.slotOf(v)
			steps = append(steps, func(f frame) (Value, flow) {
				*f.at(i) = m.newCell(f.at(i).cell().held).value()
				return undefined, flowOn
			})
		}
	}
	return sequence(steps...)
}

// into compiles the head of for-in or for-of, which takes each value.
func (c *compiler) into(loop ast.Statement, head ast.ForInto) binding {
	switch n := head.(type) {
	case *ast.ForIntoVar:
		return c.pattern(n.Binding.Target, false)
	case *ast.ForIntoExpression:
		return c.assignedPattern(n.Expression)
	}
	declare, bind := c.declare(loop), c.pattern(head.(*ast.ForDeclaration).Target, true)
	if declare == nil {
		return bind
	}
	return func(f frame, v Value) {
		declare(f)
		bind(f, v)
	}
}

// loopSource compiles what for-in or for-of runs over.
func (c *compiler) loopSource(node ast.Expression, head ast.ForInto) expression {
	if target, ok := head.(*ast.ForIntoExpression); ok {
		return c.thenReading(c.expression(node), target.Expression)
	}
	return c.expression(node)
}

func (c *compiler) forOf(n *ast.ForOfStatement, labels []unistring.String) statement {
	m, declare, over, unpacks := c.m, orNothing(c.declare(n)), c.loopSource(n.Source, n.Into), source.Unpacks(n)
	if unpacks {
		c.mark(n.Source.Idx0())
	}
	at, held := c.last, c.newSlot()
	bind, t := c.into(n, n.Into), c.turn(n, n.Body, labels)
	return func(f frame) (v Value, next flow) {
		declare(f)
		*f.at(held) = over(f) // where the count of memory finds it
		m.at = at
		from, lent := m.iterate(*f.at(held)), m.lent
		if from.over == overForeign {
			return t.overForeign(f, from, at, bind)
		}
		var row *array // no variable holds a row that is taken apart, so one array serves for all
		if unpacks && from.over == overQuery {
			row = m.borrowArray(0)
		}
		for goesOn := true; goesOn; v, next, goesOn = t.run(f) {
			m.at = at
			item := empty
			if row == nil {
				item = m.next(&from)
			} else if m.nextRow(&from, row) {
				item = row.value()
			}
			if item.isEmpty() {
				break
			}
			bind(f, item)
		}
		m.lent = lent
		return v, next
	}
}

// overForeign runs for-of over one of goja's iterators, which may call back, and which
// must be closed if the loop leaves it unfinished.
func (t *turn) overForeign(f frame, from cursor, at place, bind binding) (v Value, next flow) {
	m := t.m
	for goesOn := true; goesOn; {
		item := m.nextAt(at, &from)
		if item.isEmpty() {
			break
		}
		_, _, caught := m.try(func(f frame) (Value, flow) {
			bind(f, item)
			v, next, goesOn = t.run(f)
			return v, next
		}, f)
		if caught != nil {
			m.close(&from)
			m.rethrow(caught)
		}
	}
	m.close(&from)
	return v, next
}

func (c *compiler) forIn(n *ast.ForInStatement, labels []unistring.String) statement {
	m, declare, over := c.m, orNothing(c.declare(n)), c.loopSource(n.Source, n.Into)
	bind, t := c.into(n, n.Into), c.turn(n, n.Body, labels)
	return func(f frame) (Value, flow) {
		declare(f)
		var seen map[string]bool // keys that hide a prototype's
		for owner := over(f); ; {
			if proto := m.protoOf(owner); seen == nil && proto != nil && proto != m.objectProto && proto != m.arrayProto {
				seen = map[string]bool{}
			}
			for key := range m.keysToVisit(owner) {
				if seen[key] || !m.hasOwn(owner, key) {
					continue
				}
				if seen != nil {
					seen[key] = true
				}
				bind(f, text(key))
				if v, next, goesOn := t.run(f); !goesOn {
					return v, next
				}
			}
			proto := m.protoOf(owner)
			if proto == nil || proto == m.objectProto || proto == m.arrayProto {
				return undefined, flowOn
			}
			seen = m.withHiddenKeys(seen, owner)
			owner = proto.value()
		}
	}
}

// keysToVisit lists keys as goja does. It visits a hole before an array's last element if that
// is filled before its turn, and lists an array's other keys only after the indices.
func (m *machine) keysToVisit(v Value) iter.Seq[string] {
	return func(yield func(string) bool) {
		keys := m.ownKeys(v, hidden)
		m.noteUnpaidBytes(len(keys) * engine.BytesPerValue)
		if v.is(classArray) {
			next, dense := uint32(0), uint32(max(len(v.array().elements), alwaysDense))
			for _, key := range keys {
				last, isIndex := arrayIndex(key)
				if !isIndex {
					break
				}
				if last > dense {
					next = last
				}
				for ; next <= last; next++ {
					if !yield(strconv.FormatUint(uint64(next), 10)) {
						return
					}
				}
			}
			keys = slices.DeleteFunc(v.object().shape.appendKeys(nil, hidden), func(key string) bool {
				_, isIndex := arrayIndex(key)
				return isIndex
			})
		}
		for _, key := range keys {
			if !yield(key) {
				return
			}
		}
	}
}

// alwaysDense is the index up to which goja gives each hole of an array a place.
const alwaysDense = 4096

// withHiddenKeys adds to seen the keys of v that a loop does not visit. If there is no seen, the
// loop gave v its prototype, and all its keys count.
func (m *machine) withHiddenKeys(seen map[string]bool, v Value) map[string]bool {
	var visible []string
	if seen == nil {
		seen = map[string]bool{}
	} else {
		visible = m.ownKeys(v, hidden)
	}
	for _, key := range m.ownKeys(v, 0) { // the visible ones come in the same order
		if len(visible) > 0 && visible[0] == key {
			visible = visible[1:]
		} else {
			seen[key] = true
		}
	}
	return seen
}
