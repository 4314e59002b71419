package scripting

import (
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// newWorld returns a setup module's world. Its argument has the members that are in JavaScript.
func (v *verbs[V]) newWorld(args engine.Args[V]) V {
	members := []engine.Member[V]{
		{Name: "tick", Get: func(engine.Args[V]) V { return v.number(float64(v.world.Tick())) }},
		member("dt", v.number(v.world.Dt())), member("tickRate", v.number(float64(v.world.TickRate()))),
		member("seed", v.js.View(v.world.Seed())), member("rng", v.rng),
		v.action("spawn", v.spawnWithOptions), v.action("spawnRaw", v.spawnRaw),
		v.action("destroy", v.destroy), v.method("exists", v.exists),
		v.byHandle("get", v.get), v.byHandle("has", v.has), v.byHandle("remove", v.acting("remove", v.remove)),
		v.byHandle("set", v.acting("set", v.set)), v.byHandle("patch", v.acting("patch", v.patch)),
		v.method("query", v.query), v.action("emit", v.emit), v.action("submitCommand", v.submitCommand),
	}
	for name := range strings.FieldsSeq(`on addSystem removeSystem declareCommand registerCommand onCommand hasCommand commandTypes
		registerSnapshotProvider unregisterSnapshotProvider`) {
		members = append(members, member(name, v.js.Member(args.At(0), name)))
	}
	for name := range strings.FieldsSeq("step stepN describeSystems faulted content componentRegistry _internal") {
		members = append(members, engine.Member[V]{Name: name, Get: func(engine.Args[V]) V {
			v.js.ThrowTypeError("world." + name + " is not supported in molen")
			return v.undefined
		}})
	}
	return v.js.Object(members...)
}

// byHandle returns a verb that takes a handle where f takes a component's name.
func (v *verbs[V]) byHandle(verb string, f engine.Func[V]) engine.Member[V] {
	named := make([]V, 3) // f reads them all before it runs any code that could call the verb again
	return v.method(verb, func(args engine.Args[V]) V {
		name := v.nameOf(verb, args.At(1))
		named[0], named[1], named[2] = args.At(0), name, args.At(2)
		return f(named)
	})
}

func (v *verbs[V]) nameOf(verb string, handle V) V {
	name := v.js.Member(handle, "name")
	if _, ok := v.js.Text(name); !ok {
		v.refuseArgument(verb, `a component's handle, such as {name: "transform"}`, handle)
	}
	return name
}

func (v *verbs[V]) spawnRaw(args engine.Args[V]) V {
	return v.spawnBy(v.tools.SpawnUnchecked, "spawnRaw", v.data("spawnRaw", args.At(0)), args.At(1))
}

var transformDefault = value.MustParse(`{"pos":[0,0,0],"rot":[0,0,0,1]}`)

func (v *verbs[V]) spawnWithOptions(args engine.Args[V]) V {
	components, id := v.data("spawn", args.At(0)), v.js.Member(args.At(1), "id")
	if validate := v.data("spawn", v.js.Member(args.At(1), "validate")); !value.Equal(validate, value.Bool(false)) {
		return v.spawnAs("spawn", components, id)
	}
	components, err := v.withDefaults(components)
	v.js.Check("spawn", err)
	if transform := components.Get("transform"); transform.Defined() {
		components = components.With(value.M("transform", value.Merge(transformDefault, transform)))
	}
	return v.spawnBy(v.tools.SpawnUnchecked, "spawn", components, id)
}

func (v *verbs[V]) submitCommand(args engine.Args[V]) V {
	v.Charge(stepsPerSpawn)
	tick, reason, err := v.tools.SubmitOwn(v.data("submitCommand", args.At(0)))
	v.js.Check("submitCommand", err)
	if reason != nil {
		return v.js.Copy(value.Object(value.M("accepted", value.Bool(false)), value.M("reason", value.String(portable(reason)))))
	}
	return v.js.Copy(value.Object(value.M("accepted", value.Bool(true)), value.M("tickExecuted", value.Int(tick))))
}

func (v *verbs[V]) mount(args engine.Args[V]) V {
	v.Charge(stepsPerSpawn)
	done, err := figures.Mount(v.world, v.entity(args.At(0)), v.entity(args.At(1)), v.stringArgument("mountEntity", args.At(2), "the seat"))
	v.js.Check("mountEntity", err)
	return v.js.View(value.Bool(done))
}

func (v *verbs[V]) unmount(args engine.Args[V]) V {
	const verb = "unmountEntity"
	actor, groundHeight, veto := args.At(0), v.kept(verb, args.At(1)), args.At(2)
	v.Charge(stepsPerSpawn)
	var rules figures.ExitRules
	rules.GroundHeight = func(x, z float64) (float64, bool, error) {
		height := v.js.Call(groundHeight, v.number(x), v.number(z))
		if v.js.IsNullish(height) {
			return 0, false, nil
		}
		return v.js.Number(height), true, nil
	}
	if !v.js.IsNullish(veto) {
		v.kept(verb, veto)
		rules.CanExit = func(pos vec3, _, mount kernel.ID) (bool, error) {
			return v.data(verb, v.js.Call(veto, v.js.Copy(value.Numbers(pos[:]...)), actor, v.js.String(v.world.Name(mount)))).Bool(), nil
		}
	}
	done, err := figures.Unmount(v.world, v.entity(actor), rules)
	v.js.Check(verb, err)
	return v.js.View(value.Bool(done))
}

type (
	quat      = dmath.Quat
	vec3      = dmath.Vec3
	transform = kernel.Transform
)

func pure1[A, R any](signature string, f func(A) R) *kernel.Verb {
	return kernel.DefineVerb(signature, "", func(_ *kernel.World, a A) (R, error) { return f(a), nil })
}

func pure2[A, B, R any](signature string, f func(A, B) R) *kernel.Verb {
	return kernel.DefineVerb(signature, "", func(_ *kernel.World, a A, b B) (R, error) { return f(a, b), nil })
}

func pure3[A, B, C, R any](signature string, f func(A, B, C) R) *kernel.Verb {
	return kernel.DefineVerb(signature, "", func(_ *kernel.World, a A, b B, c C) (R, error) { return f(a, b, c), nil })
}

// newPure returns the packages' functions that Go already has.
func (v *verbs[V]) newPure() V {
	var members []engine.Member[V]
	for _, verb := range []*kernel.Verb{
		pure2("quatMul(p, q)", quat.Mul), pure1("quatConjugate(q)", quat.Conj), pure1("quatNormalize(q)", quat.Unit),
		pure2("quatRotateVec3(q, v)", quat.Rotate), pure2("composeTransforms(parent, local)", transform.Compose),
		pure2("transformPoint(transform, point)", transform.ToWorld), pure2("inverseTransformPoint(transform, point)", transform.ToLocal),
		pure2("quatFromAxisAngle(axis, angle)", dmath.AxisAngle), pure1("quatFromYaw(angle)", dmath.Yaw),
		pure3("quatFromEuler(pitch, yaw, roll)", dmath.Euler), pure1("yawOf(q)", quat.Yaw),
		pure3("quatSlerp(p, q, t)", quat.Slerp), pure2("quatFromTo(from, to)", dmath.Arc),
		pure2("lookRotation(forward, up)", func(forward vec3, up kernel.Opt[vec3]) quat { return dmath.LookAlong(forward, up.Or(vec3{0, 1, 0})) }),
		pure1("hashJson(data)", value.Digest), pure1("cloneJson(data)", func(data value.Value) value.Value { return data }),
		pure2("deepMergeJson(base, over)", value.Merge),
	} {
		members = append(members, v.method(verb.Name(), v.pluginVerb(verb)))
	}
	return v.js.Object(members...)
}
