package document

import (
	"fmt"
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// The limits of ambient life.
const (
	MaxAmbientDensity = 1000
	MaxAmbientAgents  = 10_000
	MaxNetworkKm      = 10_000
)

func numberFrom(low, high float64) *Shape {
	return number("a number from "+value.Number(low).String()+" to "+value.Number(high).String(), low, high)
}

var (
	drivingSide  = Enum("right", "left")
	coordinate   = numberFrom(-1e7, 1e7)
	mapPoint     = tuple(2, coordinate)
	agentDensity = numberFrom(0, MaxAmbientDensity)
	agentRange   = numberFrom(0, 100_000)
	wayPoint     = &Shape{kind: value.KindArray, expected: "[x, z] or [x, y, z]", item: coordinate, low: 2, high: 3}
)

// Way is one road, track or path of a transport network.
var Way = Object(
	Optional("id", Str),
	Required("class", Enum("road", "rail", "path", "air")),
	Optional("subclass", Text),
	Required("points", List(wayPoint, 2)),
	Optional("oneway", Bool), Optional("bridge", Bool), Optional("tunnel", Bool),
	Optional("lanes", counting), Optional("width", Positive), Optional("speed", numberFrom(0.01, 1000)),
	Optional("layer", wholeNumber),
	Optional("name", Text),
).where(func(v value.Value) *value.Error {
	if wayLength(v) == 0 {
		return mismatchAt(v, "points", "at least 2 different points")
	}
	return nil
})

func wayLength(way value.Value) (length float64) {
	var last dmath.Vec2
	for i, p := range way.Get("points").Elements() {
		at := dmath.Vec2{p.At(0).Float(), p.At(p.Len() - 1).Float()}
		if i > 0 {
			length += at.Sub(last).Norm()
		}
		last = at
	}
	return length
}

// Ways is the list of them.
var Ways = List(Way, 0).where(func(v value.Value) *value.Error {
	seen, length := map[string]bool{}, 0.0
	for i, way := range v.Elements() {
		id := way.Get("id").Text()
		if seen[id] && id != "" {
			return &value.Error{Path: []string{strconv.Itoa(i), "id"}, Message: fmt.Sprintf("another way has the id %q", id)}
		}
		seen[id], length = true, length+wayLength(way)
		if length > MaxNetworkKm*1000 {
			return &value.Error{Path: []string{strconv.Itoa(i), "points"}, Message: fmt.Sprintf("the ways are longer than the limit of %d km in all", MaxNetworkKm)}
		}
	}
	return nil
})

var transportNetwork = Object(
	Required("format", Enum("molen/transport-network@1")),
	Optional("name", Text),
	Optional("origin", Object(Optional("latitude", Num), Optional("longitude", Num), Optional("x", Num), Optional("z", Num))),
	Optional("drivingSide", drivingSide),
	Optional("sidewalks", Bool),
	Required("ways", Ways),
	Optional("stations", List(Object(Required("id", Str), Required("at", mapPoint), Required("kind", Enum("rail", "bus")), Optional("dwell", Positive)), 0)),
	Optional("signals", List(Object(Required("at", mapPoint), Required("kind", Enum("stop", "yield", "light"))), 0)),
	Optional("aerodromes", List(Object(Required("id", Str), Required("at", mapPoint), Optional("heading", Num), Optional("length", agentRange.excludingLow())), 0)),
)

func byAgentKind(s *Shape, more ...Field) *Shape {
	return Object(append([]Field{Optional("car", s), Optional("pedestrian", s), Optional("train", s), Optional("aircraft", s)}, more...)...)
}

// Ambient is the scene's block of that name.
var Ambient = Object(
	Optional("network", either("a path, or a transport network", filePath, transportNetwork)),
	Optional("observer", Str),
	Optional("classes", List(Enum("car", "pedestrian", "train", "aircraft"), 0)),
	Optional("density", byAgentKind(agentDensity)),
	Optional("drivingSide", drivingSide),
	Optional("radius", Positive),
	Optional("despawnRadius", Positive),
	Optional("templates", byAgentKind(Str)),
	Optional("seedSalt", Text),
).where(func(v value.Value) *value.Error {
	if v.Get("despawnRadius").Defined() && v.Get("despawnRadius").Float() <= numberOr(v, "radius", 0) {
		return mismatchAt(v, "despawnRadius", `a number above "radius"`)
	}
	return nil
})

// AmbientPlace is an observer that is no entity.
var AmbientPlace = Object(Required("pos", Vector(3)), Optional("forward", Vector(2)))

var following = Object(
	Optional("accel", numberFrom(0.01, 100)), Optional("brake", numberFrom(0.01, 100)),
	Optional("gap", numberFrom(0, 1000)), Optional("headway", numberFrom(0, 100)),
)

// AmbientPolicy is the overrides of ambient life's defaults.
var AmbientPolicy = byAgentKind(
	Object(
		Optional("enabled", Bool), Optional("near", agentRange), Optional("far", agentRange), Optional("keep", agentRange),
		Optional("perLaneKm", agentDensity), Optional("max", Integer(0, MaxAmbientAgents)),
	),
	Optional("spawnEveryTicks", counting), Optional("spawnBudget", Integer(0, 1000)),
	Optional("forwardConeCos", numberFrom(-1, 1)), Optional("forwardConeReach", NonNegative),
	Optional("stuckSeconds", NonNegative), Optional("deadlockSeconds", NonNegative),
	Optional("driver", following), Optional("rail", following),
)
