package scripting

import (
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/backtrack"
)

const (
	maxPatterns      = 256 // kept compiled
	maxPatternLength = 1 << 14
	stepsPerMove     = backtrack.StepsPerMove
)

// A rehearsal counts the moves of each match before goja makes it. goja's
// matcher can be stopped only by a clock.
type rehearsal struct {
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
	h := &rehearsal{realm: r, source: getter("source"), patterns: map[[2]string]*backtrack.Pattern{}, flags: map[rune]native{
		'g': getter("global"), 'i': getter("ignoreCase"), 'm': getter("multiline"), 's': getter("dotAll"), 'u': getter("unicode"), 'y': getter("sticky"),
	}}
	// Once exec has been written to, goja sends every kind of match through it.
	must.Do(prototype.Set("exec", prototype.Get("exec")))
	protect(prototype, "exec", h.exec)
	intercept(prototype.GetSymbol(goja.SymReplace).(*goja.Object), guard(h.replace).wrap)
	intercept(prototype.GetSymbol(goja.SymSplit).(*goja.Object), r.integers(1).wrap)
	compiling := before(func(c goja.FunctionCall) {
		if source, ok := c.Argument(0).(goja.String); ok {
			h.checkSource(source.Length())
			if strings.Contains(strings.ToLower(source.String()), `\p{`) { // the tables decide which names are valid
				r.require(r.checkUnicode)
			}
			r.charge(int64(source.Length()))
		}
	})
	protect(r.vm.GlobalObject(), "RegExp", compiling)
	protect(prototype, "compile", compiling)
	protect(r.lookUp("String", "prototype"), "match matchAll search", compiling)
}

func (h *rehearsal) checkSource(length int) {
	if length > maxPatternLength {
		h.exceed("a regular expression is longer than %d characters", maxPatternLength)
	}
}

func (h *rehearsal) exec(c goja.FunctionCall, next native) goja.Value {
	o, ok := c.This.(*goja.Object)
	if !ok || o.ClassName() != "RegExp" {
		return next(c)
	}
	text, last := h.toString(c.Argument(0)), o.Get("lastIndex")
	start := count(last)
	if !last.SameAs(h.vm.ToValue(start)) {
		must.Do(o.Set("lastIndex", start))
	}
	pattern, flags := h.compile(o)
	if pattern.UsesUnicodeTables() {
		h.require(h.checkUnicode)
	}
	if !strings.ContainsAny(flags, "gy") {
		start = 0
	}
	if h.text == nil || !h.text.SameAs(text) {
		h.text, h.units = text, h.units[:0]
		for i := range text.Length() {
			h.units = append(h.units, rune(text.CharAt(i)))
		}
	}
	// The charge does not depend on what is cached, which a restore does not reset.
	moves := pattern.Cost(h.units, int(start), h.steps/stepsPerMove+1)
	h.charge(moves*stepsPerMove + int64(text.Length()/(itemsPerStep*itemsPerStep)))
	result := next(with(c, 0, text))
	if match, ok := result.(*goja.Object); ok && h.matched != nil {
		h.matched(match)
	}
	return result
}

func (h *rehearsal) compile(o *goja.Object) (pattern *backtrack.Pattern, flags string) {
	self := goja.FunctionCall{This: o}
	for _, flag := range "gimsuy" {
		if h.flags[flag](self).ToBoolean() {
			flags += string(flag)
		}
	}
	key := [2]string{h.source(self).String(), flags}
	if h.patterns[key] == nil {
		if len(h.patterns) == maxPatterns {
			clear(h.patterns)
		}
		h.checkSource(len(utf16.Encode([]rune(key[0]))))
		h.patterns[key] = backtrack.Compile(key[0], flags)
	}
	return h.patterns[key], flags
}

// replace bounds the string that replacing the matches makes.
func (h *rehearsal) replace(c goja.FunctionCall, next native) goja.Value {
	defer func(outer func(*goja.Object)) { h.matched = outer }(h.matched)
	h.matched = nil
	if _, ok := goja.AssertFunction(c.Argument(1)); ok {
		return next(with(c, 1, h.filtered(c.Argument(1), h.tally())))
	}
	text, template := h.toString(c.Argument(0)), h.toString(c.Argument(1))
	var total int64
	h.matched = func(match *goja.Object) {
		n := expansion(template, text.Length(), h.toString(match.GetIdx(0)).Length())
		total += n
		h.checkString(total)
		h.charge(n / itemsPerStep)
	}
	return next(goja.FunctionCall{This: c.This, Arguments: []goja.Value{text, template}})
}
