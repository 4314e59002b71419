// Package variables saves what a script keeps in its variables, in a form that is the same
// for every engine.
//
// An engine shows a script's variables as a [Heap]: a graph of nodes, which it can read,
// make and write.
package variables
