package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A fact is one line of a summary, and one member of its JSON.
type fact struct {
	key  string
	data value.Value // undefined leaves the fact out
	text string      // "" leaves it to the JSON
}

type facts []fact

func (f facts) json() value.Value {
	members := make([]value.Member, len(f))
	for i, one := range f {
		members[i] = value.M(one.key, one.data)
	}
	return value.Object(members...)
}

func (f facts) String() string {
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

func identityFacts(id kernel.Identity) facts {
	if id.StateFormat == 0 {
		return nil
	}
	return facts{
		textFact("version", id.Version),
		{"systems", id.JSON().Get("systems"), strings.Join(id.Systems, ", ")},
		{"identity", id.JSON().Get("parts"), strings.Join(slices.Sorted(maps.Keys(id.Parts)), ", ")},
	}
}

// componentNames has a name once for each entity that holds it.
func componentNames(entities []kernel.Entity) (names []string) {
	for _, e := range entities {
		for name := range e.Components.Members() {
			names = append(names, name)
		}
	}
	return names
}

func (k keyframeSubject) summary() facts {
	doc, state := k.JSON(), k.State()
	return append(facts{
		textFact("kind", "keyframe"),
		textFact("engine", doc.Get("engine").Text()),
		dataFact("seed", doc.Get("seed")),
		dataFact("tickRate", doc.Get("tickRate")),
		dataFact("tick", doc.Get("tick")),
		flagFact("loadable", !k.NeedsReplay(), "", "no, since a script declares no checkpoint"),
		dataFact("entities", value.Int(len(state.Entities))),
		tallyFact("components", componentNames(state.Entities)),
		commandsFact(state.Pending),
	}, identityFacts(k.Identity())...)
}

func (x fixtureSubject) summary() facts {
	first, last := x.span()
	summary := facts{
		textFact("kind", "fixture"),
		textFact("engine", x.f.Engine),
		textFact("scene", x.f.Scene),
		dataFact("overlays", x.f.doc.Get("overlays")),
		dataFact("seed", x.f.Seed),
		{"ticks", value.Int(x.f.Ticks), fmt.Sprintf("%d, from %d to %d", x.f.Ticks, first, last)},
		{"firstTick", value.Int(first), ""},
		flagFact("keyframe", x.f.Keyframe != nil, "it starts from one", ""),
		commandsFact(x.f.Commands),
	}
	e := x.f.Expected
	if e == nil {
		return append(summary, flagFact("recorded", false, "", "not yet; molen replay --record does that"))
	}
	hashes := "the final hash only"
	if len(e.TickHashes) > 0 {
		hashes = fmt.Sprintf("with %d per-tick hashes", len(e.TickHashes))
	}
	return append(summary, flagFact("recorded", true, hashes, ""), fact{"tickHashes", value.Int(len(e.TickHashes)), ""},
		dataFact("events", x.f.doc.Get("expected").Get("eventCount")), textFact("hash", e.StateHash))
}

func (r recordingSubject) summary() facts {
	s := r.Summary()
	length := (time.Duration(s.Steps) * time.Second / time.Duration(max(s.TickRate, 1))).Round(10 * time.Millisecond)
	summary := facts{
		textFact("kind", "recording"),
		textFact("engine", s.Engine),
		textFact("platform", s.Platform),
		dataFact("seed", s.Seed),
		dataFact("tickRate", value.Int(s.TickRate)),
		{"ticks", value.Int(s.Steps), fmt.Sprintf("%d, from %d to %d (%v)", s.Steps, s.FirstTick, s.EndTick, length)},
		{"firstTick", value.Int(s.FirstTick), ""},
		{"endTick", value.Int(s.EndTick), ""},
		dataFact("keyframes", value.Int(s.Keyframes)),
		{"resets", value.Int(s.Resets), ""},
		flagFact("trace", s.Trace, "yes", "no"),
		flagFact("complete", s.Complete, "yes", "no, it was cut short"),
		textFact("hash", s.StateHash),
		dataFact("notes", s.Notes),
	}
	if s.Origin != "" {
		summary = append(summary, textFact("origin", s.Origin), dataFact("match", s.Match.JSON()), flagFact("disputed", s.Disputed, "yes", "no"))
	}
	return append(summary, identityFacts(s.Identity)...)
}
