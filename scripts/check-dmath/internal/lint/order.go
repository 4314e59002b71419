package lint

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

func (c *checker) checkRange(at inspector.Cursor, n *ast.RangeStmt) {
	if !c.isMap(n.X) || isBlank(n.Key) && isBlank(n.Value) {
		return
	}
	if list := c.gathers(n); list == nil || !c.sortedNext(at, list) {
		c.flag(n.Pos(), "range over a map", mapOrder, nil)
	}
}

func (c *checker) isMap(e ast.Expr) bool {
	return slices.ContainsFunc(underlyingTypes(c.TypesInfo.TypeOf(e)), func(u types.Type) bool {
		_, ok := u.(*types.Map)
		return ok
	})
}

func isBlank(e ast.Expr) bool { return e == nil || types.ExprString(e) == "_" }

func sameText(a, b ast.Expr) bool { return types.ExprString(a) == types.ExprString(b) }

// gathers returns list if the whole body of the loop is list = append(list, …).
func (c *checker) gathers(loop *ast.RangeStmt) ast.Expr {
	if len(loop.Body.List) != 1 {
		return nil
	}
	assign, ok := loop.Body.List[0].(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 {
		return nil
	}
	call, ok := assign.Rhs[0].(*ast.CallExpr)
	if !ok || c.callee(call) != "append" || !sameText(call.Args[0], assign.Lhs[0]) || slices.ContainsFunc(call.Args, c.hasEffects) {
		return nil
	}
	return assign.Lhs[0]
}

// orderErased reports whether the function named at id is called, and its result at
// once sorted or put into another map.
func (c *checker) orderErased(id inspector.Cursor) bool {
	call, ok := inspector.Cursor{}, false
	for call = range id.Enclosing((*ast.CallExpr)(nil)) {
		fun := call.Node().(*ast.CallExpr).Fun
		ok = fun.Pos() <= id.Node().Pos() && id.Node().End() <= fun.End()
		break
	}
	for ok {
		outer := enclosing(call)
		switch n := outer.Node().(type) {
		case *ast.AssignStmt:
			return len(n.Lhs) == 1 && c.sortedNext(outer, n.Lhs[0])
		case *ast.CallExpr:
			switch c.callee(n) {
			case "slices.Sorted", "slices.SortedFunc", "slices.SortedStableFunc", "maps.Collect", "maps.Insert":
				return true
			case "slices.Collect", "slices.AppendSeq", "slices.Values":
				call = outer
				continue
			}
		}
		break
	}
	return false
}

// sortedNext reports whether the statement after stmt sorts list.
func (c *checker) sortedNext(stmt inspector.Cursor, list ast.Expr) bool {
	next, ok := stmt.NextSibling()
	if !ok {
		return false
	}
	expr, ok := next.Node().(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := expr.X.(*ast.CallExpr)
	if !ok {
		return false
	}
	switch c.callee(call) {
	case "slices.Sort", "slices.SortFunc", "slices.SortStableFunc",
		"sort.Strings", "sort.Ints", "sort.Float64s", "sort.Slice", "sort.SliceStable", "sort.Sort", "sort.Stable":
		sorted := call.Args[0]
		if conversion, ok := sorted.(*ast.CallExpr); ok && c.TypesInfo.Types[conversion.Fun].IsType() {
			sorted = conversion.Args[0]
		}
		return sameText(sorted, list)
	}
	return false
}

// callee names what call calls, as path.Name or a bare built-in; "" if that is not static.
func (c *checker) callee(call *ast.CallExpr) string {
	switch obj := typeutil.Callee(c.TypesInfo, call).(type) {
	case *types.Builtin:
		return obj.Name()
	case *types.Func:
		if obj.Pkg() != nil {
			return obj.Pkg().Path() + "." + nameOf(obj)
		}
	}
	return ""
}
