package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A History picks one field's changes from all the writes of a run. It
// matches by text, since an id and a component's name may themselves hold dots.
type History struct {
	target  string
	changes []change
	holder  replay.Write // the latest write in which the field was there

	// How far the target leads in this run, and the names that could follow.
	reached string
	next    map[string]bool
	length  int // the greatest, if it leads to an array
}

// A change is a write with the field's value, not the component's.
type change struct {
	replay.Write
	at string // the file:line of a script's write
}

// NewHistory follows ID.COMPONENT[.FIELD].
func NewHistory(target string) *History { return &History{target: strings.TrimPrefix(target, "#")} }

// Found reports whether the field has been there in any write.
func (h *History) Found() bool { return len(h.changes) > 0 }

// Visit takes the run's next write.
func (h *History) Visit(w replay.Write) error {
	id := cmp.Or(w.Entity, keyframe.WorldEntity)
	h.offer("", id)
	rest, ours := strings.CutPrefix(h.target, id+".")
	switch {
	case !ours:
	case w.Component == "" && w.Entity == h.holder.Entity: // it went, or came anew
		h.note(w, value.Value{}, nil)
	case w.Component != "":
		h.offer(id, w.Component)
		if path, ours := strings.CutPrefix(rest, w.Component); ours && (path == "" || path[0] == '.' || path[0] == '[') {
			keys := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(".[]", r) })
			v, keys := h.follow(id+"."+w.Component, w.Value, keys)
			if v.Defined() {
				h.holder = w
			}
			if w.Entity == h.holder.Entity && w.Component == h.holder.Component {
				h.note(w, v, keys)
			}
		}
	}
	return nil
}

// follow returns what a path such as pos, 1 leads to in v, which is named at. It also
// returns the path of what a write must change for that: the array, if it is a length.
func (h *History) follow(at string, v value.Value, path []string) (_ value.Value, written []string) {
	for _, key := range path {
		isArray := v.Kind() == value.KindArray
		index, err := strconv.Atoi(key)
		for i := 0; !isArray && len(h.changes) == 0 && i < v.Len(); i++ {
			h.offer(at, v.Key(i))
		}
		if isArray && v.Len() > 0 { // one index stands for all, which may be millions
			h.offer(at, strconv.Itoa(min(max(index, 0), v.Len()-1)))
			if h.reached == at {
				h.length = max(h.length, v.Len())
			}
		}
		if isArray && err == nil {
			v, written = v.At(index), append(written, key)
		} else if isArray && key == "length" {
			v = value.Int(v.Len())
		} else {
			v, written = v.Get(key), append(written, key)
		}
		at += "." + key
	}
	return v, written
}

// offer remembers a name for the error, until the field is found.
func (h *History) offer(at, name string) {
	if len(h.changes) > 0 || len(at) < len(h.reached) {
		return
	}
	if h.next == nil || at != h.reached {
		h.reached, h.next, h.length = at, map[string]bool{}, 0
	}
	h.next[name] = true
}

func (h *History) note(w replay.Write, v value.Value, path []string) {
	var last value.Value
	if n := len(h.changes); n > 0 {
		last = h.changes[n-1].Value
	}
	if w.Value = v; !value.Identical(last, v) {
		h.changes = append(h.changes, change{w, w.At(path...)})
	}
}

// Missing says how far the name of a field that was not found leads.
func (h *History) Missing() error {
	dotted := strings.NewReplacer("[", ".", "]", "").Replace(h.target)
	missing, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(dotted, h.reached), "."), ".")
	if h.next[missing] {
		return fmt.Errorf("%s is never there: %s has nothing inside it", h.target, strings.TrimPrefix(h.reached+"."+missing, "."))
	}
	hint := spell.Suffix(missing, slices.Sorted(maps.Keys(h.next)))
	if _, err := strconv.Atoi(missing); err == nil && h.length > 0 {
		hint = fmt.Sprintf("; its last index is %d", h.length-1)
	}
	if h.reached == "" {
		return fmt.Errorf("the run never has an entity %q%s", missing, hint)
	}
	return fmt.Errorf("%s never has %q%s", h.reached, missing, hint)
}

func (h *History) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "tick\twriter\t%s\n", document.Escape(h.target))
	for _, w := range h.changes {
		fmt.Fprintf(table, "%d\t%s\t%s\n", w.Tick, document.Escape(playback.Describe(w.Writer, w.at)), document.Escape(orAbsent(w.Value)))
	}
	_ = table.Flush() // a builder cannot fail
	return text.String()
}

// JSON returns the field's name and its changes.
func (h *History) JSON() value.Value {
	return value.Object(value.M("field", value.String(h.target)), value.M("changes", value.ArrayOf(len(h.changes), func(i int) value.Value {
		w := h.changes[i]
		return value.Object(value.M("tick", value.Int(w.Tick)), value.M("system", textFact("system", w.Writer.System).data),
			value.M("script", textFact("script", w.Writer.Script).data), value.M("at", textFact("at", w.at).data), value.M("value", w.Value))
	})))
}
