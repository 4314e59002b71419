// Package inspect makes the three views of molen inspect: a file's summary, the state at a tick,
// and the history of a field. Each has a text and a JSON form.
package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A fact is one line of a summary, and one member of its JSON.
type fact struct {
	key  string
	data value.Value // undefined leaves the fact out
	text string      // "" leaves it to the JSON
}

// A Summary is what a file says of itself.
type Summary []fact

// JSON returns an object with a member for each fact.
func (f Summary) JSON() value.Value {
	members := make([]value.Member, len(f))
	for i, one := range f {
		members[i] = value.M(one.key, one.data)
	}
	return value.Object(members...)
}

func (f Summary) String() string {
	var text strings.Builder
	for _, one := range f {
		if one.data.Defined() && one.text != "" {
			fmt.Fprintf(&text, "%-11s %s\n", one.key+":", document.Escape(one.text))
		}
	}
	return text.String()
}

func textFact(key, text string) fact {
	if text == "" {
		return fact{}
	}
	return fact{key, value.String(text), text}
}

func dataFact(key string, data value.Value) fact { return fact{key, data, data.Brief()} }

func flagFact(key string, set bool, yes, no string) fact {
	if set {
		return fact{key, value.Bool(true), yes}
	}
	return fact{key, value.Bool(false), no}
}

// tallyFact counts how often each name occurs.
func tallyFact(key string, names []string) fact {
	counts := map[string]int{}
	for _, name := range names {
		counts[name]++
	}
	var members []value.Member
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), value.Compare) {
		members, parts = append(members, value.M(name, value.Int(counts[name]))), append(parts, fmt.Sprintf("%s ×%d", name, counts[name]))
	}
	if len(parts) == 0 {
		parts = []string{"none"}
	}
	return fact{key, value.Object(members...), strings.Join(parts, ", ")}
}

func commandsFact(commands []kernel.Command) fact {
	types := make([]string, len(commands))
	for i, c := range commands {
		types[i] = c.Type
	}
	return tallyFact("commands", types)
}

func identityFacts(id kernel.Identity) Summary {
	if id.StateFormat == 0 {
		return nil
	}
	return Summary{
		textFact("version", id.Version),
		{"systems", id.JSON().Get("systems"), strings.Join(id.Systems, ", ")},
		{"identity", id.JSON().Get("parts"), strings.Join(slices.Sorted(maps.Keys(id.Parts)), ", ")},
	}
}
