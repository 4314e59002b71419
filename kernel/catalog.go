package kernel

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/kernel/internal/storage"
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
	s, err := w.catalog.decodeChecked(name, data, storage.AnyName{NameTable: &w.storage.Names})
	if err == nil {
		err = s.Shape.CheckStorable(s.Scratch)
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
	var stores []*storage.Store
	for name, data := range components.Members() {
		note(w.CheckComponent(name, data), name)
		stores = append(stores, w.storage.ByName[name])
	}
	if issues == nil {
		note(w.catalog.rulesFor(stores).check(components))
	}
	return issues
}

// ruleList is the rules that apply to one entity.
type ruleList []EntityRule

func (rules ruleList) check(components value.Value) error {
	for _, rule := range rules {
		if err := rule.Check(components); err != nil {
			return err
		}
	}
	return nil
}

// The catalog knows the world's components by name, and checks and meters each write
// on its way to the storage.
type catalog struct {
	world         *World
	declared      []string // the names that plugins define
	rules         []EntityRule
	metered       []*work.Component                         // by the Index of a store
	onScriptWrite [][]func(id ID, old, next unsafe.Pointer) // likewise
	spawning      []*storage.Store                          // a buffer for spawns
}

func (c *catalog) declare(def *storage.Definition) error {
	switch s := c.world.storage.ByName[def.Name]; {
	case s == nil:
		c.declared = append(c.declared, def.Name)
		_, err := c.addStore(def)
		return err
	case s.Definition != def: // two plugins may share one definition
		return fmt.Errorf("component %q is already defined", def.Name)
	}
	return nil
}

func (c *catalog) addStore(def *storage.Definition) (*storage.Store, error) {
	s, err := c.world.storage.AddStore(def)
	if err != nil {
		return nil, err
	}
	metered := c.world.meter.Component(def.Name)
	metered.Converted = def.Shape != jsonShape
	c.metered, c.onScriptWrite = append(c.metered, metered), append(c.onScriptWrite, nil)
	c.world.config.Audit.note(componentKnown, def.Name)
	return s, nil
}

// lookup returns the named store, or nil, which the audit notes.
func (c *catalog) lookup(name string) *storage.Store {
	s := c.world.storage.ByName[name]
	if s == nil {
		c.world.config.Audit.note(componentMissed, name)
	}
	return s
}

// rulesFor returns the rules for an entity with these stores, or nil.
func (c *catalog) rulesFor(stores []*storage.Store) (rules ruleList) {
	for _, rule := range c.rules {
		if slices.Contains(stores, c.world.storage.StoreOf(rule.If.describe())) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// decodeChecked is decode and then check.
func (c *catalog) decodeChecked(name string, data value.Value, names shape.Names) (*storage.Store, error) {
	s, err := c.decode(name, data, names)
	if err != nil {
		return nil, err
	}
	return s, c.check(s)
}

// decode leaves data in the scratch of the named store.
func (c *catalog) decode(name string, data value.Value, names shape.Names) (*storage.Store, error) {
	s, err := c.storeFor(name)
	switch {
	case err != nil:
		return nil, err
	case s.Refusal != nil:
		return nil, s.Refusal
	case data.Kind() != value.KindObject:
		return nil, value.Mismatch("an object", data)
	}
	return s, s.Shape.Decode(s.Scratch, data, names)
}

// check applies a component's rules to its scratch value.
func (c *catalog) check(s *storage.Store) error {
	if err := c.chargeWrite(s); err != nil {
		return err
	}
	if s.Shape != jsonShape {
		return s.Shape.Check(s.Scratch)
	}
	switch data := *(*value.Value)(s.Scratch); {
	case data.Kind() != value.KindObject:
		return value.Mismatch("an object", data)
	case s.Check != nil:
		return s.Check(data)
	}
	return nil
}

// storeFor returns the named store. A name that nothing defines gets one,
// unless it is probably a typo of a name that is defined.
func (c *catalog) storeFor(name string) (*storage.Store, error) {
	w := c.world
	if s := w.storage.ByName[name]; s != nil {
		return s, nil
	}
	if clean := wtf8.Clean(name); clean != name {
		return c.storeFor(clean)
	}
	closest, distance, near := spell.Closest(name, c.declared)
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
	if w.config.OnUndeclared != nil {
		w.config.OnUndeclared(w, name)
	}
	return c.addStore(DefineJSON(name, nil).def)
}

func (c *catalog) setJSON(id ID, component string, data value.Value, checked bool) error {
	w := c.world
	w.storage.MustBeOutsidePass()
	s, err := c.decode(component, data, &w.storage.Names)
	if err == nil && checked {
		err = c.check(s)
	}
	if err != nil {
		return w.storage.BadData(id.bits, component, err)
	}
	return c.commit(s, id)
}

// commit stores the scratch value as a set does.
func (c *catalog) commit(s *storage.Store, id ID) error {
	slot := c.world.storage.SlotOf(id.bits)
	if slot == storage.NoSlot {
		return c.missingComponent(id, s.Name)
	}
	return c.commitAt(s, id, slot)
}

func (c *catalog) commitAt(s *storage.Store, id ID, slot int32) error {
	if err := s.CheckValue(s.Scratch); err != nil {
		return c.world.storage.BadData(id.bits, s.Name, err)
	}
	c.countWrite(s, id, slot)
	s.Set(slot)
	return nil
}

// missingComponent is the error for a write that finds no entity, or nothing to patch.
func (c *catalog) missingComponent(id ID, name string) error {
	if !c.world.Taken(id) {
		return fmt.Errorf("cannot write %q: entity %q does not exist", name, c.world.Name(id))
	}
	return fmt.Errorf("cannot patch %q: entity %q has no such component", name, c.world.Name(id))
}
