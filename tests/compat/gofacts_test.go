package compat

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// A goAPI is the exported names of some packages, as a line for each fact. The
// lines leave out what a program cannot depend on, such as parameters' names.
type goAPI struct {
	facts, unnamable []string

	aliases map[string]*types.TypeName // the public names of types that are declared out of reach
	current *types.Package
}

const unnamableMark = "!"

// formatNumbers are constants whose job is to change.
var formatNumbers = []string{module + "/kernel.ChecksumVersion", module + "/kernel.StateFormat"}

func fullName(o types.Object) string { return o.Pkg().Path() + "." + o.Name() }

func reachable(o types.Object) bool {
	return o.Pkg() == nil || o.Exported() && !private.MatchString(o.Pkg().Path())
}

func describe(packages []*types.Package) *goAPI {
	slices.SortFunc(packages, func(a, b *types.Package) int { return cmp.Compare(a.Path(), b.Path()) })
	var exported []types.Object
	api := &goAPI{aliases: map[string]*types.TypeName{}}
	for _, p := range packages {
		for _, name := range p.Scope().Names() {
			if o := p.Scope().Lookup(name); o.Exported() {
				exported = append(exported, o)
			}
		}
	}
	for _, o := range slices.Backward(exported) {
		alias, isType := o.(*types.TypeName)
		if target, ok := types.Unalias(o.Type()).(*types.Named); ok && isType && !reachable(target.Obj()) {
			api.aliases[fullName(target.Obj())] = alias
		}
	}
	for _, o := range exported {
		api.object(o)
	}
	return api
}

func (a *goAPI) add(format string, args ...any) {
	line := "pkg " + strings.TrimPrefix(a.current.Path(), module+"/") + ", " + fmt.Sprintf(format, args...)
	if strings.Contains(line, unnamableMark+"(") {
		a.unnamable = append(a.unnamable, line)
	} else {
		a.facts = append(a.facts, line)
	}
}

func (a *goAPI) object(o types.Object) {
	a.current = o.Pkg()
	switch o := o.(type) {
	case *types.Const:
		if a.add("const %s %s", o.Name(), a.spell(o.Type())); !slices.Contains(formatNumbers, fullName(o)) {
			a.add("const %s = %s", o.Name(), o.Val().ExactString())
		}
	case *types.Var:
		a.add("var %s %s", o.Name(), a.spell(o.Type()))
	case *types.Func:
		a.add("func %s%s%s", o.Name(), a.typeParameters(o.Signature().TypeParams()), a.signature(o.Signature()))
	case *types.TypeName:
		named, ok := types.Unalias(o.Type()).(*types.Named)
		if o.IsAlias() && (!ok || named.Obj().Pkg() == nil || a.aliases[fullName(named.Obj())] != o) {
			a.add("type %s = %s", o.Name(), a.spell(o.Type()))
		} else {
			a.definition(o.Name(), named)
		}
	}
}

func (a *goAPI) definition(name string, t *types.Named) {
	head := "type " + name + a.typeParameters(t.TypeParams())
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		if a.add("%s struct", head); types.Comparable(t) {
			a.add("%s struct, comparable", head)
		}
		a.fields(head, t, underlying, nil)
	case *types.Interface:
		// A user may implement an open interface, so it cannot even gain a method.
		if slices.ContainsFunc(slices.Collect(underlying.Methods()), func(m *types.Func) bool { return !m.Exported() }) {
			a.add("%s interface, unexported methods", head)
		} else {
			a.add("%s %s", head, a.spell(underlying))
		}
	case *types.Signature:
		// An option is a function of its package's own private type, which a user only passes on.
		if text := a.spell(underlying); strings.HasPrefix(text, "func(*"+unnamableMark+"("+a.current.Path()+".") && underlying.Params().Len() == 1 {
			a.add("%s func, opaque", head)
		} else {
			a.add("%s %s", head, text)
		}
	default:
		a.add("%s %s", head, a.spell(underlying))
	}
	byValue := types.NewMethodSet(t)
	for receiver, set := range map[string]*types.MethodSet{name: byValue, "*" + name: types.NewMethodSet(types.NewPointer(t))} {
		for m := range set.Methods() {
			if m.Obj().Exported() && (set == byValue || byValue.Lookup(nil, m.Obj().Name()) == nil) {
				a.add("method (%s) %s%s", receiver, m.Obj().Name(), a.signature(m.Type().(*types.Signature)))
			}
		}
	}
}

// fields lists those of s that a selector on outer reaches, promoted ones too.
func (a *goAPI) fields(head string, outer types.Type, s *types.Struct, above []*types.Struct) {
	for i := range s.NumFields() {
		f := s.Field(i)
		if found, _, _ := types.LookupFieldOrMethod(outer, true, nil, f.Name()); f.Exported() && found != nil && found.Pos() == f.Pos() {
			tag := ""
			if name, ok := reflect.StructTag(s.Tag(i)).Lookup("json"); ok {
				tag = fmt.Sprintf(" json:%q", name)
			}
			a.add("%s struct, %s%s %s%s", head, strings.Repeat("promoted ", min(len(above), 1)), f.Name(), a.spell(f.Type()), tag)
		}
		inner := f.Type().Underlying()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem().Underlying()
		}
		if embedded, ok := inner.(*types.Struct); ok && f.Embedded() && !slices.Contains(above, embedded) {
			a.fields(head, outer, embedded, append(above, s))
		}
	}
}

func joined[T any](n int, at func(int) T, spell func(T) string, separator string) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = spell(at(i))
	}
	return strings.Join(texts, separator)
}

func (a *goAPI) typeParameters(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	return "[" + joined(list.Len(), list.At, func(p *types.TypeParam) string {
		constraint := p.Constraint()
		if named, ok := constraint.(*types.Named); ok && !reachable(named.Obj()) {
			constraint = named.Underlying() // a caller need not name it
		}
		return a.spell(p) + " " + a.spell(constraint)
	}, ", ") + "]"
}

func (a *goAPI) signature(s *types.Signature) string {
	list := func(vars *types.Tuple) string {
		return joined(vars.Len(), vars.At, func(v *types.Var) string {
			if s.Variadic() && v == s.Params().At(s.Params().Len()-1) {
				return "..." + strings.TrimPrefix(a.spell(v.Type()), "[]")
			}
			return a.spell(v.Type())
		}, ", ")
	}
	if s.Results().Len() > 1 {
		return "(" + list(s.Params()) + ") (" + list(s.Results()) + ")"
	}
	return strings.TrimSpace("(" + list(s.Params()) + ") " + list(s.Results()))
}

func (a *goAPI) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if args := t.TypeArgs(); args.Len() > 0 {
			return a.name(t.Obj()) + "[" + joined(args.Len(), args.At, a.spell, ", ") + "]"
		}
		return a.name(t.Obj())
	case *types.TypeParam:
		return fmt.Sprint("$", t.Index())
	case *types.Pointer:
		return "*" + a.spell(t.Elem())
	case *types.Slice:
		return "[]" + a.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), a.spell(t.Elem()))
	case *types.Map:
		return "map[" + a.spell(t.Key()) + "]" + a.spell(t.Elem())
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + a.spell(t.Elem())
	case *types.Signature:
		return "func" + a.signature(t)
	case *types.Struct:
		return "struct{" + joined(t.NumFields(), t.Field, func(f *types.Var) string { return f.Name() + " " + a.spell(f.Type()) }, "; ") + "}"
	case *types.Union:
		return joined(t.Len(), t.Term, func(term *types.Term) string {
			return map[bool]string{true: "~"}[term.Tilde()] + a.spell(term.Type())
		}, " | ")
	case *types.Interface:
		return a.methodSet(t)
	case *types.Basic:
		if t.Kind() != types.Invalid {
			return types.Typ[t.Kind()].Name()
		}
	}
	return unnamableMark + "(" + t.String() + ")"
}

func (a *goAPI) methodSet(t *types.Interface) string {
	if t.Empty() {
		return "any"
	}
	methods := joined(t.NumMethods(), t.Method, func(m *types.Func) string { return m.Name() + a.signature(m.Signature()) }, "; ")
	if !t.IsMethodSet() {
		methods = strings.TrimSuffix(joined(t.NumEmbeddeds(), t.EmbeddedType, a.spell, "; ")+"; "+methods, "; ")
	}
	return "interface{" + methods + "}"
}

func (a *goAPI) name(o *types.TypeName) string {
	if !reachable(o) {
		alias := a.aliases[fullName(o)]
		if alias == nil {
			return unnamableMark + "(" + fullName(o) + ")"
		}
		o = alias
	}
	if o.Pkg() == nil || o.Pkg().Path() == a.current.Path() {
		return o.Name()
	}
	return strings.TrimPrefix(fullName(o), module+"/")
}
