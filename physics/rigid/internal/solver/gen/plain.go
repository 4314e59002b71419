package main

import (
	"fmt"
	"strings"
)

var expressions = map[string]string{
	"add": "(%s + %s)", "sub": "(%s - %s)", "mul": "float32(%s * %s)", "div": "float32(%s / %s)", "sqrt": "root(%s)",
	"min": "lesser(%s, %s)", "max": "greater(%s, %s)", "less": "(%s < %s)", "pick": "pick(%[3]s, %[2]s, %[1]s)",
}

// transcribe writes a kernel as a Go loop over the lanes in use.
func transcribe(name, over string, nodes []*node) string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	uses, text := map[*node]int{}, map[*node]string{}
	for _, n := range nodes {
		for _, arg := range n.args {
			uses[arg]++
		}
	}
	inline := inlinable(nodes, uses)
	line("\nfunc %s(b *%s, in *shared) {\nfor l := range min(int(b.used), width) {", name, over)
	for i, n := range nodes {
		args := make([]any, len(n.args))
		for k, arg := range n.args {
			args[k] = text[arg]
		}
		switch n.kind {
		case compute:
			text[n] = fmt.Sprintf(expressions[n.op], args...)
		case constant:
			text[n] = fmt.Sprintf("float32(%v)", n.value)
		case column, fetch:
			text[n] = n.place
		case variable:
			text[n] = text[n.args[0]]
		case assign:
			line("%s = %s", args[0], bare(text[n.args[1]]))
		case store:
			line("%s = %s", n.place, bare(text[n.args[0]]))
		case verbatim:
			line("%s", strings.Join(n.lines, "\n"))
		case openLoop:
			line("for k := range min(int(b.count), len(b.points)) {\np := &b.points[k]")
		case closeLoop:
			line("}")
		}
		if n.kind < assign && !inline[n] {
			line("v%d := %s", i, bare(text[n]))
			text[n] = fmt.Sprint("v", i)
		}
	}
	line("}\n}")
	return out.String()
}

// inlinable finds the values that need no name: those that cannot change, and those
// used once, before the next assignment or loop.
func inlinable(nodes []*node, uses map[*node]int) map[*node]bool {
	inline, stretch, now := map[*node]bool{}, map[*node]int{}, 0
	for _, n := range nodes {
		stretch[n], inline[n] = now, n.kind == constant || n.kind == column
		for _, arg := range n.args {
			if arg.kind == compute && uses[arg] == 1 && stretch[arg] == now {
				inline[arg] = true
			}
		}
		if n.kind == assign || n.kind == openLoop || n.kind == closeLoop {
			now++
		}
	}
	return inline
}

// bare drops the outer parentheses of a sum, a difference or a comparison.
func bare(expression string) string {
	if expression[0] == '(' {
		return expression[1 : len(expression)-1]
	}
	return expression
}
