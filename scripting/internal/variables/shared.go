package variables

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/value"
)

// Scripts come to hold the same object through an event's payload, or a thrown value. Each
// script's list still has all that it holds, so that one loads even if another starts afresh.
// The entries that are one object have the same number in "same".

// Unchanged is [Script.Save] for a script that has nothing of its own to save.
func (s *Script) Unchanged() *Saved {
	return &Saved{saver: saver{Script: s, present: &graph{}, indexOf: map[Node]int{}}}
}

// A holding is a node that is new to some script.
type holding struct {
	node     Node
	contents *Contents
	holders  []*Saved
}

// MarkShared marks the nodes that more than one of a world's scripts hold.
func MarkShared(saves []*Saved) error {
	if len(saves) < 2 {
		return nil
	}
	var holdings []holding
	placeOf := map[Node]int{}
	for _, s := range saves {
		for _, n := range s.made {
			at, met := placeOf[n]
			if !met {
				at, placeOf[n] = len(holdings), len(holdings)
				holdings = append(holdings, holding{node: n, contents: s.present.byNode[n].contents})
			}
			holdings[at].holders = append(holdings[at].holders, s)
		}
	}
	if holdings == nil {
		return nil
	}
	for _, s := range saves {
		for _, at := range s.baseline().placesAmong(holdings, placeOf) {
			h := &holdings[at]
			h.holders = append(h.holders, s)
			i := s.index(h.node)
			if err := s.encodeListed(); err != nil {
				return err
			}
			if s.present.byNode[h.node] == nil && h.contents.Kind.isWritten() && !s.baseline().byNode[h.node].contents.equal(h.contents) {
				s.nodes[i] = s.nodes[i].With(value.M("changedElsewhere", value.Bool(true)))
			}
		}
	}
	holdings = slices.DeleteFunc(holdings, func(h holding) bool { return len(h.holders) < 2 })
	for number, h := range holdings {
		for _, s := range h.holders {
			i := s.indexOf[h.node]
			s.nodes[i] = s.nodes[i].With(value.M("same", value.Int(number)))
		}
	}
	return nil
}

// placesAmong returns the places of the holdings that g has, in order. It walks the shorter list.
func (g *graph) placesAmong(holdings []holding, placeOf map[Node]int) (places []int) {
	if len(holdings) < len(g.vertices) {
		for at, h := range holdings {
			if g.byNode[h.node] != nil {
				places = append(places, at)
			}
		}
		return places
	}
	for _, v := range g.vertices {
		if at, ok := placeOf[v.node]; ok {
			places = append(places, at)
		}
	}
	slices.Sort(places)
	return places
}

// A sharedNode is the first that was found or made for a number.
type sharedNode struct {
	loadedNode
	label  string
	engine any
}

// offer lets later entries with the same number be the node of entry i.
func (l *Load) offer(i int) {
	n, saved := l.nodes[i], l.saved.At(i)
	number, marked := saved.Get("same").Int()
	if _, taken := l.shared[number]; !marked || taken || n.node == nil {
		return
	}
	label := saved.Get("label").Text()
	if n.was != nil {
		label = n.was.contents.Label
		if kindOf(saved) == 0 && !saved.Get("changedElsewhere").Bool() {
			l.planned[n.node] = n.was.contents
		}
	}
	l.shared[number] = sharedNode{n, label, l.engine}
}

var errSharedAcrossEngines = errors.New("another script holds this object too, but only one of the two is compiled; load the save with --interpret")

// adopt makes entry i the node that has been offered for its number, if there is one of its kind.
func (l *Load) adopt(i int) (adopted bool, err error) {
	saved := l.saved.At(i)
	number, marked := saved.Get("same").Int()
	first, ok := l.shared[number]
	switch {
	case !marked || !ok || first.kind != kindOf(saved) || first.kind.isWritten() && first.label != saved.Get("label").Text():
		return false, nil
	case first.engine == l.engine:
		l.nodes[i] = first.loadedNode
		return true, nil
	case first.kind.isWritten() && !saved.Get("closed").Bool():
		return false, errSharedAcrossEngines
	}
	return false, nil // it cannot change, so a copy will do
}
