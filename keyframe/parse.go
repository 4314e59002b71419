package keyframe

import (
	"strconv"
	"strings"
	"unsafe"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/state/packed"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Parse reads the bytes of a keyframe's file.
func Parse(data []byte) (*Keyframe, error) {
	text, err := textfile.DecodeString(unsafe.String(unsafe.SliceData(data), len(data))) // the keyframe keeps none of it
	if err != nil {
		return nil, err
	}
	k, _, err := ParseDocument(text)
	return k, err
}

// ParseDocument is [Parse] for text, and also gives the warnings of [value.ParseDocument].
// The keyframe does not keep the text.
func ParseDocument(text string) (k *Keyframe, warnings []string, err error) {
	sound := true
	header, members, warnings, err := packed.Parse(text, entitiesKey, func(components value.Value) {
		sound = sound && document.IsComponentMap(components)
	})
	if err != nil {
		return nil, nil, err
	}
	if sound && warnings == nil && document.Check("keyframe", header) == nil {
		k = &Keyframe{header: header, entities: &entities{members: members}}
		if k.read() == nil {
			return k, nil, nil
		}
	}
	// A report lists the issues of the whole document in order, and of repeated keys the last counts.
	doc, warnings, _ := value.ParseDocument(strings.Clone(text))
	k, err = FromJSON(doc)
	return k, warnings, err
}

// FromJSON checks a keyframe's document, all but the components, which only a
// world can judge.
func FromJSON(doc value.Value) (*Keyframe, error) {
	if err := document.Check("keyframe", doc); err != nil {
		return nil, err
	}
	k := &Keyframe{header: doc.With(value.M(entitiesKey, value.Object())), entities: entitiesOfObject(doc.Get(entitiesKey))}
	if err := k.read(); err != nil {
		return nil, document.NewReport("keyframe", doc, []*value.Error{document.IssueAt(err)})
	}
	return k, nil
}

func (k *Keyframe) read() (err error) {
	plugins := k.header.Get("plugins")
	s := &kernel.State{Providers: plugins}
	k.state = s
	if format := plugins.Get(formatKey); format.Kind() == value.KindNumber && format.Float() != kernel.StateFormat {
		return &value.Error{
			Path: []string{"plugins", formatKey}, Message: "this release cannot read that state format",
			Expected: strconv.Itoa(kernel.StateFormat), Received: format.Brief(),
		}
	}
	if k.content, err = ContentFromJSON(plugins.Get(contentKey)); err != nil {
		return value.Within(err, "plugins", contentKey)
	}
	if k.match, err = kernel.MatchFromJSON(plugins.Get(matchKey)); err != nil {
		return value.Within(err, "plugins", matchKey)
	}
	k.match.Seed = value.Value{} // the keyframe has its own
	s.Tick, _ = k.header.Get("tick").Int()
	s.NextEntity, _ = k.header.Get("nextEntitySeq").Int()
	for i := range s.Rand {
		s.Rand[i] = dmath.Uint32(k.header.Get("rng").Get("state").At(i).Float())
	}
	if err := readCommands(s, k.header.Get("commands")); err != nil {
		return value.Within(err, "commands")
	}
	return value.Within(k.entities.setOrder(k.header.Get("entityOrder")), "entityOrder")
}

func readCommands(s *kernel.State, commands value.Value) error {
	for i, pending := range commands.Get("pending").Elements() {
		c, err := kernel.CommandFromJSON(pending)
		if err != nil {
			return value.Within(err, "pending", strconv.Itoa(i))
		}
		s.Pending = append(s.Pending, c)
	}
	for source, seq := range commands.Get("highestSeq").Members() {
		highest, _ := seq.Int()
		s.Senders = append(s.Senders, kernel.Sender{Source: source, HighestSeq: highest})
	}
	s.Late = kernel.LatePolicy(commands.Get("latePolicy").Text())
	return nil
}
