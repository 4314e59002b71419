// Package compiled is the fast engine for scripts. It implements [engine.Engine], and must
// give the values, errors and lines that package sandbox gives on goja, for no more steps.
//
// A script's syntax tree is turned into a tree of Go closures, once for each world
// (compiler.go and compile_*.go). A closure takes a frame: a run of slots on one value
// stack, where arguments and local variables live. Only a variable that an inner function
// shares and that can change is put in a cell on the heap. What can never change, such as
// molen.get, Math.floor or config.speed, is looked up while compiling.
//
// A [Value] is two words. Numbers, strings and booleans are bit for bit those of package
// value, so world data needs no conversion. A view, which is how a script sees that data,
// points at a record of the whole component and carries the index of one part, so reading
// a member allocates nothing and === still works (view.go). An object is a shape, which
// lists its keys, and a slice of values. Each place that reads a member remembers the last
// shape that it saw (shape.go, sites.go).
//
// The common built-ins are written here (builtin_*.go). Each handles the usual arguments
// and forwards anything else, like every rare built-in, to goja's guarded original
// (bridge.go). So corner cases, and the text of their errors, are goja's.
//
// A running script cannot move to goja. So [Check] compiles it beforehand, and refuses what
// this engine lacks. That depends on the text alone, and every peer decides alike.
//
// An exception is a Go panic with machine.thrown set, and a limit is one with the budget's
// Halted set (errors.go). Every write to an object that outlives a handler passes a barrier,
// which is how snapshots copy only what changed and how memory is counted (heap.go).
package compiled
