package compiled

import (
	"cmp"
	"slices"
)

// A table is the contents of a Map or a Set, in the order they were added.
type table struct {
	entries []entry // a deleted one has an empty key, until half of them have
	size    int
	first   int    // all entries before this one are deleted, as in a queue
	added   uint64 // how many entries it has ever had

	// The positions of the keys, once there are more than a few. Made when first needed.
	byText  map[string]int32
	byValue map[Value]int32
}

type entry struct {
	key, value Value
	serial     uint64 // the value of added before it; tells an iterator where it was
}

// normalKey returns one Value for all the numbers that are the same key.
func normalKey(key Value) Value {
	if key.isNumber() {
		return importedNumber(key.float() + 0) // −0 + 0 is 0
	}
	return key
}

// find returns the position of a key, or -1.
func (t *table) find(key Value) int {
	if len(t.entries) <= linearSearchLimit {
		for i := range t.entries {
			if sameValueZero(t.entries[i].key, key) {
				return i
			}
		}
		return -1
	}
	if t.byText == nil {
		t.byText, t.byValue = map[string]int32{}, map[Value]int32{}
		for i, e := range t.entries {
			t.index(e.key, i)
		}
	}
	var position int32 // 1 more than it is, so that 0 can mean none
	if key.isString() {
		position = t.byText[key.text()]
	} else {
		position = t.byValue[normalKey(key)]
	}
	return int(position) - 1
}

func (t *table) index(key Value, i int) {
	switch {
	case t.byText == nil || key.isEmpty():
	case key.isString():
		t.byText[key.text()] = int32(i + 1)
	default:
		t.byValue[key] = int32(i + 1)
	}
}

// append adds a key that the table lacks.
func (t *table) append(key, value Value) {
	key = normalKey(key)
	t.index(key, len(t.entries))
	t.entries = append(t.entries, entry{key, value, t.added})
	t.size++
	t.added++
}

func (t *table) remove(i int) {
	if key := t.entries[i].key; key.isString() {
		delete(t.byText, key.text())
	} else {
		delete(t.byValue, key)
	}
	t.entries[i].key, t.entries[i].value = empty, undefined
	t.size--
	for t.first < len(t.entries) && t.entries[t.first].key.isEmpty() {
		t.first++
	}
	if 2*t.size < len(t.entries) {
		*t = t.packed()
	}
}

// packed returns a copy without the deleted entries.
func (t *table) packed() table {
	entries := make([]entry, 0, t.size)
	for _, e := range t.entries {
		if !e.key.isEmpty() {
			entries = append(entries, e)
		}
	}
	return table{entries: entries, size: t.size, added: t.added}
}

// next returns the position of the first entry whose serial is at least the given one, or
// -1. Guess is where that entry is, unless the table has been packed.
func (t *table) next(serial uint64, guess int) int {
	i := guess
	if i > len(t.entries) || i > 0 && t.entries[i-1].serial >= serial {
		i, _ = slices.BinarySearchFunc(t.entries, serial, func(e entry, serial uint64) int { return cmp.Compare(e.serial, serial) })
	}
	for i = max(i, t.first); i < len(t.entries); i++ {
		if !t.entries[i].key.isEmpty() {
			return i
		}
	}
	return -1
}
