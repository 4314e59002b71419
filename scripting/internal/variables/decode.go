package variables

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/molen-sim/molen/value"
)

// contents is the inverse of saver.contents, for a node that is written.
func (l *Load) contents(saved value.Value) (c *Contents, err error) {
	c = &Contents{Kind: kindOf(saved), Label: saved.Get("label").Text(), Closed: saved.Get("closed").Bool(), Data: saved.Get("data")}
	flags, _ := below(saved.Get("elementFlags"), int(Accessor))
	c.ElementFlags = Flags(flags)
	if prototype := saved.Get("prototype"); prototype.Defined() {
		c.Prototype, err = l.value(prototype)
		if err != nil || c.Prototype.Node == nil && c.Prototype.Primitive.Kind() != value.KindNull {
			return nil, value.Within(value.Mismatch("null or an object", prototype), "prototype")
		}
	}
	if c.Elements, err = l.elements(saved.Get("elements"), c.Kind); err != nil {
		return nil, value.Within(err, "elements")
	}
	if c.Members, err = l.members(saved.Get("members"), l.value); err != nil {
		return nil, value.Within(err, "members")
	}
	if c.Captured, err = l.members(saved.Get("captured"), l.captured); err != nil {
		return nil, value.Within(err, "captured")
	}
	return c, nil
}

func (l *Load) elements(saved value.Value, kind Kind) (elements []Value, err error) {
	for i, element := range saved.Elements() {
		v, count := Value{Absent: true}, 1
		if holes := element.Get("holes"); holes.Defined() && (kind == Array || kind == Variable) {
			var ok bool
			if count, ok = below(holes, l.holes+1); !ok {
				err = value.Mismatch("a number of holes within the scripts' limit on memory", holes)
			}
			l.holes -= count
		} else {
			v, err = l.value(element)
		}
		if err != nil {
			return nil, value.Within(err, strconv.Itoa(i))
		}
		for range count {
			elements = append(elements, v)
		}
	}
	switch {
	case kind == Variable && len(elements) != 1:
		return nil, errors.New("expected the one value of a variable")
	case kind == Map && len(elements)%2 != 0:
		return nil, errors.New("expected a value for each key of a map")
	}
	return elements, nil
}

func (l *Load) members(saved value.Value, decode func(value.Value) (Value, error)) (members []Member, err error) {
	type key struct {
		name  string
		owner Node
	}
	seen := make(map[key]bool, saved.Len())
	for i, parts := range saved.Elements() {
		m, err := l.member(parts, decode)
		if err == nil && seen[key{m.Key, m.Owner}] {
			err = value.Mismatch("a key that no other member has", parts.At(0))
		}
		if err != nil {
			return nil, value.Within(err, strconv.Itoa(i))
		}
		members, seen[key{m.Key, m.Owner}] = append(members, m), true
	}
	return members, nil
}

func (l *Load) member(parts value.Value, decode func(value.Value) (Value, error)) (m Member, err error) {
	if parts.At(0).Kind() != value.KindString || parts.Len() != 2 && parts.Len() != 5 {
		return m, value.Mismatch("[key, value] or [key, value, flags, setter, owner]", parts)
	}
	m.Key = parts.At(0).Text()
	if m.Value, err = decode(parts.At(1)); err != nil || parts.Len() == 2 {
		return m, err
	}
	flags, ok := below(parts.At(2), 2*int(Accessor))
	if !ok {
		return m, value.Mismatch("flags from 0 to 15", parts.At(2))
	}
	setter, setterErr := l.value(parts.At(3))
	owner, ownerErr := l.value(parts.At(4))
	m.Flags, m.Setter, m.Owner = Flags(flags), setter, owner.Node
	if m.Flags&Accessor != 0 && m.Value.Primitive.Defined() || m.Setter.Primitive.Defined() {
		return m, value.Mismatch("functions as the getter and the setter", parts)
	}
	return m, cmp.Or(setterErr, ownerErr)
}

// captured is value, but takes a variable too, and one whose declaration has not run.
func (l *Load) captured(saved value.Value) (Value, error) {
	if index := saved.Get("node"); index.Defined() {
		n, err := l.at(index)
		if err != nil {
			return Value{}, err
		}
		return Value{Node: n.node}, nil
	}
	if saved.Get("is").Text() == "absent" {
		return Value{Absent: true}, nil
	}
	return l.value(saved)
}

func (l *Load) value(saved value.Value) (Value, error) {
	if saved.Kind() < value.KindArray {
		return Value{Primitive: saved}, nil
	}
	if index := saved.Get("node"); index.Defined() {
		n, err := l.Node(index)
		return Value{Node: n}, err
	}
	for _, special := range specials {
		if saved.Get("is").Text() == special.name && !special.value.Absent {
			return special.value, nil
		}
	}
	return Value{}, value.Mismatch(`a primitive, {"node": index} or {"is": name}`, saved)
}
