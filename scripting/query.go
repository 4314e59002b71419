package scripting

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// A query is the result of molen.query. It implements [engine.Query].
type query[V any] struct {
	verbs         *verbs[V]
	with, without []string
	ids           []kernel.ID
	columns       []*columnViews[V] // of with; nil until a row is read
	idList        *V                // nil until asked for
}

func (v *verbs[V]) query(args engine.Args[V]) V { return v.newQuery(v.componentNames(args), nil) }

func (v *verbs[V]) componentNames(args engine.Args[V]) []string {
	names := make([]string, len(args))
	for i, argument := range args {
		if v.inModule() {
			argument = v.nameOf("query", argument)
		}
		names[i] = v.stringArgument("query", argument, "a component's name")
	}
	return names
}

func (v *verbs[V]) newQuery(with, without []string) V {
	ids, names := v.world.Select(with, without), int64(len(with)+len(without))
	v.Charge(stepsPerWrite + names*(1+int64(v.Meter.Entities()/entitiesPerStep)) + int64(len(ids)/engine.ItemsPerStep))
	return v.js.Query(&query[V]{verbs: v, with: with, without: without, ids: ids})
}

func (q *query[V]) Count() int { return len(q.ids) }

func (q *query[V]) Without(names engine.Args[V]) V {
	return q.verbs.newQuery(q.with, slices.Concat(q.without, q.verbs.componentNames(names)))
}

func (q *query[V]) IDs() V {
	if v := q.verbs; q.idList == nil {
		v.Charge(int64(len(q.ids) / 4))
		q.idList = new(v.js.View(value.ArrayOf(len(q.ids), func(i int) value.Value { return value.String(v.world.Name(q.ids[i])) })))
	}
	return *q.idList
}

func (q *query[V]) AppendRow(row []V, i int) []V {
	v, id := q.verbs, q.ids[i]
	v.Charge(int64(len(q.with)) * stepsPerRead)
	if !v.world.Exists(id) {
		return nil
	}
	if q.columns == nil {
		for _, component := range q.with {
			q.columns = append(q.columns, v.column(component))
		}
	}
	for k, views := range q.columns {
		c := v.read(id, views)
		if c == nil {
			return nil
		}
		if k == 0 {
			if !c.hasID {
				c.id, c.hasID = v.js.String(v.world.Name(id)), true
			}
			v.js.SetSubject(c.id)
			row = append(row, c.id)
		}
		row = append(row, c.view)
	}
	return row
}
