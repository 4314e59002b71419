package sandbox

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

func (r *realm) Text(v goja.Value) (text string, ok bool) {
	s, ok := v.(goja.String)
	if !ok {
		return "", false
	}
	return goText(s), true
}

func (r *realm) Number(v goja.Value) float64 {
	if v == nil {
		v = goja.Undefined()
	}
	return v.ToFloat()
}

func (r *realm) IsNullish(v goja.Value) bool { return nullish(v) }

func (r *realm) Callback(v goja.Value) (call func(arguments ...goja.Value), ok bool) {
	f, ok := goja.AssertFunction(v)
	return func(arguments ...goja.Value) { r.call(f, arguments...) }, ok
}

func (r *realm) Call(function goja.Value, arguments ...goja.Value) goja.Value {
	f, _ := goja.AssertFunction(function)
	return r.call(f, arguments...)
}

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
	rules engine.CopyRules
	parts engine.PartCount
}

var proxyType = reflect.TypeFor[goja.Proxy]()

func (r *realm) Data(v goja.Value, rules engine.CopyRules) (value.Value, error) {
	c := copier{realm: r, rules: rules}
	return c.copy(v, nil)
}

// ancestors is the chain of objects being copied, innermost first.
type ancestors struct {
	object *goja.Object
	outer  *ancestors
}

func (c *copier) copy(v goja.Value, outer *ancestors) (value.Value, error) {
	c.parts.Add(c.Budget, 1)
	if c.rules.Paid {
		c.Charge(1)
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
		c.Charge(int64(v.Length() / engine.ItemsPerStep))
		return value.String(goText(v)), nil
	case *goja.Symbol:
		return value.Value{}, engine.NotData("a symbol")
	}
	switch {
	case goja.IsUndefined(v):
		return value.Value{}, nil
	case goja.IsNull(v):
		return value.Null(), nil
	case goja.IsBigInt(v):
		return value.Value{}, engine.NotData("a BigInt")
	}
	return value.Bool(v.ToBoolean()), nil
}

func (c *copier) copyContainer(o *goja.Object, outer *ancestors) (value.Value, error) {
	here, depth := ancestors{o, outer}, 1
	for a := outer; a != nil; a = a.outer {
		if depth++; a.object == o {
			return value.Value{}, engine.ErrCycle
		}
	}
	if v := viewOf(o); v != nil {
		if depth-1+v.of.Depth() > engine.MaxValueDepth {
			return value.Value{}, engine.ErrTooDeep
		}
		c.parts.AddShared(c.Budget, v.of)
		return v.of, nil
	}
	if depth > engine.MaxValueDepth {
		return value.Value{}, engine.ErrTooDeep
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
		return engine.NotData("an object of type " + class)
	}
	if c.rules.Plain {
		return engine.NotData("an instance of a class")
	}
	return nil
}

func (c *copier) copyArray(o *goja.Object, here *ancestors) (value.Value, error) {
	// The length is not trusted for allocating: the array may be all holes.
	var few [4]value.Value
	elements := few[:0]
	for i := range int64(dmath.ClampInt(lengthOf(o), 0, c.Limits.ArrayLength+1)) {
		element, err := c.copy(o.GetIdx(i), here)
		if err == nil && !element.Defined() {
			err = engine.NotData("undefined")
		}
		if err != nil {
			return value.Value{}, engine.Within(err, strconv.FormatInt(i, 10))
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
	keys, simple := c.fields.AppendSimpleKeys(few[:0], o)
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
		if err == nil && c.rules.Plain && !member.Defined() {
			err = engine.NotData("undefined")
		}
		if err != nil {
			return nil, engine.Within(err, key)
		}
		members = append(members, value.M(key, member))
	}
	return members, nil
}

func (r *realm) AppendPatch(members []value.Member, v goja.Value, _ bool) ([]value.Member, error) {
	c := copier{realm: r, rules: engine.CopyRules{Paid: true}}
	if o, ok := v.(*goja.Object); ok && viewOf(o) == nil && !c.isList(o) && c.checkClass(o) == nil {
		return c.appendCopies(members, o, &ancestors{object: o})
	}
	whole, err := c.copy(v, nil)
	if err == nil && whole.Kind() != value.KindObject {
		err = value.Mismatch("an object", whole)
	}
	return engine.AppendMembers(members, whole), err
}

// exactKeys is the slow way to the keys of o, which keeps unpaired surrogates.
func (r *realm) exactKeys(o *goja.Object) (entries *goja.Object, keys []string) {
	entries = invoke(r.entries, o).(*goja.Object)
	for i := range entries.Get("length").ToInteger() {
		keys = append(keys, goText(entries.GetIdx(i).(*goja.Object).GetIdx(0).(goja.String)))
	}
	return entries, keys
}

// Scripts write the same few object literals again and again, so their keys are
// sorted once.
type shape struct {
	keys     []string
	prepared value.Keys
}

type shapeKey struct {
	first string
	count int
}

const maxShapes = 1024

func (r *realm) shape(members []value.Member) value.Keys {
	key := shapeKey{count: len(members)}
	if len(members) > 0 {
		key.first = members[0].Key
	}
	s, ok := r.shapes[key]
	if ok && slices.EqualFunc(s.keys, members, func(key string, m value.Member) bool { return key == m.Key }) {
		return s.prepared
	}
	if len(r.shapes) >= maxShapes {
		clear(r.shapes)
	}
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = m.Key
	}
	r.shapes[key] = shape{keys, value.NewKeys(keys...)}
	return r.shapes[key].prepared
}
