package source

import (
	"reflect"

	"github.com/dop251/goja/ast"
)

// A startWalk finds where code begins to run: at statements, and at the bodies of arrows
// that have no braces.
type startWalk struct {
	path  []ast.Node // the nodes around the one reached, from the program on
	visit func(path []ast.Node, start ast.Node) (before []ast.Statement)
}

// eachStart visits those places, outer ones first, and inserts what visit returns before each.
func eachStart(tree *ast.Program, visit func(path []ast.Node, start ast.Node) (before []ast.Statement)) {
	(&startWalk{visit: visit}).walk(reflect.ValueOf(tree))
}

func (w *startWalk) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		if !v.IsNil() {
			w.slot(v)
		}
	case reflect.Pointer:
		if node, ok := v.Interface().(ast.Node); ok && !v.IsNil() {
			w.path = append(w.path, node)
			w.walk(v.Elem())
			w.path = w.path[:len(w.path)-1]
		}
	case reflect.Slice:
		if list, ok := v.Interface().([]ast.Statement); ok {
			w.statements(v, list)
			return
		}
		for i := range v.Len() {
			w.walk(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() && v.Type().Field(i).Name != "DeclarationList" {
				w.walk(field)
			}
		}
	}
}

func (w *startWalk) statements(field reflect.Value, list []ast.Statement) {
	var extended []ast.Statement
	for _, statement := range list {
		extended = append(append(extended, w.before(statement)...), statement)
		w.walk(reflect.ValueOf(statement))
	}
	if len(extended) > len(list) {
		field.Set(reflect.ValueOf(extended))
	}
}

// slot walks a field that holds one node. What is inserted before that needs a block.
func (w *startWalk) slot(field reflect.Value) {
	var before []ast.Statement
	var statement ast.Statement
	_, inLabel := w.path[len(w.path)-1].(*ast.LabelledStatement)
	if body, ok := field.Interface().(*ast.ExpressionBody); ok {
		before, statement = w.visit(w.path, body), &ast.ReturnStatement{Return: body.Idx0(), Argument: body.Expression}
	} else if field.Type() == reflect.TypeFor[ast.Statement]() && !inLabel {
		statement = field.Interface().(ast.Statement)
		before = w.before(statement)
	}
	w.walk(field.Elem())
	if len(before) > 0 {
		field.Set(reflect.ValueOf(blockOf(statement.Idx0(), append(before, statement)...)))
	}
}

func (w *startWalk) before(statement ast.Statement) []ast.Statement {
	switch statement.(type) {
	case *ast.BlockStatement, *ast.EmptyStatement, *ast.FunctionDeclaration:
		return nil
	}
	return w.visit(w.path, statement)
}
