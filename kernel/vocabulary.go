package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// An EntityRule judges the components of an entity together, in documents and
// at each spawn.
type EntityRule struct {
	If    Component                          // it applies to entities with this
	Check func(components value.Value) error // given an object of them by name
}

// CheckComponent says whether [World.Set] would take the data, and changes no
// state. An error is a *value.Error whose path starts inside the data.
func (w *World) CheckComponent(name string, data value.Value) error {
	s, err := w.decode(name, data, anyName{&w.names})
	if err == nil {
		err = s.checkScratch()
	}
	if err == nil {
		err = s.shape.Sound(s.scratch)
	}
	return value.Within(err)
}

// CheckEntity returns what is wrong with an object of components by name, as a
// document gives it: a transform gets no default. Paths start at the names.
func (w *World) CheckEntity(components value.Value) (issues []*value.Error) {
	note := func(err error, path ...string) {
		if issue, ok := value.Within(err, path...).(*value.Error); ok { //nolint:errorlint // Within never wraps
			issues = append(issues, issue)
		}
	}
	var stores []*store
	for name, data := range components.Members() {
		note(w.CheckComponent(name, data), name)
		stores = append(stores, w.byName[name])
	}
	if check := w.entityCheck(stores); check != nil && issues == nil {
		note(check(components))
	}
	return issues
}

// entityCheck returns the rules that apply to these stores as one, or nil.
func (w *World) entityCheck(stores []*store) func(value.Value) error {
	var all func(value.Value) error
	for _, rule := range w.rules {
		if !slices.Contains(stores, w.storeOf(rule.If.describe())) {
			continue
		}
		earlier, check := all, rule.Check
		all = func(components value.Value) error {
			if earlier != nil {
				if err := earlier(components); err != nil {
					return err
				}
			}
			return check(components)
		}
	}
	return all
}

// decode leaves data in the scratch of the named store.
func (w *World) decode(name string, data value.Value, names shape.Names) (*store, error) {
	s, err := w.storeFor(name)
	switch {
	case err != nil:
		return nil, err
	case s.refusal != nil:
		return nil, s.refusal
	case data.Kind() != value.KindObject:
		return nil, value.Mismatch("an object", data)
	}
	return s, s.shape.Decode(s.scratch, data, names)
}

func (s *store) checkScratch() error {
	if err := s.chargeWrite(); err != nil {
		return err
	}
	if s.shape != jsonShape {
		return s.shape.Check(s.scratch)
	}
	switch data := *(*value.Value)(s.scratch); {
	case data.Kind() != value.KindObject:
		return value.Mismatch("an object", data)
	case s.check != nil:
		return s.check(data)
	}
	return nil
}

// storeFor returns the named store. A name that nothing defines gets one,
// unless it is within a slip of the finger of a name that is defined.
func (w *World) storeFor(name string) (*store, error) {
	if s := w.byName[name]; s != nil {
		return s, nil
	}
	if clean := wtf8.Clean(name); clean != name {
		return w.storeFor(clean)
	}
	closest, distance, near := spell.Closest(name, w.vocabulary)
	plural := strings.EqualFold(name, closest+"s")
	switch {
	case near && (distance == 0 || distance == 1 && !plural):
		return nil, &value.Error{
			Message: "unknown component",
			Hint:    fmt.Sprintf("did you mean %q? If not, declare %q", closest, name),
		}
	case near && !plural && 3*distance <= len(name): // short words resemble each other by chance
		w.Warn(fmt.Sprintf("component %q is not declared, and resembles %q; declare it if you mean it", name, closest))
	}
	if w.onUndeclared != nil {
		w.onUndeclared(w, name)
	}
	return w.addStore(DefineJSON(name, nil).def), nil
}

// badData says whose component an error is about.
func (w *World) badData(id ID, component string, err error) error {
	return fmt.Errorf("entity %q: %w", w.Name(id), value.Within(err, component))
}
