package compiled

import (
	"cmp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/value"
)

// attributes say how a member differs from one that an assignment makes.
type attributes uint8

const (
	hidden      attributes = 1 << iota // not enumerable
	readOnly                           // not writable
	permanent                          // not configurable
	accessor                           // its value is an object of classAccessor
	overridable                        // of a frozen prototype: an heir may still get its own by assignment
	removed                            // a gap in a dictionary
)

// privatePrefix starts the key of a #private member. No string of a script has this byte.
const privatePrefix = "\xff"

func isPrivate(key string) bool { return strings.HasPrefix(key, privatePrefix) }

const (
	linearSearchLimit = 8
	maxSharedKeys     = 32      // an object with more has a dictionary
	maxSharedShapes   = 1 << 13 // so that computed keys cannot fill memory with shapes
)

// A shape lists an object's keys in the order they were added. A shared shape never changes,
// so a site can remember where it has a key. Any other is a dictionary, which belongs to one
// object and changes with it.
type shape struct {
	keys       []string
	attributes []attributes
	positions  map[string]int32 // made when first needed
	union      attributes       // of all that its members have had
	hasIndex   bool             // a key has been an array index, and those are listed first
	shared     bool

	next     map[transition]*shape // of a shared shape
	dataKeys *value.Keys           // likewise; made when first needed

	gaps int    // of a dictionary
	tail uint32 // of an array's dictionary: how far its length is beyond its elements
}

type transition struct {
	key        string
	attributes attributes
}

// find returns the position of a key, or -1.
func (s *shape) find(key string) int {
	if len(s.keys) <= linearSearchLimit {
		for i, k := range s.keys {
			if k == key && s.attributes[i] != removed {
				return i
			}
		}
		return -1
	}
	if s.positions == nil {
		s.positions = make(map[string]int32, len(s.keys))
		for i, k := range s.keys {
			if s.attributes[i] != removed {
				s.positions[k] = int32(i)
			}
		}
	}
	if i, ok := s.positions[key]; ok {
		return int(i)
	}
	return -1
}

// dictionary returns a copy that may be changed.
func (s *shape) dictionary() *shape {
	return &shape{
		keys: slices.Clone(s.keys), attributes: slices.Clone(s.attributes),
		union: s.union, hasIndex: s.hasIndex, gaps: s.gaps, tail: s.tail,
	}
}

func (s *shape) append(key string, a attributes) {
	if s.positions != nil {
		s.positions[key] = int32(len(s.keys))
	}
	_, isIndex := arrayIndex(key)
	s.keys, s.attributes = append(s.keys, key), append(s.attributes, a)
	s.union, s.hasIndex = s.union|a, s.hasIndex || isIndex
}

// extended returns the shape of an object that has s and then gets a new key.
func (m *machine) extended(s *shape, key string, a attributes) *shape {
	if !s.shared {
		s.append(key, a)
		return s
	}
	if next := s.next[transition{key, a}]; next != nil {
		return next
	}
	next := s.dictionary()
	next.append(key, a)
	if len(next.keys) <= maxSharedKeys && m.sharedShapes < maxSharedShapes && !next.hasIndex && len(key) <= shortString {
		if s.next == nil {
			s.next = map[transition]*shape{}
		}
		next.shared, s.next[transition{key, a}] = true, next
		m.sharedShapes++
	}
	return next
}

// shapeOf returns a shared shape with these ordinary keys, of which none is repeated.
func (m *machine) shapeOf(keys []string) *shape {
	s := m.noKeys
	for _, key := range keys {
		s = m.extended(s, key, 0)
	}
	s.shared = true // a dictionary that is new
	return s
}

// isPlain reports whether keys is already what Object.keys gives, and each value is the member's.
func (s *shape) isPlain() bool { return s.union == 0 && !s.hasIndex }

// appendKeys appends the keys in the language's order, but for those with an attribute of skip.
func (s *shape) appendKeys(keys []string, skip attributes) []string {
	start := len(keys)
	for i, key := range s.keys {
		if s.attributes[i]&(skip|removed) == 0 && !isPrivate(key) {
			keys = append(keys, key)
		}
	}
	if s.hasIndex {
		rank := func(key string) uint32 {
			if i, ok := arrayIndex(key); ok {
				return i
			}
			return maxArrayLength
		}
		slices.SortStableFunc(keys[start:], func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	}
	return keys
}

// remove deletes member i of o.
func (o *object) remove(i int) {
	s := o.ownShape()
	delete(s.positions, s.keys[i])
	s.keys[i], s.attributes[i], o.values[i] = "", removed, undefined
	s.union |= removed
	s.gaps++
	if 2*s.gaps <= len(s.keys) {
		return
	}
	packed, values := &shape{tail: s.tail}, make([]Value, 0, len(s.keys)-s.gaps)
	for k, key := range s.keys {
		if s.attributes[k] != removed {
			packed.append(key, s.attributes[k])
			values = append(values, o.values[k])
		}
	}
	o.shape, o.values = packed, values
}

// ownShape gives o a dictionary, unless it has one.
func (o *object) ownShape() *shape {
	if o.shape.shared {
		o.shape = o.shape.dictionary()
	}
	return o.shape
}

// copied returns a shape that no change to an object with s affects.
func (s *shape) copied() *shape {
	if s.shared {
		return s
	}
	return s.dictionary()
}

const maxArrayLength = 1<<32 - 1

// arrayIndex parses a key that is a whole number below maxArrayLength, written the usual way.
func arrayIndex(key string) (uint32, bool) {
	if key == "" || len(key) > 10 || key[0] > '9' || key[0] == '0' && len(key) > 1 {
		return 0, false
	}
	var n uint64
	for i := range len(key) {
		if key[i]-'0' > 9 {
			return 0, false
		}
		n = n*10 + uint64(key[i]-'0')
	}
	return uint32(n), n < maxArrayLength
}
