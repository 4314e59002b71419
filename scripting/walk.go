package scripting

import (
	"reflect"

	"github.com/dop251/goja/ast"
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

// idleSetup returns the top-level declaration of a function setup, if the
// script has no use for it: its author expects the engine to call it.
func idleSetup(tree *ast.Program) (declared ast.Node) {
	for _, statement := range tree.Body {
		if d, ok := statement.(*ast.FunctionDeclaration); ok && d.Function.Name.Name == "setup" {
			declared = d
		}
	}
	if declared == nil {
		return nil
	}
	mentions := 0
	walk(tree, func(node ast.Node) ast.Node {
		switch n := node.(type) {
		case *ast.Identifier:
			if n.Name == "setup" {
				mentions++
			}
		case *ast.PropertyShort:
			if n.Name.Name == "setup" {
				mentions++
			}
		}
		return node
	})
	if mentions > 1 {
		return nil
	}
	return declared
}
