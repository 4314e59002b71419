package value

import (
	"unsafe"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/state/valuehook"
)

func init() { valuehook.Internals = internals{} }

// internals is what packages packed, shape and screen build on. Its methods are documented there.
type internals struct{}

func (internals) Block(v Value) unsafe.Pointer { return v.ptr }
func (internals) Keys(v Value) unsafe.Pointer  { return unsafe.Pointer(v.object().keySet) }
func (internals) Array(block []Value) Value    { return adoptArray(block) }

func (internals) Object(keys unsafe.Pointer, block []Value) Value {
	block[0] = Value{}
	return adoptObject((*keySet)(keys), block)
}

func (internals) ArrayIndex(key string) (uint64, bool) { return arrayIndex(key) }

func (internals) AppendJSON(b []byte, v Value, level int) []byte { return v.appendJSON(b, level, nil) }
func (internals) AppendKey(b []byte, key string, level int) []byte {
	return appendKey(b, key, level)
}
func (internals) AppendLineBreak(b []byte, level int) []byte { return appendLineBreak(b, level) }

func (internals) StreamCanonical(b []byte, v Value, sink *canon.Sink) []byte {
	return v.streamCanonical(b, sink)
}

func (internals) StreamJSON(v Value, indented bool, sink *canon.Sink) []byte {
	if indented {
		return v.appendJSON(nil, 0, sink)
	}
	return v.appendJSON(nil, compact, sink)
}

func (internals) StreamExact(b []byte, v Value, sink *canon.Sink) []byte {
	return v.streamExact(b, sink)
}

func (internals) ParseStreaming(text, key string, block func(n int) []Value, member func(key string, v Value)) (Value, []string, error) {
	return (&parser{stream: &stream{key, block, member}}).document(text)
}

// A stream takes the members of the object under one key of a document, as they are read.
type stream struct {
	key    string
	block  func(n int) []Value
	member func(key string, v Value)
}

// streamedObject hands over the members of the object that has just opened, and returns it without them.
func (p *parser) streamedObject(depth int) Value {
	p.streaming = true
	p.items('}', depth, func(int) {
		key, kept := p.memberKey()
		if v := p.value(depth); kept && p.err == nil {
			p.stream.member(p.own(key), v)
		}
	})
	p.streaming = false
	return Object()
}
