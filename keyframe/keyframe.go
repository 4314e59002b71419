package keyframe

import (
	"bytes"
	"slices"

	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// The members of "plugins" that belong to the file and not to a provider.
const (
	formatKey   = "$format"
	contentKey  = "$content"
	identityKey = "$identity"
	matchKey    = "$match"
	partialKey  = "$partial"
)

// A Keyframe is the whole state of a world between two ticks. It never changes,
// so it can be loaded into any number of worlds.
type Keyframe struct {
	doc     value.Value
	state   *kernel.State
	content Content
	match   kernel.Match // less the seed
}

// Take returns a keyframe of w. It fails inside a step, and after a fault.
func Take(w *kernel.World) (*Keyframe, error) {
	s, err := w.Save()
	if err != nil {
		return nil, err
	}
	return Of(w, s), nil
}

// Of returns the keyframe of a state that w has had, such as [kernel.Snapshot.Save]
// gives. The keyframe keeps s.
func Of(w *kernel.World, s *kernel.State) *Keyframe {
	content, match := ContentOf(w), w.Match()
	match.Seed = value.Value{}
	var setup value.Value
	if doc := match.JSON(); doc.Len() > 0 {
		setup = doc
	}
	plugins := s.Providers.With(
		value.M(contentKey, content.JSON()),
		value.M(identityKey, w.Identity().JSON()),
		value.M(matchKey, setup),
		value.M(formatKey, value.Int(kernel.StateFormat)),
	)
	return &Keyframe{state: s, content: content, match: match, doc: documentOf(s, w.TickRate(), w.Seed(), tooling.Of(w).RandJSON(), plugins)}
}

func documentOf(s *kernel.State, tickRate int, seed, rng, plugins value.Value) value.Value {
	words := value.ArrayOf(len(s.Rand), func(i int) value.Value { return value.Int(s.Rand[i]) })
	entities := make([]value.Member, len(s.Entities))
	for i, e := range s.Entities {
		entities[i] = value.M(e.ID, e.Components)
	}
	return value.Object(
		value.M("kind", value.String("keyframe")),
		value.M("v", value.Int(1)),
		value.M("engine", value.String(version.Engine)),
		value.M("tick", value.Int(s.Tick)),
		value.M("tickRate", value.Int(tickRate)),
		value.M("seed", seed),
		value.M("nextEntitySeq", value.Int(s.NextEntity)),
		value.M("entityOrder", value.ArrayOf(len(entities), func(i int) value.Value { return value.String(entities[i].Key) })),
		value.M("commands", commandsJSON(s)),
		value.M("rng", rng.With(value.M("state", words))),
		value.M("entities", value.Object(entities...)),
		value.M("plugins", plugins),
	)
}

func commandsJSON(s *kernel.State) value.Value {
	highest := make([]value.Member, len(s.Senders))
	for i, sender := range s.Senders {
		highest[i] = value.M(sender.Source, value.Int(sender.HighestSeq))
	}
	return value.Object(
		value.M("pending", value.ArrayOf(len(s.Pending), func(i int) value.Value { return s.Pending[i].JSON() })),
		value.M("highestSeq", value.Object(highest...)),
		value.M("latePolicy", value.String(string(s.Late))),
	)
}

// JSON returns the keyframe's document.
func (k *Keyframe) JSON() value.Value { return k.doc }

// Bytes returns the keyframe's file: indented JSON with a final newline.
func (k *Keyframe) Bytes() []byte {
	// Room for entities like a few of them saves copying a large file as it grows.
	const samples, indent = 64, 3
	size, entities := 0, k.state.Entities
	for i := 0; i < samples && len(entities) > samples*samples; i++ {
		text := entities[i*(len(entities)/samples)].Components.AppendIndented(nil)
		size += min(len(text)+2*indent*bytes.Count(text, []byte("\n")), 1024) + 2*len(entities[i].ID)
	}
	room := min(int64(size)*int64(len(entities)/samples), textfile.MaxBytes)
	return append(k.doc.AppendIndented(make([]byte, 0, room)), '\n')
}

// Tick returns the number of the tick that runs next.
func (k *Keyframe) Tick() int64 { return k.state.Tick }

// Config returns the seed, tick rate and match of the world that was saved.
func (k *Keyframe) Config() kernel.Config {
	rate, _ := k.doc.Get("tickRate").Int()
	match := k.match
	match.Seats = slices.Clone(match.Seats)
	return kernel.Config{Seed: k.doc.Get("seed"), TickRate: int(rate), Match: match}
}

// Content returns the content identity of the world that was saved.
func (k *Keyframe) Content() Content { return k.content.clone() }

// Identity returns the identity of the world that was saved. It is zero in a
// keyframe from Molen JS.
func (k *Keyframe) Identity() kernel.Identity {
	return kernel.IdentityFromJSON(k.doc.Get("plugins").Get(identityKey))
}

// State returns the state in the keyframe, for [kernel.World.Load].
func (k *Keyframe) State() *kernel.State {
	s := k.ownState()
	s.Entities, s.Pending, s.Senders = slices.Clone(s.Entities), slices.Clone(s.Pending), slices.Clone(s.Senders)
	return s
}

// ownState shares the keyframe's slices, and leaves out the file's members of "plugins".
func (k *Keyframe) ownState() *kernel.State {
	s := *k.state
	s.Providers = s.Providers.With(value.Member{Key: formatKey}, value.Member{Key: contentKey}, value.Member{Key: identityKey}, value.Member{Key: matchKey})
	return &s
}
