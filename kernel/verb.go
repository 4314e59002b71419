package kernel

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/value"
)

// A Verb is a Go function that scripts can call.
type Verb struct {
	name, doc string
	names     []string
	params    []*shape.Shape
	result    *shape.Shape // nil if there is none
	nullable  bool
	function  reflect.Value
}

// DefineVerb describes a verb. The signature names it and its parameters, as in
// "terrain.heightAt(x, z)", where the dot makes a namespace.
//
// The function takes a *World and then those parameters, and returns an error,
// or a result and an error. Parameters and result are of the types that [Define]
// allows in a field: an absent [Opt] is undefined, and a value.Value is passed
// as it is. The result may also be a pointer to one, nil being null.
// DefineVerb panics if the function is not of this form.
//
// A script pays 8 steps for a call, and one for each part of the arguments and of
// the result. A function whose work can be much greater calls [World.Charge].
func DefineVerb(signature, doc string, function any) *Verb {
	name, list, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	v := &Verb{name: name, doc: doc, function: reflect.ValueOf(function)}
	v.names = strings.FieldsFunc(list, func(c rune) bool { return c == ',' || c == ' ' })
	if err := v.describe(reflect.TypeOf(function)); err != nil {
		panic(fmt.Sprintf("verb %q: %v", name, err))
	}
	return v
}

func (v *Verb) describe(t reflect.Type) (err error) {
	if t == nil || t.Kind() != reflect.Func || t.IsVariadic() || t.NumIn() != 1+len(v.names) || t.In(0) != reflect.TypeFor[*World]() {
		return fmt.Errorf("%v does not take a *World and then %d parameters", t, len(v.names))
	}
	if n := t.NumOut(); n < 1 || n > 2 || t.Out(n-1) != reflect.TypeFor[error]() {
		return fmt.Errorf("%v must return an error, or a result and an error", t)
	}
	v.params = make([]*shape.Shape, len(v.names))
	for i, name := range v.names {
		if v.params[i], err = describe(t.In(i + 1)); err != nil {
			return fmt.Errorf("parameter %s: %w", name, err)
		}
	}
	if t.NumOut() == 2 {
		result := t.Out(0)
		v.nullable = result.Kind() == reflect.Pointer
		if v.nullable {
			result = result.Elem()
		}
		v.result, err = describe(result)
	}
	return err
}

// Name returns the verb's name, with its namespace.
func (v *Verb) Name() string { return v.name }

// Call calls the verb. Missing arguments are undefined, and extra ones ignored.
func (v *Verb) Call(w *World, arguments []value.Value) (value.Value, error) {
	if !w.meter.Running() {
		return v.call(w, arguments)
	}
	steps := int64(stepsPerVerb)
	for _, argument := range arguments {
		steps += work.Size(argument)
	}
	if err := w.Charge(steps); err != nil {
		return value.Value{}, err
	}
	result, err := v.call(w, arguments)
	if err != nil {
		return value.Value{}, err
	}
	return result, w.Charge(work.Size(result))
}

func (v *Verb) call(w *World, arguments []value.Value) (value.Value, error) {
	in := append(make([]reflect.Value, 0, 1+len(v.params)), reflect.ValueOf(w))
	for i, param := range v.params {
		var argument value.Value
		if i < len(arguments) {
			argument = arguments[i]
		}
		p := reflect.New(param.Type)
		err := param.Decode(p.UnsafePointer(), argument, &w.storage.Names)
		if err == nil {
			err = param.Check(p.UnsafePointer())
		}
		if err != nil {
			return value.Value{}, value.Within(err, v.names[i])
		}
		in = append(in, p.Elem())
	}
	out := v.function.Call(in)
	if err, _ := out[len(out)-1].Interface().(error); err != nil || v.result == nil {
		return value.Value{}, err
	}
	result := out[0]
	if !v.nullable {
		result = reflect.New(v.result.Type)
		result.Elem().Set(out[0])
	} else if result.IsNil() {
		return value.Null(), nil
	}
	return v.result.Encode(result.UnsafePointer(), &w.storage.Names), nil
}

// Verbs returns the verbs of all the world's plugins.
func (w *World) Verbs() []*Verb { return slices.Clone(w.plugins.verbs) }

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
