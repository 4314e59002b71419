package storage

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/bits"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// An id is Numbered | n for a name such as "e123", and otherwise 63 bits of the
// name's xxh3. The empty name is 0.
const (
	Numbered  = 1 << 63
	maxDigits = 18 // of a numbered name
)

// EncodeName returns the id of a name.
func EncodeName(name string) uint64 {
	if name == "" {
		return 0
	}
	if digits := name[1:]; name[0] == 'e' && digits != "" && len(digits) <= maxDigits && (digits[0] != '0' || digits == "0") {
		n, i := uint64(0), 0
		for ; i < len(digits) && digits[i]-'0' <= 9; i++ {
			n = n*10 + uint64(digits[i]-'0')
		}
		if i == len(digits) {
			return Numbered | n
		}
	}
	return max(xxh3.HashString(name)>>1, 1)
}

// A NameTable holds the text of the ids that are not numbered.
type NameTable struct {
	text   map[uint64]string
	list   []string // the values of text; only appended to, so snapshots share it
	pinned map[uint64]bool
	kept   int    // how many names the last sweep left
	sweeps uint64 // tells a snapshot whether its names are all still here
}

// Intern returns the id of a name, and remembers its text.
func (t *NameTable) Intern(name string) (uint64, error) {
	id := EncodeName(name)
	if id == 0 || id&Numbered != 0 {
		return id, nil
	}
	switch known := t.text[id]; known {
	case name:
	case "":
		t.text[id], t.list = name, append(t.list, name)
	default:
		return 0, fmt.Errorf("the entity ids %q and %q collide; rename one", known, name)
	}
	return id, nil
}

// Pin keeps the text of an id through every sweep.
func (t *NameTable) Pin(id uint64) {
	if id&Numbered == 0 {
		t.pinned[id] = true
	}
}

// Find returns the id of a name, or 0 if it is not numbered and the table lacks it.
func (t *NameTable) Find(name string) uint64 {
	id := EncodeName(name)
	if id&Numbered != 0 || t.text[id] == name {
		return id
	}
	if clean := wtf8.Clean(name); clean != name {
		return t.Find(clean)
	}
	return 0
}

// Name returns the text of an id.
func (t *NameTable) Name(id uint64) string {
	if id&Numbered != 0 {
		var text [1 + maxDigits]byte
		return string(strconv.AppendUint(append(text[:0], 'e'), id&^Numbered, 10))
	}
	name, known := t.text[id]
	if !known && id != 0 {
		return fmt.Sprintf("#%016x", id) // an id from another world
	}
	return name
}

// AppendName appends the name of an id as canonical text.
func (t *NameTable) AppendName(b []byte, id uint64) []byte {
	if id&Numbered == 0 {
		return canon.AppendText(b, t.Name(id))
	}
	start, n := len(b), id&^Numbered
	if n >= 1e8 {
		b = strconv.AppendUint(append(b, 0, 0, 0, 0, 'e'), n, 10)
		binary.LittleEndian.PutUint32(b[start:], uint32(len(b)-start-4))
		return b
	}
	const zeros = '0' * 0x01010101_01010101
	digits := eightDigits(n)
	leading := bits.TrailingZeros64(digits|1<<56) / 8 // zeros to leave out, but never the last digit
	b = append(b, byte(9-leading), 0, 0, 0, 'e')
	return binary.LittleEndian.AppendUint64(b, (digits+zeros)>>(8*leading))[:start+13-leading]
}

// eightDigits returns the decimal digits of a number below 10⁸, the first in the lowest byte. It splits
// all parts of the word at once, dividing by 100 and by 10 with multipliers that are exact in their range.
func eightDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x7f_0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f000f_000f000f
	return tens | (twos-10*tens)<<8
}

// compare orders ids as their names order.
func (t *NameTable) compare(a, b uint64) int {
	if a&b&Numbered == 0 {
		return value.Compare(t.Name(a), t.Name(b))
	}
	return cmp.Or(cmp.Compare(leftAligned(a), leftAligned(b)), cmp.Compare(a, b))
}

// leftAligned pads a numbered id with zeros to maxDigits.
func leftAligned(id uint64) uint64 {
	n := id &^ Numbered
	for n != 0 && n < 1e13 {
		n *= 1e4
	}
	for n != 0 && n < 1e17 {
		n *= 10
	}
	return n
}

// SweepNames forgets the names that state no longer holds, once they may be half of all.
func (st *Storage) SweepNames() {
	t := &st.Names
	if len(t.list) < 2*t.kept+len(st.IDs)+1024 {
		return
	}
	old := t.text
	t.text, t.list = map[uint64]string{}, nil
	keep := func(id uint64) {
		if name := old[id]; name != "" && t.text[id] == "" {
			t.text[id], t.list = name, append(t.list, name)
		}
	}
	for id := range t.pinned { //dmath:allow the list of names is only ever used as a set
		keep(id)
	}
	for _, id := range st.IDs {
		keep(id)
	}
	for _, s := range st.Stores {
		if s.Shape.HasID() {
			for slot := range s.Present.All() {
				s.Shape.EachID(s.At(slot), keep)
			}
		}
	}
	t.kept = len(t.list)
	t.sweeps++
}

// AnyName lets data be checked without the world remembering its ids.
type AnyName struct{ *NameTable }

// Intern returns the id of a name.
func (AnyName) Intern(name string) (uint64, error) { return EncodeName(name), nil }
