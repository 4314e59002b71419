package scripting

import (
	"fmt"
	"math"
	"strings"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// How much of a variable a [Visit] shows.
const (
	peekDepth = 4   // levels
	peekWidth = 32  // parts of one object or list
	peekParts = 200 // in all
	peekBytes = 200 // of one string or key
)

// A peek shows one value without running any of a script's code. What it has to leave out,
// or what JSON cannot hold, makes the data that it returns undefined.
type peek[V any] struct {
	js    engine.Engine[V]
	parts int
}

func (p *peek[V]) show(v V, depth int) (text string, data value.Value) {
	seen := p.js.Peek(v, peekWidth)
	if seen.Form == engine.FormData && seen.Data.Kind() >= value.KindArray {
		seen = p.partsOf(seen.Data)
	}
	switch seen.Form {
	case engine.FormData:
		return showPrimitive(seen.Data)
	case engine.FormFunction:
		return "[Function]", data
	case engine.FormOpaque:
		return shorten(seen.Label), data
	}
	if depth >= peekDepth {
		seen.Parts = nil
	}
	return p.showParts(seen, depth)
}

func (p *peek[V]) partsOf(view value.Value) engine.Peeked[V] {
	seen := engine.Peeked[V]{Form: engine.FormList, Len: view.Len()}
	if view.Kind() == value.KindObject {
		seen.Form = engine.FormObject
	}
	for i := range min(view.Len(), peekWidth) {
		part := engine.Part[V]{Value: p.js.View(view.At(i))}
		if seen.Form == engine.FormObject {
			part.Key = view.Key(i)
		}
		seen.Parts = append(seen.Parts, part)
	}
	return seen
}

func (p *peek[V]) showParts(seen engine.Peeked[V], depth int) (text string, data value.Value) {
	var items []string
	var members []value.Member
	for i := 0; i < len(seen.Parts) && p.parts < peekParts; i++ {
		p.parts++
		part, item, held := seen.Parts[i], "[Getter]", value.Value{}
		if !part.Accessor {
			item, held = p.show(part.Value, depth+1)
		}
		switch seen.Form {
		case engine.FormObject:
			item = shorten(part.Key) + ": " + item
		case engine.FormMap:
			i++
			mapped, _ := p.show(seen.Parts[i].Value, depth+1)
			item += " => " + mapped
		}
		items = append(items, item)
		if held.Defined() && len(part.Key) <= peekBytes {
			members = append(members, value.M(part.Key, held))
		}
	}
	if more := seen.Len - len(items); more > 0 {
		items = append(items, fmt.Sprintf("…%d more", more))
	}
	text, whole := strings.Join(items, ", "), len(members) == seen.Len
	switch {
	case seen.Label != "":
		return shorten(seen.Label) + " {" + text + "}", data
	case seen.Form == engine.FormList && whole:
		return "[" + text + "]", value.ArrayOf(len(members), func(i int) value.Value { return members[i].Value })
	case seen.Form == engine.FormList:
		return "[" + text + "]", data
	case whole:
		data = value.Object(members...)
	}
	return "{" + text + "}", data
}

func showPrimitive(v value.Value) (text string, data value.Value) {
	switch f := v.Float(); {
	case !v.Defined():
		return "undefined", data
	case len(v.Text()) > peekBytes:
		return value.String(shorten(v.Text())).String(), data
	case v.Kind() != value.KindNumber:
	case math.IsNaN(f):
		return "NaN", data
	case math.IsInf(f, 1):
		return "Infinity", data
	case math.IsInf(f, -1):
		return "-Infinity", data
	case f == 0 && math.Signbit(f):
		return "-0", v
	}
	return v.String(), v
}

func shorten(text string) string {
	if len(text) <= peekBytes {
		return text
	}
	return strings.ToValidUTF8(text[:peekBytes], "") + "…"
}
