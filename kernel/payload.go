package kernel

import (
	"unsafe"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// A Payload is the data of an event or a command in the form that suits whoever
// made it: JSON, a Go struct or a script's object. It is converted on demand.
type Payload interface {
	JSON() (value.Value, error)
}

type jsonPayload struct{ data value.Value }

func (p *jsonPayload) JSON() (value.Value, error) { return p.data, nil }

// JSONPayload returns v as a payload, or nil if v is undefined.
func JSONPayload(v value.Value) Payload {
	if !v.Defined() {
		return nil
	}
	return &jsonPayload{v}
}

func payloadJSON(p Payload) (value.Value, error) {
	if p == nil {
		return value.Value{}, nil
	}
	return p.JSON()
}

// A box is a payload that is a Go value.
type box[T any] struct {
	data  T
	shape *shape.Shape
	world *World
	coded *shape.Encoder // made when first needed
}

func (b *box[T]) JSON() (value.Value, error) {
	return b.shape.Encode(unsafe.Pointer(&b.data), &b.world.storage.Names), nil
}

func (b *box[T]) appendForDigest(to []byte) ([]byte, bool) {
	p := unsafe.Pointer(&b.data)
	if b.shape.Optional() || b.shape.CheckStorable(p) != nil {
		return nil, false
	}
	if b.coded == nil {
		b.coded = new(shape.NewEncoder(b.shape, nil, storage.EncodeName))
	}
	return b.coded.Append(to, p, &b.world.storage.Names), true
}

// entity reads the member "entity" without converting the rest, if it can.
func (b *box[T]) entity() (id ID, named, ok bool) {
	switch f := b.shape.Field("entity"); {
	case b.shape.Kind != shape.Struct || b.shape.Rest != nil:
		return ID{}, false, false
	case f == nil:
		return ID{}, false, true
	case f.Kind == shape.ID:
		return *(*ID)(unsafe.Add(unsafe.Pointer(&b.data), f.Offset)), true, true
	}
	return ID{}, false, false
}

// useAs lets use read and change a shared payload as a T, whatever its form.
func useAs[T any](w *World, s *shape.Shape, shared *Payload, use func(*T) error) error {
	if b, ok := (*shared).(*box[T]); ok {
		return use(&b.data)
	}
	given, err := payloadJSON(*shared)
	if err != nil {
		return err
	}
	b := &box[T]{shape: s, world: w}
	if err := s.Decode(unsafe.Pointer(&b.data), given, &w.storage.Names); err != nil {
		return value.Within(err, "payload")
	}
	before, _ := b.JSON()
	err = use(&b.data)
	if after, _ := b.JSON(); !value.Identical(before, after) {
		*shared = b
	}
	return err
}
