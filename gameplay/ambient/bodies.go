package ambient

import (
	"cmp"
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A body is a type of agent.
type body struct {
	name                  string
	length, width, weight float64
	cars, cruise          float64
}

var pools = [kinds][]body{
	Car:        {{"proxy.sedan", 4.6, 1.8, 3, 1, 0}, {"proxy.suv", 4.8, 1.9, 2, 1, 0}, {"proxy.compact", 4, 1.75, 2, 1, 0}, {"proxy.van", 5.2, 2, 1, 1, 0}},
	Pedestrian: {{"human.adult", 0.5, 0.5, 7, 1, 0}, {"human.elder", 0.5, 0.5, 1.5, 1, 0}, {"human.child", 0.5, 0.5, 1.5, 1, 0}},
	Train:      {{"proxy.rail", 27, 2.65, 1, 2, 0}},
	Aircraft:   {{"proxy.airliner", 38, 36, 1, 1, 110}},
}

var (
	paints = value.MustParse(`["#e8e8e4", "#b4bac2", "#3a4049", "#b8352e", "#2f5fa8", "#3d7d5a", "#dba63a", "#7fa9c9", "#7a4a6e"]`)
	skins  = value.MustParse(`["#f0c9a8", "#d9a57c", "#a9714b", "#6e452c"]`)
)

// dress gives a body what its kind's template says of it.
func (l *life) dress(kind Kind, b body) body {
	role := l.Templates[kind].Get(Roles.Name())
	b.length, b.width = cmp.Or(role.Get("length").Float(), b.length), cmp.Or(role.Get("width").Float(), b.width)
	b.cruise = cmp.Or(role.Get("cruise").Float(), b.cruise)
	if kind == Train {
		b.cars = cmp.Or(role.Get("cars").Float(), b.cars)
	}
	return b
}

func (a *Agent) choose(list value.Value, which uint32) value.Value {
	return list.At(int(lanes.Mix(a.Seed, forLook+which) % uint32(list.Len())))
}

// spawn makes the entity of an agent, and those of the cars that it pulls.
func (l *life) spawn(a *actor, b body) error {
	colors := l.Templates[a.Kind].Get(Roles.Name()).Get("colors")
	if colors.Len() == 0 {
		colors = paints
	}
	a.Color = kernel.Some(a.choose(colors, 0).Text())
	if a.lane != nil {
		a.route()
	}
	l.setState.Amend(l.id).Spawned++
	err := l.create(a)
	for k := 1.0; k < b.cars && err == nil; k++ {
		car := *a.Agent
		car.Consist, car.CarIndex, car.Next = kernel.Some(a.id), kernel.Some(k), kernel.Opt[string]{}
		car.S = round(a.S - float64(k*(a.Length+coupling)))
		err = l.create(&actor{Agent: &car, lane: a.lane})
	}
	return err
}

func (l *life) create(a *actor) error {
	w, state := l.world, l.setState.Amend(l.id)
	for a.id.IsZero() || w.Taken(a.id) {
		a.id = w.ID("ambient:" + kindNames[a.Kind] + ":" + strconv.FormatInt(dmath.Int64(state.NextSeq), 10))
		state.NextSeq++
	}
	var t kernel.Transform
	a.stand(&t)
	components, rot := l.Templates[a.Kind], t.Rotation()
	if !components.Defined() {
		components = a.looks()
	}
	transform := value.Object(value.M("pos", value.Numbers(t.Pos[:]...)), value.M("rot", value.Numbers(rot[:]...)),
		value.M("scale", components.Get("transform").Get("scale")), value.M("teleport", value.Bool(true)))
	if _, err := w.SpawnJSON(a.id, components.With(value.M("transform", transform))); err != nil {
		return err
	}
	if a.lane != nil {
		t := l.on(a.lane)
		t.actors, t.load = append(t.actors, a), t.load+l.room(a.Length)
	}
	return Agents.Set(w, a.id, *a.Agent)
}

// looks returns the components of an agent that has no template.
func (a *Agent) looks() value.Value {
	if a.Kind != Pedestrian {
		return value.Object(value.M("renderable", value.Object(value.M("kind", value.String("ambient-vehicle")), value.M("ref", value.String(a.Type)))))
	}
	palette := value.Object(value.M("skin", a.choose(skins, 1)), value.M("top", a.choose(paints, 0)))
	return value.Object(value.M(figures.Figures.Name(), value.Object(value.M("preset", value.String(a.Type)),
		value.M("facing", value.String("manual")), value.M("speedSource", value.String("transform")), value.M("palette", palette))))
}
