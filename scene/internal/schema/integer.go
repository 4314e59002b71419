package schema

import (
	"math"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/molen-sim/molen/value"
)

// boundIntegers ends the type "integer" at ±(2⁵³−1), as everywhere in Molen.
// JSON Schema alone would take 1e300 for one.
func boundIntegers(_ *jsonschema.CompilerContext, schema map[string]any) (jsonschema.SchemaExt, error) {
	types, isList := schema["type"].([]any)
	if !isList {
		types = []any{schema["type"]}
	}
	if slices.Contains(types, "integer") && !slices.Contains(types, "number") {
		return exactInteger{}, nil
	}
	return nil, nil
}

type exactInteger struct{}

func (exactInteger) Validate(ctx *jsonschema.ValidatorContext, v any) {
	if f, ok := v.(float64); ok && math.Abs(f) > value.MaxInteger {
		ctx.AddError(&kind.Type{Got: "number", Want: []string{"integer"}})
	}
}
