package scripting

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

var tight = Limits{Steps: 200_000, CallDepth: 400, Nesting: 64, StringLength: 1 << 16, ArrayLength: 1 << 14, BigIntBits: 1 << 12}

func startWithin(t *testing.T, limits Limits, source string) *game {
	t.Helper()
	program, err := compileChecked(lettered(source), Options{Limits: limits})
	succeed(t, err)
	g := &game{}
	g.World, err = kernel.New(kernel.Config{}, program.Plugin(&g.console))
	succeed(t, err)
	return g
}

// runaway runs code at tick 2, on line 3, in a try block, and returns the fault.
func runaway(t *testing.T, limits Limits, code string) string {
	t.Helper()
	g := startWithin(t, limits, "molen.on('tick', (_, { tick }) => {\nif (tick === 2) try {\n"+code+
		"\n} catch (e) { console.log('caught', e) } finally { console.log('finally') } })")
	err := g.run(t, 2).Step()
	if !errors.Is(err, kernel.ErrLimit) || !strings.HasPrefix(err.Error(), `tick 2, system "scripts": script "a": a.js:3:`) {
		t.Errorf("%s: got %v, want a limit at tick 2 and line 3", code, err)
	}
	equal(t, g.logged(), "")
	return fmt.Sprint(err)
}

func allRunAway(t *testing.T, want string, codes ...string) {
	t.Helper()
	for _, code := range codes {
		if got := runaway(t, tight, code); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %q", code, got, want)
		}
	}
}

// gives checks what expressions evaluate to, or the message that they throw.
func gives(t *testing.T, cases ...[2]string) {
	t.Helper()
	var scripts []Script // one each, so that only those that need it are interpreted
	for i, c := range cases {
		source := fmt.Sprintf("try { console.log(String(%s)) } catch (e) { console.log(e.message) }", c[0])
		scripts = append(scripts, Script{ID: fmt.Sprint(i), File: "a.js", Source: source})
	}
	lines := regexp.MustCompile(`\[molen script "\d+"\] `).Split(start(t, scripts).console.String(), -1)[1:]
	for i, c := range cases {
		if got := strings.TrimSuffix(lines[i], "\n"); got != c[1] {
			t.Errorf("%s\ngot  %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestSandboxEndlessRecursionAndLoopFailAlikeEverywhere(t *testing.T) {
	const where = `tick 2, system "scripts": script "a": `
	equal(t, runaway(t, Limits{}, "(function f() { f() })()"), where+"a.js:3:2: limit exceeded: calls nest more than 5000 deep (called from a.js:3:18)")
	equal(t, runaway(t, tight, "for (;;) try { for (;;); } finally { continue }"), where+
		"a.js:3:16: limit exceeded: scripts took more than 200000 steps (loop turns, calls and the work of built-ins) in one tick")
}

func TestSandboxBuiltinsCannotOverflowTheStack(t *testing.T) {
	allRunAway(t, "nest more than",
		"const a = [1]; a.push(a); a.flat(Infinity)",
		"const e = new Error(); e.message = e; String(e)",
		"const e = new Error(); e.name = e; e.stack",
		"let a = []; for (let i = 0; i < 999; i++) a = [a]; String(a)",
		"let a = []; for (let i = 0; i < 999; i++) a = [a]; JSON.stringify(a)",
		"let p = {}; for (;;) p = new Proxy(p, {})",
		"let p = {}; for (let i = 0; i < 999; i++) p = new Proxy({}, p); p.x",
		"const o = {}, p = new Proxy(o, {}); Object.setPrototypeOf(o, p); p.x",
		"const o = {}, p = Proxy.revocable(o, {}).proxy; o.__proto__ = p; 'x' in o",
		"let o = {}; for (;;) o = Object.create(o)",
		"let f = () => {}; for (let i = 0; i < 99; i++) f = f.bind(); f()",
		"const o = {}; o.valueOf = Math.abs.bind(null, o); +o",
		"const o = { toString: String.prototype.trim }; `${o}`",
		"const o = { toString: RegExp.prototype.toString }; o.source = o; `${o}`",
		"const a = [Reflect.apply, null]; a.push(a); Reflect.apply(...a)",
		"let i = [1].values(); for (let n = 0; n < 999; n++) i = i.drop(0); i.next()",
		"JSON.parse('['.repeat(9999))",
		"let a = []; for (let i = 0; i < 999; i++) a = [a]; structuredClone(a)",
		"const o = { get x() { return structuredClone(o) } }; o.x",
		"JSON.parse('[1, 2]', function () { this[1] = this })",
		"({ get x() { return this.x } }).x",
	)
	runaway(t, Limits{}, "JSON.parse('['.repeat(1e7))")
	runaway(t, Limits{}, "(function f() { [0].map(f) })()")
}

func TestSandboxBoundsSizes(t *testing.T) {
	allRunAway(t, "a string is longer than 65536",
		"'x'.repeat(1e9)", "'x'.repeat('1e30')", "''.padStart(2 ** 40)", "''.padEnd({ valueOf: () => 1e9 })",
		"let s = 'x'; for (;;) s += s", "let s = ['x']; for (;;) s = [s + s]", "let s = 'x'; for (;;) s = `${s}${s}`",
		"let s = 'x'; for (;;) s = s.concat(s)", "Array(9999).join('x'.repeat(9999))",
		"const s = 'x'.repeat(9999); s.replaceAll('x', s)", "const s = 'x'.repeat(9999); s.replace(/x/g, '$`')",
		"const s = 'x'.repeat(999); s.replace(/x/g, () => s)",
		"let a = 'x'.repeat(999); for (let i = 0; i < 40; i++) a = [a, a]; JSON.stringify(a)",
	)
	allRunAway(t, "an array is longer than 16384",
		"Array(1e9).fill(0)", "Array.from({ length: 1e15 })", "[].includes.call({ length: '1e30' }, 1)",
		"const a = []; a.length = 4e9; a.fill(0)", "const a = []; a[4e9] = 1; [...a]", "const a = []; for (;;) a.push(1)",
		"let a = [1]; for (;;) a = a.concat(a)", "let a = [1]; for (;;) a = [...a, ...a]", "let a = [1]; for (;;) a = a.flatMap(() => a.concat(1))",
		"Math.max.apply(null, { length: 1e9 })", "new Int32Array(3e9)", "new ArrayBuffer('1e30')", "new Uint8Array({ length: 1e9 })",
		"Uint8Array.fromHex('00'.repeat(3e4))",
	)
	allRunAway(t, "a BigInt has more than 4096",
		"let n = 3n; for (;;) n *= n", "3n ** 10n ** 12n", "1n << 10n ** 30n", "1n >> -(10n ** 10n)", "BigInt.asUintN(2 ** 40, -1n)",
		"BigInt('9'.repeat(9999))",
	)
	allRunAway(t, "a value has more than 16384 parts",
		"let a = [1]; for (let i = 0; i < 40; i++) a = [a, a]; molen.setState({ a })",
		"for (;;) molen.setState({ a: molen.state, b: molen.state })",
		"molen.setState({ s: 'x'.repeat(4000) }); for (let i = 0; i < 9; i++) molen.setState({ a: molen.state, b: molen.state })",
		"molen.setState({ ['x'.repeat(4000)]: 1 }); for (let i = 0; i < 9; i++) molen.setState({ a: molen.state, b: molen.state })",
	)
}

func TestSandboxCountsTheWorkOfBuiltins(t *testing.T) {
	const text = "const s = 'a'.repeat(60) + '!'; "
	allRunAway(t, "more than 200000 steps",
		text+"/^(a+)+$/.test(s)", text+"/(a|a)*b/.exec(s)", text+"s.match('(a*)*b')", text+"s.search(/(?=(a+)+b)/)",
		text+"s.replace(/(a+)+\\1b/g, '')", text+"s.split(/(A+)+b/i)", text+"[...s.matchAll(/(?<=b(a+)+)!/gu)]",
		"let a = 'x'.repeat(9999); for (let i = 0; i < 3; i++) a = Array(32).fill(a); console.log(a)",
		"molen.emit('x', Array(9999).fill('x'.repeat(9999)))",
		"const a = Array(9999); for (let i = 0; i < 999; i++) a.fill(0)",
		"const a = Array(9999); for (let i = 0; i < 999; i++) [...a]",
		"for (let i = 0; i < 5000; i++) try { null.x } catch {}",
		"const a = Array(9999); for (let i = 0; i < 999; i++) a.slice()",
		"const a = Array(9999).fill(0); for (let i = 0; i < 99; i++) structuredClone(a)",
		"const a = Array(9999); for (let i = 0; i < 999; i++) a.indexOf(1)",
		"let s = 'x'.repeat(6e4); for (let i = 0; i < 999; i++) s = `${s}x`",
		"const s = new Set(Array(999).keys()); for (let i = 0; i < 999; i++) s.isSubsetOf(s)",
		"const s = '00'.repeat(8e3); for (let i = 0; i < 999; i++) Uint8Array.fromHex(s)",
		"const s = '00'.repeat(8e3), a = new Uint8Array(8e3); for (let i = 0; i < 999; i++) a.setFromHex(s)",
		"const a = new Uint8Array(9999); for (let i = 0; i < 999; i++) a.toBase64()",
		"new Set({ [Symbol.iterator]: () => ({ next: Object }) })",
	)
}

func TestSandboxHasTheBuiltinsThatNoScriptNames(t *testing.T) {
	gives(t, [2]string{"['Big' + 'Int', 'Data' + 'View'].map((name) => typeof Reflect.get(this, name))", "function,function"})
	gives(t, [2]string{"((a) => (a[0] = 1e19, a[1] = 200, a))(new globalThis[`Int${8}Array`](2))", "0,-56"})
	allRunAway(t, "a BigInt has more than 4096", "let n = globalThis['Big' + 'Int'](3); for (;;) n *= n")
}

func TestSandboxChargesForThePartOfAListThatIsUsed(t *testing.T) {
	g := startWithin(t, tight, "const a = Array(9999).fill(1); let n = 0; for (let i = 0; i < 999; i++) n += a.slice(0, 2).length + a.indexOf(1); console.log(n)")
	equal(t, g.logged(), "1998")
}

func TestSandboxMakesNoCode(t *testing.T) {
	const refused = "scripts cannot make code from strings"
	gives(t, [][2]string{
		{"Function('return 1')", refused},
		{"new (() => {}).constructor('return 1')", refused},
		{"(function* () {}).constructor('yield 1')", refused},
		{"new (class extends Function {})('')", refused},
		{"typeof eval", "undefined"},
		{"(() => {}) instanceof Function", "true"},
	}...)
	for _, source := range []string{"async function f() {}", "(async () => {})()", "({ async f() {} })", "(class { static async f() {} })"} {
		_, err := compileChecked(lettered("\n"+source), Options{})
		if got := fmt.Sprint(err); !strings.Contains(got, "a.js:2:") || !strings.Contains(got, "cannot have async functions") {
			t.Errorf("%s: got %s", source, got)
		}
	}
}

func TestSandboxGivesTheSameResultsEverywhere(t *testing.T) {
	const byteOrderMessage = "the bytes of an array of wider elements depend on the CPU; use a DataView"
	const huge = "2 ** 63 + 2 ** 11" // 2048 in sixteen bits, 0 in eight
	gives(t, [][2]string{
		{"'abc'.slice('1e30') + 'abc'.substring(1, '1e30') + 'abc'.charAt(2 ** 32) + 'abc'.lastIndexOf('c', 1e30)", "bc2"},
		{"[[1, 2].slice('1e30').length, [1, 2].at(2 ** 32), [1, 2].indexOf(2, '-1e30'), 'a,b'.split(',', -1)]", "0,,1,a,b"},
		{"[2 ** 32, 1e30, Infinity].map((size) => new Set([1]).isSubsetOf({ size, has: () => true, keys() {} }))", "true,true,true"},
		{"/,/[Symbol.split]('a,b', '1e30')", "a,b"},
		{"JSON.stringify([1], null, 1e30)", "[\n          1\n]"},
		{"((r) => (r.lastIndex = '1e30', r.test('a')))(/a/g)", "false"},
		{"[parseInt('123456789012345678901234567890'), parseInt(' -0xffffffffffffffffffz'), parseInt('9223372036854775808'), parseInt('12px')]",
			"1.2345678901234568e+29,-4.722366482869645e+21,9223372036854776000,12"},
		{"((a) => (a[0] = 1e19, a[1] += 1e19, [a[2]] = [1e19], { x: a[3] = 1e19 } = {}, a[4] = 200, a))(new Int8Array(5))", "0,0,0,0,-56"},
		{strings.ReplaceAll("[Int16Array.of(H), Int16Array.from([1], () => H), new Int16Array([H]), new Int16Array(1).fill(H), "+
			"new Int16Array(1).map(() => H), new Int16Array(1).with(0, H), ((a) => (a.set([H]), a))(new Int16Array(1))]", "H", huge),
			"2048,2048,2048,2048,2048,2048,2048"},
		{"((v) => (v.setInt16(0, " + huge + "), new Uint8Array(v.buffer)))(new DataView(new ArrayBuffer(2)))", "8,0"},
		{"[Uint16Array.of(" + huge + "), Uint32Array.of(" + huge + "), Uint8ClampedArray.of(1e19), String.fromCharCode(1e19 + 0).charCodeAt()]", "2048,2048,255,0"},
		{"new Uint32Array(new ArrayBuffer(4))", byteOrderMessage},
		{"Uint16Array.of(1).buffer", byteOrderMessage},
		{"Int32Array.of(1, 2, 3).subarray(1)", "2,3"},
		{"'Straße ΟΔΟΣ 🦊'.toUpperCase() + 'ЁЖ'.toLocaleLowerCase() + 'é'.normalize('NFD').length", "STRASSE ΟΔΟΣ 🦊ёж2"},
		{"'ș ế ґ €5 → ★ ❤️ שלום ไทย'.toUpperCase()", "Ș Ế Ґ €5 → ★ ❤️ שלום ไทย"},
		{"'\\u10d0'.toUpperCase()", "the result for U+10D0 would depend on the version of Unicode"},
		{"['B', 'a', 'C'].sort((a, b) => a.localeCompare(b))", "a,B,C"},
		{"'a'.localeCompare('b', 'sv')", "scripts have no locales; leave out the locale and the options"},
		{"(1000).toLocaleString()", "scripts have no locales; use toString or toFixed"},
	}...)
}

func TestSandboxKeepsTheLanguage(t *testing.T) {
	gives(t, [][2]string{
		{"JSON.stringify({ a: [1, { b: 2, c: 3 }], c: 4 }, ['c', 'a'])", `{"c":4,"a":[1,{"c":3}]}`},
		{"JSON.stringify({ a: 1, b: 'x' }, (k, v) => (v === 1 ? undefined : v))", `{"b":"x"}`},
		{"((a) => (a.push(a), JSON.stringify(a)))([])", "Converting circular structure to JSON"},
		{`JSON.parse('[1, ["[\\"", 2]]', (k, v) => (typeof v === 'number' ? v * 2 : v))`, `2,[",4`},
		{"((a) => (a.push(a, null, 2), a.join('-')))([1])", "1---2"},
		{"((a) => [a.shift(), a.shift(), a[0], a.length, Array(99).shift()])([...Array(99).keys()])", "0,1,2,97,"},
		{"((a) => { try { a.shift() } catch (e) { return [e.name, a[0], a.length] } })(Object.freeze([...Array(99).keys()]))", "TypeError,0,99"},
		{"((a, b) => [a.union(b), a.intersection(b), a.difference(b)].map((s) => [...s].join('')))(new Set('abc'), new Map([['c'], ['d']]))", "abcd,c,ab"},
		{"new Set().union([])", "size is NaN"},
		{"new Set().union({ size: 1 })", "Object does not have a valid 'has' method"},
		{"[1, [2, [3]]].flat(Infinity).length", "3"},
		{"'a1b22'.replace(/(\\d)+/g, '<$1>') + 'a, b'.split(/,\\s*/) + /(?<x>b)/.exec('ab').groups.x", "a<1>b<2>a,bb"},
		{"/(a+)+/.test('a'.repeat(999))", "true"},
		{"((p) => (p.y = 2, [p.x, Object.keys(p)]))(new Proxy({ x: 1 }, { k: 5, get(o, key) { return o[key] + this.k } }))", "6,x,y"},
		{"[2n ** 70n, 3n * 4n, 1n << 4n, 1 << 4]", "1180591620717411303424,12,16,16"},
		{"new (class extends Array {})(3).length + new (function (x) { this.x = x }.bind(null, 1))().x", "4"},
		{"((tag) => tag`a${1}b`)(String.raw) + [].map.name + [].map.length", "a1bmap1"},
	}...)
}

// The walk starts from all that a script is given, and from what syntax makes.
func TestSandboxShowsNothingMutableAndNothingOfGo(t *testing.T) {
	g := startWithin(t, Limits{}, `
		const seen = new Set([globalThis]), made = [
			function* () {}, (function* () {})(), [].values(), [].values().map(String), 'a'.matchAll(/a/g), 1n, new Int8Array(),
		].map(Object.getPrototypeOf);
		const visit = (o, path) => {
			if (Object(o) !== o || seen.has(o)) return;
			seen.add(o);
			if (!Object.isFrozen(o)) console.log(path, 'is not frozen');
			if (typeof o === 'function' && /github|\.func|-fm/.test(o.name + Function.prototype.toString.call(o))) console.log(path, o.name);
			visit(Object.getPrototypeOf(o), path + '.__proto__');
			for (const key of Reflect.ownKeys(o)) {
				const { value, get, set } = Object.getOwnPropertyDescriptor(o, key);
				for (const part of [value, get, set]) visit(part, path + '.' + String(key));
			}
		};
		made[1] = Object.getPrototypeOf(made[1]);
		for (const name of Object.getOwnPropertyNames(globalThis)) if (name !== 'api') visit(globalThis[name], name);
		for (const o of made) visit(o, 'made');
		try { [1].map(() => molen.spawn('lorry')) } catch (e) { if (/github|\.go|\.js|\//.test(e.stack)) console.log(e.stack) }
		console.log(seen.size > 400)`)
	equal(t, g.logged(), "true")
}

func TestMathsIsNotFused(t *testing.T) {
	gives(t, [2]string{"((ten, tenth) => [1 - ten * tenth, Math.lerp(1, 1 - tenth, ten) - (1 + (1 - tenth - 1) * ten)])(10, 0.1)", "0,0"})
}

func TestLimitsOutOfRangeAreRefused(t *testing.T) {
	_, err := compileChecked(nil, Options{Limits: Limits{CallDepth: -1}})
	equal(t, fmt.Sprint(err), "script limit CallDepth: expected 1 to 20000, or 0 for the default, got -1")
}

func TestProbe(t *testing.T) {
	digest, err := kernel.Plugin{Probe: probe()}.Fingerprint()
	succeed(t, err)
	equal(t, digest, probe().Digest)
}

func TestSandboxALoopOfSpawnsEndsEarly(t *testing.T) {
	allRunAway(t, "more than 200000 steps", "for (let i = 0; i < 1600; i++) molen.spawn({})")
	succeed(t, startWithin(t, tight, "molen.on('tick', () => { for (let i = 0; i < 1500; i++) molen.spawn({}) })").Step())
}
