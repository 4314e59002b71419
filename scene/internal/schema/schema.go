// Package schema applies the JSON Schemas that a scene gives for its command
// payloads and custom components.
//
// Scripts can read an error's text, so one value always draws one text:
// issue.go orders what the library reports. pattern.go compiles the patterns,
// subschemas.go bounds a schema's size, and work.go the checking of one value.
package schema

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/molen-sim/molen/value"
)

// location stands for the schema's own address, which the library requires.
const location = "molen:///schema"

// A Schema is compiled. Goroutines may share it.
type Schema struct {
	compiled   *jsonschema.Schema
	source     value.Value
	hasPattern bool
	refers     bool
	subschemas int
}

// Compile reads a JSON Schema, of draft 2020-12 unless it names another. An
// error is a *value.Error.
func Compile(source value.Value) (*Schema, error) {
	if n := possibleSubschemas(source); n > maxSubschemas {
		return nil, &value.Error{Message: fmt.Sprintf("the schema has %d objects and booleans, more than the limit of %d", n, maxSubschemas)}
	}
	s := Schema{source: source}
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseLoader(jsonschema.SchemeURLLoader{}) // knows no scheme, so it reads nothing
	c.UseRegexpEngine(s.regexpEngine)
	c.RegisterVocabulary(&jsonschema.Vocabulary{URL: "molen:///integers", Compile: boundIntegers})
	c.AssertVocabs()
	err := c.AddResource(location, native(source))
	if err == nil {
		s.compiled, err = c.Compile(location)
	}
	if err == nil {
		s.subschemas, s.refers = reachable(s.compiled)
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = firstIssue(invalid.Err, source, value.Value{})
	} else if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		err = &value.Error{Message: "a schema may refer only to its own parts", Received: outside.URL}
	}
	if err != nil {
		return nil, value.Within(err)
	}
	return &s, nil
}

// regexpEngine compiles the schema's patterns, and later any text of the format "regex".
func (s *Schema) regexpEngine(source string) (jsonschema.Regexp, error) {
	p, err := compilePattern(source)
	if err != nil {
		return nil, err
	}
	if s.compiled == nil {
		text := s.source.String()
		s.hasPattern, p.recount = true, strings.Contains(text, `"$dynamicRef"`) || strings.Contains(text, `"$recursiveRef"`)
	}
	return p, nil
}

// Check returns the first thing wrong with v, as a *value.Error, or nil.
func (s *Schema) Check(v value.Value) error { return s.check(v, s.source) }

func (s *Schema) check(v, hints value.Value) error {
	data := native(v)
	if _, err := s.checkWork(v, data); err != nil {
		return err
	}
	if err := s.compiled.Validate(data); err != nil {
		return firstIssue(err, v, hints)
	}
	return nil
}

// CheckPayload is Check for data from a player, who must not be able to hand a
// pattern a text of any length.
func (s *Schema) CheckPayload(v value.Value) error {
	if s.hasPattern {
		if err := checkLengths(v); err != nil {
			return err
		}
	}
	return s.check(v, value.Value{}) // a rejection is an event, so its text stays as it is
}

// notJSON fails any schema that looks at it. It stands for NaN and the
// infinities, on which the library would panic.
type notJSON struct{}

// native returns v in the types of encoding/json.
func native(v value.Value) any {
	switch v.Kind() {
	case value.KindNull:
		return nil
	case value.KindBool:
		return v.Bool()
	case value.KindString:
		return v.Text()
	case value.KindArray:
		elements := make([]any, v.Len())
		for i := range elements {
			elements[i] = native(v.At(i))
		}
		return elements
	case value.KindObject:
		members := make(map[string]any, v.Len())
		for key, member := range v.Members() {
			members[key] = native(member)
		}
		return members
	case value.KindNumber:
		if v.Finite() {
			return v.Float()
		}
	}
	return notJSON{}
}

// keyAt returns the step of a path that leads to child i of v.
func keyAt(v value.Value, i int) string {
	if v.Kind() == value.KindArray {
		return strconv.Itoa(i)
	}
	return v.Key(i)
}
