package input

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Mapper turns one player's controls into the commands of one source. It is
// for one goroutine at a time.
type Mapper struct {
	block, set value.Value // set is the binding set in force
	rules      []*rule
	keys       []string // those that are down
	pressed    []string // keys that have gone down since the last Commands
	readings   []reading
	source     string
	seq        int64
	queued     []kernel.Command
}

// New returns a mapper for a scene's input block, with every control at rest.
// An undefined block binds nothing.
func New(block value.Value, source string) (*Mapper, error) {
	m := &Mapper{source: source}
	if !block.Defined() {
		return m, nil
	}
	doc := value.Object(value.M("format", value.String("molen/scene@3")), value.M("name", value.String("input")), value.M("input", block))
	if err := document.Check("scene", doc); err != nil {
		return nil, err
	}
	m.block = block
	if err := m.SetProfile(m.block.Get("profile").Text()); err != nil {
		return nil, err
	}
	for _, entry := range m.block.Get("emit").Elements() {
		r := newRule(entry)
		if r.isAxis() {
			r.sent = m.position(r)
		} else if r.isHold() {
			r.sent = r.letGo()
		}
		m.rules = append(m.rules, r)
	}
	return m, nil
}

// SetProfile replaces the bindings with a profile's, or with the block's own if
// name is empty. Controls that are held take on their new meaning.
func (m *Mapper) SetProfile(name string) error {
	set := m.block
	if name != "" {
		set = m.block.Get("profiles").Get(name)
		if !set.Defined() {
			var known []string
			for profile := range m.block.Get("profiles").Members() {
				known = append(known, profile)
			}
			return fmt.Errorf("unknown input profile %q%s", name, spell.Suffix(name, known))
		}
	}
	m.set = set
	m.queueEdges()
	return nil
}

// Key says that a key is down or up. The code is that of a browser's
// KeyboardEvent, such as "KeyW" or "ArrowLeft". Repeats do nothing.
func (m *Mapper) Key(code string, down bool) {
	if down && !slices.Contains(m.keys, code) && !slices.Contains(m.pressed, code) {
		m.pressed = append(m.pressed, code)
	}
	m.keys = slices.DeleteFunc(m.keys, func(key string) bool { return key == code })
	if down {
		m.keys = append(m.keys, code)
	}
	m.queueEdges()
}

// Button says how far a button is pressed, from 0 to 1.
func (m *Mapper) Button(d Device, button int, pressure float64) {
	m.read(reading{d, "button", button, pressure})
}

// Axis says where an axis stands. Until then, and while its position is not
// finite, it is at rest.
func (m *Mapper) Axis(d Device, axis int, position float64) {
	m.read(reading{d, "axis", axis, position})
}

func (m *Mapper) read(now reading) {
	i := slices.IndexFunc(m.readings, func(r reading) bool {
		return r.device == now.device && r.kind == now.kind && r.number == now.number
	})
	switch {
	case i >= 0 && m.readings[i] == now, i < 0 && !dmath.IsFinite(now.raw):
		return
	case i < 0:
		m.readings = append(m.readings, now)
	case dmath.IsFinite(now.raw):
		m.readings[i] = now
	default:
		m.readings = slices.Delete(m.readings, i, i+1)
	}
	m.queueEdges()
}

// ReleaseAll puts every control at rest, for when the window loses the focus or
// a device is unplugged. A key that has gone down since the last [Mapper.Commands] counts as a tap.
func (m *Mapper) ReleaseAll() {
	m.keys, m.readings = nil, nil
	m.queueEdges()
	for _, r := range m.rules {
		if r.isHold() {
			r.held = false
		}
	}
}

// Commands returns what has happened since the last call: presses, releases and
// picks in their order, then each axis that has moved. They ask to run in the tick
// given, which for live commands is one after the world's. A key that went down and
// up again since the last call moves its axis until the next.
func (m *Mapper) Commands(tick int64) []kernel.Command {
	held := m.keys
	m.keys = append(m.pressed, held...)
	m.queuePositions()
	m.keys, m.pressed = held, nil
	commands := m.queued
	m.queued = nil
	for i := range commands {
		commands[i].Source, commands[i].Seq, commands[i].Tick = m.source, m.seq, tick
		m.seq++
	}
	return commands
}

func (m *Mapper) queue(r *rule, payload value.Value) {
	m.queued = append(m.queued, kernel.Command{Type: r.Get("command").Text(), Payload: payload})
}

// Resync follows a world that was loaded or rewound, and so remembers other
// controls than are held now. It drops commands not yet taken and moves the seq
// past the world's. Then it repeats every axis and hold, and the state of every action
// whose press and release are one command type.
//
// An error means that the world could not be saved to read its seqs. The rest is done even so.
func (m *Mapper) Resync(w *kernel.World) error {
	m.queued, m.pressed = nil, nil
	for _, r := range m.rules {
		r.sent = value.Value{}
		if slices.ContainsFunc(m.rules, r.pairsWith) && r.fires() {
			m.queue(r, r.Get("payload"))
		}
	}
	state, err := w.Save()
	if err != nil {
		return err
	}
	for _, sender := range state.Senders {
		if sender.Source == m.source {
			m.seq = max(m.seq, sender.HighestSeq+1)
		}
	}
	return nil
}
