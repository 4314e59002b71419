package main

import (
	"fmt"
	"slices"
)

// A kernel is a list of operations on eight lanes, or on one.
type kernel struct {
	over  string // the type that holds the lanes
	wide  bool   // for AVX2
	nodes []*node
	loop  bool // over the points
}

type kind int

const (
	compute  kind = iota // op, on args
	constant             // value
	column               // a field of the batch, read where it is used
	fetch                // read at once
	variable             // carried round the loop over points
	// The rest have effects.
	assign    // args[0] = args[1]
	store     // of args[0]
	verbatim  // lines that touch no vector
	openLoop  // over the points
	closeLoop //
)

// A node is an operation and its result.
type node struct {
	k     *kernel
	kind  kind
	op    string
	args  []*node
	value float32
	place string   // an operand in assembly, or an expression in Go
	lines []string // in assembly, {x} and {y} stand for the register
}

func (k *kernel) add(n node) *node {
	n.k = k
	k.nodes = append(k.nodes, &n)
	return &n
}

func (k *kernel) op(op string, args ...*node) *node { return k.add(node{op: op, args: args}) }
func (k *kernel) number(value float32) *node        { return k.add(node{kind: constant, value: value}) }

// setting reads a field of shared.
func (k *kernel) setting(name string) *node {
	return k.add(node{kind: fetch, place: "in." + name, lines: []string{"VBROADCASTSS shared_" + name + "(DX), {y}"}})
}

// A field is a column of the batch or group, or an array of them.
type field struct {
	k     *kernel
	name  string
	point bool
	index []int
}

func (k *kernel) field(name string) field      { return field{k: k, name: name} }
func (k *kernel) pointField(name string) field { return field{k: k, name: name, point: true} }

// at indexes an array. Inner arrays have three elements.
func (f field) at(i int) field {
	f.index = append(slices.Clone(f.index), i)
	return f
}

func (f field) place() string {
	owner, register, goOwner := f.k.over, "DI", "b"
	if f.point {
		owner, register, goOwner = "batchPoint", "SI", "p"
	}
	offset, indices := 0, ""
	for _, i := range f.index {
		offset, indices = 3*offset+32*i, fmt.Sprintf("%s[%d]", indices, i)
	}
	if f.k.wide {
		return fmt.Sprintf("%s_%s+%d(%s)", owner, f.name, offset, register)
	}
	return fmt.Sprintf("%s.%s%s[l]", goOwner, f.name, indices)
}

func (f field) get() *node  { return f.k.add(node{kind: column, place: f.place()}) }
func (f field) set(n *node) { f.k.add(node{kind: store, place: f.place(), args: []*node{n}}) }
func (f field) vec() vec    { return vec{f.at(0).get(), f.at(1).get(), f.at(2).get()} }

func (f field) setVec(v vec) {
	for i, n := range v {
		f.at(i).set(n)
	}
}

// eachPoint runs body for each point of the batch. The carried values are those that
// it replaces, none of them by another's old value.
func (k *kernel) eachPoint(carried []**node, body func()) {
	variables := make([]*node, len(carried))
	for i, c := range carried {
		variables[i] = k.add(node{kind: variable, args: []*node{*c}})
		*c = variables[i]
	}
	k.add(node{kind: openLoop})
	k.loop = true
	body()
	k.loop = false
	for i, c := range carried {
		k.add(node{kind: assign, args: []*node{variables[i], *c}})
		*c = variables[i]
	}
	k.add(node{kind: closeLoop})
}

// needed returns the nodes that effects depend on. A column that the kernel also
// writes becomes a fetch, so that it is read in its turn.
func (k *kernel) needed() []*node {
	used, written := map[*node]bool{}, map[string]bool{}
	for _, n := range slices.Backward(k.nodes) {
		if n.kind == store {
			written[n.place] = true
		}
		if used[n] = used[n] || n.kind >= assign; used[n] {
			for _, arg := range n.args {
				used[arg] = true
			}
		}
	}
	for _, n := range k.nodes {
		if n.kind == column && written[n.place] {
			n.kind, n.lines = fetch, []string{"VMOVUPS " + n.place + ", {y}"}
		}
	}
	return slices.DeleteFunc(k.nodes, func(n *node) bool { return !used[n] })
}
