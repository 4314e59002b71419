package kernel

import (
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/value"
)

// Schema returns the component's JSON Schema: the one given, or else that of T.
// It is false for an [Unsupported] one.
func (t *ComponentOf[T]) Schema() value.Value {
	switch {
	case t.def.refusal != nil:
		return value.Bool(false)
	case t.def.schema.Defined():
		return t.def.schema
	case t.def.shape == jsonShape:
		return value.Object(value.M("type", value.String("object")))
	}
	return t.def.shape.Schema()
}

// WithSchema returns a component to use in place of t, with a JSON Schema that
// tells tools what its check accepts. The schema itself judges no data.
func (t *ComponentOf[T]) WithSchema(schema value.Value) *ComponentOf[T] {
	described := *t.def
	described.schema = schema
	return &ComponentOf[T]{&described}
}

func (v *Verb) signature() tooldata.Signature {
	s := tooldata.Signature{Doc: v.doc}
	for i, param := range v.params {
		s.Parameters = append(s.Parameters, tooldata.Operand{Name: v.names[i], Schema: param.Schema(), Optional: param.Optional()})
	}
	if v.result != nil {
		s.Result = &tooldata.Operand{Schema: v.result.Schema(), Optional: v.result.Optional()}
	}
	if v.nullable {
		null := value.Object(value.M("type", value.String("null")))
		s.Result.Schema = value.Object(value.M("anyOf", value.Array(s.Result.Schema, null)))
	}
	return s
}
