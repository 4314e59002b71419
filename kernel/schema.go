package kernel

import "github.com/molen-sim/molen/value"

// Schema returns the component's JSON Schema: the one given, or else that of T.
// It is false for an [Unsupported] one.
func (t *Type[T]) Schema() value.Value {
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
func (t *Type[T]) WithSchema(schema value.Value) *Type[T] {
	described := *t.def
	described.schema = schema
	return &Type[T]{&described}
}

// A Signature describes a verb to tools.
type Signature struct {
	Doc        string
	Parameters []Operand
	Result     *Operand // nil if there is none
}

// An Operand is a parameter of a verb, or its result.
type Operand struct {
	Name     string      // of a parameter
	Schema   value.Value // a JSON Schema
	Optional bool        // it may be undefined
}

// Signature returns what the verb takes and gives.
func (v *Verb) Signature() Signature {
	s := Signature{Doc: v.doc}
	for i, param := range v.params {
		s.Parameters = append(s.Parameters, Operand{v.names[i], param.Schema(), param.Optional()})
	}
	if v.result != nil {
		s.Result = &Operand{Schema: v.result.Schema(), Optional: v.result.Optional()}
	}
	if v.nullable {
		null := value.Object(value.M("type", value.String("null")))
		s.Result.Schema = value.Object(value.M("anyOf", value.Array(s.Result.Schema, null)))
	}
	return s
}
