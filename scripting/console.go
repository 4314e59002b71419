package scripting

import (
	"fmt"
	"io"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// A history tells the ticks that a world runs again from those that are new to it.
type history struct {
	reached  int64 // no tick from this one on has run
	repeated int64 // the ticks before this one had run at the last restore
}

// newConsole formats even what it does not write: getters run meanwhile, and a
// run must not depend on whether anyone is reading.
func (v *verbs[V]) newConsole(id string) V {
	write := func(args engine.Args[V]) V {
		v.Charge(stepsPerLogLine)
		line := logLine(v.js, id, args)
		if tick := v.world.Tick(); v.live {
			if tick < v.history.repeated || v.world.Rehearsing() {
				return v.undefined
			}
			line = fmt.Sprintf("tick %d %s", tick, line)
		}
		_, _ = io.WriteString(v.console, document.EscapeControls(line)+"\n") // a run must not depend on whether that worked
		return v.undefined
	}
	return consoleObject(v.js, write)
}

// consoleObject returns the global console. All its methods write alike.
func consoleObject[V any](js engine.Engine[V], write engine.Func[V]) V {
	var methods []engine.Member[V]
	for _, name := range []string{"log", "warn", "error", "info", "debug"} {
		methods = append(methods, member(name, js.Function(name, write)))
	}
	return js.Object(methods...)
}

func logLine[V any](js engine.Engine[V], id string, args engine.Args[V]) string {
	line := fmt.Sprintf("[molen script %q]", id)
	for _, argument := range args {
		line += " " + js.Inspect(argument, false)
	}
	return line
}
