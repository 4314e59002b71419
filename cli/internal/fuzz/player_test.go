package fuzz

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// worldOf returns a world whose one command has that schema.
func worldOf(schema string) *kernel.World {
	text := `{"format": "molen/scene@3", "name": "t", "entities": [{"id": "hero"}], "commands": {"go": {"payload": ` + schema + `}}}`
	return must.Get(must.Get(scene.Load(fstest.MapFS{"scene.json": {Data: []byte(text)}}, "scene.json", scene.Options{})).Build(kernel.Match{}))
}

func TestPayloadsFitTheirSchemaAndReachItsLimits(t *testing.T) {
	for schema, wanted := range map[string]string{
		`{}`: `null {} true "hero"`,
		`{"type": "integer", "minimum": -3, "maximum": 100000}`: `-3 100000 0 99999`,
		`{"type": "integer"}`: `9007199254740991 -9007199254740991`,
		`{"type": "number", "exclusiveMinimum": 0, "maximum": 0.5}`: `5e-324 0.5`,
		`{"type": "number"}`: `-0 1.7976931348623157e+308`,
		`{"type": "integer", "multipleOf": 7, "minimum": 0, "maximum": 70}`:                               `0 70`,
		`{"type": ["boolean", "null"]}`:                                                                   `true false null`,
		`{"enum": [1, "a", [2]]}`:                                                                         `1 "a" [2]`,
		`{"const": {"a": 1}}`:                                                                             `{"a":1}`,
		`{"type": "string", "maxLength": 4}`:                                                              `"" "hero"`,
		`{"type": "string", "minLength": 9, "maxLength": 9, "pattern": "a+"}`:                             `"aaaaaaaaa"`,
		`{"type": "string", "pattern": "^(up|\\u0064own)-[01]{2}x?$"}`:                                    `"up-01" "down-10x"`,
		`{"type": "string", "pattern": "^(?=q)q$", "examples": ["q"]}`:                                    `"q"`,
		`{"type": "array", "items": {"const": 1}, "minItems": 1, "maxItems": 5}`:                          `[1] [1,1,1,1,1]`,
		`{"type": "array", "prefixItems": [{"const": 1}, {"type": "null"}], "items": false}`:              `[] [1,null]`,
		`{"properties": {"a": {"const": 1}, "b": {"const": 2}}, "required": ["a"]}`:                       `{"a":1} {"a":1,"b":2}`,
		`{"type": "object", "additionalProperties": {"const": 1}}`:                                        `{} {"hero":1}`,
		`{"anyOf": [{"const": 1}, {"oneOf": [{"const": 2}, {"type": "null"}]}]}`:                          `1 2 null`,
		`{"allOf": [{"type": "integer", "minimum": 4}, {"maximum": 5}]}`:                                  `4 5`,
		`{"$ref": "#/$defs/n", "$defs": {"n": {"type": "array", "items": {"$ref": "#"}, "maxItems": 1}}}`: `[] [[[]]]`,
	} {
		w := worldOf(schema)
		p := NewPlayer(w, 1, Style{Wild: 0.4})
		p.entities.update(w)
		const made = 1000
		seen, valid := map[string]bool{}, 0
		for range made {
			if payload := p.payload(p.schemas["go"]); w.CheckCommand(kernel.Command{Source: "p", Type: "go", Payload: payload}) == nil {
				seen[payload.String()] = true
				valid++
			}
		}
		if valid < made/5 {
			t.Errorf("%s: only %d of %d payloads fit", schema, valid, made)
		}
		for payload := range strings.FieldsSeq(wanted) {
			if !seen[payload] {
				t.Errorf("%s: never made %s", schema, payload)
			}
		}
	}
}

type stance uint8

func (stance) Names() []string { return []string{"hold", "charge"} }

type order struct {
	Unit   kernel.ID           `json:"unit" molen:"nonempty"`
	Stance stance              `json:"stance"`
	Squad  int8                `json:"squad" molen:"max=9"`
	Pay    int64               `json:"pay"`
	To     [2]float64          `json:"to" molen:"min=-1,max=1"`
	Speed  kernel.Opt[float64] `json:"speed" molen:"positive"`
	Flags  []bool              `json:"flags"`
	Note   value.Value         `json:"note"`
}

var orders = kernel.DefineCommand[order]("order")

// army loses its scout in tick 40, and faults on an order to it 10 ticks later.
func army(kernel.Match) (*kernel.World, error) {
	return kernel.New(kernel.Config{}, kernel.Plugin{Name: "army", Commands: []kernel.CommandType{orders}, Setup: func(w *kernel.World) error {
		scout := must.Get(w.SpawnAs(w.ID("scout")))
		for range 200 {
			must.Get(w.Spawn())
		}
		must.Get(orders.On(w, func(t *kernel.Tick, _ kernel.Command, o *order) error {
			if o.Unit == scout && t.Number == 50 {
				return errors.New("no such unit")
			}
			return nil
		}))
		return w.AddSystem("war", func(t *kernel.Tick) error {
			if t.Number == 40 {
				w.Destroy(scout)
			}
			return nil
		})
	}})
}

func TestSchemaOfAGoTypeAgreesWithItsCheck(t *testing.T) {
	typed := must.Get(army(kernel.Match{}))
	described := worldOf(typed.CommandTypes()[0].Schema().String())
	p := NewPlayer(typed, 1, Style{Wild: 0.3})
	p.entities.update(typed)
	spoilers := []value.Value{{}, value.Null(), value.Int(0), value.Int(10), value.Int(-129), value.String(""), value.Numbers(2, 0)}
	accepted := 0
	for i := range 2000 {
		payload := p.payload(orders.Schema())
		if i%2 == 1 {
			payload = payload.With(value.M(pick(p.rand, "unit", "stance", "squad", "to", "speed", "flags", "note", "other"), pick(p.rand, spoilers...)))
		}
		byType := typed.CheckCommand(kernel.Command{Source: "p", Type: "order", Payload: payload})
		bySchema := described.CheckCommand(kernel.Command{Source: "p", Type: "go", Payload: payload})
		if (byType == nil) != (bySchema == nil) {
			t.Fatalf("%v: the type says %v, and its schema %v", payload, byType, bySchema)
		} else if byType == nil {
			accepted++
		}
	}
	if accepted < 900 || accepted > 1500 {
		t.Errorf("%d of 2000 were accepted, want about half", accepted)
	}
}

func TestOrderToAUnitThatDiedTenTicksBefore(t *testing.T) {
	var first []kernel.Command
	for _, workers := range []int{1, 2, 9} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(workers))
		s := &Search{Build: army, Seed: 1, Runs: 50, Ticks: 300}
		r := must.Get(s.Run(t.Context()))
		if r.Finding == nil {
			t.Fatal("found nothing")
		}
		found := s.Shrink(t.Context(), r.Finding)
		if f := found.Fixture; f.Ticks != 51 || len(f.Commands) != 1 || f.Commands[0].Payload.Get("speed").Defined() {
			t.Errorf("shrunk only to %v", f.JSON())
		}
		if stale := must.Get(s.StaleIDs(t.Context(), found)); stale[0][0] != (StaleID{"scout", 40}) {
			t.Errorf("the stale ids are %v", stale)
		}
		if log := r.Finding.Fixture.Commands; first == nil {
			first = log
		} else if !slices.EqualFunc(log, first, func(a, b kernel.Command) bool { return value.Identical(a.JSON(), b.JSON()) }) {
			t.Errorf("%d workers found another run", workers)
		}
	}
}

func TestPlayerCanSubmitLive(t *testing.T) {
	w := worldOf(`{"type": "string"}`)
	p, sources := NewPlayer(w, 3, Style{Sources: []string{"a", "b"}, Rate: 2}), map[string]int{}
	for range 200 {
		for _, c := range p.Commands(w) {
			sources[c.Source]++
			must.Do(w.Submit(c))
		}
		must.Do(w.Step())
	}
	if sources["a"] < 150 || sources["b"] < 150 || sources["a"]+sources["b"] > 500 {
		t.Errorf("sent %v, want about 200 each", sources)
	}
}
