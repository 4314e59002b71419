package scripting

import (
	"math"
	"math/bits"
	"reflect"
	"strconv"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/molen-sim/molen/internal/must"
)

// goja puts a whole number that is used as a key into an int. Where that has 32 bits,
// a far key, one that does not fit, wraps round in a string and is a RangeError in
// a view. So a far key goes to goja as text, which means the same in the language.

// narrowInt says whether brackets need their keys converted. Built-ins always do that.
const narrowInt = bits.UintSize == 32

func isFarKey(key goja.Value) bool {
	if goja.IsNumber(key) {
		return math.Abs(key.ToFloat()) > math.MaxInt32
	}
	text, ok := key.(goja.String)
	return ok && text.Length() >= 10 && text.CharAt(0) <= '9' && isFarIndex(text.String())
}

func mayBeFarKey(key goja.Value) bool {
	_, converts := key.(*goja.Object)
	return converts || isFarKey(key)
}

func isFarIndex(text string) bool {
	n, err := strconv.ParseInt(text, 10, 64)
	return err == nil && (n > math.MaxInt32 || n < -math.MaxInt32) && strconv.FormatInt(n, 10) == text
}

func isTypedArray(v goja.Value) bool {
	o, ok := v.(*goja.Object)
	if !ok || o.ClassName() == "Array" {
		return false
	}
	t := o.ExportType()
	return t != nil && t.Kind() == reflect.Slice
}

// portableKey returns a key with the same meaning for the target, which may be nil.
func (r *realm) portableKey(target, key goja.Value) goja.Value {
	if o, ok := key.(*goja.Object); ok { // its conversion must still happen when goja asks
		delayed := r.vm.CreateObject(nil)
		must.Do(delayed.SetSymbol(goja.SymToPrimitive, func(goja.FunctionCall) goja.Value { return r.portableKey(target, o.ToString()) }))
		return delayed
	}
	switch {
	case !isFarKey(key):
		return key
	case isTypedArray(target): // as text it would skip the conversion of what is stored
		return r.vm.ToValue(farIndex)
	}
	return r.toString(key)
}

// bracketKey is what rewritten code calls with a key, after the target if it knows that.
func (r *realm) bracketKey(c goja.FunctionCall) goja.Value {
	if len(c.Arguments) == 1 {
		return r.portableKey(nil, c.Arguments[0])
	}
	return r.portableKey(c.Arguments[0], c.Arguments[1])
}

// guardKeys covers the built-ins that take a key.
func (r *realm) guardKeys() {
	second := func(c goja.FunctionCall, next native) goja.Value {
		if key := c.Argument(1); mayBeFarKey(key) {
			c = with(c, 1, r.portableKey(c.Argument(0), key))
		}
		return next(c)
	}
	protect(r.lookUp("Object"), "hasOwn defineProperty getOwnPropertyDescriptor", second)
	protect(r.lookUp("Reflect"), "get set has deleteProperty defineProperty getOwnPropertyDescriptor", second)
	protect(r.lookUp("Reflect"), "set", func(c goja.FunctionCall, next native) goja.Value {
		receiver, ok := c.Argument(3).(*goja.Object)
		if !ok || receiver.ExportType() != arrayViewType {
			return next(c)
		}
		key := c.Argument(1).ToString()
		if isFarKey(key) { // with a 32-bit int, goja would not ask the view
			viewOf(receiver).refuse(key.String())
		}
		return next(with(c, 1, key))
	})
	protect(r.objectPrototype, "hasOwnProperty propertyIsEnumerable", func(c goja.FunctionCall, next native) goja.Value {
		if key := c.Argument(0); mayBeFarKey(key) {
			c = with(c, 0, r.portableKey(c.This, key))
		}
		return next(c)
	})
}

// convertKeys sends every computed key through [realm.bracketKey].
func convertKeys(tree *ast.Program) {
	stores := map[ast.Expression]bool{} // their targets matter, and are never optional chains
	walk(tree, func(node ast.Node) ast.Node {
		for _, target := range storeTargets(node) {
			stores[target] = true
		}
		return node
	})
	convert := func(key *ast.Expression, target ...ast.Expression) {
		switch literal := (*key).(type) {
		case *ast.PrivateIdentifier:
			return
		case *ast.NumberLiteral:
			if n, whole := literal.Value.(int64); whole && n <= math.MaxInt32 {
				return
			}
		}
		*key = call(hiddenKey, (*key).Idx0(), append(target, *key)...)
	}
	walk(tree, func(node ast.Node) ast.Node {
		switch n := node.(type) {
		case *ast.BracketExpression:
			if _, super := n.Left.(*ast.SuperExpression); super || !stores[n] {
				convert(&n.Member)
				break
			}
			held := identifier(hiddenSum, n.Left.Idx0())
			n.Left = assign(held, n.Left)
			convert(&n.Member, held)
		case *ast.BinaryExpression:
			if n.Operator == token.IN {
				convert(&n.Left)
			}
		case *ast.ObjectPattern:
			for _, property := range n.Properties {
				if keyed, ok := property.(*ast.PropertyKeyed); ok {
					if _, number := keyed.Key.(*ast.NumberLiteral); keyed.Computed || number {
						before := keyed.Key
						convert(&keyed.Key)
						keyed.Computed = keyed.Computed || keyed.Key != before
					}
				}
			}
		}
		return node
	})
}
