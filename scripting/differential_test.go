package scripting

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"

	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/compiled"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// This file runs generated programs on both engines, and compares all that they do.
//
// A program is a handler with a few statements and variables of its own. Those of one script
// share its top-level variables, functions and classes. A trial is a world of a few scripts,
// made from one seed. In each tick a system calls every program, and notes what it logged and
// emitted, what it failed with, and its steps. So an uncaught error ends one program only.

var (
	programsFlag = flag.Int("programs", 3000, "how many generated programs to compare")
	seedFlag     = flag.Uint64("seed", 1, "the seed of the first world of generated programs")
	failuresFlag = flag.Int("failures", 1, "how many differences between the engines to shrink and show")
)

const (
	scriptsPerTrial   = 4
	programsPerScript = 75
	ticksPerTrial     = 2
)

var trialLimits = Limits{Steps: 100_000, CallDepth: 200, Nesting: 64, StringLength: 1 << 13, ArrayLength: 1 << 10}

type trial struct {
	seed    uint64
	scripts []*trialScript
}

type trialScript struct {
	number   int
	top      *phrase
	programs []*trialProgram
}

type trialProgram struct {
	number int
	body   *phrase
	locals map[string]*phrase // the first values of the variables that it has for itself
}

var trialVariables = strings.Fields("n1 n2 s1 s2 a1 a2 o1 o2 m1 t1 r1 v1 i1 x1 x2")

// rollsBack says whether the trial is also run with rollbacks and on both engines at once.
func (tr *trial) rollsBack() bool { return tr.seed%4 == 0 }

func newTrial(seed uint64) *trial {
	tr, rules := &trial{seed: seed}, grammar()
	g := generator{random: rand.New(rand.NewPCG(seed, 0)), saveable: tr.rollsBack()}
	scripts, programs := scriptsPerTrial, programsPerScript
	if tr.rollsBack() { // so that most hold nothing that cannot be saved
		scripts, programs = 2, 15
	}
	for number := range scripts {
		s := &trialScript{number: number, top: g.phrase(rules["script"], 2)}
		for i := range programs {
			p := &trialProgram{number: i, body: g.phrase(rules["program"], 0), locals: map[string]*phrase{}}
			text := p.body.String()
			for _, name := range trialVariables {
				if strings.Contains(text, name) && g.random.IntN(4) > 0 {
					p.locals[name] = g.phrase(rules[name[:1]+"Init"], 0)
				}
			}
			s.programs = append(s.programs, p)
		}
		tr.scripts = append(tr.scripts, s)
	}
	return tr
}

func (s *trialScript) event(p *trialProgram) string { return fmt.Sprintf("%d.%d", s.number, p.number) }

func (p *trialProgram) String() string {
	body := p.body.String()
	var declared, used []string
	for _, name := range trialVariables {
		if strings.Contains(body, name) {
			used = append(used, name)
			if first := p.locals[name]; first != nil {
				declared = append(declared, "let "+name+" = "+first.String()+"; ")
			}
		}
	}
	return "fuel = 9; " + strings.Join(declared, "") + "\n" + body + "\nconsole.log(" + strings.Join(used, ", ") + ");"
}

func (s *trialScript) String() string {
	text := s.top.appendTo(nil)
	for _, p := range s.programs {
		text = fmt.Appendf(text, "\nmolen.on('%s', () => { %s });", s.event(p), p)
	}
	return strings.ReplaceAll(string(text), "$$", strconv.Itoa(s.number))
}

func (tr *trial) compile() (*Program, error) {
	var scripts []Script
	for _, s := range tr.scripts {
		id := "s" + strconv.Itoa(s.number)
		scripts = append(scripts, Script{ID: id, File: id + ".js", Source: s.String(), Checkpoint: true, Config: value.MustParse(`{"p": 1, "q": [1, {"p": 2}]}`)})
	}
	return Compile(scripts, Options{Limits: trialLimits, TypeScript: typescript.Transpile, Import: func(_, relative string) (string, string, error) {
		if relative == "./data.json" {
			return "data.json", `{"p": [1, 2]}`, nil
		}
		return "lib.js", "export let count = 0; export const table = [1];\nexport function bump(x) { count++; return x.p }\nexport default class {}", nil
	}})
}

// interpreting returns a program whose scripts run on goja if their index is chosen.
func interpreting(p *Program, chosen func(i int) bool) *Program {
	changed := *p
	changed.scripts = slices.Clone(p.scripts)
	for i := range changed.scripts {
		if chosen(i) {
			changed.scripts[i].lacking = func() *compiled.Unsupported { return &compiled.Unsupported{} }
		}
	}
	return &changed
}

// A call is what one program did in one tick. Loading and the end of a tick are noted as calls too.
type call struct {
	event  string
	output string
	err    error
	steps  int64
}

// A trialWorld is one run of a trial.
type trialWorld struct {
	game

	calls []call
}

func (w *trialWorld) note(event string, steps int64, err error) {
	w.calls = append(w.calls, call{event, w.console.String(), err, steps})
	w.console.Reset()
}

func (tr *trial) start(p *Program) (w *trialWorld, err error) {
	w = &trialWorld{}
	if w.World, err = kernel.New(kernel.Config{}, p.Plugin(&w.console)); err != nil {
		w.note(endOfLoading, 0, err)
		return w, err
	}
	w.note(endOfLoading, 0, nil)
	for _, name := range []string{"heard", "shared", "audio.play"} {
		w.On(name, func(e *kernel.Event) error {
			payload, err := e.JSON()
			fmt.Fprintln(&w.console, "event", e.Type, payload, err)
			return nil
		})
	}
	h, _ := kernel.Lookup[*host](w.World)
	return w, w.AddSystem("programs", func(*kernel.Tick) error {
		for _, s := range tr.scripts {
			for _, p := range s.programs {
				h.Fill()
				event := s.event(p)
				err := w.Emit(event, value.Value{})
				w.note(event, w.stepsUsed(), err)
			}
		}
		return nil
	})
}

func (w *trialWorld) step() {
	err := w.Step()
	w.console.WriteString(w.Hash())
	w.note(endOfTick, 0, err)
}

const endOfLoading, endOfTick = "loading", "the end of a tick"

func endsWorld(c call) bool { return c.err != nil && (c.event == endOfLoading || c.event == endOfTick) }

func (tr *trial) run(p *Program, ticks int) []call {
	w, err := tr.start(p)
	for i := 0; i < ticks && err == nil; i++ {
		w.step()
	}
	return w.calls
}

// A difference is the first call in which a run departs from the reference.
type difference struct{ run, event, what, got, want string }

// kind is the same for two errors that differ only in their places.
func (d *difference) kind() string {
	if d.what != "error" {
		return fmt.Sprint(*d)
	}
	return regexp.MustCompile(`\d+`).ReplaceAllString(d.got+d.want, "")
}

var column = regexp.MustCompile(`(\.js:\d+):\d+`)

func hitLimit(c call, words string) bool {
	return errors.Is(c.err, kernel.ErrLimit) && strings.Contains(c.err.Error(), words)
}

// firstDifference also returns how many calls it has compared.
func firstDifference(run string, got, want []call, stepsFit func(got, want int64) bool) (*difference, int) {
	for i, w := range want[:min(len(got), len(want))] {
		g := got[i]
		switch gotError, wantError := fmt.Sprint(g.err), fmt.Sprint(w.err); {
		case hitLimit(w, " steps "), hitLimit(w, "calls nest"):
			return nil, i // the fast path may have got further, so the worlds differ from here on
		case gotError != wantError && column.ReplaceAllString(gotError, "$1") != column.ReplaceAllString(wantError, "$1"):
			return &difference{run, w.event, "error", gotError, wantError}, i
		case g.output != w.output:
			return &difference{run, w.event, "output", g.output, w.output}, i
		case hitLimit(w, "a string is longer"):
			return nil, i // goja measures the result of += after it has stored it, in a world that has faulted
		case !stepsFit(g.steps, w.steps) && !errors.Is(w.err, kernel.ErrLimit):
			return &difference{run, w.event, "steps", fmt.Sprint(g.steps), fmt.Sprint(w.steps)}, i
		}
	}
	if len(got) != len(want) {
		return &difference{run, "", "calls", fmt.Sprint(len(got)), fmt.Sprint(len(want))}, 0
	}
	return nil, len(want)
}

func noMoreSteps(got, want int64) bool { return got <= want }
func anySteps(_, _ int64) bool         { return true } // copying an error to the other engine takes some
func sameSteps(got, want int64) bool   { return got == want }

func only(d *difference, _ int) *difference { return d }

// rollBack runs as many ticks as an unbroken run did, but goes back to random ones on the way:
// by a snapshot, or by loading a save into a new world of the next program.
func (tr *trial) rollBack(run string, programs []*Program, unbroken []call, stepsFit func(got, want int64) bool, count *int) *difference {
	const ticks = 2 * ticksPerTrial
	random, perTick := rand.New(rand.NewPCG(tr.seed, 1)), (len(unbroken)-1)/ticks
	w, err := tr.start(programs[0])
	snapshots, saves := map[int]*kernel.Snapshot{}, map[int]*kernel.State{}
	for turn, tick := 1, 0; tick < ticks && err == nil; turn++ {
		snapshots[tick] = &kernel.Snapshot{}
		if saves[tick], err = w.Save(); err == nil {
			err = w.Snapshot(snapshots[tick])
		}
		if err != nil {
			break
		}
		w.calls = nil
		w.step()
		if d, _ := firstDifference(run, w.calls, unbroken[1+tick*perTick:][:perTick], stepsFit); d != nil {
			return d
		}
		if tick++; turn > ticks || random.IntN(2) == 0 {
			continue
		}
		tick = random.IntN(tick)
		*count++
		if snapshots[tick] != nil && len(programs) == 1 && random.IntN(4) > 0 {
			err = w.Restore(snapshots[tick])
			continue
		}
		clear(snapshots)
		if w, err = tr.start(programs[turn%len(programs)]); err == nil {
			err = w.Load(saves[tick])
			w.forgetHistory()
		}
	}
	if err != nil && !strings.Contains(err.Error(), "cannot be saved") && !strings.Contains(err.Error(), "only a compiled script can") {
		return &difference{run: run, what: "save", got: err.Error()}
	}
	return nil
}

// A tally counts what trials have covered.
type tally struct {
	programs, finished, compiledRollbacks, interpretedRollbacks, changesOfEngine int
	compiledSteps                                                                int64
}

// compare returns nil if the engines agree.
func (tr *trial) compare(counts *tally) *difference {
	p, err := tr.compile()
	if err != nil {
		return &difference{what: "syntax", got: err.Error()}
	}
	if fallbacks := p.Fallbacks(); fallbacks != nil {
		return &difference{what: "fallback", got: fmt.Sprint(fallbacks)}
	}
	ticks, reference := ticksPerTrial, interpreting(p, func(int) bool { return true })
	if tr.rollsBack() {
		ticks *= 2
	}
	got, want := tr.run(p, ticks), tr.run(reference, ticks)
	d, compared := firstDifference("compiled", got, want, noMoreSteps)
	if d == nil && compared == len(want) && tr.rollsBack() && !slices.ContainsFunc(want, endsWorld) {

		mixed := interpreting(p, func(i int) bool { return tr.scripts[i].number%2 == 0 })
		d = cmp.Or(
			only(firstDifference("on both engines", tr.run(mixed, ticks), want, anySteps)),
			tr.rollBack("compiled, with rollbacks", []*Program{p}, got, sameSteps, &counts.compiledRollbacks),
			tr.rollBack("interpreted, with rollbacks", []*Program{reference}, want, sameSteps, &counts.interpretedRollbacks),
			tr.rollBack("with saves that change engine", []*Program{p, reference}, want, noMoreSteps, &counts.changesOfEngine),
		)
	}
	for i, c := range want[:min(compared, len(want)/ticks)] {
		if c.event != endOfLoading {
			counts.programs++
			counts.compiledSteps += got[i].steps
			if c.err == nil {
				counts.finished++
			}
		}
	}
	return d
}

// shrink drops and simplifies all that the difference does not need.
func (tr *trial) shrink(d *difference) *difference {
	fails := func() bool {
		other := tr.compare(&tally{})
		if other == nil || other.what != d.what || other.run != d.run {
			return false
		}
		d = other
		return true
	}
	dropUnneeded(&tr.scripts, fails, func(s *trialScript) bool { return strings.HasPrefix(d.event, fmt.Sprint(s.number, ".")) })
	for _, s := range tr.scripts {
		dropUnneeded(&s.programs, fails, func(p *trialProgram) bool { return s.event(p) == d.event })
	}
	for _, s := range tr.scripts {
		s.top.shrink(fails)
		for _, p := range s.programs {
			p.body.shrink(fails)
		}
	}
	return d
}

// dropUnneeded tries the suspect alone, and then leaves out ever shorter runs of the list.
func dropUnneeded[T any](list *[]T, fails func() bool, isSuspect func(T) bool) {
	try := func(shorter []T) bool {
		was := *list
		*list = shorter
		if len(shorter) < len(was) && fails() {
			return true
		}
		*list = was
		return false
	}
	try(slices.DeleteFunc(slices.Clone(*list), func(item T) bool { return !isSuspect(item) }))
	for size := len(*list); size > 0; size /= 2 {
		for i := 0; i+size <= len(*list); {
			if !try(slices.Delete(slices.Clone(*list), i, i+size)) {
				i += size
			}
		}
	}
}

func (tr *trial) report(d *difference) string {
	text := fmt.Sprintf("seed %d, %s: the %s of %s\ngot  %s\nwant %s", tr.seed, d.run, d.what, d.event, d.got, d.want)
	for _, s := range tr.scripts {
		text += fmt.Sprintf("\n--- s%d.js", s.number)
		for i, line := range strings.Split(s.String(), "\n") {
			text += fmt.Sprintf("\n%d| %s", i+1, line)
		}
	}
	return text
}

func TestGeneratedProgramsRunAlikeOnBothEngines(t *testing.T) {
	var counts tally
	began, failures, seen := time.Now(), 0, map[string]bool{}
	for seed := *seedFlag; counts.programs < *programsFlag && failures < *failuresFlag; seed++ {
		tr := newTrial(seed)
		if d := tr.compare(&counts); d != nil && !seen[d.kind()] {
			seen[d.kind()] = true
			failures++
			t.Errorf("a difference after %d programs, at %s", counts.programs+1, tr.report(tr.shrink(d)))
		}
	}
	t.Logf("%+v in %v", counts, time.Since(began).Round(time.Second))
	if !t.Failed() && counts.finished < counts.programs/2 {
		t.Error("most programs end in an error, and so test little")
	}
}
