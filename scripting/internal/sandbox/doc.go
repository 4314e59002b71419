// Package sandbox is the engine that runs scripts on goja. It implements [engine.Engine].
//
// A world has one goja runtime, the realm, and each script has a global object of its own
// in it (scope.go). Scripts share the built-ins, so all of those are frozen (freeze.go).
// Only the globals listed in builtins.go are exposed: there is no clock, eval or Math.random.
//
// Left alone, goja's built-ins can run for ever, overflow Go's stack, or give results that
// depend on the CPU. So each built-in function is wrapped in place (intercept.go). The
// outermost wrapper, the gate, counts a step and a level of nesting. Inside it are the
// guards of that function (guard_*.go), which charge for long work before it is done,
// bound the size of the result, and bring arguments into a range that every CPU treats
// alike. What the language's operators need is put in by package source.
//
// World data reaches a script as a view, a read-only object over a value.Value that copies
// nothing (view.go), or as a copy (tojs.go). It comes back through fromjs.go.
//
// An exception is a Go panic, as it is everywhere in goja, so must.Do and must.Get here
// throw to the script. A limit is a panic that goja does not let scripts catch. Either
// becomes an [engine.Failure] where the script was entered (errors.go).
package sandbox
