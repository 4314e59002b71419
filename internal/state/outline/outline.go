// Package outline reduces a document to its keys and short digests. Two outlines
// tell which key was edited, and are small enough to keep in every save.
package outline

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/molen-sim/molen/value"
)

// The most keys that an outline has at its top, and under each of those.
const (
	maxTopKeys   = 256
	maxInnerKeys = 32
)

// Of returns v with a digest in place of each value that is not an object. An object
// with too many keys is a digest too. That depends on nothing outside the object, so
// a part that was not edited keeps its outline.
func Of(v value.Value) value.Value {
	if v.Kind() != value.KindObject || v.Len() > maxTopKeys {
		return Text(v.String())
	}
	members := make([]value.Member, v.Len())
	for i := range members {
		if inner := v.At(i); countKeys(inner) <= maxInnerKeys {
			members[i] = value.M(v.Key(i), Of(inner))
		} else {
			members[i] = value.M(v.Key(i), Text(inner.String()))
		}
	}
	return value.Object(members...)
}

// Text returns a short digest. It only explains a difference that a full one found.
func Text(text string) value.Value {
	sum := sha256.Sum256([]byte(text))
	return value.String(hex.EncodeToString(sum[:4]))
}

// countKeys counts those of the objects inside v too, until there are too many.
func countKeys(v value.Value) (n int) {
	for _, inner := range v.Members() {
		if n += 1 + countKeys(inner); n > maxInnerKeys {
			break
		}
	}
	return n
}
