package assertion

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// Failed returns how many of the results did not pass.
func Failed(results []Result) int {
	failed := 0
	for _, r := range results {
		if !r.Passed {
			failed++
		}
	}
	return failed
}

// Format returns a summary line and a line for each result, all ending in a
// newline.
func Format(results []Result) string {
	var b strings.Builder
	mark, failed := "✓", Failed(results)
	if failed > 0 {
		mark = "✖"
	}
	fmt.Fprintf(&b, "%s %d/%d assertions passed\n", mark, len(results)-failed, len(results))
	for _, r := range results {
		if mark = "✓"; !r.Passed {
			mark = "✗"
		}
		fmt.Fprintf(&b, "  %s [%s] %s — %s\n", mark, spaced(r.When, r.Op), document.Escape(r.Target), document.Escape(r.Message))
	}
	return b.String()
}

// Failures returns the results that did not pass in one line, or "".
func Failures(results []Result) string {
	var failures []string
	for _, r := range results {
		if !r.Passed {
			failures = append(failures, fmt.Sprintf("[%s] %s — %s", spaced(r.When, r.Op), r.Target, r.Message))
		}
	}
	return strings.Join(failures, "; ")
}

// JSON returns the result as reports have it.
func (r Result) JSON() value.Value {
	var when, tick value.Value
	if r.When != "" {
		when = value.String(r.When)
	}
	if n, ok := r.Tick.Get(); ok {
		tick = value.Int(n)
	}
	return value.Object(value.M("passed", value.Bool(r.Passed)), value.M("op", value.String(r.Op)),
		value.M("target", value.String(r.Target)), value.M("message", value.String(r.Message)), value.M("when", when), value.M("tick", tick))
}

// asString is ECMAScript's String(v).
func asString(v value.Value) string {
	switch v.Kind() {
	case value.KindString:
		return v.Text()
	case value.KindObject:
		return "[object Object]"
	case value.KindArray:
		parts := make([]string, v.Len())
		for i, element := range v.Elements() {
			if element.Kind() != value.KindNull {
				parts[i] = asString(element)
			}
		}
		return strings.Join(parts, ",")
	default:
		return unsigned(v).String()
	}
}

// unsigned returns v with every −0 made 0, as ECMAScript prints it.
func unsigned(v value.Value) value.Value {
	switch {
	case v.Kind() == value.KindNumber && v.Float() == 0:
		return value.Int(0)
	case v.Kind() == value.KindArray:
		return value.ArrayOf(v.Len(), func(i int) value.Value { return unsigned(v.At(i)) })
	case v.Kind() == value.KindObject:
		members := make([]value.Member, v.Len())
		for i := range members {
			members[i] = value.M(v.Key(i), unsigned(v.At(i)))
		}
		return value.Object(members...)
	default:
		return v
	}
}
