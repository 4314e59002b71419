package backtrack

import (
	"unicode"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2"
)

// maxChoices bounds memory: the choices that may wait to be tried.
const maxChoices = 1 << 20

// A task is what is left of a match, as a list that choices share.
type task struct {
	node  *node
	turns int // parts, alternatives or repeats done
	from  int // where the repeat's latest turn, or the group, began
	next  *task
}

// A capture is a group's latest match, and the captures made before it.
type capture struct {
	index, from, to int
	earlier         *capture
}

// A thread is one way to go on.
type thread struct {
	todo     *task
	at       int
	captures *capture
}

type run struct {
	*Pattern
	text  []rune
	left  int64
	start int
}

// Cost returns the moves needed to find the first match at or after start in
// text. It gives up at budget, and returns that.
func (p *Pattern) Cost(text []rune, start int, budget int64) int64 {
	r := run{p, text, budget, start}
	whole := &task{node: p.root}
	for ; start <= len(text) && r.left > 0; start++ {
		if _, ok := r.match(thread{todo: whole, at: start}, 1); ok {
			break
		}
	}
	return budget - max(r.left, 0)
}

// match runs t forward or, with a direction of -1, backward.
func (r *run) match(t thread, direction int) (thread, bool) {
	var choices []thread
	for t.todo != nil {
		if r.left--; r.left <= 0 || len(choices) > maxChoices {
			r.left = 0
			return t, false
		}
		if !r.move(&t, &choices, direction) {
			if len(choices) == 0 {
				return t, false
			}
			t, choices = choices[len(choices)-1], choices[:len(choices)-1]
		}
	}
	return t, true
}

func (r *run) move(t *thread, choices *[]thread, direction int) bool {
	now := t.todo
	n := now.node
	t.todo = now.next
	again := func() *task { return &task{n, now.turns + 1, t.at, now.next} }
	switch n.kind {
	case character:
		c, width := r.read(t.at, direction)
		t.at += width * direction
		return width > 0 && n.set.has(c)
	case sequence:
		if i := now.turns; i < len(n.parts) {
			if direction < 0 {
				i = len(n.parts) - 1 - i
			}
			t.todo = &task{node: n.parts[i], next: again()}
		}
	case choice:
		if now.turns+1 < len(n.parts) {
			*choices = append(*choices, thread{again(), t.at, t.captures})
		}
		t.todo = &task{node: n.parts[now.turns], next: now.next}
	case repeat:
		if now.turns == n.max || now.turns > n.min && now.from == t.at {
			break
		}
		turn, other := &task{node: n.parts[0], next: again()}, now.next
		if now.turns >= n.min {
			if n.lazy {
				turn, other = other, turn
			}
			*choices = append(*choices, thread{other, t.at, t.captures})
		}
		t.todo = turn
	case group:
		if now.turns == 0 {
			t.todo = &task{node: n.parts[0], next: again()}
		} else {
			t.captures = &capture{n.index, min(now.from, t.at), max(now.from, t.at), t.captures}
		}
	case look:
		return r.look(n, t, direction)
	case anchor:
		return r.anchored(n, t.at)
	case reference:
		return r.repeats(n, t, direction)
	case captured:
		return r.latest(n, t) != nil
	}
	return true
}

func (r *run) look(n *node, t *thread, direction int) bool {
	if n.behind {
		direction = -1
	} else if !n.atomic {
		direction = 1
	}
	end, ok := r.match(thread{&task{node: n.parts[0]}, t.at, t.captures}, direction)
	if ok {
		t.captures = end.captures
	}
	if ok && n.atomic {
		t.at = end.at
	}
	return ok != n.negated
}

// read returns the character after or before a place; its width is 0 at an end.
func (r *run) read(at, direction int) (c rune, width int) {
	if r.unicode {
		if i := min(at, at+2*direction); i >= 0 && i+1 < len(r.text) {
			if c := utf16.DecodeRune(r.text[i], r.text[i+1]); c != unicode.ReplacementChar {
				return c, 2
			}
		}
	}
	if i := min(at, at+direction); i >= 0 && i < len(r.text) {
		return r.text[i], 1
	}
	return -1, 0
}

func (r *run) anchored(n *node, at int) bool {
	before, _ := r.read(at, -1)
	after, _ := r.read(at, 1)
	edge := func(c rune) bool {
		return c < 0 || n.options&regexp2.Multiline != 0 && (c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029)
	}
	word := func(c rune) bool { return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
	switch n.name {
	case "^":
		return edge(before)
	case "$":
		return edge(after)
	case `\A`:
		return at == 0
	case `\G`:
		return at == r.start
	case `\z`, `\Z`:
		return after < 0
	}
	return (word(before) != word(after)) == (n.name == `\b`)
}

// latest returns the last match of the group that n refers to, or nil.
func (r *run) latest(n *node, t *thread) *capture {
	index := n.index
	if index == 0 {
		index = r.names[n.name]
	}
	c := t.captures
	for ; c != nil && c.index != index; c = c.earlier {
		r.left--
	}
	return c
}

// repeats matches a back reference.
func (r *run) repeats(n *node, t *thread, direction int) bool {
	c := r.latest(n, t)
	if c == nil {
		return true
	}
	wanted := r.text[c.from:c.to]
	from := min(t.at, t.at+direction*len(wanted))
	if from < 0 || from+len(wanted) > len(r.text) {
		return false
	}
	for i, unit := range wanted {
		r.left--
		if found := r.text[from+i]; found != unit && (n.options&regexp2.IgnoreCase == 0 || unicode.ToUpper(found) != unicode.ToUpper(unit)) {
			return false
		}
	}
	t.at += direction * len(wanted)
	return true
}
