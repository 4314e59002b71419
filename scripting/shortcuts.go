package scripting

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/internal/must"
)

// pinnedGlobals can never change, and are read in every hot loop. goja would
// search each scope for them by name, so a script also gets them as parameters.
var pinnedGlobals = [...]unistring.String{"molen", "config", "Math"}

// pinGlobals sends a global to its parameter if the script only ever takes
// members of that name, and so cannot have declared it.
func pinGlobals(tree *ast.Program) {
	mentions, owners := map[unistring.String]int{}, map[unistring.String][]*ast.Identifier{}
	walk(tree, func(node ast.Node) ast.Node {
		switch n := node.(type) {
		case *ast.Identifier:
			mentions[n.Name]++
		case *ast.PropertyShort:
			mentions[n.Name.Name]++
		case *ast.DotExpression:
			if owner, ok := n.Left.(*ast.Identifier); ok {
				owners[owner.Name] = append(owners[owner.Name], owner)
			}
		}
		return node
	})
	for _, name := range pinnedGlobals {
		if mentions[name] == len(owners[name]) {
			for _, owner := range owners[name] {
				owner.Name = pinned(name)
			}
		}
	}
}

// pinned returns a name that no script can spell. It is as long as the global's,
// since a node's end is worked out from its name.
func pinned(global unistring.String) unistring.String { return "%" + global[1:] }

// unpacks reports whether a loop takes each element apart, as in const [a, b],
// and so never holds the element itself.
func unpacks(loop *ast.ForOfStatement) bool {
	declared, ok := loop.Into.(*ast.ForDeclaration)
	if ok {
		_, ok = declared.Target.(*ast.ArrayPattern)
	}
	return ok
}

// unpacked passes on what such a loop runs over. A query becomes one that
// yields the same array for every row.
func unpacked(c goja.FunctionCall) goja.Value {
	o, ok := c.Argument(0).(*goja.Object)
	if !ok || o.ExportType() != queryType {
		return c.Argument(0)
	}
	q := *o.Export().(*query)
	if o.Prototype() != q.engine.queries {
		return o
	}
	q.oneRow = true
	return q.object()
}

// quickMap maps a view straight into a new array. For anything but its own
// arrays, goja defines the results one by one, through descriptors.
func (r *realm) quickMap(prototype *goja.Object) guard {
	return func(c goja.FunctionCall, next native) goja.Value {
		list, ok := c.This.(*goja.Object)
		if !ok || list.ExportType() != arrayViewType || list.Prototype() != prototype {
			return next(c)
		}
		callback, ok := goja.AssertFunction(c.Argument(0))
		if !ok {
			return next(c)
		}
		v, this := viewOf(list), c.Argument(1)
		r.descend() // the steps of the Symbol.species getter, and of new Array(n)
		r.ascend()
		r.charge(1 + int64(v.of.Len()/itemsPerStep))

		var few [4]any
		results, arguments := few[:0], []goja.Value{nil, nil, list}
		for i := range v.of.Len() {
			arguments[0], arguments[1] = v.part(i), r.vm.ToValue(i)
			result, err := callback(this, arguments...)
			must.Do(err)
			results = append(results, result)
		}
		return r.vm.NewArray(results...)
	}
}
