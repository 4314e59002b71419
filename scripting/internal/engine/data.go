package engine

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/value"
)

// CopyRules say how [Engine.Data] copies.
type CopyRules struct {
	Plain bool // for state: refuse undefined members and instances of classes
	Paid  bool // for a verb's argument: charge a step for each part that is copied
}

// MaxValueDepth is how deep a value that is copied may nest.
const MaxValueDepth = 128

// The errors of a copy.
var (
	ErrTooDeep = fmt.Errorf("the value nests more than %d deep", MaxValueDepth)
	ErrCycle   = errors.New("the value contains itself")
)

// NotData returns the error for a value that JSON cannot hold, such as "a symbol".
func NotData(found string) error { return fmt.Errorf("expected JSON data, got %s", found) }

// Within adds to the path of a copy's error, unless that path would fill a screen.
func Within(err error, key string) error {
	if errors.Is(err, ErrTooDeep) {
		return err
	}
	return value.Within(err, key)
}

// A PartCount is how many parts one copy has met.
type PartCount int

// Add counts n more parts, charges for them, and halts if they are too many.
func (c *PartCount) Add(b *Budget, n int) {
	before := int(*c)
	*c += PartCount(n)
	b.Charge(int64(int(*c)/ItemsPerStep - before/ItemsPerStep))
	if int(*c) > b.Limits.ArrayLength {
		b.Exceed("a value has more than %d parts", b.Limits.ArrayLength)
	}
}

// AddShared counts what a view holds, long strings and keys by their length. It is not
// copied, but it will be hashed.
func (c *PartCount) AddShared(b *Budget, v value.Value) {
	c.Add(b, v.Len())
	keyed := v.Kind() == value.KindObject
	for i := range v.Len() {
		part := v.At(i)
		if part.Kind() >= value.KindArray {
			c.AddShared(b, part)
		}
		long := len(part.Text()) / ItemsPerStep
		if keyed {
			long += len(v.Key(i)) / ItemsPerStep
		}
		if long > 0 {
			c.Add(b, long)
		}
	}
}

// AppendMembers appends the members of an object.
func AppendMembers(members []value.Member, object value.Value) []value.Member {
	for key, v := range object.Members() {
		members = append(members, value.M(key, v))
	}
	return members
}
