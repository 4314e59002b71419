package value

import (
	"cmp"
	"iter"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/molen-sim/molen/internal/text/wtf8"
)

// A Member is one key of an object with its value.
type Member struct {
	Key   string
	Value Value
}

// M is short for Member{Key: key, Value: v}.
func M(key string, v Value) Member { return Member{key, v} }

// An object is stored as one block of Values, so that making it is one
// allocation: the first points to the keySet, and the others are the members.
type object struct {
	*keySet
	values []Value
}

// A keySet is shared by an object and its patched versions.
type keySet struct {
	keys   []string // in member order
	sorted []int32  // positions in keys, in string order
}

// linearSearchLimit is the size up to which comparing every key beats bisecting.
const linearSearchLimit = 12

func (v Value) object() object {
	block := unsafe.Slice((*Value)(v.ptr), 1+uint32(v.bits))
	return object{(*keySet)(block[0].ptr), block[1:]}
}

// newBlock returns an object's block, and the part of it that is for the members.
func newBlock(members int) (block, values []Value) {
	block = make([]Value, 1+members)
	return block, block[1:]
}

func adoptObject(keys *keySet, block []Value) Value {
	block[0].ptr = unsafe.Pointer(keys)
	return Value{ptr: unsafe.Pointer(&block[0]), bits: containerHeader(KindObject, block[1:])}
}

// Object returns an object in ECMAScript's member order: array indices first,
// ascending, then the other keys as given. A repeated key keeps its first place
// and its last value. Undefined members are left out.
func Object(members ...Member) Value {
	v, _ := newObject(members)
	return v
}

// newObject also returns the keys that were repeated.
func newObject(members []Member) (v Value, repeated []string) {
	keys := make([]string, len(members))
	block, values := newBlock(len(members))
	plain := true
	for i, m := range members {
		keys[i], values[i] = wtf8.Clean(m.Key), m.Value
		_, isIndex := arrayIndex(m.Key)
		plain = plain && !isIndex && m.Value.Defined()
	}
	set := newKeySet(keys)
	first := int32(-1)
	for _, i := range set.sorted {
		if first >= 0 && keys[first] == keys[i] {
			values[first], values[i] = values[i], Value{}
			repeated, plain = append(repeated, keys[i]), false
		} else {
			first = i
		}
	}
	if !plain {
		keys, block = inMemberOrder(keys, values)
		set = newKeySet(keys)
	}
	return adoptObject(set, block), repeated
}

// inMemberOrder drops undefined members and moves array indices to the front.
func inMemberOrder(keys []string, values []Value) (outKeys []string, block []Value) {
	type place struct{ rank, from uint64 }
	var places []place
	for i, key := range keys {
		if !values[i].Defined() {
			continue
		}
		rank, isIndex := arrayIndex(key)
		if !isIndex {
			rank = 1<<32 + uint64(i)
		}
		places = append(places, place{rank, uint64(i)})
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Compare(a.rank, b.rank) })
	outKeys = make([]string, len(places))
	block, outValues := newBlock(len(places))
	for i, p := range places {
		outKeys[i], outValues[i] = keys[p.from], values[p.from]
	}
	return outKeys, block
}

func newKeySet(keys []string) *keySet {
	sorted := make([]int32, len(keys))
	for i := range sorted {
		sorted[i] = int32(i)
	}
	slices.SortFunc(sorted, func(a, b int32) int {
		return cmp.Or(Compare(keys[a], keys[b]), cmp.Compare(a, b))
	})
	return &keySet{keys, sorted}
}

// arrayIndex parses a canonical decimal integer of at most 2³²−2.
func arrayIndex(key string) (uint64, bool) {
	if key == "" || len(key) > 10 || (key[0] == '0' && len(key) > 1) {
		return 0, false
	}
	var n uint64
	for i := range len(key) {
		if key[i] < '0' || key[i] > '9' {
			return 0, false
		}
		n = n*10 + uint64(key[i]-'0')
	}
	return n, n <= 1<<32-2
}

func (s *keySet) find(key string) int {
	if len(s.keys) <= linearSearchLimit {
		return slices.Index(s.keys, key)
	}
	at, found := slices.BinarySearchFunc(s.sorted, key, func(i int32, key string) int {
		return Compare(s.keys[i], key)
	})
	if !found {
		return -1
	}
	return int(s.sorted[at])
}

// Get returns the member with that key, or undefined.
func (v Value) Get(key string) Value {
	if v.Kind() != KindObject {
		return Value{}
	}
	o := v.object()
	if i := o.find(key); i >= 0 {
		return o.values[i]
	}
	return Value{}
}

// Key returns the key of member i, which must exist.
func (v Value) Key(i int) string {
	if v.Kind() != KindObject {
		return ""
	}
	return (*keySet)((*Value)(v.ptr).ptr).keys[i]
}

// Members yields the members of an object in order.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != KindObject {
			return
		}
		o := v.object()
		for i, key := range o.keys {
			if !yield(key, o.values[i]) {
				return
			}
		}
	}
}

// Elements yields the elements of an array with their indices.
func (v Value) Elements() iter.Seq2[int, Value] {
	if v.Kind() != KindArray {
		return slices.All([]Value(nil))
	}
	return slices.All(v.children())
}

// With returns the object with the given members replaced or added. An
// undefined member deletes its key. Anything but an object counts as {}.
func (v Value) With(members ...Member) Value {
	if v.Kind() != KindObject {
		return Object(members...)
	}
	o := v.object()
	block, values := newBlock(len(o.values))
	copy(values, o.values)
	for _, m := range members {
		i := o.find(m.Key)
		if i < 0 || !m.Value.Defined() {
			all := make([]Member, len(o.keys), len(o.keys)+len(members))
			for i, key := range o.keys {
				all[i] = Member{key, o.values[i]}
			}
			return Object(append(all, members...)...)
		}
		values[i] = m.Value
	}
	return adoptObject(o.keySet, block)
}

// Merge lays over on top of base. Where both are objects they merge member by
// member; otherwise over wins, unless it is undefined. Nothing deletes.
func Merge(base, over Value) Value {
	switch {
	case !over.Defined():
		return base
	case base.Kind() != KindObject || over.Kind() != KindObject || base.Len() == 0:
		return over
	case over.Len() == 0:
		return base
	}
	members := make([]Member, 0, over.Len())
	for key, v := range over.Members() {
		members = append(members, Member{key, Merge(base.Get(key), v)})
	}
	return base.With(members...)
}

// Keys makes many objects with the same keys, which it sorts only once.
type Keys struct {
	given   []string
	set     *keySet                   // nil unless given is already in member order
	subsets *atomic.Pointer[[]subset] // for objects that lack some; replaced, never changed
}

// A subset is the keys whose bits are set in present.
type subset struct {
	present uint64
	set     *keySet
}

const maxSubsets = 64

// NewKeys prepares objects with these keys.
func NewKeys(keys ...string) Keys {
	k := Keys{given: slices.Clone(keys), subsets: new(atomic.Pointer[[]subset])}
	if sample := k.Object(func(int) Value { return Null() }); slices.Equal(sample.object().keys, keys) {
		k.set = sample.object().keySet
	}
	return k
}

// Object returns the object whose i-th key holds at(i), as [Object] would.
func (k Keys) Object(at func(i int) Value) Value {
	if k.set == nil || len(k.given) > 64 {
		return k.objectOfAnyKeys(at)
	}
	var room [16]Value
	defined, present := room[:0], uint64(0)
	for i := range k.given {
		if v := at(i); v.Defined() {
			defined, present = append(defined, v), present|1<<i
		}
	}
	block, values := newBlock(len(defined))
	copy(values, defined)
	if len(defined) == len(k.given) {
		return adoptObject(k.set, block)
	}
	return adoptObject(k.subset(present), block)
}

func (k Keys) objectOfAnyKeys(at func(i int) Value) Value {
	block, values := newBlock(len(k.given))
	shared := k.set != nil
	for i := range values {
		values[i] = at(i)
		shared = shared && values[i].Defined()
	}
	if shared {
		return adoptObject(k.set, block)
	}
	members := make([]Member, 0, len(values))
	for i, v := range values {
		if v.Defined() {
			members = append(members, Member{k.given[i], v})
		}
	}
	return Object(members...)
}

func (k Keys) subset(present uint64) *keySet {
	var known []subset
	if list := k.subsets.Load(); list != nil {
		known = *list
	}
	for _, s := range known {
		if s.present == present {
			return s.set
		}
	}
	var keys []string
	for i, key := range k.given {
		if present>>i&1 != 0 {
			keys = append(keys, key)
		}
	}
	set := newKeySet(keys)
	if len(known) < maxSubsets { // of two goroutines' additions one may be lost, and is then made again
		k.subsets.Store(new(append(slices.Clip(known), subset{present, set})))
	}
	return set
}
