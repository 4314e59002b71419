package tiled

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Properties are custom properties, in the order of their names.
type Properties []Property

// A Property is a custom property, or an item of a list.
type Property struct {
	Name, Type string
	Value      value.Value // a reference to an object is its id, and 0 for none
	Items      []Property  // of a list, in place of Value
}

// Get returns the value of a property that is not a list, or undefined.
func (ps Properties) Get(name string) value.Value {
	if i, found := slices.BinarySearchFunc(ps, name, func(p Property, name string) int { return strings.Compare(p.Name, name) }); found {
		return ps[i].Value
	}
	return value.Value{}
}

// JSON returns the properties as an object. Refer gives the value of a reference to an object.
func (ps Properties) JSON(refer func(id value.Value) value.Value) value.Value {
	members := make([]value.Member, len(ps))
	for i, p := range ps {
		members[i] = value.M(p.Name, p.json(refer))
	}
	return value.Object(members...)
}

func (p Property) json(refer func(value.Value) value.Value) value.Value {
	switch p.Type {
	case "object":
		return refer(p.Value)
	case "list":
		return value.ArrayOf(len(p.Items), func(i int) value.Value { return p.Items[i].json(refer) })
	}
	return p.Value
}

// size is about the length of the properties as text.
func (ps Properties) size() (n int64) {
	for _, p := range ps {
		n += int64(16+len(p.Name)+len(p.Value.AppendJSON(nil))) + Properties(p.Items).size()
	}
	return n
}

// over returns ps, and those of base that it does not replace.
func (ps Properties) over(base Properties) Properties {
	all := slices.Concat(ps, base)
	slices.SortStableFunc(all, func(a, b Property) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(all, func(a, b Property) bool { return a.Name == b.Name })
}

// properties takes the folder of their file, or "" to leave paths as they are.
func (f *fields) properties(dir string) (ps Properties) {
	for _, v := range f.list("properties").Elements() {
		p, err := readProperty(v, dir)
		f.fail(within(err, "property %q", p.Name))
		ps = append(ps, p)
	}
	return ps.over(nil)
}

var propertyTypes = []string{"string", "int", "float", "bool", "color", "file", "object", "class", "list"}

func readProperty(v value.Value, dir string) (Property, error) {
	f := &fields{Value: v}
	p := Property{Name: f.text("name"), Type: textOr(v.Get("type"), "string")}
	switch p.Type {
	case "string", "color":
		p.Value = value.String(f.text("value"))
	case "file":
		p.Value = value.String(fromMap(dir, f.text("value")))
	case "bool":
		p.Value = value.Bool(f.flag("value", false))
	case "object":
		p.Value = value.Int(f.whole("value", 0, math.MaxInt32))
	case "int":
		p.Value = value.Int(f.whole("value", -value.MaxInteger, value.MaxInteger))
	case "float":
		n, ok := numberOf(v.Get("value"))
		if !ok {
			f.refuse("value", "a number")
		}
		p.Value = canonical(value.Number(n))
	case "class": // JSON does not keep the members' types, so XML's must not count
		members := v.Get("value")
		if members.Kind() != value.KindObject {
			members = f.properties("").JSON(func(id value.Value) value.Value { return id })
		} else if !members.Finite() {
			f.refuse("value", "finite numbers")
		}
		p.Value = canonical(members)
	case "list":
		for i, item := range f.list("value").Elements() {
			q, err := readProperty(item, dir)
			f.fail(within(err, "item %d", i))
			p.Items = append(p.Items, q)
		}
	default:
		f.fail(fmt.Errorf("unknown type %q%s", p.Type, kernel.Suggest(p.Type, propertyTypes)))
	}
	return p, f.err
}

// canonical sorts members, unwraps the items of lists, and keeps the 15 digits that Tiled writes in JSON.
func canonical(v value.Value) value.Value {
	switch v.Kind() {
	case value.KindNumber:
		return value.Number(rounded(v.Float(), 15))
	case value.KindArray:
		return value.ArrayOf(v.Len(), func(i int) value.Value {
			if item := v.At(i); item.Get("type").Defined() && item.Get("value").Defined() {
				return canonical(item.Get("value"))
			}
			return canonical(v.At(i))
		})
	case value.KindObject:
		var members []value.Member
		for key, member := range v.Members() {
			members = append(members, value.M(key, canonical(member)))
		}
		slices.SortFunc(members, func(a, b value.Member) int { return strings.Compare(a.Key, b.Key) })
		return value.Object(members...)
	default:
		return v
	}
}

// fromMap returns a path that a file in dir gives, as the map would give it.
func fromMap(dir, file string) string {
	if dir == "" || file == "" || isAbsolute(file) {
		return file
	}
	return path.Join(dir, file)
}

// isAbsolute also holds for a drive or a URL.
func isAbsolute(file string) bool { return path.IsAbs(file) || strings.Contains(file, ":/") }
