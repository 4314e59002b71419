package sandbox

import (
	"math"
	"reflect"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// A query is the object that molen.query returns. Its methods are on a shared prototype,
// since making five functions would cost more than most queries do.
type query struct {
	engine.Query[Value]
	reusesRow bool // see reusingRows
}

var queryType = reflect.TypeFor[*query]()

func (*query) Get(string) goja.Value       { return nil }
func (*query) Set(string, goja.Value) bool { return false }
func (*query) Has(string) bool             { return false }
func (*query) Delete(string) bool          { return true }
func (*query) Keys() []string              { return nil }

func (r *realm) Query(q engine.Query[Value]) Value { return r.queryObject(&query{Query: q}) }

func (r *realm) queryObject(q *query) *goja.Object {
	o := r.vm.NewDynamicObject(q)
	must.Do(o.SetPrototype(r.queryPrototype))
	return o
}

func (r *realm) newQueryPrototype() *goja.Object {
	method := func(name string, f func(q *query, arguments []Value) Value) member {
		return r.method(name, func(c goja.FunctionCall) Value {
			if c.This.ExportType() != queryType {
				engine.RefuseArgument(r, "query", "a query before ."+name+"()", c.This)
			}
			return f(c.This.Export().(*query), c.Arguments)
		})
	}
	prototype := r.object(
		method("ids", func(q *query, _ []Value) Value { return q.IDs() }),
		method("count", func(q *query, _ []Value) Value { return r.number(float64(q.Count())) }),
		method("first", func(q *query, _ []Value) Value { return (&rows{realm: r, query: q}).Get(0) }),
		method("without", func(q *query, names []Value) Value { return q.Without(names) }),
	)
	iterate := method("[Symbol.iterator]", func(q *query, _ []Value) Value {
		return r.arrayValues(goja.FunctionCall{This: r.vm.NewDynamicArray(&rows{realm: r, query: q})})
	})
	must.Do(prototype.DefineDataPropertySymbol(goja.SymIterator, iterate.value, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return r.frozen(prototype)
}

// reusingRows is given what a loop runs over, if the loop takes each element apart and so
// never holds one. A query becomes one that yields the same array for every row.
func (r *realm) reusingRows(c goja.FunctionCall) Value {
	o, ok := c.Argument(0).(*goja.Object)
	if !ok || o.ExportType() != queryType || o.Prototype() != r.queryPrototype {
		return c.Argument(0)
	}
	return r.queryObject(&query{o.Export().(*query).Query, true})
}

// rows is one walk over a query. It poses as an array for the sake of goja's own
// array iterator, which needs no {value, done} object for each row. That asks for
// the length and then for one element, so the array is endless until it is empty.
type rows struct {
	realm *realm
	query *query
	at    int
	next  goja.Value
	last  *goja.Object
}

func (r *rows) Len() int {
	for ; r.next == nil; r.at++ {
		if r.at == r.query.Count() {
			return 0
		}
		r.next = r.row(r.at)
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

// row returns the array for one match, or nil if it has gone.
func (r *rows) row(i int) Value {
	row := r.query.AppendRow(r.realm.row[:0], i)
	if row == nil {
		return nil
	}
	r.realm.row = row
	if r.query.reusesRow && r.last != nil {
		copy(r.realm.fields.Elements(r.last), row)
		return r.last
	}
	elements := make([]any, 0, 4)
	for _, v := range row {
		elements = append(elements, v)
	}
	r.last = r.realm.vm.NewArray(elements...)
	return r.last
}
