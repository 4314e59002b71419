package variables

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// ErrLost is wrapped by the error for a saved path that leads nowhere, or to something else.
var ErrLost = errors.New("the top level no longer makes what was at")

var nodesShape = document.List(document.Object(
	document.Optional("from", document.Any), document.Optional("at", document.List(document.Any, 1)),
	document.Optional("variable", document.Bool),
	document.Optional("kind", document.Enum(kindNames[1:]...)), document.Optional("label", document.Text),
	document.Optional("prototype", document.Any), document.Optional("elements", document.List(document.Any, 0)),
	document.Optional("members", membersShape), document.Optional("captured", membersShape),
	document.Optional("closed", document.Bool), document.Optional("elementFlags", document.Integer(0, int64(ReadOnly|Fixed))),
	document.Optional("data", document.Any), document.Optional("whole", document.Any),
	document.Optional("path", document.List(document.Text, 0)), document.Optional("host", document.Any),
	document.Optional("same", document.Nat), document.Optional("changedElsewhere", document.Bool),
), 0)

var membersShape = document.List(document.List(document.Any, 2), 0)

// A Load is one script's saved variables, to be checked and then put in place.
type Load struct {
	*Loads
	script *Script
	saved  value.Value
	host   Remaker
	engine any
	nodes  []loadedNode
	holes  int // how many more the arrays may have
}

// Loads are those of all of a world's scripts, which may share nodes. The zero value has none.
type Loads struct {
	all      []*Load
	shared   map[int64]sharedNode
	planned  map[Node]*Contents
	finished map[Node]bool // their chain of prototypes is known to end
}

type loadedNode struct {
	node     Node
	was      *vertex // in the baseline; nil for a new node
	kind     Kind
	contents *Contents // to write; nil if there is nothing
}

// Add adds the Nodes of a [Saved], whose arrays may have maxHoles holes in all. Scripts that
// run on the same engine have the same value for it.
func (ls *Loads) Add(s *Script, nodes value.Value, host Remaker, engine any, maxHoles int) *Load {
	l := &Load{Loads: ls, script: s, saved: nodes, host: host, engine: engine, nodes: make([]loadedNode, nodes.Len()), holes: maxHoles}
	ls.all = append(ls.all, l)
	return l
}

// Check changes nothing that a script can reach. With an error, it returns the script that has it.
func (ls *Loads) Check() (*Script, error) {
	ls.shared, ls.planned, ls.finished = map[int64]sharedNode{}, map[Node]*Contents{}, map[Node]bool{}
	for _, l := range ls.all {
		if err := l.checkStart(); err != nil {
			return l.script, err
		}
	}
	for _, pass := range []func(*Load, int) error{(*Load).find, (*Load).make, (*Load).findPart, (*Load).fill, (*Load).check} {
		for _, l := range ls.all {
			for i := range l.nodes {
				if err := pass(l, i); errors.Is(err, ErrLost) {
					return l.script, err
				} else if err != nil {
					return l.script, value.Within(err, strconv.Itoa(i))
				}
			}
		}
	}
	return nil, nil
}

// checkStart checks the shape of the list, and that the script can be reset.
func (l *Load) checkStart() error {
	if err := nodesShape.Check(l.saved); err != nil {
		return err
	}
	for _, v := range l.script.changed() {
		if err := l.script.heap.Check(v.node, *v.contents); err != nil {
			return err
		}
	}
	return nil
}

// Node returns the node at an index of the saved list.
func (l *Load) Node(index value.Value) (Node, error) {
	n, err := l.at(index)
	if err != nil {
		return nil, err
	}
	if n.kind == Variable {
		return nil, errors.New("expected a value, got a variable")
	}
	return n.node, nil
}

// Commit replaces the scripts' variables.
func (ls *Loads) Commit() {
	for _, l := range ls.all {
		l.script.Reset()
	}
	for _, l := range ls.all {
		for _, n := range l.nodes {
			if n.contents != nil {
				l.script.heap.Write(n.node, *n.contents)
			}
		}
	}
}

func (l *Load) at(index value.Value) (*loadedNode, error) {
	i, ok := below(index, len(l.nodes))
	if !ok {
		return nil, value.Mismatch(fmt.Sprintf("the index of one of the %d nodes", len(l.nodes)), index)
	}
	return &l.nodes[i], nil
}

// find follows the path of a node of the baseline, after those that it starts from.
func (l *Load) find(i int) error {
	var waiting []int
	for l.saved.At(i).Get("at").Defined() && l.nodes[i].was == nil {
		waiting = append(waiting, i)
		from := l.saved.At(i).Get("from")
		if !from.Defined() {
			break
		}
		var ok bool
		if i, ok = below(from, len(l.nodes)); !ok || len(waiting) > len(l.nodes) || !l.saved.At(i).Get("at").Defined() {
			return value.Within(value.Mismatch("the index of a node whose path leads back to a root", from), "from")
		}
	}
	for _, i := range slices.Backward(waiting) {
		v, err := l.follow(l.saved.At(i))
		if err != nil {
			return err
		}
		l.nodes[i] = loadedNode{node: v.node, was: v, kind: v.contents.Kind}
		l.offer(i)
	}
	return nil
}

func (l *Load) follow(saved value.Value) (v *vertex, err error) {
	baseline, path := l.script.baseline(), saved.Get("at")
	if from, ok := below(saved.Get("from"), len(l.nodes)); ok {
		v = l.nodes[from].was
	}
	for i, encoded := range path.Elements() {
		s, err := parseStep(encoded)
		if err != nil {
			return nil, value.Within(err, "at", strconv.Itoa(i))
		}
		if v = baseline.child(v, s); i < path.Len()-1 || !saved.Get("variable").Bool() {
			v = baseline.held(v)
		}
		if v == nil {
			return nil, fmt.Errorf("%w %s", ErrLost, document.EscapeControls(path.String()))
		}
	}
	if kind := kindOf(saved); kind != 0 && (kind != v.contents.Kind || saved.Get("label").Text() != v.contents.Label) {
		return nil, fmt.Errorf("%w %s", ErrLost, document.EscapeControls(path.String()))
	}
	return v, nil
}

// kindOf returns 0 for a node without contents.
func kindOf(saved value.Value) Kind {
	return Kind(slices.Index(kindNames[:], saved.Get("kind").Text()))
}

func pathOf(saved value.Value) (path []string) {
	for _, key := range saved.Get("path").Elements() {
		path = append(path, key.Text())
	}
	return path
}

// make makes a new node, empty.
func (l *Load) make(i int) (err error) {
	n, saved := &l.nodes[i], l.saved.At(i)
	if n.was != nil || saved.Get("whole").Defined() {
		return nil
	}
	if adopted, err := l.adopt(i); adopted || err != nil {
		return err
	}
	defer l.offer(i)
	c := Contents{Kind: kindOf(saved), Label: saved.Get("label").Text(), Data: saved.Get("data"), Path: pathOf(saved)}
	switch n.kind = c.Kind; {
	case c.Kind == 0:
		return errors.New(`expected "at" or "kind"`)
	case c.Kind == View && c.Data.Kind() < value.KindArray:
		return value.Within(value.Mismatch("an object or an array", c.Data), "data")
	case c.Kind == Native || c.Kind == View && saved.Get("host").Defined():
		if n.node, err = l.host.Remake(&c, saved.Get("host")); n.node != nil || err != nil {
			return value.Within(err, "host")
		}
	}
	if n.node, err = l.script.heap.New(c); err != nil {
		return fmt.Errorf("this engine cannot load %w", err)
	}
	return nil
}

func (l *Load) findPart(i int) error {
	saved := l.saved.At(i)
	if l.nodes[i].node != nil {
		return nil
	}
	whole, err := l.at(saved.Get("whole"))
	if err != nil || whole.kind != View {
		return value.Within(value.Mismatch("the index of a view", saved.Get("whole")), "whole")
	}
	part := whole.node
	for _, key := range pathOf(saved) {
		var ok bool
		if part, ok = l.script.heap.Part(part, key); ok {
			continue
		}
		if whole.was != nil {
			return fmt.Errorf("%w %s", ErrLost, document.EscapeControls(saved.Get("path").String()))
		}
		return value.Within(value.Mismatch("a path to an object or an array in the view", saved.Get("path")), "path")
	}
	l.nodes[i] = loadedNode{node: part, kind: View}
	return nil
}

func (l *Load) fill(i int) (err error) {
	n := &l.nodes[i]
	if !n.kind.isWritten() || kindOf(l.saved.At(i)) == 0 || l.planned[n.node] != nil { // of a shared node, the first entry counts
		return nil
	}
	if n.contents, err = l.contents(l.saved.At(i)); err == nil && n.was != nil {
		n.contents.Captured = n.was.contents.Captured
	}
	l.planned[n.node] = n.contents
	return err
}

func (l *Load) check(i int) error {
	n := l.nodes[i]
	if n.contents == nil {
		return nil
	}
	if !l.prototypesEnd(n.node) {
		return errors.New("its prototypes lead in a circle")
	}
	return l.script.heap.Check(n.node, *n.contents)
}

func (ls *Loads) prototypesEnd(n Node) bool {
	chain := map[Node]bool{}
	for ; n != nil && !ls.finished[n]; n = ls.prototypeOf(n) {
		if chain[n] {
			return false
		}
		chain[n] = true
	}
	maps.Copy(ls.finished, chain)
	return true
}

func (ls *Loads) prototypeOf(n Node) Node {
	if c := ls.planned[n]; c != nil {
		return c.Prototype.Node
	}
	for _, l := range ls.all {
		if len(l.nodes) > 0 && l.script.baseline().byNode[n] != nil {
			return l.script.baseline().byNode[n].contents.Prototype.Node
		}
	}
	return nil
}
