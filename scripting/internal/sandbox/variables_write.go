package sandbox

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/scripting/internal/gojafields"
	"github.com/molen-sim/molen/scripting/internal/variables"
)

func (h *heap) CanRemake(c variables.Contents) error {
	if c.Kind == variables.Function {
		return errors.New("a function that the interpreter made after loading")
	}
	return nil
}

func (h *heap) New(c variables.Contents) (n variables.Node, err error) {
	switch c.Kind {
	case variables.Function:
		return nil, errors.New("a function that was made after loading; only a compiled script can")
	case variables.Variable:
		return new(goja.Value), nil
	case variables.Object, variables.TypedArray:
		return h.vm.NewObject(), nil
	case variables.Array:
		return h.vm.NewArray(), nil
	case variables.Buffer:
		return h.newBuffer(c)
	case variables.View:
		return h.View(c.Data), nil
	case variables.BigInt:
		if n, ok := new(big.Int).SetString(c.Label, 10); ok && n.BitLen() <= h.Limits.BigIntBits {
			return bigInt(n.String()), nil
		}
		return nil, fmt.Errorf("the BigInt %.40q", c.Label)
	case variables.Builtin:
		if n := h.findBuiltin(c.Path); n != nil {
			return n, nil
		}
		return nil, fmt.Errorf("the built-in %.80q", strings.Join(c.Path, "."))
	}
	if err := h.quietly(func() { n = h.construct(c) }); err != nil {
		return nil, fmt.Errorf("%.80q: %w", c.Label, errors.Unwrap(err))
	}
	return n, nil
}

func (h *heap) NewTwin(c variables.Contents) (variables.Node, error) { return h.New(c) }

func (h *heap) Holds() func(variables.Node) bool {
	held := map[variables.Node]bool{}
	enter := func(o *goja.Object) bool {
		held[o] = true
		return !h.builtins[o]
	}
	h.raw.NewWalker(enter, func(any) bool { return false }).Walk(h.roots())
	return func(n variables.Node) bool { return held[n] }
}

// construct makes what only a built-in can.
func (h *heap) construct(c variables.Contents) goja.Value {
	switch c.Kind {
	case variables.Map:
		return h.instance("Map")
	case variables.Set:
		return h.instance("Set")
	case variables.Error:
		return h.instance("Error")
	case variables.RegExp:
		flags, source, _ := strings.Cut(c.Label, "/")
		return h.instance("RegExp", h.String(source), h.String(flags))
	}
	symbol := h.globalNamed("Symbol")
	if key, ok := strings.CutPrefix(c.Label, "for "); ok {
		return h.callMethod(symbol, "for", h.String(key))
	}
	newSymbol, _ := goja.AssertFunction(symbol)
	if description, ok := strings.CutPrefix(c.Label, "new "); ok {
		return h.call(newSymbol, h.String(description))
	}
	return h.call(newSymbol)
}

func (r *realm) instance(constructor string, arguments ...goja.Value) *goja.Object {
	return must.Get(r.vm.New(r.globalNamed(constructor), arguments...))
}

func (h *heap) Check(n variables.Node, c variables.Contents) error {
	if c.Kind == variables.Buffer {
		if _, _, err := decodeBytes(c); err != nil {
			return err
		}
	}
	o, ok := n.(*goja.Object)
	if !ok {
		return nil
	}
	if _, object := c.Prototype.Node.(*goja.Object); !object && c.Prototype.Node != nil {
		return errors.New("expected an object as the prototype")
	}
	switch c.Kind {
	case variables.Opaque:
		if h.hidesState(o) {
			return fmt.Errorf("%s has changed since loading and cannot be put back; load into a new world", c.Label)
		}
	case variables.Array:
		if len(c.Elements) > h.Limits.ArrayLength {
			return fmt.Errorf("an array is longer than %d elements", h.Limits.ArrayLength)
		}
	case variables.TypedArray:
		if _, err := h.window(c); err != nil {
			return err
		}
	case variables.RegExp:
		if !slices.ContainsFunc(c.Members, func(m variables.Member) bool {
			return m.Key == "lastIndex" && m.Owner == nil && m.Flags&variables.Accessor == 0
		}) {
			return errors.New("expected the member lastIndex")
		}
	}
	for _, m := range c.Members {
		if !h.canHold(o, c.Kind, m) {
			return fmt.Errorf("it cannot have this member %.80q", m.Key)
		}
	}
	return nil
}

func (h *heap) canHold(o *goja.Object, kind variables.Kind, m variables.Member) bool {
	callable := func(v variables.Value) bool {
		_, ok := goja.AssertFunction(h.FromHeld(v))
		return ok || v.Node == nil && !v.Primitive.Defined()
	}
	if m.Flags&variables.Accessor != 0 && (!callable(m.Value) || !callable(m.Setter)) {
		return false
	}
	switch owner := m.Owner.(type) {
	case *goja.Object:
		return slices.Contains(h.privateNames(owner, o), m.Key)
	case *goja.Symbol:
		return true
	case nil:
		p := h.property(m)
		indexed := kind == variables.Array || kind == variables.TypedArray
		return !isImplied(kind, p) && !h.isGivenGlobal(o, p) && (!indexed || gojafields.Index(p.Name) == math.MaxUint32)
	}
	return false
}

func (h *heap) property(m variables.Member) gojafields.Property {
	p := gojafields.Property{Name: unistring.String(m.Key), Accessor: m.Flags&variables.Accessor != 0,
		Enumerable: m.Flags&variables.Hidden == 0, Configurable: m.Flags&variables.Fixed == 0}
	if strings.ContainsFunc(m.Key, func(c rune) bool { return c >= 0x80 }) {
		p.Name = unistring.FromUtf16(append([]uint16{unistring.BOM}, wtf8.UTF16(m.Key)...))
	}
	p.Symbol, _ = m.Owner.(*goja.Symbol)
	if p.Accessor {
		p.Getter, _ = m.Value.Node.(*goja.Object)
		p.Setter, _ = m.Setter.Node.(*goja.Object)
	} else {
		p.Value, p.Writable = h.FromHeld(m.Value), m.Flags&variables.ReadOnly == 0
	}
	return p
}

func (h *heap) Write(n variables.Node, c variables.Contents) {
	switch n := n.(type) {
	case *goja.Value:
		*n = h.FromHeld(c.Elements[0])
		return
	case wideBuffer:
		h.writeBytes(n.object, c)
		return
	}
	o := n.(*goja.Object)
	switch c.Kind {
	case variables.Opaque: // only a reset writes one
		h.loaded.Restore()
		return
	case variables.Array:
		elements := make([]goja.Value, len(c.Elements))
		for i, v := range c.Elements {
			elements[i] = h.FromHeld(v)
		}
		gojafields.Become(o, h.vm.NewArray())
		h.raw.Fill(o, elements, c.ElementFlags&variables.ReadOnly == 0, c.ElementFlags&variables.Fixed == 0)
	case variables.Map, variables.Set:
		h.writeEntries(o, c)
	case variables.Buffer:
		h.writeBytes(o, c)
	case variables.TypedArray:
		gojafields.Become(o, must.Get(h.window(c)))
	}
	h.writeMembers(o, c)
}

func (h *heap) writeEntries(o *goja.Object, c variables.Contents) {
	methods, width := h.sets, 1
	if c.Kind == variables.Map {
		methods, width = h.maps, 2
	}
	methods.clear(goja.FunctionCall{This: o})
	for entry := range slices.Chunk(c.Elements, width) {
		methods.add(goja.FunctionCall{This: o, Arguments: []goja.Value{h.FromHeld(entry[0]), h.FromHeld(entry[width-1])}})
	}
}

func (h *heap) writeMembers(o *goja.Object, c variables.Contents) {
	var properties []gojafields.Property
	var fields []gojafields.PrivateField
	for _, m := range c.Members {
		if class, private := m.Owner.(*goja.Object); private {
			fields = append(fields, gojafields.PrivateField{Class: class, Index: slices.Index(h.privateNames(class, o), m.Key), Value: h.FromHeld(m.Value)})
		} else {
			properties = append(properties, h.property(m))
		}
	}
	prototype, _ := c.Prototype.Node.(*goja.Object)
	if prototype == nil && !c.Prototype.Primitive.Defined() {
		prototype = h.usualPrototype(kinds[h.raw.ClassOf(o)])
	}
	h.raw.Rewrite(o, prototype, properties, !c.Closed, func(p gojafields.Property) bool { return isImplied(c.Kind, p) || h.isGivenGlobal(o, p) })
	h.raw.SetPrivateFields(o, fields)
	h.raw.BrandAsInstance(o)
}
