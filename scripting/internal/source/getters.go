package source

import (
	"reflect"
	"regexp"

	"github.com/dop251/goja/ast"
)

// In const { area, ...rest } = shape, goja calls the getter of area on a wrapper of shape,
// which notes the keys that are read. So the rest would lack all that the getter reads, and
// private members would be missing. Each this in a getter is sent through [Helpers].This.

// objectRest matches at least every pattern that has a member and then a rest.
var objectRest = regexp.MustCompile(`(?s)\.\.\.[^,}]*\}\s*(?:[=,)\]}/]|of\b|in\b)`)

func correctGetter(node ast.Node) ast.Node {
	var getter ast.Node
	if n, ok := node.(*ast.PropertyKeyed); ok && n.Kind == ast.PropertyKindGet {
		getter = n.Value
	} else if n, ok := node.(*ast.MethodDefinition); ok && n.Kind == ast.PropertyKindGet {
		getter = n.Body
	}
	walkValue(reflect.ValueOf(getter), func(inner ast.Node) ast.Node {
		if this, ok := inner.(*ast.ThisExpression); ok {
			return call(hiddenThis, this.Idx, this)
		}
		return inner
	})
	return node
}
