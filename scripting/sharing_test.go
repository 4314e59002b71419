package scripting

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

const hitOnce = `molen.on('tick', () => molen.tick || molen.emit('hit', { n: 0, at: [0] }));`

// sharers are scripts that come to hold one object, with what they log in four ticks.
var sharers = []struct {
	name    string
	sources []string
	want    string
}{
	{"a payload", []string{
		hitOnce + each(`let kept; molen.on('hit', (p) => kept = p);`, `kept.n++`),
		each(`let kept; molen.on('hit', (p) => kept = p);`, `log(kept.n)`),
	}, "1; 2; 3; 4"},
	{"a part of one", []string{
		hitOnce + each(`let kept; molen.on('hit', (p) => kept = p);`, `log(kept.at)`),
		each(`let at; molen.on('hit', (p) => at = p.at);`, `at.push(t)`),
	}, "0; 0,0; 0,0,1; 0,0,1,2"},
	{"an object of a later script's top level", []string{
		hitOnce + each(`let kept; molen.on('hit', (p) => kept = p);`, `kept.tally.n++`),
		each(`const tally = { n: 0 }; molen.on('hit', (p) => p.tally = tally);`, `log(tally.n)`),
	}, "1; 2; 3; 4"},
	{"one that its script has not changed yet", []string{
		hitOnce + each(`const tally = { n: 0 }; molen.on('hit', (p) => p.tally = tally);`, `if (t > 1) tally.n++`),
		each(`let tally; molen.on('hit', (p) => tally = p.tally);`, `log(tally.n)`),
	}, "0; 0; 1; 2"},
	{"one that its script has let go", []string{
		hitOnce + `let tally = { n: 0 }; molen.on('hit', (p) => { p.tally = tally; tally = null; });`,
		each(`let tally; molen.on('hit', (p) => tally = p.tally);`, `log(++tally.n)`),
	}, "1; 2; 3; 4"},
	{"a thrown value", []string{
		each(`let last; molen.on('hit', () => { throw last = new Map(); });`, `last?.set(t, t)`),
		each(`let cause;`, `try { if (!t) molen.emit('hit'); } catch (e) { cause = e.cause; } log(cause.size)`),
	}, "0; 1; 2; 3"},
}

func TestWhatScriptsShareStaysSharedAfterALoad(t *testing.T) {
	for _, c := range sharers {
		for name, opts := range engines {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				straight, g := startWith(t, opts, lettered(c.sources...)), startWith(t, opts, lettered(c.sources...))
				var logs []string
				for i := range 4 {
					logs = append(logs, g.run(t, 1).logged())
					g = g.reload(t, startWith(t, Options{Interpret: i%2 == 0}, lettered(c.sources...)))
					var snapshot kernel.Snapshot
					succeed(t, g.Snapshot(&snapshot))
					g.run(t, 1).logged()
					succeed(t, g.Restore(&snapshot))
					equal(t, g.savedVariables(t).String(), straight.run(t, 1).savedVariables(t).String())
				}
				equal(t, straight.logged(), c.want)
				equal(t, strings.Join(logs, "; "), c.want)
			})
		}
	}
}

func TestAScriptKeepsWhatItSharedWithOneThatStartsAfresh(t *testing.T) {
	sources := sharers[3].sources
	for _, opts := range engines {
		g := startWith(t, opts, lettered(sources...)).run(t, 3)
		g = g.reload(t, startWith(t, opts, lettered(sources[0]+"// edited", sources[1])))
		equal(t, g.run(t, 2).logged(), "1; 1")
		equal(t, strings.Contains(fmt.Sprint(g.warnings), `script "a": its variables start afresh`), true)
	}
}

// mixed builds a world in which the scripts whose bits are set in a mask are interpreted.
func mixed(t *testing.T, mask int, sources ...string) *game {
	t.Helper()
	scripts := lettered(sources...)
	for i := range scripts {
		if mask>>i&1 != 0 {
			scripts[i].Source += "\nSymbol;"
		}
	}
	return startWith(t, Options{}, scripts)
}

func onHit(body string) string { return "molen.on('hit', (p) => { " + body + " });" }

func TestResultsDoNotDependOnWhichEngineAScriptGot(t *testing.T) {
	catching := func(body string) string {
		return each("", "try { molen.emit('hit'); } catch ({ cause }) { "+body+" }")
	}
	for _, c := range []struct {
		sources []string
		want    string
	}{
		{[]string{hitOnce + each("let kept;"+onHit("kept = p"), "log(kept.n, kept.at)"), onHit("p.n = 2; p.at.push(1)"), onHit("p.n *= 3")}, "6,0,1"},
		{[]string{hitOnce + each("const all = [];"+onHit("p.all = all"), "log(all)"), onHit("p.all.push(1)"), onHit("p.all.push(2); delete p.all")}, "1,2"},
		{[]string{hitOnce + onHit("p.self = p; p.also = p.at; p.seen = new Map([[p.at, NaN]]); p.none = undefined; p.list = [1, , 3]; p.plain = {}; p.re = /a/g"),
			onHit("p.self.also.push(p.seen.get(p.at)); p.seen.clear(); p.re.test('ba')"),
			onHit("console.log(String([p.at, p.seen.size, 'none' in p, 1 in p.list, p.plain.hasOwnProperty('a'), p.re.lastIndex]))")}, "0,NaN,0,true,false,false,2"},
		{[]string{hitOnce + "molen.spawn({ bag: { list: [1] } }, 'e');" + onHit("p.list = molen.get('e', 'bag').list; p.round = Math.floor"),
			onHit("try { p.list.push(2); } catch { console.log(p.round(p.list[0] + 0.5)); }")}, "1"},
		{[]string{hitOnce + "class Tally { #n = 1; hits = 0; up() { return this.hits + this.#n++; } }" + onHit("p.tally = new Tally(); p.f = () => 5"),
			onHit("p.tally.hits = 10; console.log(typeof p.f, p.tally.constructor.name)"), onHit("console.log(p.tally.hits)")}, "function Tally; 10"},
		{[]string{hitOnce + "let kept;" + onHit("kept = p") + "molen.on('look', () => console.log(kept.n++));",
			onHit("p.n = 5; molen.emit('look'); console.log(p.n)")}, "5; 6"},
		{[]string{"class Miss extends RangeError { by = [2]; }" + onHit("throw new Miss('wide', { cause: new Set([7]) })"),
			catching("log(cause, cause.by, cause instanceof RangeError, cause.constructor.name, ...cause.cause)")}, "RangeError: wide,2,true,Miss,7"},
		{[]string{catching("cause.n++"), each("const miss = { n: 0 };"+onHit("throw miss"), "log(miss.n)")}, "1"},
		{[]string{onHit("throw 'text'"), catching("log(cause)")}, "text"},
	} {
		for mask := range 1 << len(c.sources) {
			g := mixed(t, mask, c.sources...).run(t, 1)
			if got := g.logged(); got != c.want || g.warnings != nil {
				t.Errorf("%03b %s\ngot %s, want %s; %v", mask, c.sources, got, c.want, g.warnings)
			}
		}
	}
}

func TestAViewThatHasPassedToTheOtherEngineNeverChanges(t *testing.T) {
	type Spot struct {
		X float64 `json:"x"`
	}
	spots := kernel.Plugin{Name: "spots", Components: []kernel.Component{kernel.Define[Spot]("spot")}}
	g := start(t, lettered(
		each("molen.spawn({ spot: { x: 0 } }, 'e');"+onHit("p.spot = molen.get('e', 'spot')"), "molen.patch('e', 'spot', { x: t }); molen.emit('hit', {})"),
		each("Symbol; const all = [];"+onHit("all.push(p.spot)"), "if (t === 3) log(all.map((spot) => spot.x))")), spots)
	equal(t, g.run(t, 4).logged(), "0,1,2,3")
}

func TestWhatTheEnginesCannotShareIsAnError(t *testing.T) {
	keep := "let kept;" + onHit("kept = p")
	for _, c := range []struct {
		sources []string
		want    string
	}{
		{sharers[0].sources, "Cannot assign to read only property 'n'"},
		{sharers[1].sources, "not extensible"},
		{sharers[5].sources, "both keep a value of type map from the thrown value"},
		{[]string{hitOnce + onHit("p.f = function heal() {}"), onHit("p.f()")}, "the function heal cannot be called here"},
		{[]string{hitOnce + onHit("p.rest = [].values()"), onHit("")}, "a payload holds an iterator, which cannot pass between the compiled script"},
		{[]string{hitOnce + keep, onHit("p.rest = [].values()")}, "a payload holds an iterator, which cannot pass"},
		{[]string{each("", "try { molen.emit('hit'); } catch {}"), onHit("throw [].values()")}, "the thrown value holds an iterator"},
	} {
		for _, mask := range []int{1, 2} {
			if err := mixed(t, mask, c.sources...).Step(); !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("%02b %s: got %v", mask, c.sources, err)
			}
		}
	}
	g := mixed(t, 2, hitOnce+keep, keep).run(t, 1)
	equal(t, fmt.Sprint(g.warnings), `[a compiled script and an interpreted one ("a" and "b") both keep an object from a payload, so it is frozen; to change it, keep a structuredClone]`)

	shared, err := mixed(t, 0, sharers[0].sources[0], sharers[0].sources[1]).run(t, 1).Save()
	succeed(t, err)
	program, err := Compile(lettered(sharers[0].sources...), Options{})
	succeed(t, err)
	w, err := kernel.New(kernel.Config{}, interpreting(program, func(i int) bool { return i == 0 }).Plugin(nil))
	succeed(t, err)
	if err := w.Load(shared); !strings.Contains(fmt.Sprint(err), "only one of the two is compiled") {
		t.Errorf("got %v", err)
	}
}
