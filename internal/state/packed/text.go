package packed

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/molen-sim/molen/value"
)

// largeValues is the size past which a parsed member stays a tree. Packing it would only hold it twice.
const largeValues = 1 << 12

// Parse is [value.ParseDocument], but the object under one top-level key is empty in doc, and its
// members are packed instead, repeated keys and all. See sees each, and must not keep it.
// Nothing that Parse returns points into text.
func Parse(text, key string, see func(value.Value)) (doc value.Value, o *Object, warnings []string, err error) {
	o = &Object{}
	s := scratch{memory: make([]value.Value, min(len(text), largeValues))}
	doc, warnings, err = values.ParseStreaming(text, key, s.block, func(key string, v value.Value) {
		see(v)
		o.Add(key)
		if s.used > largeValues {
			o.Keep(v)
			s.memory = make([]value.Value, largeValues) // v may have parts in the old one
		} else {
			o.Copy(v)
		}
		s.used = 0
	})
	return doc, o, warnings, err
}

// MemberOrder returns the places of the members in the order that a [value.Object] would list them.
func (o *Object) MemberOrder() []int32 {
	order := make([]int32, 0, o.Len())
	rank := func(i int32) (uint64, bool) { return values.ArrayIndex(o.Key(int(i))) }
	appendAll := func(indices bool) {
		for i := range int32(o.Len()) {
			if _, isIndex := rank(i); isIndex == indices {
				order = append(order, i)
			}
		}
	}
	appendAll(true)
	slices.SortFunc(order, func(a, b int32) int {
		x, _ := rank(a)
		y, _ := rank(b)
		return cmp.Compare(x, y)
	})
	appendAll(false)
	return order
}

// The levels of indent that a document starts at.
const (
	Compact  = -1 // as [value.Value.AppendJSON] writes
	Indented = 0  // as [value.Value.AppendIndented] writes
)

func deeper(level int) int {
	if level == Compact {
		return level
	}
	return level + 1
}

// AppendDocument is the inverse of [Parse]: it appends doc, with o as the object under key. Now and then
// it calls drain, if that is not nil, and goes on appending to what that returns.
func (o *Object) AppendDocument(b []byte, doc value.Value, key string, level int, drain func([]byte) []byte) []byte {
	b = append(b, '{')
	for i := range doc.Len() {
		b = appendKey(b, i, doc.Key(i), level)
		if doc.Key(i) == key {
			b = o.appendObject(b, deeper(level), drain)
		} else {
			b = values.AppendJSON(b, doc.At(i), deeper(level))
		}
	}
	return appendClose(b, doc.Len(), level)
}

// appendKey starts member i of an object.
func appendKey(b []byte, i int, key string, level int) []byte {
	if i > 0 {
		b = append(b, ',')
	}
	if level != Compact {
		b = values.AppendLineBreak(b, level+1)
	}
	return values.AppendKey(b, key, level)
}

func appendClose(b []byte, members, level int) []byte {
	if members > 0 && level != Compact {
		b = values.AppendLineBreak(b, level)
	}
	return append(b, '}')
}

// appendMember appends the member at a place, as member i of the text.
func (r *Reader) appendMember(b []byte, i, place, level int) []byte {
	return values.AppendJSON(appendKey(b, i, r.object.Key(place), level), r.Borrow(place), deeper(level))
}

// appendObject writes a run of members on each core at a time, since most of the work is spelling numbers.
func (o *Object) appendObject(b []byte, level int, drain func([]byte) []byte) []byte {
	const runMembers, mostCores = 2048, 8
	order := o.MemberOrder()
	write := func(b []byte, from int) []byte {
		r := o.Reader()
		for i := from; i < min(from+runMembers, len(order)); i++ {
			b = r.appendMember(b, i, int(order[i]), level)
		}
		return b
	}
	others := make([][]byte, min(runtime.GOMAXPROCS(0), mostCores, 1+len(order)/runMembers)-1)
	b = append(b, '{')
	for from := 0; from < len(order); from += (1 + len(others)) * runMembers {
		var running sync.WaitGroup
		for i := range others {
			running.Go(func() { others[i] = write(others[i][:0], from+(1+i)*runMembers) }) //dmath:allow the runs are joined in order
		}
		b = write(b, from)
		running.Wait()
		for _, text := range others {
			b = append(b, text...)
		}
		if drain != nil {
			b = drain(b)
		}
	}
	return appendClose(b, len(order), level)
}

// Room estimates, from a sample, the bytes that a large object adds to a document, with a list of
// its keys. Setting them aside saves copying the text as it grows.
func (o *Object) Room(level int) int64 {
	const samples, mostForOne, punctuation = 512, 4096, 8
	if o.Len() < 8*samples {
		return 0
	}
	var size int64
	var text []byte
	r := o.Reader()
	for i := range int64(samples) {
		at := int((i*int64(o.Len()) + i*i) / samples % int64(o.Len())) // unevenly, since kinds of member may take turns
		text = r.appendMember(text[:0], 1, at, deeper(level))
		size += int64(min(len(text)+len(o.Key(at))+punctuation, mostForOne))
	}
	size = size * int64(o.Len()) / samples
	return size + size/32
}
