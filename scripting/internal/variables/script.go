package variables

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// A Script is the variables of one script that has loaded.
type Script struct {
	heap      Heap
	given     []Root
	declared  Declared
	loadedWas *graph // nil until needed; see baseline
}

// A Declared returns the file:line:column of a variable, or "". The variable is one that
// the function with a [FunctionLabel] captures or, with no label, a root. With no name, it
// returns the place of the function.
type Declared func(function string, file int, name string) string

// NewScript tells a heap that its script has loaded. Given has the roots that the host
// holds: the script's handlers, and what it was handed. Their names start with %.
func NewScript(heap Heap, given []Root, declared Declared) *Script {
	heap.Loaded()
	return &Script{heap: heap, given: given, declared: declared}
}

// Changed reports whether the variables may differ from what they were after loading.
func (s *Script) Changed() bool { return s.heap.Changed() }

// HeldAtLoad reports whether the script could reach a node when it had loaded.
func (s *Script) HeldAtLoad(n Node) bool { return s.baseline().byNode[n] != nil }

func (s *Script) baseline() *graph {
	if s.loadedWas == nil {
		s.heap.AsLoaded(func() {
			s.loadedWas = explore(slices.Concat(s.heap.Roots(), s.given), func(n Node) *Contents { return new(s.heap.Read(n)) })
		})
	}
	return s.loadedWas
}

// present returns what the script can reach now, with the handlers that it has registered
// since loading.
func (s *Script) present(handlers []Node) *graph {
	baseline := s.baseline()
	roots := slices.Clone(baseline.roots)
	for _, h := range handlers {
		roots = append(roots, Root{Name: "%later handler", Value: Value{Node: h}})
	}
	return explore(roots, func(n Node) *Contents {
		if was := baseline.byNode[n]; was != nil && !s.heap.MayHaveChanged(n) {
			return was.contents
		}
		return new(s.heap.Read(n))
	})
}

// Reset makes the variables what they were after loading.
func (s *Script) Reset() {
	for _, v := range s.changed() {
		s.heap.Write(v.node, *v.contents)
	}
}

// changed returns the vertices of the baseline that differ now, reachable or not.
func (s *Script) changed() (changed []*vertex) {
	if !s.heap.Changed() {
		return nil
	}
	for _, v := range s.baseline().vertices {
		if kind := v.contents.Kind; (kind.isWritten() || kind == Opaque) && s.heap.MayHaveChanged(v.node) && !v.contents.equal(new(s.heap.Read(v.node))) {
			changed = append(changed, v)
		}
	}
	return changed
}

// Explain returns the error for a node that cannot be saved, with the variable that leads
// to it. It returns nil if none does.
func (s *Script) Explain(u *Unsaveable, handlers []Node) error {
	g := s.present(handlers)
	if v := g.byNode[u.Node]; v != nil {
		return s.refuse(g, v, u.What)
	}
	return nil
}

// maxShownSteps bounds the path in a message.
const maxShownSteps = 8

// refuse names the last variable on the way to v, and the members from there on.
func (s *Script) refuse(g *graph, v *vertex, what string) error {
	var steps []string
	for ; v.parent != nil && (v.step.via != viaCaptured || v.parent.contents.Kind != Function || !isName(v.step.key)); v = v.parent {
		if v.step.index < 0 {
			steps = append(steps, "."+v.step.key)
		} else if v.step.via == "" {
			steps = append(steps, fmt.Sprintf("[%d]", v.step.index))
		}
	}
	slices.Reverse(steps)
	if len(steps) > maxShownSteps {
		steps = append(steps[:maxShownSteps], "…")
	}
	root := g.roots[v.root]
	var place, holder string
	switch {
	case v.parent != nil:
		place, holder = s.declared(v.parent.contents.Label, 0, v.step.key), "the variable "+v.step.key+strings.Join(steps, "")+" holds"
	case isName(root.Name):
		place, holder = s.declared("", root.File, root.Name), "the variable "+root.Name+strings.Join(steps, "")+" holds"
	case len(steps) == 0:
		place, holder = s.declared(v.contents.Label, 0, ""), "a handler is"
	default:
		place, holder = s.declared(v.contents.Label, 0, ""), "a handler holds"
	}
	if place != "" {
		place += ": "
	}
	return fmt.Errorf("%s%s %s, which cannot be saved", place, document.EscapeControls(holder), what)
}

func isName(name string) bool { return !strings.HasPrefix(name, "%") }

// A Host describes the nodes that only it understands. The result is undefined if there is
// nothing to say: for a Native, it then cannot be saved.
type Host interface {
	// Describe is asked about each Native and each whole View that was made after loading.
	Describe(n Node, c *Contents) value.Value
}

// A Remaker is the inverse of a [Host]. For a View, it may return nil to have a new one made.
type Remaker interface {
	Remake(c *Contents, described value.Value) (Node, error)
}
