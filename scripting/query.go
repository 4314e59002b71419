package scripting

import (
	"math"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A query is what molen.query returns. Its methods are on a shared prototype,
// since making five functions would cost more than most queries do.
type query struct {
	engine        *engine
	with, without []string
	ids           []kernel.ID
	idList        goja.Value // made on demand
	oneRow        bool       // see unpacked
}

var queryType = reflect.TypeFor[*query]()

func (*query) Get(string) goja.Value       { return nil }
func (*query) Set(string, goja.Value) bool { return false }
func (*query) Has(string) bool             { return false }
func (*query) Delete(string) bool          { return true }
func (*query) Keys() []string              { return nil }

func (e *engine) query(c goja.FunctionCall) goja.Value { return e.newQuery(e.componentNames(c), nil) }

func (e *engine) componentNames(c goja.FunctionCall) []string {
	names := make([]string, len(c.Arguments))
	for i := range names {
		names[i] = e.stringArgument("query", c, i, "a component's name")
	}
	return names
}

func (e *engine) newQuery(with, without []string) goja.Value {
	ids, names := e.world.Select(with, without), int64(len(with)+len(without))
	e.charge(stepsPerWrite + names*(1+int64(e.meter.Entities()/entitiesPerStep)) + int64(len(ids)/itemsPerStep))
	return (&query{engine: e, with: with, without: without, ids: ids}).object()
}

func (q *query) object() *goja.Object {
	o := q.engine.vm.NewDynamicObject(q)
	must.Do(o.SetPrototype(q.engine.queries))
	return o
}

func (e *engine) newQueryPrototype() *goja.Object {
	method := func(name string, f func(q *query, c goja.FunctionCall) goja.Value) member {
		return e.method(name, func(c goja.FunctionCall) goja.Value {
			if c.This.ExportType() != queryType {
				e.refuseArgument("query", "a query before ."+name+"()", c.This)
			}
			return f(c.This.Export().(*query), c)
		})
	}
	prototype := e.object(
		method("ids", (*query).listIDs),
		method("count", func(q *query, _ goja.FunctionCall) goja.Value { return e.number(float64(len(q.ids))) }),
		method("first", func(q *query, _ goja.FunctionCall) goja.Value { return (&rows{query: q}).Get(0) }),
		method("without", func(q *query, c goja.FunctionCall) goja.Value {
			return e.newQuery(q.with, slices.Concat(q.without, e.componentNames(c)))
		}),
	)
	iterate := method("[Symbol.iterator]", func(q *query, _ goja.FunctionCall) goja.Value {
		return e.arrayValues(goja.FunctionCall{This: e.vm.NewDynamicArray(&rows{query: q})})
	})
	must.Do(prototype.DefineDataPropertySymbol(goja.SymIterator, iterate.value, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return e.frozen(prototype)
}

func (q *query) listIDs(goja.FunctionCall) goja.Value {
	if q.idList == nil {
		w := q.engine.world
		q.engine.charge(int64(len(q.ids) / 4))
		q.idList = q.engine.view(value.ArrayOf(len(q.ids), func(i int) value.Value { return value.String(w.Name(q.ids[i])) }))
	}
	return q.idList
}

// row returns [id, ...components], or nil if one of them has gone.
func (r *rows) row(id kernel.ID) goja.Value {
	q, e := r.query, r.query.engine
	e.charge(int64(len(q.with)) * stepsPerRead)
	if !e.world.Exists(id) {
		return nil
	}
	var few [4]any
	row := few[:1]
	for _, component := range q.with {
		c := e.read(id, component)
		if c == nil {
			return nil
		}
		if row[0] == nil {
			if c.id == nil {
				c.id = e.text(e.world.Name(id))
			}
			row[0], e.subject = c.id, c.id
		}
		row = append(row, c.view)
	}
	if !q.oneRow || r.last == nil {
		r.last = e.vm.NewArray(row...)
		return r.last
	}
	for i, elements := 0, e.layout.elements(r.last); i < len(row); i++ {
		elements[i] = row[i].(goja.Value)
	}
	return r.last
}

// rows is one walk over a query. It poses as an array for the sake of goja's own
// array iterator, which needs no {value, done} object for each row. That asks for
// the length and then for one element, so the array is endless until it is empty.
type rows struct {
	query *query
	at    int
	next  goja.Value
	last  *goja.Object
}

func (r *rows) Len() int {
	for ; r.next == nil; r.at++ {
		if r.at == len(r.query.ids) {
			return 0
		}
		r.next = r.row(r.query.ids[r.at])
	}
	return math.MaxInt32
}

func (r *rows) Get(int) (row goja.Value) {
	r.Len()
	row, r.next = r.next, nil
	return row
}

func (*rows) Set(int, goja.Value) bool { return false }
func (*rows) SetLen(int) bool          { return false }
