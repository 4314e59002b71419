package scripting

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func (e *engine) spawn(c goja.FunctionCall) goja.Value {
	if prefab, ok := name(c.Argument(0)); ok {
		return e.spawnOver("spawn", e.template("spawn", "prefab", prefab, e.options.Prefab), c)
	}
	return e.spawnAs("spawn", e.data("spawn", c.Argument(0)), c.Argument(1))
}

func (e *engine) spawnType(c goja.FunctionCall) goja.Value {
	typeID := e.stringArgument("spawnType", c, 0, "the type")
	return e.spawnOver("spawnType", e.template("spawnType", "type", typeID, e.options.Type), c)
}

func (e *engine) template(verb, kind, name string, resolve func(string) (value.Value, error)) value.Value {
	if resolve == nil {
		e.check(verb, fmt.Errorf("unknown %s %q; there are none", kind, name))
	}
	components, err := resolve(name)
	e.check(verb, err)
	return components
}

// spawnOver takes the arguments after the template's name: components, an id, or both.
func (e *engine) spawnOver(verb string, base value.Value, c goja.FunctionCall) goja.Value {
	over, id := c.Argument(1), c.Argument(2)
	if goja.IsString(over) {
		id = over
	} else if !absent(over) {
		base = value.Merge(base, e.data(verb, over))
	}
	return e.spawnAs(verb, base, id)
}

func (e *engine) spawnAs(verb string, components value.Value, given goja.Value) goja.Value {
	e.charge(stepsPerSpawn + int64(components.Len())*stepsPerWrite)
	var id kernel.ID
	if !absent(given) {
		if id = e.remembered(given); id.IsZero() {
			e.refuseArgument(verb, "a non-empty string as the id", given)
		}
	}
	id, err := e.world.SpawnJSON(id, components)
	e.check(verb, err)
	return e.text(e.world.Name(id))
}

// entity returns the id that v names, or the zero id, which no entity has.
func (e *engine) entity(v goja.Value) kernel.ID {
	e.subject = v
	text, _ := name(v)
	e.charge(stepsPerRead + int64(len(text)/itemsPerStep))
	return e.world.Find(text)
}

// remembered is entity for a name that the world may not know yet: a queued
// destroy also hits an entity spawned after it, and an error shows the name.
func (e *engine) remembered(v goja.Value) kernel.ID {
	if id := e.entity(v); !id.IsZero() {
		return id
	}
	text, _ := name(v)
	return e.world.ID(text)
}

func (e *engine) destroy(c goja.FunctionCall) goja.Value {
	e.charge(stepsPerDeletion)
	e.world.Destroy(e.remembered(c.Argument(0)))
	return nil
}

func (e *engine) remove(c goja.FunctionCall) goja.Value {
	e.charge(stepsPerDeletion)
	if component, ok := name(c.Argument(1)); ok {
		e.world.Remove(e.remembered(c.Argument(0)), component)
	}
	return nil
}

func (e *engine) exists(c goja.FunctionCall) goja.Value {
	return e.vm.ToValue(e.world.Exists(e.entity(c.Argument(0))))
}

func (e *engine) has(c goja.FunctionCall) goja.Value {
	component, ok := name(c.Argument(1))
	return e.vm.ToValue(ok && e.world.Has(e.entity(c.Argument(0)), component))
}

func (e *engine) get(c goja.FunctionCall) goja.Value {
	if component, ok := name(c.Argument(1)); ok {
		if cached := e.read(e.entity(c.Argument(0)), component); cached != nil {
			return cached.view
		}
	}
	return nil
}

// target reads the first two arguments of a write.
func (e *engine) target(verb string, c goja.FunctionCall) (id kernel.ID, component string) {
	e.charge(stepsPerWrite)
	if id = e.remembered(c.Argument(0)); id.IsZero() {
		e.refuseArgument(verb, "an entity's id", c.Argument(0))
	}
	return id, e.stringArgument(verb, c, 1, "the component's name")
}

func (e *engine) set(c goja.FunctionCall) goja.Value {
	id, component := e.target("set", c)
	e.check("set", e.world.Set(id, component, e.data("set", c.Argument(2))))
	return nil
}

func (e *engine) patch(c goja.FunctionCall) goja.Value {
	id, component := e.target("patch", c)
	var few [4]value.Member
	members, err := e.membersFromJS(few[:0], c.Argument(2))
	e.check("patch", err)
	e.check("patch", e.world.Patch(id, component, members...))
	return nil
}
