package keyframe

import (
	"slices"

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
	header   value.Value   // the document, with "entities" empty
	state    *kernel.State // less the entities
	entities *entities
	content  Content
	match    kernel.Match // less the seed
}

// Take returns a keyframe of w. It fails inside a step, and after a fault.
func Take(w *kernel.World) (*Keyframe, error) {
	s, members, err := tooling.Of(w).SavePacked()
	if err != nil {
		return nil, err
	}
	return keyframeOf(w, s, &entities{members: members}), nil
}

// Of returns the keyframe of a state that w has had, such as [kernel.Snapshot.Save]
// gives. The keyframe keeps s.
func Of(w *kernel.World, s *kernel.State) *Keyframe {
	rest := *s
	rest.Entities = nil
	return keyframeOf(w, &rest, entitiesOfList(s.Entities))
}

func keyframeOf(w *kernel.World, s *kernel.State, all *entities) *Keyframe {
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
	header := headerOf(s, all, w.TickRate(), w.Seed(), tooling.Of(w).RandJSON(), plugins)
	return &Keyframe{header: header, state: s, entities: all, content: content, match: match}
}

func headerOf(s *kernel.State, all *entities, tickRate int, seed, rng, plugins value.Value) value.Value {
	words := value.ArrayOf(len(s.Rand), func(i int) value.Value { return value.Int(s.Rand[i]) })
	return value.Object(
		value.M("kind", value.String("keyframe")),
		value.M("v", value.Int(1)),
		value.M("engine", value.String(version.Engine)),
		value.M("tick", value.Int(s.Tick)),
		value.M("tickRate", value.Int(tickRate)),
		value.M("seed", seed),
		value.M("nextEntitySeq", value.Int(s.NextEntity)),
		value.M("entityOrder", value.ArrayOf(all.members.Len(), func(i int) value.Value { return value.String(all.members.Key(i)) })),
		value.M("commands", commandsJSON(s)),
		value.M("rng", rng.With(value.M("state", words))),
		value.M(entitiesKey, value.Object()),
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

// JSON returns the keyframe's document. For a large world that takes much memory, which
// [Keyframe.WriteTo] and [Keyframe.Header] do not.
func (k *Keyframe) JSON() value.Value {
	return k.header.With(value.M(entitiesKey, k.entities.object()))
}

// Header returns the keyframe's document with nothing under "entities".
func (k *Keyframe) Header() value.Value { return k.header }

// Tick returns the number of the tick that runs next.
func (k *Keyframe) Tick() int64 { return k.state.Tick }

// Config returns the seed, tick rate and match of the world that was saved.
func (k *Keyframe) Config() kernel.Config {
	rate, _ := k.header.Get("tickRate").Int()
	match := k.match
	match.Seats = slices.Clone(match.Seats)
	return kernel.Config{Seed: k.header.Get("seed"), TickRate: int(rate), Match: match}
}

// Content returns the content identity of the world that was saved.
func (k *Keyframe) Content() Content { return k.content.clone() }

// Identity returns the identity of the world that was saved. It is zero in a
// keyframe from Molen JS.
func (k *Keyframe) Identity() kernel.Identity {
	return kernel.IdentityFromJSON(k.header.Get("plugins").Get(identityKey))
}

// Queue returns the commands of [Keyframe.State] that wait to run, and who has sent any.
func (k *Keyframe) Queue() (pending []kernel.Command, senders []kernel.Sender) {
	return slices.Clone(k.state.Pending), slices.Clone(k.state.Senders)
}

// State returns the state in the keyframe, for [kernel.World.Load].
func (k *Keyframe) State() *kernel.State {
	s := k.ownState()
	s.Entities = slices.Clone(k.entities.list())
	s.Pending, s.Senders = k.Queue()
	return s
}

// ownState shares the keyframe's slices, and leaves out the entities and the file's members of "plugins".
func (k *Keyframe) ownState() *kernel.State {
	s := *k.state
	s.Providers = s.Providers.With(value.Member{Key: formatKey}, value.Member{Key: contentKey}, value.Member{Key: identityKey}, value.Member{Key: matchKey})
	return &s
}
