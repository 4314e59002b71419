package typings

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
)

// A namespace holds verbs, and further namespaces.
type namespace struct {
	verbs  map[string]tooldata.Signature
	nested map[string]*namespace
}

func (n *namespace) add(name string, signature tooldata.Signature) {
	if n.verbs == nil {
		n.verbs, n.nested = map[string]tooldata.Signature{}, map[string]*namespace{}
	}
	prefix, rest, dotted := strings.Cut(name, ".")
	if !dotted {
		n.verbs[name] = signature
		return
	}
	if n.nested[prefix] == nil {
		n.nested[prefix] = &namespace{}
	}
	n.nested[prefix].add(rest, signature)
}

func (n *namespace) String() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(n.verbs)) {
		s := n.verbs[name]
		b.WriteString(comment(s.Doc) + property(name) + "(" + parameters(s.Parameters) + "): " + operand(s.Result) + ";\n")
	}
	for _, name := range slices.Sorted(maps.Keys(n.nested)) {
		b.WriteString("readonly " + property(name) + ": " + n.nested[name].String() + ";\n")
	}
	return block(b.String())
}

const reserved = " await break case catch class const continue debugger default delete do else enum export extends false finally" +
	" for function if implements import in instanceof interface let new null package private protected public return static" +
	" super switch this throw true try typeof var void while with yield arguments eval "

func parameters(list []tooldata.Operand) string {
	texts := make([]string, len(list))
	omissible := true
	for i, p := range slices.Backward(list) {
		if !identifier.MatchString(p.Name) {
			p.Name = "argument" + strconv.Itoa(i+1)
		} else if strings.Contains(reserved, " "+p.Name+" ") {
			p.Name += "_"
		}
		if omissible = omissible && p.Optional; omissible {
			texts[i] = p.Name + "?: " + typeOf(p.Schema)
		} else {
			texts[i] = p.Name + ": " + operand(&p)
		}
	}
	return strings.Join(texts, ", ")
}

func operand(o *tooldata.Operand) string {
	switch {
	case o == nil:
		return "void"
	case o.Optional:
		return union([]string{typeOf(o.Schema), "undefined"})
	}
	return typeOf(o.Schema)
}
