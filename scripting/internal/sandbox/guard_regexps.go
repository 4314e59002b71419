package sandbox

import (
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/backtrack"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

const (
	maxPatterns      = 256 // kept compiled
	maxPatternLength = 1 << 14
)

// A regexpGuard counts the moves of each match before goja makes it. goja's
// matcher can be stopped only by a clock.
type regexpGuard struct {
	*realm
	source   native
	flags    map[rune]native
	patterns map[[2]string]*backtrack.Pattern

	text    goja.String // the latest subject, and its units
	units   []rune
	matched func(match *goja.Object) // set while replacing
}

func (r *realm) guardRegExps() {
	prototype := r.lookUp("RegExp", "prototype")
	getter := func(name string) native { return r.accessor(prototype, name, "get").Export().(native) }
	g := &regexpGuard{realm: r, source: getter("source"), patterns: map[[2]string]*backtrack.Pattern{}, flags: map[rune]native{
		'g': getter("global"), 'i': getter("ignoreCase"), 'm': getter("multiline"), 's': getter("dotAll"), 'u': getter("unicode"), 'y': getter("sticky"),
	}}
	// Once exec has been written to, goja sends every kind of match through it.
	must.Do(prototype.Set("exec", prototype.Get("exec")))
	r.protect(prototype, "exec", g.exec)
	r.fields.Intercept(prototype.GetSymbol(goja.SymReplace).(*goja.Object), guard(g.replace).wrap)
	r.fields.Intercept(prototype.GetSymbol(goja.SymSplit).(*goja.Object), r.integers(1).wrap)
	compiling := before(func(c goja.FunctionCall) {
		if source, ok := c.Argument(0).(goja.String); ok {
			g.checkSource(source.Length())
			if strings.Contains(strings.ToLower(source.String()), `\p{`) { // the tables decide which names are valid
				r.Require(r.CheckUnicode)
			}
			r.Charge(int64(source.Length()))
		}
	})
	r.protect(r.vm.GlobalObject(), "RegExp", compiling)
	r.protect(prototype, "compile", compiling)
	r.protect(r.lookUp("String", "prototype"), "match matchAll search", compiling)
}

func (g *regexpGuard) checkSource(length int) {
	if length > maxPatternLength {
		g.Exceed("a regular expression is longer than %d characters", maxPatternLength)
	}
}

func (g *regexpGuard) exec(c goja.FunctionCall, next native) goja.Value {
	o, ok := c.This.(*goja.Object)
	if !ok || o.ClassName() != "RegExp" {
		return next(c)
	}
	text, last := g.toString(c.Argument(0)), o.Get("lastIndex")
	start := count(last)
	if !last.SameAs(g.vm.ToValue(start)) {
		must.Do(o.Set("lastIndex", start))
	}
	pattern, flags := g.compile(o)
	if pattern.UsesUnicodeTables() {
		g.Require(g.CheckUnicode)
	}
	if !strings.ContainsAny(flags, "gy") {
		start = 0
	}
	if g.text == nil || !g.text.SameAs(text) {
		g.text, g.units = text, g.units[:0]
		for i := range text.Length() {
			g.units = append(g.units, rune(text.CharAt(i)))
		}
	}
	// The charge does not depend on what is cached, which a restore does not reset.
	moves := pattern.Cost(g.units, int(start), g.StepsLeft()/backtrack.StepsPerMove+1)
	g.Charge(moves*backtrack.StepsPerMove + int64(text.Length()/(engine.ItemsPerStep*engine.ItemsPerStep)))
	result := next(with(c, 0, text))
	if match, ok := result.(*goja.Object); ok && g.matched != nil {
		g.matched(match)
	}
	return result
}

func (g *regexpGuard) compile(o *goja.Object) (pattern *backtrack.Pattern, flags string) {
	self := goja.FunctionCall{This: o}
	for _, flag := range "gimsuy" {
		if g.flags[flag](self).ToBoolean() {
			flags += string(flag)
		}
	}
	key := [2]string{g.source(self).String(), flags}
	if g.patterns[key] == nil {
		if len(g.patterns) == maxPatterns {
			clear(g.patterns)
		}
		g.checkSource(len(utf16.Encode([]rune(key[0]))))
		g.patterns[key] = backtrack.Compile(key[0], flags)
	}
	return g.patterns[key], flags
}

// replace bounds the string that replacing the matches makes.
func (g *regexpGuard) replace(c goja.FunctionCall, next native) goja.Value {
	defer func(outer func(*goja.Object)) { g.matched = outer }(g.matched)
	g.matched = nil
	if _, ok := goja.AssertFunction(c.Argument(1)); ok {
		return next(with(c, 1, g.filtered(c.Argument(1), g.tally())))
	}
	text, template := g.toString(c.Argument(0)), g.toString(c.Argument(1))
	var total int64
	g.matched = func(match *goja.Object) {
		n := expansion(template, text.Length(), g.toString(match.GetIdx(0)).Length())
		total += n
		g.CheckString(total)
		g.Charge(n / engine.ItemsPerStep)
	}
	return next(goja.FunctionCall{This: c.This, Arguments: []goja.Value{text, template}})
}
