package scripting

import (
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

// onInterpreter is set while [TestOnTheInterpreter] runs the other tests again.
var onInterpreter bool

// needsInterpreter matches the scripts of tests that use something which the compiler lacks.
var needsInterpreter = regexp.MustCompile(`Symbol|Proxy|Reflect|BigInt|\b\d+n\b|function\*|\d(Clamped)?Array|ArrayBuffer|globalThis|Function\b|` +
	`__proto__|setPrototypeOf|defineProperty|getOwnProperty|\.stack|extends Array|\w` + "`" + `|\bapi\b|/\* interpreted`)

// compileChecked is [Compile] for the engine under test. It fails if a script falls back
// unexpectedly, since its test would then miss the fast path.
func compileChecked(scripts []Script, opts Options) (*Program, error) {
	opts.Interpret = opts.Interpret || onInterpreter
	p, err := Compile(scripts, opts)
	if err != nil {
		return nil, err
	}
	for _, f := range p.Fallbacks() {
		if !needsInterpreter.MatchString(p.find(f.Script).Source) {
			return nil, fmt.Errorf("%s: the test's script is not compiled, because of %s", f.Place, f.Reason)
		}
	}
	return p, nil
}

// These tests of the language, the verbs and the limits have run on the fast path.
func TestOnTheInterpreter(t *testing.T) {
	onInterpreter = true
	defer func() { onInterpreter = false }()
	for _, test := range []func(*testing.T){
		TestAVerbThatChargesNothingPaysForItsArgumentsAndResult, TestAScriptIsHaltedEvenIfAVerbDropsTheErrorOfACharge,
		TestObserversAndSystemsCostScriptsNothing, TestAScriptCannotCatchAnInterrupt, TestErrorsSayWhere,
		TestAnErrorNamesEachScriptThatItPasses, TestAnErrorNamesTheEntity, TestLimitsCannotBeCaught, TestALimitHoldsThoughGoIgnoresIt,
		TestAPanicInAVerbFaultsOnlyTheWorld, TestErrorsHoldNoAddresses, TestImportsWithNamesBeyondASCII,
		TestSyntaxThatTheRewriterLacksIsRefused, TestSortComparesInOneOrder, TestJSONParseFailsInTheSameWords,
		TestAMatchHasABoundOfTheEnginesOwn, TestKeysHaveTheLanguagesOrder, TestNumbersAreWrittenAsTheLanguageSays,
		TestANaNHasOneSetOfBytes, TestASourceMapCommentIsOnlyAComment, TestWorldsShareNoLiteral, TestAFarKeyActsAsAnyOtherOutOfRange,
		TestJSONErrorsAreNotWordedByGo, TestABuildWithOtherTablesOrAnotherSortRefusesOnlyWhatNeedsThem,
		TestSandboxEndlessRecursionAndLoopFailAlikeEverywhere, TestSandboxBuiltinsCannotOverflowTheStack, TestSandboxBoundsSizes,
		TestSandboxCountsTheWorkOfBuiltins, TestSandboxHasTheBuiltinsThatNoScriptNames, TestSandboxChargesForThePartOfAListThatIsUsed,
		TestSandboxMakesNoCode, TestSandboxGivesTheSameResultsEverywhere, TestSandboxKeepsTheLanguage, TestMathsIsNotFused,
		TestSandboxALoopOfSpawnsEndsEarly, TestCases, TestEachScriptHasItsOwnGlobalsConfigAndState, TestTickHandlersChangeFromTheNextStep,
		TestWarnings, TestAScriptThatOnlyBuildsTheLevelDrawsNoWarning, TestCommandHandlersShareOnePayload,
		TestGoAndScriptListenersShareOnePayload, TestASpoiledPayloadNamesTheScript, TestBindsThePluginsVerbs,
		TestViewsFollowWritesFromGoAndRestores, TestObserversSeeEachHandler, TestConsole, TestConsoleShowsWhatAMapOrASetHolds,
		TestConsoleIsQuietWhileTicksRunAgain, TestWorldsShareAProgram, TestAGetterMayPatchDuringAPatch,
		TestShortcutsGiveThePlainResultsAndSteps, TestAScriptMayDeclareTheNameOfAGlobal, TestOnlyAWriteGivesAScriptAnEntry,
		TestRestoreReplacesStateAndClearsCounters, TestTheStateOfAMissingScriptIsKeptWithAWarning, TestMalformedStatesAreRefused,
		TestRegressionANumberKeepsItsDigits, TestRegressionKeysEnumerateInOneOrder, TestRegressionAWholeNumberHashesAlikeHoweverItWasMade,
	} {
		name := runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name()
		t.Run(name[strings.LastIndexByte(name, '.')+1:], test)
	}
}

func TestEachReasonForFallingBack(t *testing.T) {
	for _, c := range [][2]string{
		{"Symbol()", "2:1 Symbol"},
		{"globalThis.x = 1", "2:1 globalThis"},
		{"toString()", "2:1 toString"},
		{"function f() { arguments }", "2:16 arguments"},
		{"Object.setPrototypeOf({}, null)", "2:8 setPrototypeOf"},
		{"({})['__proto__']", "2:6 __proto__"},
		{"new Error().stack", "2:13 what may be the stack of an error"},
		{"class A extends Array {}", "2:17 Array as a value or a parent class"},
		{"const R = RegExp", "2:11 RegExp as a value or a parent class"},
		{"missing?.()", "2:1 an optional call of a name that is not defined"},
		{"(config?.f)()", "2:2 a call of an optional chain in parentheses"},
		{"({ f() { super.f } })", "2:10 super in an object literal"},
		{"class A extends Map { constructor() { (() => super())() } }", "2:46 a call of super inside an arrow"},
		{"class A { [1] = 2 }", "2:11 a field with a computed name"},
		{"{ class A { #a } }", "2:3 private members in a class that is inside a function or a block"},
		{"this", "2:1 this, outside a function"},
		{"1n", "2:1 a BigInt"},
		{"function f() { new.target }", "2:16 new.target"},
		{"String.raw`a`", "2:11 a tagged template"},
		{"function* f() {}", "2:1 a generator"},
		{"function f(a, b = () => a) { var a }", "2:1 a var that repeats a parameter which a default uses"},
		{"(function f() { () => { f = 1 } })", "2:2 an assignment to a function's own name"},
		{"delete config?.a", "2:1 this form of delete"},
		{"try {} finally { try {} finally {} }", "2:18 a finally inside a finally"},
		{"x = 1", "2:1 an assignment to the global x"},
		{strings.Repeat("{", 99) + strings.Repeat("}", 99), "2:97 code that nests this deep"},
	} {
		p, err := Compile(lettered("let fine;\n"+c[0], "globalThis.setup = () => {}"), Options{})
		succeed(t, err)
		place, reason, _ := strings.Cut(c[1], " ")
		equal(t, fmt.Sprint(p.Fallbacks()), fmt.Sprint([]Fallback{{"a", "a.js:" + place, reason}}))
	}
}

func TestRecursionFaultsAtOneDepthOnBothEngines(t *testing.T) {
	depth := func(source string, interpret bool) string {
		p, err := Compile(lettered(source), Options{Interpret: interpret, Limits: Limits{CallDepth: 100, Nesting: 1000}})
		succeed(t, err)
		g := &game{}
		if g.World, err = kernel.New(kernel.Config{}, p.Plugin(&g.console)); err == nil {
			err = g.Step()
		}
		equal(t, strings.Contains(fmt.Sprint(err), "calls nest more than 100 deep"), true)
		return g.logged()
	}
	for i, body := range []string{
		"f()", "new f()", "[0].map(f)", "f.call()", "({ get x() { f() } }).x", "`${{ toString: f }}`", "molen.emit('again')",
		"new (class { x = f() })()", "new (class extends (class extends f {}) {})()", "(class { static { f() } })", "'a'.replace('a', f)",
	} {
		for _, start := range []string{"molen.on('tick', f)", "f()", "globalThis.setup = f"} {
			source := "function f() { console.log(1); " + body + " }; molen.on('again', f);" + start
			if strings.Contains(body, "emit") {
				source = "let n = 0; function f() { console.log(1); ++n % 20 ? f() : " + body + " }; molen.on('again', f); molen.on('tick', f)"
			}
			got, want := strings.Count(depth(source, false), "1"), strings.Count(depth(source, true), "1")
			if isPlain := i == 0; got < want || isPlain && got != want {
				t.Errorf("%s: %d calls, and %d on goja", source, got, want)
			}
		}
	}
}
