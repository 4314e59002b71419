// Package variables saves what a script keeps in its variables, in a form that is the same
// for every engine.
//
// An engine shows a script's variables as a [Heap]: a graph of nodes, which it can read,
// make and write. A world that loads a save has run the script's top level itself, so a save
// holds only what differs from the graph as it was after loading, the baseline.
//
// The saved form is a flat list of nodes, which refer to each other by index. That keeps
// sharing and cycles, and a long chain nests no deeper than a short one. A node of the
// baseline is named by its shortest path from a root (path.go), and has its contents only if
// they have changed. Any other node has its kind and contents:
//
//	{"at": ["best"], "variable": true, "kind": "variable", "elements": [{"node": 1}]}
//	{"kind": "object", "members": [["unit", {"node": 2}], ["score", {"is": "NaN"}]]}
//	{"at": ["units", 3]}
//
// Paths, unlike numbers, still mean the same after the config or the seed has changed what
// the top level builds. Saving (save.go) visits only what can be reached, and compares
// contents, so equal states have equal saves however they came about. Loading (load.go)
// makes the new nodes and checks everything, and only then writes.
//
// Objects that several scripts hold stay shared (shared.go).
package variables
