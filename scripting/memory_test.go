package scripting

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

// stepUntilFault returns nil if 400 ticks all pass.
func (g *game) stepUntilFault() (err error) {
	for i := 0; i < 400 && err == nil; i++ {
		err = g.Step()
	}
	return err
}

func TestTheInterpreterBoundsWhatScriptsHold(t *testing.T) {
	opts := engines["interpreted"]
	opts.Limits.Memory, opts.Limits.Steps = 1<<20, 100_000_000
	for name, source := range map[string]string{
		"objects":        each("const all = [];", "for (let i = 0; i < 500; i++) all.push({ i })"),
		"within a tick":  each("", "const all = []; for (;;) all.push([t])"),
		"text":           each("const all = new Map();", "all.set(t, 'x'.repeat(50000))"),
		"keys":           each("const all = {};", "all['x'.repeat(50000) + t] = 1"),
		"closures":       each("let f;", "for (let i = 0; i < 500; i++) { const g = f; f = () => g; }"),
		"handlers":       each("", "const big = Array(5000).fill(t); molen.on('never', () => big)"),
		"a global":       each("globalThis.all = [];", "all.push(new Uint8Array(50000))"),
		"bound values":   each("const all = [];", "all.push(Math.max.bind(null, Array(5000).fill(t)))"),
		"a WeakMap":      each("const keys = [], values = new WeakMap();", "keys.push({}); values.set(keys[t], Array(5000).fill(t))"),
		"a generator":    each("const g = (function* () { const all = []; for (;;) yield all.push(Array(5000).fill(0)); })();", "g.next()"),
		"old components": each("const all = []; molen.spawn({}, 'e');", "molen.set('e', 'c', { list: Array(5000).fill(t) }); all.push(molen.get('e', 'c'))"),
		"matchAll":       each("const all = [];", "all.push(('x'.repeat(50000) + t).matchAll(/x/g))"),
		"boxed text":     each("const all = [];", "all.push(new String('x'.repeat(50000) + t))"),
		"cut arrays":     each("const all = [];", "all.push(Array(5000).fill(t)); all[t].length = 1"),
		"inside map":     each("", "Array(1e5).fill(0).map(() => new Uint8Array(1e5).buffer)"),
	} {
		err := startWith(t, opts, lettered(source)).stepUntilFault()
		if !errors.Is(err, kernel.ErrLimit) || !strings.Contains(err.Error(), "scripts hold more than 1048576 bytes") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestGarbageAndSharedTextAreNotHeld(t *testing.T) {
	for _, opts := range engines {
		opts.Limits.Memory = 1 << 20
		startWith(t, opts, lettered(each("const text = 'x'.repeat(50000); let last;", "last = Array(5000).fill(text)"))).run(t, 200)
	}
}

func TestARestoreGivesMemoryBack(t *testing.T) {
	for _, opts := range engines {
		opts.Limits.Memory = 1 << 20
		g := startWith(t, opts, lettered(each("const all = [];", "all.push(Array(5000).fill(t))")))
		var start kernel.Snapshot
		succeed(t, g.Snapshot(&start))
		if err := g.stepUntilFault(); !errors.Is(err, kernel.ErrLimit) {
			t.Fatal(err)
		}
		succeed(t, g.Restore(&start))
		g.run(t, 3)
	}
}

var leaks = map[string]string{
	"objects":        each("const all = [];", "for (let i = 0; i < 500; i++) all.push({ i })"),
	"text":           each("const all = new Map();", "all.set(t, 'x'.repeat(50000) + t)"),
	"one long text":  each("let story = '';", "story += 'x'.repeat(50000)"),
	"keys":           each("const all = {};", "all['x'.repeat(50000) + t] = 1"),
	"holes":          each("const all = [];", "all.length += 5000"),
	"closures":       each("let f;", "for (let i = 0; i < 500; i++) { const g = f; f = () => g; }"),
	"handlers":       each("", "const big = Array(5000).fill(t); molen.on('never', () => big)"),
	"bound values":   each("const all = [];", "all.push(Math.max.bind(null, Array(5000).fill(t)))"),
	"old components": each("const all = []; molen.spawn({}, 'e');", "molen.set('e', 'c', { list: Array(5000).fill(t) }); all.push(molen.get('e', 'c').list)"),
}

// faultsAtOneTick checks that a world faults alike unbroken, after a restore and after a load.
// The last runs beside other work, as on a busy machine.
func faultsAtOneTick(t *testing.T, opts Options, source, message string) {
	t.Helper()
	g := startWith(t, opts, lettered(source)).run(t, 3)
	var snapshot kernel.Snapshot
	succeed(t, g.Snapshot(&snapshot))
	saved, unsaveable := g.Save()
	want := g.stepUntilFault()
	if !errors.Is(want, kernel.ErrLimit) || !strings.Contains(want.Error(), message) {
		t.Fatalf("got %v", want)
	}
	succeed(t, g.Restore(&snapshot))
	equal(t, fmt.Sprint(g.stepUntilFault()), want.Error())
	joiner := startWith(t, opts, lettered(source))
	if unsaveable == nil || !opts.Interpret {
		succeed(t, joiner.Load(saved))
	}
	succeed(t, joiner.AddSystem("garbage", func(*kernel.Tick) error { garbage = make([]byte, 1<<19); return nil }))
	equal(t, fmt.Sprint(joiner.stepUntilFault()), want.Error())
}

var garbage []byte

func TestAScriptThatLeaksFaultsAtOneTickWhateverWasRestored(t *testing.T) {
	for engine, opts := range engines {
		opts.Limits.Memory = 1 << 20
		for name, source := range leaks {
			if opts.Interpret && name == "holes" { // they take no memory there
				continue
			}
			t.Run(engine+"/"+name, func(t *testing.T) { faultsAtOneTick(t, opts, source, "scripts hold more than 1048576 bytes") })
		}
	}
}

func TestComponentsAndStateCannotGrowWithoutBound(t *testing.T) {
	const tooMuch = "components and molen.state hold more than 1048576 bytes, most of it in "
	for engine, opts := range engines {
		opts.Limits.Memory = 1 << 18
		for _, c := range [][3]string{
			{"state", "molen.patchState({ ['k' + t]: Array(1000).fill(t) })", `the state of script "a"`},
			{"a component", "molen.patch('e', 'bag', { ['k' + t]: 'x'.repeat(20000) })", `the component "bag"`},
			{"entities, in some ticks", "if (t % 8 === 5) molen.spawn({ trail: { all: Array(5000).fill(t) } })", `the component "trail"`},
		} {
			t.Run(engine+"/"+c[0], func(t *testing.T) {
				faultsAtOneTick(t, opts, each("molen.spawn({ bag: {} }, 'e');", c[1]), tooMuch+c[2])
			})
		}
		startWith(t, opts, lettered(each("molen.spawn({}, 'e');", "molen.set('e', 'bag', { all: Array(1000).fill(t) })"))).run(t, 200)
	}
}

func TestACompiledScriptCountsWhatGojaHoldsForIt(t *testing.T) {
	opts := engines["compiled"]
	opts.Limits.Memory = 1 << 20
	for _, body := range []string{
		"all.push(Array(5000).fill(t).values().map((x) => x))",
		"const big = Array(5000).fill(t); all.push([1].values().map(() => big))",
		"all.push(('x'.repeat(50000) + t).matchAll(/x/g))",
		"all.push(new String('x'.repeat(50000) + t))",
		"all.push(new Number(t)); all[t].big = Array(5000).fill(t)",
	} {
		err := startWith(t, opts, lettered(each("const all = [];", body))).stepUntilFault()
		if !errors.Is(err, kernel.ErrLimit) || !strings.Contains(err.Error(), "scripts hold more than") {
			t.Errorf("%s: got %v", body, err)
		}
	}
}

// Each of these makes 100 MB of text, and counts for next to nothing.
func TestACompiledScriptKeepsNoMoreTextAliveThanIsCounted(t *testing.T) {
	liveHeap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	opts := engines["compiled"]
	opts.Limits.Memory, opts.Limits.StringLength = 2<<20, 1<<20
	for _, body := range []string{
		"all.push(big())",
		"all.push({ text: big() })",
		"all.push(new Map([[big(), big()]]))",
		"const text = big(); all.push(() => text)",
		"all.push((big() + t).trim())",
		"let s = big() + t; while (s.length > 60) s = s.slice(s.length / 2); all.push(s)",
	} {
		g := startWith(t, opts, lettered(each("const all = [], big = () => ' '.repeat(500000);", body))).run(t, 1)
		before := liveHeap()
		var snapshot kernel.Snapshot
		for range 200 {
			succeed(t, g.Step())
			succeed(t, g.Snapshot(&snapshot))
		}
		if grown := liveHeap() - before; grown > 25<<20 {
			t.Errorf("%s: the heap grew by %d MiB", body, grown>>20)
		}
		runtime.KeepAlive(g)
	}
}

func TestMemoryThatGojaHoldsIsNotUsedAgain(t *testing.T) {
	for _, store := range []string{"box[0] = [t, 7]", "Array.prototype.push.call(box, [t, 7])"} {
		for _, opts := range engines {
			g := startWith(t, opts, lettered(each("const box = new Number(1);", "const other = [[-1], [-2]]; if (t) log([-3], box[0]); else "+store)))
			equal(t, g.run(t, 2).logged(), "-3,0,7")
		}
	}
}

func TestPartsOfLongStringsAreAlikeOnBothEngines(t *testing.T) {
	source := each("", `let sum = 0;
		for (const piece of ['ab', 'é.', '😀', 'a😀\ud800', '\udc00b']) for (const [from, to] of [[1, -1], [2, -3], [3, Infinity], [0, -2]]) {
			for (let s = 'é' + piece.repeat(150) + 'é'; s; s = s.slice(from, to)) {
				const units = Array.from({ length: s.length }, (_, i) => s.charCodeAt(i));
				if (s !== String.fromCharCode(...units)) log('differs', piece, s.length);
				sum += units[0] + units.at(-1) + s.length;
			}
		}
		log(sum)`)
	equal(t, startWith(t, engines["compiled"], lettered(source)).run(t, 1).logged(), startWith(t, engines["interpreted"], lettered(source)).run(t, 1).logged())
}

func TestStringsThatGrowFromOneStartStayApart(t *testing.T) {
	source := each("", `let s = 'x'.repeat(300);
		const all = [];
		for (let i = 0; i < 200; i++) {
			const other = s + '!';
			s += i % 10;
			if (i % 2) other.at(-1);
			all.push([s.at(-1), s, other]);
		}
		log(all.every(([last, s, other], i) => last == i % 10 && s.endsWith(last) && other === s.slice(0, -1) + '!'))`)
	equal(t, startWith(t, engines["compiled"], lettered(source)).run(t, 1).logged(), "true")
}

func TestACompiledScriptCannotFillMemoryWithinATick(t *testing.T) {
	opts := engines["compiled"]
	opts.Limits.Memory, opts.Limits.Steps = 1<<20, 100_000_000
	const big = "const big = 'x'.repeat(50000), wide = Object.fromEntries(Array.from({ length: 3000 }, (_, i) => ['k' + i, i]));"
	for _, body := range []string{
		"const all = []; for (;;) all.push([t])",
		"for (let list = null; ; ) list = { list }",
		"const all = []; for (let i = 0; ; i++) all.push((big + i).slice(1))",
		"const all = []; for (let i = 0; ; i++) all.push((big + i).trim())",
		"const all = []; for (;;) all.push({ ...wide })",
		"Array(1e5).fill(0).map(() => Array(1e5).fill(0))",
		"Array(1e5).fill(0).flatMap(() => [Array(1e5).fill(0)])",
		"Array.from({ length: 1e5 }, () => Array(1e5).fill(0))",
		"Array(1e5).fill(0).reduce((all) => [all, Array(1e5).fill(0)])",
	} {
		err := startWith(t, opts, lettered(each(big, body))).Step()
		if !errors.Is(err, kernel.ErrLimit) || !strings.Contains(err.Error(), "scripts hold more than") {
			t.Errorf("%s: got %v", body, err)
		}
	}
}
