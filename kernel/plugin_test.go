package kernel_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestNewRefusesBadSetups(t *testing.T) {
	refused := func(config kernel.Config, plugins ...kernel.Plugin) error {
		_, err := kernel.New(config, plugins...)
		return err
	}
	fails(t, refused(kernel.Config{TickRate: 241}), "from 1 to 240")
	fails(t, refused(kernel.Config{Seed: value.Null()}), "seed", "null")
	rival := kernel.Plugin{Name: "rival", Components: []kernel.Component{kernel.DefineJSON("body", nil)}}
	fails(t, refused(kernel.Config{}, basics, rival), `plugin "rival"`, `"body" is already defined`)
	forgetful := kernel.Plugin{Name: "forgetful", Setup: func(w *kernel.World) error {
		_, err := w.Spawn(bodies.With(Body{}))
		return err
	}}
	fails(t, refused(kernel.Config{}, forgetful), "list it in a plugin's Components")
}

func TestAWorldHoldsItsLimitOfFlatComponents(t *testing.T) {
	many := kernel.Plugin{Name: "many"}
	var parts []kernel.Part
	for i := range 239 { // and the transform
		c := kernel.Define[Body](fmt.Sprint("c", i))
		many.Components, parts = append(many.Components, c), append(parts, c.With(Body{X: float64(i)}))
	}
	w := must.Get(kernel.New(kernel.Config{}, many))
	for _, part := range parts {
		must.Get(w.Spawn(part, kernel.Transforms.With(kernel.Transform{})))
	}
	all := must.Get(w.Spawn(parts...))
	for i := range parts {
		same(t, w.Get(all, fmt.Sprint("c", i)).Get("x").Float(), float64(i))
		same(t, w.Get(w.ID(fmt.Sprint("e", i)), fmt.Sprint("c", i)).Get("x").Float(), float64(i))
	}
	_, err := kernel.New(kernel.Config{}, many, basics)
	fails(t, err, "at most 240")
}

func TestEntitiesAreLimited(t *testing.T) {
	w := must.Get(kernel.New(kernel.Config{Limits: kernel.Limits{Entities: 1}}))
	must.Get(w.Spawn())
	_, err := w.Spawn()
	same(t, errors.Is(err, kernel.ErrLimit), true)
}

func TestUndeclaredNamesThatLookLikeTypos(t *testing.T) {
	log := new(diary)
	w := must.Get(kernel.New(kernel.Config{Warn: log.add}, basics))
	id := must.Get(w.Spawn())
	fails(t, w.Set(id, "Body", value.Object()), `did you mean "body"`)
	fails(t, w.Set(id, "dark", value.Object()), `did you mean "mark"`)
	must.Do(w.Set(id, "marks", value.Object()))
	same(t, log.take(), "")
	must.Do(w.Set(id, "tranzfurm", value.Object()))
	fails(t, errors.New(log.take()), `"tranzfurm" is not declared, and resembles "transform"`)

	for range 2 { // a name with a stray byte is still one name
		must.Do(w.Set(id, "caf\xe9 crowd", value.Object()))
	}
	fresh := newWorld()
	must.Do(fresh.Load(must.Get(w.Save())))
	same(t, fresh.Hash(), w.Hash())
}

func TestEntityRulesJudgeSpawnsAndDocuments(t *testing.T) {
	needsTransform := kernel.EntityRule{If: bodies, Check: func(components value.Value) error {
		if !components.Get("transform").Defined() {
			return errors.New("a body needs a transform")
		}
		return nil
	}}
	w := newWorld(kernel.Plugin{Name: "rules", Rules: []kernel.EntityRule{needsTransform}})
	_, err := w.Spawn(bodies.With(Body{}))
	fails(t, err, "needs a transform")
	fails(t, w.CheckEntity(parse(`{"body":{"x":0,"target":""}}`))[0], "needs a transform")
	same(t, len(w.CheckEntity(parse(`{"body":{},"note":1,"mark":{}}`))), 2)
	same(t, w.Name(must.Get(w.Spawn(bodies.With(Body{}), kernel.Transforms.With(kernel.Transform{})))), "e0")
}

func TestVerbsConvertArgumentsAndResults(t *testing.T) {
	verb := kernel.DefineVerb("body.of(entity, extra)", "", func(w *kernel.World, id kernel.ID, extra kernel.Opt[Push]) (*Body, error) {
		body, ok := bodies.Get(w, id)
		if !ok {
			return nil, nil
		}
		if body.X += extra.Or(Push{}).Force; body.X < 0 {
			return nil, errPlanned
		}
		return &body, nil
	})
	w := newWorld(kernel.Plugin{Name: "verbs", Verbs: []*kernel.Verb{verb}})
	must.Get(w.Spawn(bodies.With(Body{X: 1})))
	same(t, fmt.Sprint(w.Verbs()[0].Name(), tooling.Of(w).Arity(verb)), "body.of2")
	call := func(list string) (value.Value, error) {
		var arguments []value.Value
		for _, argument := range parse(list).Elements() {
			arguments = append(arguments, argument)
		}
		return verb.Call(w, arguments)
	}
	same(t, must.Get(call(`["e0"]`)).String(), `{"x":1,"target":""}`)
	same(t, must.Get(call(`["e0",{"force":2},"ignored"]`)).String(), `{"x":3,"target":""}`)
	same(t, must.Get(call(`["e1"]`)).String(), "null")
	for list, want := range map[string]string{`[]`: "entity: missing", `["e0",{"force":11}]`: "extra.force", `["e0",{"force":-2}]`: "planned"} {
		_, err := call(list)
		fails(t, err, want)
	}
}

func TestDefinitionsRefuseWhatCannotWork(t *testing.T) {
	for want, define := range map[string]func(){
		"not a struct":         func() { kernel.Define[float64]("x") },
		"use int32":            func() { kernel.DefineEvent[struct{ N int }]("x") },
		"1 parameters":         func() { kernel.DefineVerb("f(a)", "", func(*kernel.World) error { return nil }) },
		"must return an error": func() { kernel.DefineVerb("f()", "", func(*kernel.World) {}) },
	} {
		func() {
			defer func() { fails(t, fmt.Errorf("%v", recover()), want) }()
			define()
		}()
	}
}

func TestAFingerprintFollowsStateAndEvents(t *testing.T) {
	fingerprint := func(speed, damage float64) string {
		return must.Get(kernel.Plugin{
			Name: "runner",
			Setup: func(w *kernel.World) error {
				return w.AddSystem("run", func(*kernel.Tick) error {
					bodies.Edit(w, w.ID("e0")).X += speed
					return hits.Emit(w, Hit{Damage: damage})
				})
			},
			Probe: kernel.Probe{With: []kernel.Plugin{basics}, Ticks: 3, Start: func(w *kernel.World) error {
				_, err := w.Spawn(bodies.With(Body{}))
				return err
			}},
		}.Fingerprint())
	}
	prints := []string{fingerprint(1, 1), fingerprint(1, 1), fingerprint(2, 1), fingerprint(1, 2)}
	same(t, prints[0], prints[1])
	same(t, len(slices.Compact(slices.Sorted(slices.Values(prints)))), 3)
	same(t, must.Get(basics.Fingerprint()), "")
}

func TestLookupFindsAnObjectByType(t *testing.T) {
	w, log := newWorld(), new(diary)
	_, ok := kernel.Lookup[*diary](w)
	same(t, ok, false)
	kernel.Provide(w, log)
	found, _ := kernel.Lookup[*diary](w)
	same(t, found, log)
}

func TestEachPluginNeedsANameOfItsOwn(t *testing.T) {
	_, err := kernel.New(kernel.Config{}, basics, kernel.Plugin{})
	fails(t, err, "plugin 2 of 2 has no name")
	_, err = kernel.New(kernel.Config{}, basics, kernel.Plugin{Name: "other"}, kernel.Plugin{Name: "basics"})
	fails(t, err, `two plugins are named "basics"`)
}
