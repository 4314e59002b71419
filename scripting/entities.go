package scripting

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

func (v *verbs[V]) spawn(args engine.Args[V]) V {
	if prefab, ok := v.js.Text(args.At(0)); ok {
		return v.spawnOver("spawn", v.template("spawn", "prefab", prefab, v.program.options.Prefab), args)
	}
	return v.spawnAs("spawn", v.data("spawn", args.At(0)), args.At(1))
}

func (v *verbs[V]) spawnType(args engine.Args[V]) V {
	typeID := v.stringArgument("spawnType", args.At(0), "the type")
	return v.spawnOver("spawnType", v.template("spawnType", "type", typeID, v.program.options.Type), args)
}

func (v *verbs[V]) template(verb, kind, name string, resolve func(string) (value.Value, error)) value.Value {
	if resolve == nil {
		v.js.Check(verb, fmt.Errorf("unknown %s %q; there are none", kind, name))
	}
	components, err := resolve(name)
	v.js.Check(verb, err)
	return components
}

// spawnOver takes the arguments after the template's name: components, an id, or both.
func (v *verbs[V]) spawnOver(verb string, base value.Value, args engine.Args[V]) V {
	over, id := args.At(1), args.At(2)
	if _, isID := v.js.Text(over); isID {
		id = over
	} else if !v.js.IsNullish(over) {
		base = value.Merge(base, v.data(verb, over))
	}
	return v.spawnAs(verb, base, id)
}

func (v *verbs[V]) spawnAs(verb string, components value.Value, given V) V {
	components, err := v.withDefaults(components)
	v.js.Check(verb, err)
	return v.spawnBy(v.world.SpawnJSON, verb, components, given)
}

func (v *verbs[V]) spawnBy(spawn func(kernel.ID, value.Value) (kernel.ID, error), verb string, components value.Value, given V) V {
	v.Charge(stepsPerSpawn + int64(components.Len())*stepsPerWrite)
	var id kernel.ID
	if !v.js.IsNullish(given) {
		if id = v.entityOrNew(given); id.IsZero() {
			v.refuseArgument(verb, "a non-empty string as the id", given)
		}
	}
	id, err := spawn(id, components)
	v.js.Check(verb, err)
	return v.js.String(v.world.Name(id))
}

// entity returns the id that an argument names, or the zero id, which no entity has.
func (v *verbs[V]) entity(argument V) kernel.ID {
	v.js.SetSubject(argument)
	text, _ := v.js.Text(argument)
	v.Charge(stepsPerRead + int64(len(text)/engine.ItemsPerStep))
	return v.world.Find(text)
}

// entityOrNew is entity for a name that the world may not know yet: a queued
// destroy also hits an entity spawned after it, and an error shows the name.
func (v *verbs[V]) entityOrNew(argument V) kernel.ID {
	if id := v.entity(argument); !id.IsZero() {
		return id
	}
	text, _ := v.js.Text(argument)
	return v.world.ID(text)
}

func (v *verbs[V]) destroy(args engine.Args[V]) V {
	v.Charge(stepsPerDeletion)
	v.world.Destroy(v.entityOrNew(args.At(0)))
	return v.undefined
}

func (v *verbs[V]) remove(args engine.Args[V]) V {
	v.Charge(stepsPerDeletion)
	if component, ok := v.js.Text(args.At(1)); ok {
		v.world.Remove(v.entityOrNew(args.At(0)), component)
	}
	return v.undefined
}

func (v *verbs[V]) exists(args engine.Args[V]) V {
	return v.js.View(value.Bool(v.world.Exists(v.entity(args.At(0)))))
}

func (v *verbs[V]) has(args engine.Args[V]) V {
	component, ok := v.js.Text(args.At(1))
	return v.js.View(value.Bool(ok && v.world.Has(v.entity(args.At(0)), component)))
}

func (v *verbs[V]) get(args engine.Args[V]) V {
	if component, ok := v.js.Text(args.At(1)); ok {
		if cached := v.read(v.entity(args.At(0)), v.column(component)); cached != nil {
			return cached.view
		}
	}
	return v.undefined
}

// target reads the first two arguments of a write.
func (v *verbs[V]) target(verb string, args engine.Args[V]) (id kernel.ID, component string) {
	v.Charge(stepsPerWrite)
	if id = v.entityOrNew(args.At(0)); id.IsZero() {
		v.refuseArgument(verb, "an entity's id", args.At(0))
	}
	return id, v.stringArgument(verb, args.At(1), "the component's name")
}

func (v *verbs[V]) set(args engine.Args[V]) V {
	id, component := v.target("set", args)
	if data := v.data("set", args.At(2)); v.inModule() {
		v.js.Check("set", v.world.SetUnchecked(id, component, data))
	} else {
		v.js.Check("set", v.world.Set(id, component, data))
	}
	return v.undefined
}

func (v *verbs[V]) patch(args engine.Args[V]) V {
	id, component := v.target("patch", args)
	buffer, views := v.patchBuffer, v.column(component)
	v.patchBuffer = nil // a getter in the argument may patch too
	members, err := v.js.AppendPatch(buffer[:0], args.At(2), views != nil && views.column.Flat())
	if err == nil && views != nil && v.inModule() {
		err = views.column.PatchUnchecked(id, members)
	} else if err == nil && views != nil {
		err = views.column.Patch(id, members)
	} else if err == nil {
		err = v.world.Patch(id, component, members...)
	}
	if err != nil {
		v.js.Check("patch", err)
	}
	v.patchBuffer = members
	return v.undefined
}
