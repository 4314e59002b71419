package wasm

import (
	"cmp"
	"errors"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

type soloOptions struct {
	Seed   value.Value
	Source string
	Events bool
}

// A solo is a world that JavaScript steps itself.
type solo struct {
	*view
	world  *kernel.World
	source string
	next   map[string]int64 // each source's seq, which keys and submit share
}

func newSolo(v *view, opts soloOptions) (handle, error) {
	v.keepsEvents = opts.Events
	w, err := v.scene.Build(kernel.Match{Seed: value.Merge(v.seed, opts.Seed)})
	if err != nil {
		return nil, err
	}
	s := &solo{v, w, cmp.Or(opts.Source, "player"), map[string]int64{}}
	if opts.Events {
		w.On("*", func(e *kernel.Event) error {
			payload, err := e.JSON()
			v.keep(w.Tick(), e.Type, payload)
			return err
		})
	}
	v.keys, err = input.New(v.scene.Input(), s.source)
	return s, err
}

func (s *solo) free() {}

func (s *solo) call(method string, argument value.Value) ([]byte, error) {
	switch method {
	case "step":
		return nil, s.step(argument)
	case "submit":
		c, err := s.submit(argument)
		return c.JSON().AppendJSON(nil), err
	case "restore":
		return nil, s.restore(argument)
	}
	return s.view.call(s.world, method, argument)
}

func (s *solo) step(count value.Value) error {
	ticks, whole := count.Int()
	if !whole || ticks < 0 {
		return value.Mismatch("a whole number of ticks, from 0", count)
	}
	for _, c := range s.keys.Commands(s.world.Tick() + 1) {
		c.Seq = s.next[c.Source]
		if err := s.queue(c); errors.Is(err, kernel.ErrRejected) {
			s.warn(err.Error()) // the scene's mistake, and no reason to stop playing
		} else if err != nil {
			return err
		}
	}
	for range ticks {
		if err := s.world.Step(); err != nil {
			return err
		}
	}
	return nil
}

// submit fills in what a command leaves out.
func (s *solo) submit(given value.Value) (kernel.Command, error) {
	if given.Kind() != value.KindObject {
		return kernel.Command{}, value.Mismatch("a command, such as {type, payload}", given)
	}
	source := cmp.Or(given.Get("source").Text(), s.source)
	doc := kernel.Command{Source: source, Seq: s.next[source], Tick: s.world.Tick() + 1, Payload: value.Null()}.JSON()
	for key, member := range given.Members() {
		doc = doc.With(value.M(key, member))
	}
	c, err := kernel.CommandFromJSON(doc)
	if err != nil {
		return c, err
	}
	return c, s.queue(c)
}

func (s *solo) queue(c kernel.Command) error {
	err := s.world.Submit(c)
	if err == nil {
		s.next[c.Source] = c.Seq + 1
	}
	return err
}

func (s *solo) restore(text value.Value) error {
	if text.Kind() != value.KindString {
		return value.Mismatch("the text that save() gave", text)
	}
	k, err := keyframe.Parse([]byte(text.Text()))
	if err == nil {
		err = k.Load(s.world)
	}
	if err != nil {
		return err
	}
	clear(s.next)
	for _, sender := range k.State().Senders {
		s.next[sender.Source] = sender.HighestSeq + 1
	}
	s.base = nil
	return nil
}
