package wasmbuild

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// From the binary format of WebAssembly.
const (
	headerSize                    = 8 // the magic number and the version
	dataSection, dataCountSection = 11, 12
	activeAt, endOfAddress        = "\x00\x41", "\x0b" // around the address of a segment of memory 0
)

// JoinSegments returns a module that fills its memory from one data segment.
// Go's linker leaves out runs of zeros by writing 100,000 segments, and their
// addresses compress far worse than the zeros do. The code, and the memory
// that it starts with, stay the same. A module that is not laid out as that
// linker does it comes back unchanged.
func JoinSegments(module []byte) []byte {
	r := reader{rest: module}
	r.take(headerSize)
	for len(r.rest) > 0 {
		id := r.take(1)[0]
		before := module[:len(module)-len(r.rest)]
		section := r.take(r.number())
		if id == dataCountSection { // code may refer to segments by their numbers
			break
		}
		if id == dataSection {
			joined, ok := join(section)
			if !ok {
				break
			}
			return slices.Concat(before, length(joined), joined, r.rest)
		}
	}
	return module
}

// join rewrites a data section whose segments lie at fixed addresses.
func join(section []byte) (joined []byte, ok bool) {
	r := reader{rest: section}
	var memory []byte
	for range r.number() {
		r.expect(activeAt)
		address := r.number() // signed, which reads the same while it is not negative
		r.expect(endOfAddress)
		data := r.take(r.number())
		if r.failed {
			break
		}
		memory = append(memory, make([]byte, max(0, int(address)+len(data)-len(memory)))...)
		copy(memory[address:], data)
	}
	const oneAtZero = "\x01" + activeAt + "\x00" + endOfAddress
	return slices.Concat([]byte(oneAtZero), length(memory), memory), len(memory) > 0 && !r.failed
}

func length(b []byte) []byte { return binary.AppendUvarint(nil, uint64(len(b))) }

// A reader has nothing left to read after its first failure.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() { r.rest, r.failed = nil, true }

func (r *reader) take(n uint64) (b []byte) {
	if n > uint64(len(r.rest)) {
		r.fail()
		return nil
	}
	b, r.rest = r.rest[:n], r.rest[n:]
	return b
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) expect(text string) {
	var found bool
	r.rest, found = bytes.CutPrefix(r.rest, []byte(text))
	if !found {
		r.fail()
	}
}
