package scripting

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// goText returns a JavaScript string with its unpaired surrogates.
func goText(s goja.String) string {
	text := s.String()
	if !mayHaveLostSurrogate(text) {
		return text
	}
	units := make([]uint16, s.Length())
	for i := range units {
		units[i] = s.CharAt(i)
	}
	return wtf8.FromUTF16(units)
}

func mayHaveLostSurrogate(s string) bool { return strings.Contains(s, string(utf8.RuneError)) }

// A copier turns one JavaScript value into a value.Value. Getters and proxies
// run as it reads, so it may throw, and may be entered again meanwhile.
type copier struct {
	*realm
	plain bool // for state: refuse undefined members and instances of classes
	parts int
	// paying adds a step for each part that is copied, as verbs do.
	paying bool
}

var proxyType = reflect.TypeFor[goja.Proxy]()

func (r *realm) fromJS(v goja.Value, plain bool) (value.Value, error) {
	c := copier{realm: r, plain: plain}
	return c.copy(v, nil)
}

// argument is fromJS for a verb.
func (r *realm) argument(v goja.Value, plain bool) (value.Value, error) {
	c := copier{realm: r, plain: plain, paying: true}
	return c.copy(v, nil)
}

// ancestors is the chain of objects being copied, innermost first.
type ancestors struct {
	object *goja.Object
	outer  *ancestors
}

func (c *copier) copy(v goja.Value, outer *ancestors) (value.Value, error) {
	c.addParts(1)
	if c.paying {
		c.charge(1)
	}
	if goja.IsNumber(v) {
		return value.Number(v.ToFloat()), nil
	}
	switch v := v.(type) {
	case nil:
		return value.Value{}, nil
	case *goja.Object:
		return c.copyContainer(v, outer)
	case goja.String:
		c.charge(int64(v.Length() / itemsPerStep))
		return value.String(goText(v)), nil
	case *goja.Symbol:
		return value.Value{}, notData("a symbol")
	}
	switch {
	case goja.IsUndefined(v):
		return value.Value{}, nil
	case goja.IsNull(v):
		return value.Null(), nil
	case goja.IsBigInt(v):
		return value.Value{}, notData("a BigInt")
	}
	return value.Bool(v.ToBoolean()), nil
}

func (c *copier) addParts(n int) {
	c.charge(int64((c.parts+n)/itemsPerStep - c.parts/itemsPerStep))
	if c.parts += n; c.parts > c.limits.ArrayLength {
		c.exceed("a value has more than %d parts", c.limits.ArrayLength)
	}
}

// addShared counts what a view holds. It is not copied, but it will be hashed.
func (c *copier) addShared(v value.Value) {
	c.addParts(v.Len())
	for i := 0; v.Depth() > 1 && i < v.Len(); i++ {
		if part := v.At(i); part.Kind() >= value.KindArray {
			c.addShared(part)
		}
	}
}

func notData(found string) error { return fmt.Errorf("expected JSON data, got %s", found) }

var (
	errTooDeep = fmt.Errorf("the value nests more than %d deep", maxValueDepth)
	errCycle   = errors.New("the value contains itself")
)

func (c *copier) copyContainer(o *goja.Object, outer *ancestors) (value.Value, error) {
	here, depth := ancestors{o, outer}, 1
	for a := outer; a != nil; a = a.outer {
		if depth++; a.object == o {
			return value.Value{}, errCycle
		}
	}
	if v := viewOf(o); v != nil {
		if depth-1+v.of.Depth() > maxValueDepth {
			return value.Value{}, errTooDeep
		}
		c.addShared(v.of)
		return v.of, nil
	}
	if depth > maxValueDepth {
		return value.Value{}, errTooDeep
	}
	if c.isList(o) {
		return c.copyArray(o, &here)
	}
	if err := c.checkClass(o); err != nil {
		return value.Value{}, err
	}
	return c.copyObject(o, &here)
}

func (c *copier) isList(o *goja.Object) bool {
	return o.ClassName() == "Array" || o.ExportType() == proxyType && invoke(c.isArray, o).ToBoolean()
}

// checkClass refuses a Map and its like, whose members are not their contents.
func (c *copier) checkClass(o *goja.Object) error {
	if p := o.Prototype(); p == nil || p == c.objectPrototype {
		return nil
	}
	if class := className(o); class != "Object" {
		return notData("an object of type " + class)
	}
	if c.plain {
		return notData("an instance of a class")
	}
	return nil
}

func (c *copier) copyArray(o *goja.Object, here *ancestors) (value.Value, error) {
	// The length is not trusted for allocating: the array may be all holes.
	var few [4]value.Value
	elements := few[:0]
	for i := range int64(dmath.ClampInt(lengthOf(o), 0, c.limits.ArrayLength+1)) {
		element, err := c.copy(o.GetIdx(i), here)
		if err == nil && !element.Defined() {
			err = notData("undefined")
		}
		if err != nil {
			return value.Value{}, within(err, strconv.FormatInt(i, 10))
		}
		elements = append(elements, element)
	}
	return value.Array(elements...), nil
}

func lengthOf(o *goja.Object) float64 {
	if length := o.Get("length"); length != nil {
		return length.ToFloat()
	}
	return 0
}

func (c *copier) copyObject(o *goja.Object, here *ancestors) (value.Value, error) {
	var few [4]value.Member
	members, err := c.appendCopies(few[:0], o, here)
	if err != nil {
		return value.Value{}, err
	}
	return c.shape(members).Object(func(i int) value.Value { return members[i].Value }), nil
}

// appendCopies appends the members of o, undefined ones included.
func (c *copier) appendCopies(members []value.Member, o *goja.Object, here *ancestors) ([]value.Member, error) {
	var few [8]string
	var entries *goja.Object
	keys, simple := c.layout.appendSimpleKeys(few[:0], o)
	if !simple {
		if keys = o.Keys(); slices.ContainsFunc(keys, mayHaveLostSurrogate) {
			entries, keys = c.exactKeys(o)
		}
	}
	for i, key := range keys {
		var v goja.Value
		if entries == nil {
			v = o.Get(key)
		} else {
			v = entries.GetIdx(int64(i)).(*goja.Object).GetIdx(1)
		}
		member, err := c.copy(v, here)
		if err == nil && c.plain && !member.Defined() {
			err = notData("undefined")
		}
		if err != nil {
			return nil, within(err, key)
		}
		members = append(members, value.M(key, member))
	}
	return members, nil
}

// membersFromJS is fromJS for a patch, in which an undefined member counts.
func (r *realm) membersFromJS(members []value.Member, v goja.Value) ([]value.Member, error) {
	c := copier{realm: r, paying: true}
	if o, ok := v.(*goja.Object); ok && viewOf(o) == nil && !c.isList(o) && c.checkClass(o) == nil {
		return c.appendCopies(members, o, &ancestors{object: o})
	}
	whole, err := c.copy(v, nil)
	if err == nil && whole.Kind() != value.KindObject {
		err = value.Mismatch("an object", whole)
	}
	return appendMembers(members, whole), err
}

func appendMembers(members []value.Member, object value.Value) []value.Member {
	for key, v := range object.Members() {
		members = append(members, value.M(key, v))
	}
	return members
}

// exactKeys is the slow way to the keys of o, which keeps unpaired surrogates.
func (r *realm) exactKeys(o *goja.Object) (entries *goja.Object, keys []string) {
	entries = invoke(r.entries, o).(*goja.Object)
	for i := range entries.Get("length").ToInteger() {
		keys = append(keys, goText(entries.GetIdx(i).(*goja.Object).GetIdx(0).(goja.String)))
	}
	return entries, keys
}

// within adds to the path of err, unless that path would fill a screen.
func within(err error, key string) error {
	if errors.Is(err, errTooDeep) {
		return err
	}
	return value.Within(err, key)
}
