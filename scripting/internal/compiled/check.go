package compiled

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/source"
)

// An Unsupported is the first thing in a script that this engine lacks.
type Unsupported struct {
	Place string // file:line:column
	What  string // such as "a generator"
}

// Check returns nil if this engine can run a script and all that it imports.
func Check(code *source.File) (lacking *Unsupported) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Unsupported:
			lacking = r
		default:
			panic(r)
		}
	}()
	newMachine(engine.NewBudget(engine.Limits{}, &work.Meter{})).NewScope("", code)
	return nil
}

func (c *compiler) refuse(node ast.Node, what string) {
	panic(&Unsupported{c.file.Place(node.Idx0()), what})
}

// lackedGlobals are those of the sandbox that this engine does not have. The last line has
// what the global object inherits.
var lackedGlobals = strings.Fields(`globalThis api Function Symbol Proxy Reflect Iterator BigInt WeakMap WeakSet AggregateError
	ArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array BigInt64Array BigUint64Array
	constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf
	__proto__ __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__`)

// lackedMembers are the names of the built-ins that this engine has only in part, or not at all.
var lackedMembers = strings.Fields(`defineProperty defineProperties getOwnPropertyDescriptor getOwnPropertyDescriptors
	getOwnPropertyNames getOwnPropertySymbols setPrototypeOf __proto__ __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__`)

// checkMember is called for each name of a member that the text has.
func (c *compiler) checkMember(node ast.Node, name string) {
	if slices.Contains(lackedMembers, name) && !c.file.IsGenerated(node.Idx0()) {
		c.refuse(node, name)
	}
}

// concerns are things that this engine lacks only in combination.
type concerns struct {
	stack  ast.Node // reads a member called stack, which in an error holds goja's own positions
	errors bool     // the file can get hold of an error
}

func (k concerns) check(c *compiler) {
	if k.stack != nil && k.errors {
		c.refuse(k.stack, "what may be the stack of an error")
	}
}

// checkGlobalUse refuses any use of Array and RegExp by which a class could extend them.
// Their methods would then make objects of that class.
func (c *compiler) checkGlobalUse(id *ast.Identifier) {
	if id.Name == "Array" || id.Name == "RegExp" {
		c.refuse(id, id.Name.String()+" as a value or a parent class")
	}
}
