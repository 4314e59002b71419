package source

import (
	"reflect"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// walk calls visit on every node under root, children first, and puts what it
// returns in the node's place. goja has no walker, and reflection cannot forget
// a kind of node as a type switch could.
func walk(root *ast.Program, visit func(ast.Node) ast.Node) {
	walkValue(reflect.ValueOf(root.Body), visit)
}

func walkValue(v reflect.Value, visit func(ast.Node) ast.Node) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() {
			return
		}
		walkValue(reflect.Indirect(v.Elem()), visit)
		if node, ok := v.Interface().(ast.Node); ok {
			if other := visit(node); other != node {
				v.Set(reflect.ValueOf(other))
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			walkValue(v.Index(i), visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			// A DeclarationList repeats bindings that the statements hold.
			if field := v.Field(i); field.CanInterface() && (field.Kind() != reflect.Slice || v.Type().Field(i).Name != "DeclarationList") {
				walkValue(field, visit)
			}
		}
	}
}

// mentioned returns the variable that a node names, or "".
func mentioned(node ast.Node) unistring.String {
	switch n := node.(type) {
	case *ast.Identifier:
		return n.Name
	case *ast.PropertyShort:
		return n.Name.Name
	}
	return ""
}
