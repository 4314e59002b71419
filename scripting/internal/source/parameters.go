package source

import (
	"reflect"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// correctParameters turns (a, b = () => c, c = 1) into (a, ...[b = () => c, c = 1]). Once a
// default names its own parameter or a later one, goja gives no value to a parameter that
// has both a default and an argument. So too if a default has one function inside another.
func correctParameters(parameters *ast.ParameterList) {
	first := slices.IndexFunc(parameters.List, func(p *ast.Binding) bool { return p.Initializer != nil })
	if first < 0 || !looksAhead(parameters.List) && !nestsFunctions(parameters.List) {
		return
	}
	at := parameters.List[first].Idx0()
	rest := &ast.ArrayPattern{LeftBracket: at, RightBracket: at, Rest: parameters.Rest}
	for _, p := range parameters.List[first:] {
		var element ast.Expression = p.Target
		if p.Initializer != nil {
			element = &ast.AssignExpression{Operator: token.ASSIGN, Left: p.Target, Right: p.Initializer}
		}
		rest.Elements = append(rest.Elements, element)
	}
	parameters.List, parameters.Rest = parameters.List[:first], rest
}

// looksAhead reports whether a parameter's name is mentioned before it has its value.
func looksAhead(parameters []*ast.Binding) bool {
	seen := map[unistring.String]bool{}
	note := func(node ast.Node) ast.Node {
		seen[mentioned(node)] = true
		return node
	}
	for _, p := range parameters {
		walkValue(reflect.ValueOf(&p.Initializer).Elem(), note)
		if name, ok := p.Target.(*ast.Identifier); ok && seen[name.Name] {
			return true
		}
		walkValue(reflect.ValueOf(&p.Target).Elem(), note)
	}
	return false
}

// nestsFunctions reports whether the parameters have more than one function or class in them.
func nestsFunctions(parameters []*ast.Binding) bool {
	count := 0
	walkValue(reflect.ValueOf(parameters), func(node ast.Node) ast.Node {
		switch node.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
			count++
		}
		return node
	})
	return count > 1
}
