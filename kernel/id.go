package kernel

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// An ID is an entity's name in a form that components can hold. It outlives its
// entity, and means whichever has the name next. A name has the same ID in every
// world. The zero ID is the empty name, which no entity has.
type ID struct {
	bits uint64 // numbered | n for "e123", otherwise 63 bits of the name's xxh3
}

const (
	numbered  = 1 << 63
	maxDigits = 18 // of a numbered name
)

// IsZero reports whether id names nothing.
func (id ID) IsZero() bool { return id.bits == 0 }

// ID returns the id of a name. The world remembers the name for good if this is
// called outside a step, and otherwise while a component or a snapshot holds
// the id; so a [Provider] should keep names, not ids. It panics if two names
// have one id.
func (w *World) ID(name string) ID {
	w.mustBeUnsealed()
	bits, err := w.names.Intern(wtf8.Clean(name))
	if err != nil {
		panic(err)
	}
	if !w.stepping {
		w.names.pin(bits)
	}
	return ID{bits}
}

// Find is [World.ID] for looking things up. It remembers nothing, and may
// return the zero ID for a name that neither an entity nor a component has.
func (w *World) Find(name string) ID {
	bits := encodeName(name)
	if bits&numbered != 0 || w.names.text[bits] == name {
		return ID{bits}
	}
	if clean := wtf8.Clean(name); clean != name {
		return w.Find(clean)
	}
	return ID{}
}

// Name returns the name of an id.
func (w *World) Name(id ID) string { return w.names.Name(id.bits) }

func encodeName(name string) uint64 {
	if name == "" {
		return 0
	}
	if digits := name[1:]; name[0] == 'e' && digits != "" && len(digits) <= maxDigits && (digits[0] != '0' || digits == "0") {
		n, i := uint64(0), 0
		for ; i < len(digits) && digits[i]-'0' <= 9; i++ {
			n = n*10 + uint64(digits[i]-'0')
		}
		if i == len(digits) {
			return numbered | n
		}
	}
	return max(xxh3.HashString(name)>>1, 1)
}

// nameTable holds the text of the ids that are not numbered.
type nameTable struct {
	text   map[uint64]string
	list   []string // the values of text; only appended to, so snapshots share it
	pinned map[uint64]bool
	kept   int    // how many names the last sweep left
	sweeps uint64 // tells a snapshot whether its names are all still here
}

func (t *nameTable) Intern(name string) (uint64, error) {
	bits := encodeName(name)
	if bits == 0 || bits&numbered != 0 {
		return bits, nil
	}
	switch known := t.text[bits]; known {
	case name:
	case "":
		t.text[bits], t.list = name, append(t.list, name)
	default:
		return 0, fmt.Errorf("the entity ids %q and %q collide; rename one", known, name)
	}
	return bits, nil
}

func (t *nameTable) pin(bits uint64) {
	if bits&numbered == 0 {
		t.pinned[bits] = true
	}
}

func (t *nameTable) Name(bits uint64) string {
	if bits&numbered != 0 {
		var text [1 + maxDigits]byte
		return string(strconv.AppendUint(append(text[:0], 'e'), bits&^numbered, 10))
	}
	name, known := t.text[bits]
	if !known && bits != 0 {
		return fmt.Sprintf("#%016x", bits) // an id from another world
	}
	return name
}

func (t *nameTable) AppendName(b []byte, bits uint64) []byte {
	if bits&numbered == 0 {
		return canon.AppendText(b, t.Name(bits))
	}
	start := len(b)
	b = strconv.AppendUint(append(b, 0, 0, 0, 0, 'e'), bits&^numbered, 10)
	binary.LittleEndian.PutUint32(b[start:], uint32(len(b)-start-4))
	return b
}

// compare orders ids as their names order.
func (t *nameTable) compare(a, b ID) int {
	if a.bits&b.bits&numbered == 0 {
		return value.Compare(t.Name(a.bits), t.Name(b.bits))
	}
	return cmp.Or(cmp.Compare(leftAligned(a), leftAligned(b)), cmp.Compare(a.bits, b.bits))
}

// leftAligned pads a numbered id with zeros to maxDigits.
func leftAligned(id ID) uint64 {
	n := id.bits &^ numbered
	for n != 0 && n < 1e13 {
		n *= 1e4
	}
	for n != 0 && n < 1e17 {
		n *= 10
	}
	return n
}

// sweepNames forgets the names that state no longer holds, once they may be half.
func (w *World) sweepNames() {
	t := &w.names
	if len(t.list) < 2*t.kept+len(w.ids)+1024 {
		return
	}
	old := t.text
	t.text, t.list = map[uint64]string{}, nil
	keep := func(bits uint64) {
		if name := old[bits]; name != "" && t.text[bits] == "" {
			t.text[bits], t.list = name, append(t.list, name)
		}
	}
	for bits := range t.pinned { //dmath:allow the list of names is only ever used as a set
		keep(bits)
	}
	for _, id := range w.ids {
		keep(id.bits)
	}
	for _, s := range w.stores {
		if s.shape.HasID() {
			for slot := range s.present.all() {
				s.shape.EachID(s.at(slot), keep)
			}
		}
	}
	t.kept = len(t.list)
	t.sweeps++
}

// anyName lets data be checked without the world remembering its ids.
type anyName struct{ *nameTable }

func (anyName) Intern(name string) (uint64, error) { return encodeName(name), nil }
