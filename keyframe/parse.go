package keyframe

import (
	"fmt"
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Parse reads the bytes of a keyframe's file.
func Parse(data []byte) (*Keyframe, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	doc, err := value.Parse(text)
	if err != nil {
		return nil, err
	}
	return FromJSON(doc)
}

// FromJSON checks a keyframe's document, all but the components, which only a
// world can judge.
func FromJSON(doc value.Value) (*Keyframe, error) {
	if err := document.Check("keyframe", doc); err != nil {
		return nil, err
	}
	k := &Keyframe{doc: doc, state: &kernel.State{Providers: doc.Get("plugins")}}
	if err := k.read(); err != nil {
		return nil, document.NewReport("keyframe", doc, []*value.Error{document.IssueAt(err)})
	}
	return k, nil
}

func (k *Keyframe) read() (err error) {
	s, plugins := k.state, k.doc.Get("plugins")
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
	s.Tick, _ = k.doc.Get("tick").Int()
	s.NextEntity, _ = k.doc.Get("nextEntitySeq").Int()
	for i := range s.Rand {
		s.Rand[i] = dmath.Uint32(k.doc.Get("rng").Get("state").At(i).Float())
	}
	if err := readCommands(s, k.doc.Get("commands")); err != nil {
		return value.Within(err, "commands")
	}
	s.Entities, err = inOrder(k.doc.Get("entities"), k.doc.Get("entityOrder"))
	return value.Within(err, "entityOrder")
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

func inOrder(entities, order value.Value) ([]kernel.Entity, error) {
	list := make([]kernel.Entity, 0, entities.Len())
	if !order.Defined() {
		for id, components := range entities.Members() {
			list = append(list, kernel.Entity{ID: id, Components: components})
		}
		return list, nil
	}
	named := make(map[string]bool, order.Len())
	for i, entry := range order.Elements() {
		id := entry.Text()
		components := entities.Get(id)
		switch {
		case named[id]:
			return nil, value.Within(fmt.Errorf("entity %q is named twice", id), strconv.Itoa(i))
		case !components.Defined():
			return nil, value.Within(fmt.Errorf(`there is no %q under "entities"`, id), strconv.Itoa(i))
		}
		named[id], list = true, append(list, kernel.Entity{ID: id, Components: components})
	}
	for id := range entities.Members() {
		if !named[id] {
			return nil, fmt.Errorf("entity %q is left out", id)
		}
	}
	return list, nil
}
