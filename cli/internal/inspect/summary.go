package inspect

import (
	"fmt"
	"time"

	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// Keyframe summarises a keyframe.
func Keyframe(k *keyframe.Keyframe) Summary {
	doc, state := k.JSON(), k.State()
	return append(Summary{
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

// Fixture summarises a fixture, which was read from doc and starts at the tick first.
func Fixture(f *replay.Fixture, doc value.Value, first int64) Summary {
	summary := Summary{
		textFact("kind", "fixture"),
		textFact("engine", f.Engine),
		textFact("scene", f.Scene),
		dataFact("overlays", doc.Get("overlays")),
		dataFact("seed", f.Seed),
		{"ticks", value.Int(f.Ticks), fmt.Sprintf("%d, from %d to %d", f.Ticks, first, first+f.Ticks)},
		{"firstTick", value.Int(first), ""},
		flagFact("keyframe", f.Keyframe != nil, "it starts from one", ""),
		commandsFact(f.Commands),
	}
	e := f.Expected
	if e == nil {
		return append(summary, flagFact("recorded", false, "", "not yet; molen replay --record does that"))
	}
	hashes := "the final hash only"
	if len(e.TickHashes) > 0 {
		hashes = fmt.Sprintf("with %d per-tick hashes", len(e.TickHashes))
	}
	return append(summary, flagFact("recorded", true, hashes, ""), fact{"tickHashes", value.Int(len(e.TickHashes)), ""},
		dataFact("events", doc.Get("expected").Get("eventCount")), textFact("hash", e.StateHash))
}

// Recording summarises a recording.
func Recording(s replay.Summary) Summary {
	length := (time.Duration(s.Steps) * time.Second / time.Duration(max(s.TickRate, 1))).Round(10 * time.Millisecond)
	summary := Summary{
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
