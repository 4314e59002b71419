package malformed

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/molen-sim/molen/value"
)

var (
	oddNumbers = value.MustParse(`[0, -0, 1, -1, 2, 3, 0.5, 255, 65536, 1e6, -1e6, 1e-9, 2147483647, 2147483648, -2147483649,
		4294967296, 9007199254740991, 9007199254740992, 1e19, 1e39, 1e154, 1.7e308, -1.7e308, 1e-160, 5e-324]`)
	oddValues = value.MustParse(`[null, true, false, 0, -1, "", ".", "..", "#", "$world", "$timers", "e0", "e99999999999999999999",
		"__proto__", "\u0000", "\ud800", "é", "0", "-1", [], [[]], [null], [0, 0, 0], [0, 0, 0, 0], [{}], {}, {"": {}}]`)
)

// A place is a value, and the way to it from the top of its document.
type place struct {
	path  []int
	name  string
	value value.Value
}

func placesIn(top place) []place {
	places := []place{top}
	if kind := top.value.Kind(); kind == value.KindArray || kind == value.KindObject {
		for i, m := range partsOf(top.value) {
			places = append(places, placesIn(place{append(slices.Clip(top.path), i), top.name + "/" + m.Key, m.Value})...)
		}
	}
	return places
}

func partsOf(v value.Value) (parts []value.Member) {
	if v.Kind() == value.KindArray {
		for i, element := range v.Elements() {
			parts = append(parts, value.M(strconv.Itoa(i), element))
		}
	} else if v.Kind() == value.KindObject {
		for key, member := range v.Members() {
			parts = append(parts, value.M(key, member))
		}
	}
	return parts
}

// joined undoes partsOf, and leaves out the parts that are undefined.
func joined(kind value.Kind, parts []value.Member) value.Value {
	parts = slices.DeleteFunc(parts, func(m value.Member) bool { return !m.Value.Defined() })
	if kind == value.KindObject {
		return value.Object(parts...)
	}
	return value.ArrayOf(len(parts), func(i int) value.Value { return parts[i].Value })
}

func replaced(v value.Value, path []int, leaf value.Value) value.Value {
	if len(path) == 0 {
		return leaf
	}
	parts := partsOf(v)
	parts[path[0]].Value = replaced(parts[path[0]].Value, path[1:], leaf)
	return joined(v.Kind(), parts)
}

// spoiled returns doc with up to three changes, each chosen by a part of dice.
// It logs them, so that a failure shows what was changed.
func spoiled(t *testing.T, doc value.Value, dice []byte) value.Value {
	for part := range slices.Chunk(dice, max(8, len(dice)/3+1)) {
		r, places := rand.New(rand.NewChaCha8(sha256.Sum256(part))), placesIn(place{value: doc})
		at := places[r.IntN(len(places))]
		if now := changed(r, at.value, places); now.Defined() || len(at.path) > 0 {
			doc = replaced(doc, at.path, now)
			t.Logf("%s is now %.400v", at.name, now)
		}
	}
	return doc
}

// changed mostly keeps a value's kind, since a check of kinds would stop the rest.
func changed(r *rand.Rand, v value.Value, places []place) value.Value {
	other := func() place { return places[r.IntN(len(places))] }
	word := func() string { // a key or a string from elsewhere
		p := other()
		if p.value.Kind() == value.KindString {
			return p.value.Text()
		}
		return p.name[strings.LastIndex(p.name, "/")+1:]
	}
	odd := func(list value.Value) value.Value { return list.At(r.IntN(list.Len())) }
	parts := partsOf(v)
	switch roll, kind := r.IntN(10), v.Kind(); {
	case roll == 0:
		return value.Value{}
	case roll == 1:
		return odd(oddValues)
	case roll == 2:
		return other().value
	case kind == value.KindNumber && roll == 3:
		return value.Number(v.Float() + float64(r.IntN(5)-2))
	case kind == value.KindNumber:
		return odd(oddNumbers)
	case kind == value.KindString && roll < 6:
		text := []rune(v.Text())
		return value.String(string(slices.Insert(text, r.IntN(len(text)+1), rune(' '+r.IntN(95)))))
	case kind == value.KindString:
		return value.String(word())
	case len(parts) == 0:
		return value.Bool(!v.Bool())
	case roll < 6:
		i, j := r.IntN(len(parts)), r.IntN(len(parts))
		parts[i].Value, parts[j].Value = parts[j].Value, parts[i].Value
	case roll < 8:
		parts = append(parts, value.M(word(), parts[r.IntN(len(parts))].Value))
	default:
		p := other()
		parts = append(parts, value.M(p.name[strings.LastIndex(p.name, "/")+1:], p.value))
	}
	return joined(v.Kind(), parts)
}

// fuzzDocuments checks each of some files as it is, and then spoiled.
func fuzzDocuments(f *testing.F, files []string, check func(t *testing.T, file string, doc value.Value)) {
	var docs []value.Value
	for i, file := range files {
		docs = append(docs, readJSON(file))
		f.Add(uint8(i), []byte{})
	}
	f.Add(uint8(0), []byte("a change"))
	f.Fuzz(func(t *testing.T, which uint8, dice []byte) {
		i := int(which) % len(files)
		t.Log(files[i])
		defer boundAllocation(t)()
		check(t, files[i], spoiled(t, docs[i], dice))
	})
}

// refused reports an error. A file that is as it was must give none, or its
// target would never get further.
func refused(t *testing.T, err error, file string, doc value.Value) bool {
	if unpanicked(t, err) != nil && value.Identical(doc, readJSON(file)) {
		t.Fatal(err)
	}
	return err != nil
}
