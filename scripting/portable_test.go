package scripting

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// The oracle is a key that is out of range too, and fits any int. This can fail only
// where int has 32 bits.
func TestAFarKeyActsAsAnyOtherOutOfRange(t *testing.T) {
	g := startWithin(t, Limits{}, `
		molen.setState({ list: [1, 2, 3] });
		const targets = {
			string: () => 'abc', boxed: () => Object('abc'), view: () => molen.state.list, heir: () => Object.create(molen.state.list),
			proxy: () => new Proxy(molen.state.list, {}), bytes: () => new Uint8Array(2), words: () => new Int32Array(2), object: () => ({}),
		};
		const operations = [
			(o, k) => o[k], (o, k) => o?.[k], (o, k) => o[k](), (o, k) => o[k] = 9, (o, k) => o[k] = 9n, (o, k) => o[k]++, (o, k) => o[k] **= 2,
			(o, k) => [o[k]] = [9], (o, k) => o[k] ??= 9, (o, k) => delete o[k], (o, k) => k in Object(o),
			(o, k) => { const { [k]: v } = o; return v },
			(o, k) => { let seen = 0; o[k] = { valueOf: () => ++seen }; return seen },
			(o, k) => ({ __proto__: Object(o), get() { return super[k] } }).get(),
			Object.hasOwn, Object.getOwnPropertyDescriptor, Reflect.get, Reflect.has, Reflect.deleteProperty,
			(o, k) => Reflect.set(o, k, 9), (o, k) => Reflect.set({}, k, 9, o), (o, k) => Reflect.defineProperty(o, k, { value: 9 }),
			(o, k) => ({}).hasOwnProperty.call(o, k), (o, k) => ({}).propertyIsEnumerable.call(o, k),
		];
		const result = (operation, o, key, n) => {
			try { return String(operation(o, key)) } catch (e) { return (e.name + e.message).replaceAll(n, 'N') }
		};
		let compared = 0;
		for (const [name, make] of Object.entries(targets)) for (const [i, operation] of operations.entries())
			for (const far of [2 ** 31, 2 ** 32 + 1, -(2 ** 32) + 1]) for (const form of [(n) => n, String, (n) => ({ toString: () => n })]) {
				const near = Math.sign(far) * 1000;
				const got = result(operation, make(), form(far), far), want = result(operation, make(), form(near), near);
				if (got !== want) console.log(name, i, far, got, '|', want);
				compared++;
			}
		console.log(compared)`)
	equal(t, g.logged(), "1728")
	gives(t, [][2]string{
		{"['abc'[2 ** 32 + 1], 'abc'[4294967297], (({ 4294967297: c }) => c)('abc'), 'abc'[1]]", ",,,b"},
		{"new Uint8Array(2)[2 ** 31] = 9", "9"},
		{"(molen.setState({ a: [1] }), molen.state.a.length = 2 ** 32)", fmt.Sprintf(engine.FrozenMessage, "length")},
		{"new (class { #x; has(o) { return #x in o } })().has({}) /* interpreted */", "false"},
	}...)
}

func TestJSONErrorsAreNotWordedByGo(t *testing.T) {
	gives(t, [][2]string{
		{"JSON.parse('[1 2]')", `line 1, column 4: found "2"; expected ',' or ']'`},
		{"JSON.parse('[1,]')", "JSON has no comments, trailing commas or byte order mark"},
		{"JSON.parse('[\\u10d0]')", "line 1, column 2: this is not JSON"},
		{"(() => { try { JSON.parse('') } catch (e) { return e.name + /EOF/.test(e.stack) } })()", "SyntaxErrorfalse"},
	}...)
}

func TestABuildWithOtherTablesOrAnotherSortRefusesOnlyWhatNeedsThem(t *testing.T) {
	other := errors.New("another Go")
	for code, refused := range map[string]bool{
		`/\p{L}/u.test('a')`: true, `/é/i.test('É')`: true, `new RegExp('\\p{Script=Garay}', 'u')`: true,
		`[2, 1].sort()`: true, `Int8Array.of(2, 1).toSorted((a, b) => a - b)`: true, `molen.spawn('\u10d0')`: true,
		`/[a-z]+é/u.test('a')`: false, `/fox/i.test('É')`: false, `'É'.toLowerCase()`: false, `molen.spawn('é')`: false,
	} {
		g := start(t, lettered("molen.on('tick', () => { try { "+code+" } catch {} })"))
		e, _ := kernel.Lookup[*host](g.World)
		e.CheckSort = func() error { return other }
		e.CheckUnicode = e.CheckSort
		if err := g.Step(); errors.Is(err, other) != refused || refused && !strings.Contains(err.Error(), "a.js:1:") {
			t.Errorf("%s: got %v", code, err)
		}
	}
}
