package scripting

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/compiled"
	"github.com/molen-sim/molen/value"
)

// Each file in testdata/cases checks itself, while loading and for two ticks.
func TestCases(t *testing.T) {
	assertions, err := os.ReadFile("testdata/assert.js")
	succeed(t, err)
	files, _ := filepath.Glob("testdata/cases/*.js")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	withAssertions := func(source string) []Script { return lettered(source + "\n" + string(assertions)) }
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			source, err := os.ReadFile(file)
			succeed(t, err)
			start(t, withAssertions(string(source))).run(t, 2)
			fallbacks := must.Get(Compile(withAssertions(string(source)), Options{})).Fallbacks()
			if (fallbacks != nil) != strings.Contains(file, "rare") {
				t.Errorf("a case is interpreted if its name has \"rare\", and only then; got %v", fallbacks)
			}
		})
	}
	for _, wrong := range []string{"same(0, -0)", "same([null], [undefined])", "throws(() => {}, /./)", "throws(() => api, /other/)"} {
		if _, err := build(withAssertions(wrong)); err == nil {
			t.Errorf("%s passed", wrong)
		}
	}
}

func TestEachScriptHasItsOwnGlobalsConfigAndState(t *testing.T) {
	const source = `globalThis.mine = config.n; const local = config.n; molen.setState({ n: config.n });
		const report = () => console.log(mine, local, molen.state.n, Object.isFrozen(config.list));
		molen.on('ping', report);
		molen.on('tick', () => { if (mine === 1) { molen.emit('ping'); report(); } });`
	g := start(t, []Script{
		{ID: "one", Source: source, Config: value.MustParse(`{"n": 1, "list": []}`)},
		{ID: "two", Source: source, Config: value.MustParse(`{"n": 2, "list": []}`)},
	})
	equal(t, g.run(t, 1).logged(), "1 1 1 true; 2 2 2 true; 1 1 1 true")
}

func TestTickHandlersChangeFromTheNextStep(t *testing.T) {
	g := start(t, lettered(`let stop;
		molen.on('tick', () => console.log('withdrawn'))();
		molen.on('tick', (_, { tick }) => {
			if (tick === 0) stop = molen.on('tick', () => console.log(molen.tick));
			if (tick === 2) stop();
		});`))
	equal(t, g.run(t, 5).logged(), "1; 2")
	equal(t, len(g.warnings), 0)
}

func TestWarnings(t *testing.T) {
	g := start(t, lettered(
		"\nfunction setup() { console.log('called') }",
		"molen.get('a', 'transform')",
		"const stop = molen.on('tick', () => { console.log('kept'); stop() })",
		"function setup(m) { m.on('x', () => {}) }\nglobalThis.setup = setup",
	))
	equal(t, g.run(t, 2).logged(), "kept; kept")
	equal(t, strings.Join(g.warnings, "\n"), strings.Join([]string{
		`script "a": a.js:2:1: function setup is never called; run its code at the top level, or assign it to globalThis.setup`,
		`script "b": it registers no handler and changes nothing while loading, so it has no effect`,
		`script "c": a handler registered while loading cannot be unsubscribed afterwards; register it from another handler`,
	}, "\n"))
}

func TestAScriptThatOnlyBuildsTheLevelDrawsNoWarning(t *testing.T) {
	g := start(t, lettered(
		"molen.spawn({}, 'wall')", "molen.set('wall', 'paint', {})", "molen.patch('wall', 'paint', {red: 1})",
		"molen.remove('wall', 'paint')", "molen.destroy('wall')", "molen.emit('built')", "molen.setState({built: true})",
	))
	equal(t, strings.Join(g.warnings, "\n"), "")
}

func TestCommandHandlersShareOnePayload(t *testing.T) {
	orders := kernel.Plugin{Name: "orders", Commands: []kernel.CommandType{kernel.DefineCommandJSON("go", nil)}}
	g := start(t, lettered(
		"molen.onCommand('go', (p) => p.n++)",
		"molen.onCommand('go', (p, ctx, command) => console.log(ctx.tick, command, command.payload === p))",
	), orders)
	succeed(t, g.Step(kernel.Command{Source: "p1", Seq: 4, Type: "go", Payload: value.MustParse(`{"n": 1}`)}))
	equal(t, g.logged(), `0 {kind: "command", seq: 4, source: "p1", tick: 0, tickExecuted: 0, type: "go", payload: {n: 2}} true`)
}

func TestGoAndScriptListenersShareOnePayload(t *testing.T) {
	type hit struct {
		Damage float64 `json:"damage"`
	}
	hits := kernel.DefineEvent[hit]("hit")
	g := start(t, lettered("molen.on('hit', (h) => { h.damage += 1 }); molen.on('*', (h) => console.log(h))"))
	hits.On(g.World, func(h *hit) error { h.Damage = float64(h.Damage * 10); return nil })
	succeed(t, hits.Emit(g.World, hit{2}))
	equal(t, g.logged(), "{damage: 30}")
}

func TestASpoiledPayloadNamesTheScript(t *testing.T) {
	g := start(t, lettered("molen.on('x', (p) => { p.self = p })"))
	g.On("*", func(e *kernel.Event) error { _, err := e.JSON(); return err })
	equal(t, fmt.Sprint(g.Emit("x", value.Object())), `script "a": payload.self: the value contains itself`)
}

func TestBindsThePluginsVerbs(t *testing.T) {
	type spot struct {
		At [2]float64 `json:"at"`
	}
	find := func(_ *kernel.World, x float64, y kernel.Opt[float64]) (*spot, error) {
		switch {
		case x < 0:
			return nil, errors.ErrUnsupported
		case x == 0:
			return nil, nil
		}
		return &spot{[2]float64{x, y.Or(7)}}, nil
	}
	with := func(signature string) kernel.Plugin {
		return kernel.Plugin{Name: "map", Verbs: []*kernel.Verb{kernel.DefineVerb(signature, "", find)}}
	}
	g := start(t, lettered(`const { find } = molen.map.near;
		console.log(find(1), find(1, 2, () => {}), find(0), Object.isFrozen(molen.map.near));
		molen.on('tick', () => find(-1))`), with("map.near.find(x, y)"))
	equal(t, g.logged(), "{at: [1, 7]} {at: [1, 2]} null true")
	equal(t, errors.Is(g.Step(), errors.ErrUnsupported), true)

	for _, signature := range []string{"spawn(x, y)", "tick(x, y)", "audio(x, y)", "math.cube(x, y)"} {
		_, err := build(lettered(""), with(signature))
		equal(t, strings.Contains(fmt.Sprint(err), "clashes with molen."), true)
	}
}

func TestViewsFollowWritesFromGoAndRestores(t *testing.T) {
	mover := kernel.Plugin{Name: "mover", Setup: func(w *kernel.World) error {
		return w.AddSystem("move", func(*kernel.Tick) error {
			transform := kernel.Transforms.Edit(w, w.Find("e"))
			for range 2 {
				transform.Pos[0]++
				if err := w.Emit("moved", value.Value{}); err != nil {
					return err
				}
			}
			return nil
		})
	}}
	g := start(t, lettered(`molen.spawn({ transform: {} }, 'e');
		molen.on('moved', () => console.log(molen.get('e', 'transform').pos[0]))`), mover)
	var snapshot kernel.Snapshot
	succeed(t, g.Snapshot(&snapshot))
	equal(t, g.run(t, 2).logged(), "1; 2; 3; 4")
	succeed(t, g.Restore(&snapshot))
	equal(t, g.run(t, 1).logged(), "1; 2")
}

func TestViewsOfDestroyedEntitiesAreForgotten(t *testing.T) {
	program, err := compileChecked(lettered(`molen.on('tick', () => {
		for (const [id] of molen.query('spark')) molen.destroy(id);
		for (let i = 0; i < 50; i++) molen.spawn({ spark: {} });
	})`), Options{})
	succeed(t, err)
	w, err := kernel.New(kernel.Config{}, program.Plugin(nil))
	succeed(t, err)
	h, _ := kernel.Lookup[*host](w)
	(&game{World: w}).run(t, 100)
	if n := len(h.bindings.compiled.(*verbs[compiled.Value]).components.byName["spark"].byID); n == 0 || n > 500 {
		t.Errorf("%d views are kept for 50 entities", n)
	}
}

func TestObserversSeeEachHandler(t *testing.T) {
	g := start(t, lettered("molen.on('tick', () => molen.emit('x'))", "molen.on('x', () => { throw 1 })"))
	trace := ""
	note := func(mark string) func(kernel.Scope) {
		return func(s kernel.Scope) {
			if s.Kind == kernel.ScopeScript {
				trace += mark + s.Name
			}
		}
	}
	g.Observe(kernel.Observer{Enter: note("+"), Leave: note("-")})
	equal(t, g.Step() != nil, true)
	equal(t, trace, "+a+b-b-a")
}

func TestConsole(t *testing.T) {
	g := start(t, lettered(`const loop = []; loop.push(loop);
		console.warn('\x1b[2J', { s: 'x', n: NaN, u: undefined, f() {} }, new Map(), new TypeError('no'), Symbol('s'), loop)`))
	equal(t, g.console.String(), `[molen script "a"] \u001b[2J {s: "x", n: NaN, u: undefined, f: [Function]} Map(0) {} TypeError: no Symbol(s) [[[[[Array]]]]]`+"\n")
}

func TestConsoleShowsWhatAMapOrASetHolds(t *testing.T) {
	g := start(t, lettered(`const loop = new Set(); loop.add(loop);
		console.error(new Map([['a', { hp: 1 }], [2, new Set(['x', 3])]]));
		console.info(loop);
		console.debug(new Set(Array(40).keys()))`))
	equal(t, g.logged(), `Map(2) {"a" => {hp: 1}, 2 => Set(2) {"x", 3}}; Set(1) {Set(1) {Set(1) {Set(1) {[Set]}}}}; Set(40) {`+
		`0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, …}`)
}

func TestConsoleIsQuietWhileTicksRunAgain(t *testing.T) {
	g := start(t, lettered("molen.on('tick', () => { console.log('a'); console.log('b') })"))
	var snapshot kernel.Snapshot
	succeed(t, g.Snapshot(&snapshot))
	equal(t, g.run(t, 2).logged(), "a; b; a; b")
	for _, ticks := range []int{1, 3} {
		succeed(t, g.World.Restore(&snapshot))
		g.run(t, ticks)
	}
	equal(t, g.console.String(), "tick 2 [molen script \"a\"] a\ntick 2 [molen script \"a\"] b\n")
}

func TestWorldsShareAProgram(t *testing.T) {
	program, err := compileChecked(lettered("let n = 0; molen.on('tick', () => molen.setState({ n: ++n, s: /a+/.exec('caa')[0] }))"), Options{})
	succeed(t, err)
	var wait sync.WaitGroup
	for range 4 {
		wait.Go(func() {
			w, err := kernel.New(kernel.Config{}, program.Plugin(nil))
			if err != nil || w.Step() != nil || w.Step() != nil {
				t.Error("a world failed:", err)
				return
			}
			state, _ := w.Save()
			equal(t, state.Providers.Get("$scripts").Get("states").String(), `{"a":{"n":2,"s":"aa"}}`)
		})
	}
	wait.Wait()
}

func TestAGetterMayPatchDuringAPatch(t *testing.T) {
	g := start(t, lettered(`
		for (const id of ['a', 'b']) molen.spawn({ cargo: {} }, id);
		molen.patch('a', 'cargo', { x: 0, y: 0 });
		molen.patch('a', 'cargo', { x: 1, get y() { molen.patch('b', 'cargo', { z: 3 }); return 2 } });
		console.log(molen.get('a', 'cargo'), molen.get('b', 'cargo'))`))
	equal(t, g.logged(), "{x: 1, y: 2} {z: 3}")
}
