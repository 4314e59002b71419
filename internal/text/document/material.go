package document

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

const (
	maxGraphSide  = 2048
	maxGridSide   = 256
	maxGraphNodes = 256
	maxGraphChain = 64
	maxGraphWork  = maxGraphSide * maxGraphSide * maxGraphNodes // values of nodes that one bake computes
)

var pixelGrid = Object(
	Required("size", tuple(2, Integer(1, maxGridSide))),
	Required("palette", mapOf(nil, matching(`a colour such as "#80a040" or "#80a040ff", or "transparent"`, `^(#([0-9a-fA-F]{2}){3,4}|transparent)$`))),
	Required("rows", List(Text, 1)),
	Optional("slots", Object(defaulted("baseColor", Bool, `true`), defaulted("emissive", Bool, `false`))),
	defaulted("filter", Enum("nearest", "linear"), `"nearest"`),
).where(checkPixelGrid)

func checkPixelGrid(grid value.Value) *value.Error {
	if slots := grid.Get("slots"); slots.Get("baseColor").Defined() && !slots.Get("baseColor").Bool() && !slots.Get("emissive").Bool() {
		return mismatchAt(grid, "slots", "at least one slot that is true")
	}
	size, rows := grid.Get("size"), grid.Get("rows")
	if float64(rows.Len()) != size.At(1).Float() {
		return &value.Error{Path: []string{"rows"}, Message: fmt.Sprintf("there are %d rows, and the height is %s", rows.Len(), size.At(1).Brief())}
	}
	for j, row := range rows.Elements() {
		place, column := []string{"rows", strconv.Itoa(j)}, 0
		for rest := row.Text(); rest != ""; column++ {
			_, n := wtf8.DecodeRune(rest)
			if !grid.Get("palette").Get(rest[:n]).Defined() {
				return &value.Error{Path: place, Message: fmt.Sprintf("row %d, column %d has %q, which is not in the palette", j, column, rest[:n])}
			}
			rest = rest[n:]
		}
		if float64(column) != size.At(0).Float() {
			return &value.Error{Path: place, Message: fmt.Sprintf("row %d has %d characters, and the width is %s", j, column, size.At(0).Brief())}
		}
	}
	return nil
}

var materialGraph, nodeParams = describeGraph()

func describeGraph() (*Shape, map[string]*Shape) {
	upTo := func(high int) *Shape { return number(fmt.Sprintf("a number from 0 to %d", high), 0, float64(high)) }
	aboveZero := func(high int) *Shape {
		return upTo(high).excludingLow().called(fmt.Sprintf("a number above 0 and at most %d", high))
	}
	unit, scale, seed := upTo(1), aboveZero(1e6), Integer(-value.MaxInteger, value.MaxInteger).called("an integer")
	params := map[string]*Shape{}
	node := func(name string, fields ...Field) Variant {
		params[name] = Object(fields...)
		return Case(name, Required("id", Str), Optional("input", Str), Optional("inputs", mapOf(nil, Text)),
			Field{key: "params", shape: params[name], optional: fields == nil})
	}
	stop := Object(Required("t", unit), Required("color", matching(`a colour such as "#80a040" or "#80a040ff"`, `^#([0-9a-fA-F]{2}){3,4}$`)))
	nodes := List(Union("type",
		node("const", Required("value", either("a number, or an array of 4", Num, Vector(4)))),
		node("uv"),
		node("uv-transform", defaulted("scale", scale, `1`), defaulted("offset", Vector(2), `[0,0]`), defaulted("rotateDeg", Num, `0`)),
		node("noise", defaulted("kind", Enum("simplex", "value"), `"simplex"`), defaulted("octaves", Integer(1, 8), `4`),
			defaulted("lacunarity", aboveZero(16), `2`), defaulted("gain", unit, `0.5`), defaulted("scale", scale, `4`), defaulted("seedOffset", seed, `0`)),
		node("worley", defaulted("scale", scale, `4`), defaulted("jitter", unit, `1`), defaulted("output", Enum("f1", "f2", "f2-f1"), `"f1"`)),
		node("gradient", defaulted("kind", Enum("linear", "radial"), `"linear"`), defaulted("angleDeg", Num, `0`)),
		node("checker", defaulted("scale", scale, `8`)),
		node("bricks", defaulted("rows", Integer(1, 4096), `8`), defaulted("cols", Integer(1, 4096), `4`),
			defaulted("mortarWidth", number("a number from 0 to 0.5", 0, 0.5), `0.05`), defaulted("offset", unit, `0.5`)),
		node("ramp", Required("stops", List(stop, 2))),
		node("blend", defaulted("mode", Enum("mix", "multiply", "add", "screen", "overlay"), `"mix"`), defaulted("factor", unit, `0.5`)),
		node("threshold", defaulted("edge", Num, `0.5`), defaulted("smoothness", unit, `0.05`)),
		node("invert"),
		node("levels", defaulted("inMin", Num, `0`), defaulted("inMax", Num, `1`), defaulted("gamma", aboveZero(100), `1`),
			defaulted("outMin", Num, `0`), defaulted("outMax", Num, `1`)),
		node("height-to-normal", defaulted("strength", upTo(100), `1`)),
	), 1).called(fmt.Sprintf("an array of 1 to %d nodes", maxGraphNodes))
	nodes.high = maxGraphNodes
	params["levels"].rule = func(v value.Value) *value.Error {
		if numberOr(v, "inMin", 0) >= numberOr(v, "inMax", 1) {
			return mismatchAt(v, "inMax", `a number above "inMin"`)
		}
		return nil
	}
	return Object(
		defaulted("size", tuple(2, Integer(1, maxGraphSide)), `[512,512]`),
		defaulted("seed", seed, `0`),
		Required("nodes", nodes),
		Required("outputs", Object(Optional("baseColor", Str), Optional("roughness", Str), Optional("metalness", Str),
			Optional("normal", Str), Optional("emissive", Str), Optional("ao", Str))),
		Optional("alphaTest", unit),
		Optional("alphaCoverage", Bool),
	).where(checkGraph), params
}

// NodeParams returns the params of a node of a valid matgraph, with their defaults filled in.
func NodeParams(node value.Value) value.Value {
	if !node.Get("params").Defined() {
		return value.Object()
	}
	return nodeParams[node.Get("type").Text()].filled(node.Get("params"))
}

// A graphChecker follows the inputs of a matgraph's nodes.
type graphChecker struct {
	nodes  value.Value
	ids    []string
	chains []int     // the most nodes in a chain that ends at each; 0 until it is known
	costs  []float64 // of work for each alone; likewise
}

func checkGraph(doc value.Value) *value.Error {
	outputs := doc.Get("outputs")
	if outputs.Len() == 0 {
		return mismatchAt(doc, "outputs", `at least one slot, such as "baseColor"`)
	}
	if doc.Get("alphaCoverage").Bool() && (doc.Get("alphaTest").Defined() || !outputs.Get("baseColor").Defined()) {
		return &value.Error{Path: []string{"alphaCoverage"}, Message: `it needs a "baseColor" output, and excludes "alphaTest"`}
	}
	nodes := doc.Get("nodes")
	g := graphChecker{nodes: nodes, chains: make([]int, nodes.Len()), costs: make([]float64, nodes.Len())}
	for i, node := range nodes.Elements() {
		id := node.Get("id").Text()
		if slices.Contains(g.ids, id) {
			return &value.Error{Path: []string{"nodes", strconv.Itoa(i), "id"}, Message: fmt.Sprintf("two nodes are called %q", id)}
		}
		g.ids = append(g.ids, id)
	}
	for i := range g.ids {
		if issue := g.visit(i, nil); issue != nil {
			return issue
		}
	}
	work, seen := 0.0, make([]bool, len(g.ids))
	for slot, id := range outputs.Members() {
		i, issue := g.find(id, "outputs", slot)
		if issue != nil {
			return issue
		}
		work += g.work(i, seen)
	}
	size := doc.Get("size")
	if !size.Defined() {
		size = value.Numbers(512, 512)
	}
	if work = float64(float64(work*size.At(0).Float()) * size.At(1).Float()); work > maxGraphWork {
		return &value.Error{
			Path: []string{"nodes"}, Message: fmt.Sprintf("baking would compute %.0f values, and the limit is %d", work, maxGraphWork),
			Hint: `"height-to-normal" computes its source four times; nest fewer of them, or lower "size"`,
		}
	}
	return nil
}

func (g *graphChecker) find(id value.Value, place ...string) (int, *value.Error) {
	if i := slices.Index(g.ids, id.Text()); i >= 0 {
		return i, nil
	}
	return 0, &value.Error{Path: place, Message: fmt.Sprintf("there is no node %q", id.Text()), Hint: spell.Hint(id.Text(), g.ids)}
}

// visit checks all that a node depends on. Readers are the nodes that led to it.
func (g *graphChecker) visit(i int, readers []string) *value.Error {
	if g.chains[i] > 0 {
		return nil
	}
	node, longest := g.nodes.At(i), 0
	readers = append(readers, g.ids[i])
	follow := func(id value.Value, keys ...string) *value.Error {
		place := append([]string{"nodes", strconv.Itoa(i)}, keys...)
		if at := slices.Index(readers, id.Text()); at >= 0 {
			return &value.Error{Path: place, Message: "the nodes form a cycle: " + strings.Join(readers[at:], " → ") + " → " + id.Text()}
		}
		input, issue := g.find(id, place...)
		if issue == nil {
			issue = g.visit(input, readers)
		}
		if longest = max(longest, g.chains[input]); issue == nil && longest >= maxGraphChain {
			return &value.Error{Path: place, Message: fmt.Sprintf("a chain of more than %d nodes ends at %q", maxGraphChain, g.ids[i])}
		}
		return issue
	}
	if id := node.Get("input"); id.Defined() {
		if issue := follow(id, "input"); issue != nil {
			return issue
		}
	}
	for name, id := range node.Get("inputs").Members() {
		if issue := follow(id, "inputs", name); issue != nil {
			return issue
		}
	}
	g.chains[i] = longest + 1
	return nil
}

// work returns at most how many values a node takes at one point, besides those of the nodes seen there.
func (g *graphChecker) work(i int, seen []bool) float64 {
	if i < 0 || seen[i] {
		return 0
	}
	seen[i] = true
	node := g.nodes.At(i)
	source := slices.Index(g.ids, node.Get("input").Text())
	if source < 0 {
		source = slices.Index(g.ids, node.Get("inputs").Get("a").Text())
	}
	if node.Get("type").Text() != "height-to-normal" {
		return 1 + g.work(source, seen) + g.work(slices.Index(g.ids, node.Get("inputs").Get("b").Text()), seen)
	}
	if g.costs[i] == 0 {
		g.costs[i] = 1 + float64(4*g.work(source, make([]bool, len(seen))))
	}
	return g.costs[i]
}
