package scripting

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/document"
)

// A history tells the ticks that a world runs again from those that are new to it.
type history struct {
	reached  int64 // no tick from this one on has run
	repeated int64 // the ticks before this one had run at the last restore
}

// newConsole formats even what it does not write: getters run meanwhile, and a
// run must not depend on whether anyone is reading.
func (e *engine) newConsole(id string, out io.Writer) *goja.Object {
	write := func(c goja.FunctionCall) goja.Value {
		e.charge(stepsPerLogLine)
		line := e.logLine(id, c.Arguments)
		if tick := e.world.Tick(); e.live {
			if tick < e.history.repeated || e.world.Rehearsing() {
				return nil
			}
			line = fmt.Sprintf("tick %d %s", tick, line)
		}
		_, _ = io.WriteString(out, document.EscapeControls(line)+"\n") // nor on whether that worked
		return nil
	}
	return e.frozen(e.object(e.method("log", write), e.method("warn", write)))
}

func (r *realm) logLine(id string, arguments []goja.Value) string {
	line := fmt.Sprintf("[molen script %q]", id)
	for _, argument := range arguments {
		line += " " + r.inspect(argument, 0)
	}
	return line
}

// How much of a value inspect shows.
const (
	inspectDepth = 4
	inspectWidth = 32
)

// inspect shows any value, also one that JSON would hide or refuse. A string is
// quoted unless depth is 0.
func (r *realm) inspect(v goja.Value, depth int) string {
	r.charge(1)
	switch v := v.(type) {
	case nil:
		return "undefined"
	case *goja.Object:
		return r.inspectObject(v, depth)
	case *goja.Symbol:
		return "Symbol(" + v.String() + ")"
	case goja.String:
		r.charge(int64(v.Length() / itemsPerStep))
		if depth > 0 {
			return strconv.Quote(v.String())
		}
	}
	return v.String()
}

func (r *realm) inspectObject(o *goja.Object, depth int) string {
	class := className(o)
	switch {
	case depth >= inspectDepth:
		return "[" + class + "]"
	case class == "Error":
		part := func(key string) string {
			if text, ok := o.Get(key).(goja.String); ok {
				return text.String()
			}
			return r.inspect(o.Get(key), depth+1)
		}
		return strings.TrimSuffix(part("name")+": "+part("message"), ": ")
	case class == "Array":
		n := dmath.ClampInt(lengthOf(o), 0, inspectWidth+1)
		return "[" + list(n, func(i int) string { return r.inspect(o.GetIdx(int64(i)), depth+1) }) + "]"
	case class == "Object":
		keys := o.Keys()
		return "{" + list(len(keys), func(i int) string { return keys[i] + ": " + r.inspect(o.Get(keys[i]), depth+1) }) + "}"
	}
	return "[" + class + "]"
}

func list(n int, item func(i int) string) string {
	var items []string
	for i := range min(n, inspectWidth) {
		items = append(items, item(i))
	}
	if n > inspectWidth {
		items = append(items, "…")
	}
	return strings.Join(items, ", ")
}

// className tells a Map and its like from an object, which goja does not.
func className(o *goja.Object) string {
	if tag, ok := o.GetSymbol(goja.SymToStringTag).(goja.String); ok {
		return tag.String()
	}
	return o.ClassName()
}
