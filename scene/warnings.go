package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// warnOfSettings points out valid settings that are unlikely to do what their author meant.
func (l *loader) warnOfSettings(doc *source, plugins *pluginSet) {
	if seed := doc.Get("seed"); math.Abs(seed.Float()) > value.MaxInteger {
		l.warn(doc.file, "a seed this large is rounded, here to "+seed.String()+"; write it as a string, in quotes, to keep every digit")
	}
	for _, text := range plugins.warnings {
		l.warn(doc.file, text)
	}
	l.warnOfDeadKeys(doc)
}

// warnOfReserved gives each reservation's warning, for the first of its components in use.
func (l *loader) warnOfReserved(doc *source, c *entitySet, v *vocabulary) {
	for _, r := range v.reserved {
		at := slices.IndexFunc(r.Components, func(d kernel.Component) bool { return has(v.inert, d.Name()) && c.mentions(d.Name()) })
		if at >= 0 && r.warning != "" {
			l.warn(doc.file, fmt.Sprintf("component %q is plain data here, %s", r.Components[at].Name(), r.warning))
		}
	}
}

type idleRule struct {
	kernel.IdleRule
	fromGame bool
}

// warnOfIdle names the first entity, or else prefab, that each rule matches. It is silent
// where the game's code may supply what is missing.
func (l *loader) warnOfIdle(c *entitySet, v *vocabulary, warn func(string)) {
	for _, rule := range v.idle {
		if v.hasGameCode && !rule.fromGame && (rule.Lacks != "" || rule.When == nil) {
			continue
		}
		if who := c.firstWith(rule); who != "" && (rule.Lacks == "" || !l.codeQuotes(rule.Lacks)) {
			warn(fmt.Sprintf("%s: its %s %s", who, rule.Component, cmp.Or(rule.Message, "does nothing, since it has no "+rule.Lacks)))
		}
	}
}

// firstWith names the first entity or prefab that a rule matches, or returns "".
func (c *entitySet) firstWith(rule idleRule) string {
	found := func(components value.Value) bool {
		has := func(name string) bool { return components.Get(name).Defined() }
		supplied := rule.Lacks != "" && has(rule.Lacks) || rule.Lacks == "transform" && has("parent")
		return has(rule.Component) && !supplied && (rule.When == nil || rule.When(components))
	}
	automatic := 0
	for _, e := range c.entities {
		id := e.id
		if id == "" {
			id = "e" + strconv.Itoa(automatic)
			automatic++
		}
		if found(e.components) {
			return fmt.Sprintf("entity %q", id)
		}
	}
	for _, name := range c.names {
		if rule.Lacks == "" && found(c.prefabs[name].components) {
			return fmt.Sprintf("prefab %q", name)
		}
	}
	return ""
}

// codeQuotes reports whether a script has a name as a string.
func (l *loader) codeQuotes(name string) bool {
	return slices.ContainsFunc(l.codeTexts, func(text string) bool {
		return strings.Contains(text, `'`+name+`'`) || strings.Contains(text, `"`+name+`"`)
	})
}

// warnOfLaterMeaning is told of each undeclared component.
func warnOfLaterMeaning(w *kernel.World, component string) {
	switch component {
	case "glass", "glassState", "boostMode", "rules", "cues", "path", "mover", "trigger", "controller", "vars":
		w.Warn(fmt.Sprintf("component %q is plain data here, but releases of Molen JS after 0.0.4 act on it; "+
			"declare it if it is your own", component))
	}
}

// maxWarnings bounds what a scene remembers, however many worlds it builds.
const maxWarnings = 100

// warnOnce returns the Warn of every world of the scene in a file, so that a
// thousand runs do not say one thing a thousand times.
func (l *loader) warnOnce(file string) func(string) {
	var mutex sync.Mutex
	said := map[string]bool{}
	return func(text string) {
		mutex.Lock()
		defer mutex.Unlock()
		if !said[text] && len(said) < maxWarnings {
			said[text] = true
			l.warn(file, text)
		}
	}
}
